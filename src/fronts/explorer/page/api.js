// What the page asks of its back end: the service, or the engine that the single file holds.

import { askEngine, hasEngine } from "./engine.js";
import { askService } from "./service.js";

/**
 * @typedef {"win" | "loss" | "draw"} Outcome
 * @typedef {{pick: number, outcome: Outcome, plies: number | null}} Move
 * @typedef {{rule: string, copies: number, numbers: number[] | null}} Rules
 * @typedef {{m: number, t: number, outcome: Outcome, plies: number | null, winning_moves: number[],
 *   moves: Move[], complete: boolean}} Answer
 * @typedef {{tables: string[], rules: Rules | null}} About
 * @typedef {{follows: "all" | "law" | "none", bytes?: number | null, pick?: number | null}} Play which picks can be
 *   followed to the end, with the memory that all of them take, or the winning pick of the law
 * @typedef {{m: number, t: number, outcome: Outcome, winning_moves?: number[], winning_count?: number,
 *   plies?: number | null, grundy?: number, random_win?: number, complete?: boolean}} Cell
 * @typedef {{values: string[], sums: number[], cells: Cell[]}} Atlas
 * @typedef {{label: string, colours: string[], ticks: [number, number][]}} LegendEntry
 * @typedef {{legend: LegendEntry[], colours: string[]}} Colouring
 * @typedef {{error: string, kind: string}} Failure
 */

/**
 * @template T
 * @typedef {{value?: T, failure?: Failure}} Reply it has neither while it is awaited
 */

/**
 * The replies that one part of the page is drawn from.
 *
 * Drawing asks for what it needs. A reply, a failure or a request is held only for as long as the
 * last drawing has needed it, so nothing that is shown can outlive its cause.
 */
export class Replies {
  /** @param {() => void} draw */
  constructor(draw) {
    this.draw = draw;
    /** @type {Map<string, Reply<any> & {work: AbortController}>} */
    this.held = new Map();
    /** @type {Set<string>} */
    this.needed = new Set();
  }

  /** @returns {void} */
  redraw() {
    this.needed.clear();
    this.draw();
    this.forget((_, route) => !this.needed.has(route));
  }

  /**
   * @param {string} route as the service has it
   * @param {boolean} [mayAsk] false takes only what has already come
   * @returns {Reply<any>}
   */
  get(route, mayAsk = true) {
    const held = this.held.get(route);
    if (!mayAsk && !held?.value && !held?.failure) return {};
    this.needed.add(route);
    if (held) return held;
    const work = new AbortController();
    this.held.set(route, { work });
    (hasEngine ? askEngine : askService)(route, work.signal).then((reply) => {
      if (work.signal.aborted) return;
      this.held.set(route, reply.error ? { work, failure: reply } : { work, value: reply });
      this.redraw();
    });
    return {};
  }

  /**
   * @param {(reply: Reply<unknown>, route: string) => boolean} isUnwanted
   * @returns {void}
   */
  forget(isUnwanted) {
    for (const [route, reply] of this.held) {
      if (!isUnwanted(reply, route)) continue;
      reply.work.abort();
      this.held.delete(route);
    }
  }
}
