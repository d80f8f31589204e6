// The service's routes.

/**
 * @typedef {"win" | "loss" | "draw"} Outcome
 * @typedef {{pick: number, outcome: Outcome, plies: number | null}} Move
 * @typedef {{rule: string, copies: number, numbers: number[] | null}} Rules
 * @typedef {{m: number, t: number, picked: number[], total: number, to_move: "first" | "second",
 *   outcome: Outcome, plies: number | null, winning_moves: number[], moves: Move[],
 *   line: number[] | null, rules?: Rules, law?: string, complete: boolean}} Answer
 * @typedef {{m: number, t: number, outcome: Outcome, winning_moves?: number[], plies?: number | null,
 *   grundy?: number, random_win?: number, law?: string}} Cell
 * @typedef {{name: string, statement: string, strategy: string}} Law
 * @typedef {{values: string[], rules: Rules | null, sums: number[], laws: Law[], cells: Cell[]}} Atlas
 * @typedef {{label: string, colours: string[], ticks: [number, number][]}} Key
 * @typedef {{title: string, legend: Key[], colours: string[]}} Colouring
 */

/** Longer than the service lets a request wait and then be solved. */
const TIMEOUT_MS = 90_000;

/** @type {Map<string, unknown>} */
const replies = new Map();

export class ServiceError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 where no reply came
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} url
 * @param {AbortSignal} [unwanted] lets the service stop its work
 * @returns {Promise<any>}
 */
async function get(url, unwanted) {
  if (replies.has(url)) return replies.get(url);
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(unwanted ? [unwanted] : [])]);
  const response = await fetch(url, { signal }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!response || (response.ok && !reply)) throw new ServiceError("the service cannot be reached", 0);
  if (!response.ok) throw new ServiceError(reply?.error ?? `the service answered with status ${response.status}`, response.status);
  replies.set(url, reply);
  return reply;
}

/**
 * @param {{m: number, t: number, picked: number[]}} position
 * @param {AbortSignal} [unwanted]
 * @returns {Promise<Answer>}
 */
export function fetchAnswer({ m, t, picked }, unwanted) {
  return get(`v1/games/${m}/${t}${picked.length > 0 ? `?picked=${picked}` : ""}`, unwanted);
}

/**
 * @param {{m: number, t: number}} game
 * @param {AbortSignal} [unwanted]
 * @returns {Promise<boolean>} whether it can be played to its end
 */
export function fetchPlayable({ m, t }, unwanted) {
  return get(`explorer/playable/${m}/${t}`, unwanted).then((reply) => reply.playable);
}

/** @returns {Promise<Atlas>} */
export function fetchAtlas() {
  return get("explorer/cells");
}

/**
 * @param {string} value
 * @returns {Promise<Colouring>} a colour for each of the atlas's cells
 */
export function fetchColouring(value) {
  return get(`explorer/views/${value}`);
}
