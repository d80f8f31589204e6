// The back end that is a server.

/** Longer than the service lets a request wait and then be solved. */
const TIMEOUT_MS = 90_000;

/** @type {string | null} stands for the table and the version that the page was drawn from */
let edition = null;

/**
 * @param {string} route
 * @param {AbortSignal} [unwanted]
 * @returns {Promise<any>} the reply, or a failure in its place
 */
export async function askService(route, unwanted) {
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(unwanted ? [unwanted] : [])]);
  const response = await fetch(route, { signal }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!response || (response.ok && !reply)) return { error: "the service cannot be reached", kind: "unreachable" };

  const current = response.headers.get("can-i-win-edition");
  edition ??= current;
  if (current && current !== edition) {
    location.reload();
    return { error: "the service now has another table, so the page must be reloaded", kind: "changed" };
  }
  return response.ok || reply?.kind ? reply : { error: `the service answered with status ${response.status}`, kind: "unreachable" };
}
