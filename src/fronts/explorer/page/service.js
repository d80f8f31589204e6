// The back end that is a server.

/** Longer than the service lets a request wait and then be solved. */
const TIMEOUT_MS = 90_000;

/** @type {string | null} stands for the table and the version that the page was drawn from */
let edition = null;

/**
 * Raises the event "edition" on the window if the service now has another table.
 * @param {string} route
 * @param {AbortSignal} unwanted
 * @returns {Promise<any>} the reply, or a failure in its place
 */
export async function askService(route, unwanted) {
  // Some browsers that run the rest of the page lack `AbortSignal.any`.
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), TIMEOUT_MS);
  unwanted.addEventListener("abort", () => request.abort());
  const response = await fetch(route, { signal: request.signal }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  clearTimeout(timer);
  if (!response || unwanted.aborted || (response.ok && !reply)) return { error: "the service cannot be reached", kind: "unreachable" };

  const before = edition;
  edition = response.headers.get("can-i-win-edition") ?? edition;
  if (before && before !== edition) dispatchEvent(new Event("edition"));
  return response.ok || reply?.kind ? reply : { error: `the service answered with status ${response.status}`, kind: "unreachable" };
}
