// What the page asks of its back end: the service, or the engine that the single file holds.

import { askEngine, hasEngine } from "./engine.js";
import { askService } from "./service.js";

/**
 * @typedef {"win" | "loss" | "draw"} Outcome
 * @typedef {{pick: number, outcome: Outcome, plies: number | null}} Move
 * @typedef {{rule: string, copies: number, numbers: number[] | null}} Rules
 * @typedef {{m: number, t: number, picked: number[], total: number, to_move: "first" | "second",
 *   outcome: Outcome, plies: number | null, winning_moves: number[], moves: Move[],
 *   line: number[] | null, rules?: Rules, law?: string, complete: boolean}} Answer
 * @typedef {{playable: boolean, playable_m: number}} Reach
 * @typedef {{m: number, t: number, outcome: Outcome, winning_moves?: number[], plies?: number | null,
 *   grundy?: number, random_win?: number, law?: string, strategy?: string, complete?: boolean}} Cell
 * @typedef {{name: string, values: string[], rules: Rules | null, sums: number[], cells: Cell[]}} Atlas
 * @typedef {{label: string, colours: string[], ticks: [number, number][]}} Key
 * @typedef {{title: string, legend: Key[], colours: string[]}} Colouring
 * @typedef {{error: string, kind: string}} Failure
 */

/** @type {Map<string, unknown>} */
const replies = new Map();

export class AskError extends Error {
  /** @param {Failure} failure */
  constructor({ error, kind }) {
    super(error);
    this.kind = kind;
  }
}

/**
 * @param {string} route as the service has it
 * @param {AbortSignal} [unwanted] stops the work
 * @returns {Promise<any>}
 */
async function ask(route, unwanted) {
  if (replies.has(route)) return replies.get(route);
  const reply = await (hasEngine ? askEngine : askService)(route, unwanted);
  if (reply.error) throw new AskError(reply);
  replies.set(route, reply);
  return reply;
}

/**
 * @param {{m: number, t: number, picked: number[]}} position
 * @param {AbortSignal} [unwanted]
 * @returns {Promise<Answer>}
 */
export function fetchAnswer({ m, t, picked }, unwanted) {
  return ask(`v1/games/${m}/${t}${picked.length > 0 ? `?picked=${picked}` : ""}`, unwanted);
}

/**
 * @param {{m: number, t: number}} game
 * @param {AbortSignal} [unwanted]
 * @returns {Promise<Reach>} whether it can be played to its end, and up to which M every game can
 */
export function fetchReach({ m, t }, unwanted) {
  return ask(`explorer/playable/${m}/${t}`, unwanted);
}

/** @returns {Promise<Atlas>} */
export function fetchAtlas() {
  return ask("explorer/cells");
}

/**
 * @param {string} value
 * @returns {Promise<Colouring>} a colour for each of the atlas's cells
 */
export function fetchColouring(value) {
  return ask(`explorer/views/${value}`);
}
