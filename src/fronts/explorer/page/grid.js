// The cells of the atlas: where each lies along the chosen axis, and what it says.

import { either, picks } from "./dom.js";
import { pool, sum } from "./game.js";

/**
 * @typedef {import("./api.js").Cell} Cell
 * @typedef {import("./api.js").Atlas} Atlas
 */

/** The atlas only counts the winning picks of a cell that has more. */
const MAX_LISTED_PICKS = 12;
const AXIS_TITLES = { t: "Target T", rounds: "Rounds: T / (M + 1)", slack: "Slack: the pool’s sum less T" };

export class Grid {
  /**
   * @param {Atlas} atlas
   * @param {string} axis
   * @param {string} parity
   */
  constructor(atlas, axis, parity) {
    this.atlas = atlas;
    this.axis = axis;
    this.parity = parity;
    /** @type {string} */
    this.title = Reflect.get(AXIS_TITLES, axis || "t");
    /** @type {number[][]} the index of each cell, by M and T */
    this.indices = [];
    atlas.cells.forEach(({ m, t }, index) => ((this.indices[m] ??= [])[t] = index));
    const all = Object.keys(this.indices).map(Number);
    const chosen = all.filter((m) => parity !== ["odd", "even"][m % 2]);
    /** The M of each row, from the bottom up. */
    this.rows = chosen.length > 0 ? chosen : all;

    const isShown = new Set(this.rows);
    const shown = atlas.cells.filter((cell) => isShown.has(cell.m));
    const inReach = shown.filter((cell) => cell.outcome !== "draw");
    const edges = (inReach.length > 0 ? inReach : shown).flatMap(({ m, t }) => [this.x(m, t - 0.5), this.x(m, t + 0.5)]);
    this.left = edges.reduce((a, b) => Math.min(a, b));
    this.right = edges.reduce((a, b) => Math.max(a, b));
    /** How many of the narrowest cells would fill the axis. */
    this.columns = (this.right - this.left) * (axis === "rounds" ? this.rows[this.rows.length - 1] + 1 : 1);
  }

  /**
   * @param {number} m
   * @param {number} t
   * @returns {number} the place along the axis
   */
  x(m, t) {
    return this.axis === "rounds" ? t / (m + 1) : this.axis === "slack" ? this.atlas.sums[m] - t : t;
  }

  /**
   * @param {number} m
   * @param {number} x
   * @returns {number} the target at that place, with its fraction
   */
  t(m, x) {
    return this.axis === "rounds" ? x * (m + 1) : this.x(m, x);
  }

  /**
   * @param {number} m
   * @returns {number} its row, or the nearest
   */
  row(m) {
    const above = this.rows.findIndex((other) => other >= m);
    return above < 0 ? this.rows.length - 1 : above;
  }

  /**
   * @param {number} m
   * @param {number} t
   * @returns {Cell | undefined}
   */
  cell(m, t) {
    return this.atlas.cells[this.indices[m]?.[t]];
  }
}

/**
 * @param {Cell} cell
 * @param {import("./game.js").AnyRules} rules
 * @param {import("./link.js").View} view
 * @returns {string} who wins, with the cell's place on the axis and its value in the view
 */
export function describe(cell, rules, view) {
  const { m, t, outcome, winning_moves: winning = [], winning_count: count = winning.length, plies, grundy, random_win: chance, complete = true } = cell;
  const slack = sum(pool(rules, m)) * (rules?.copies ?? 1) - t;
  const place = view.x === "rounds" ? `, ${(t / (m + 1)).toFixed(2)} rounds` : view.x === "slack" ? `, slack ${slack}` : "";
  const game = `M = ${m}, T = ${t}${place}`;
  if (outcome === "draw") return `${game}: nobody wins, as the whole pool falls short of the target.`;
  if (t === 0) return `${game}: the game is over before any pick, which counts as a ${outcome} for the first player.`;
  const openings = count > MAX_LISTED_PICKS ? `any of ${count} numbers` : either(winning);
  const legal = pool(rules, m).filter((number) => rules?.rule !== "exact" || number <= t).length;
  const facts = [
    `${game}: the first player ${outcome === "win" ? `wins, by picking ${openings}` : "loses"}.`,
    !complete && "Other picks may win too.",
    plies ? `${outcome === "win" ? "The quickest win" : "The slowest loss"} takes ${picks(plies)}.` : view.value === "plies" && "Its length is not known.",
    view.value === "advantage" && complete && `Advantage ${Math.round((100 * count) / Math.max(legal, 1))}%.`,
    view.value === "reuse" && `With reuse it is a ${t % (m + 1) === 0 ? "loss" : "win"}.`,
    view.value === "grundy" && (grundy === undefined && outcome === "win" ? "Its Grundy value is not known." : `Grundy value ${grundy ?? 0}.`),
    view.value === "random_win" && chance !== undefined && `Random win ${(100 * chance).toFixed(1)}%.`,
  ];
  return facts.filter(Boolean).join(" ");
}
