// The cells of the atlas: where each lies along the chosen axis, and what it says.

import { either, picks } from "./dom.js";

/**
 * @typedef {import("./api.js").Cell} Cell
 * @typedef {import("./api.js").Atlas} Atlas
 */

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
    this.title = Reflect.get(AXIS_TITLES, axis);
    /** @type {number[][]} the index of each cell, by M and T */
    this.indices = [];
    atlas.cells.forEach(({ m, t }, index) => ((this.indices[m] ??= [])[t] = index));
    const all = Object.keys(this.indices).map(Number);
    const chosen = all.filter((m) => parity === "all" || m % 2 === Number(parity === "odd"));
    /** The M of each row, from the bottom up. */
    this.rows = chosen.length > 0 ? chosen : all;

    const shown = atlas.cells.filter((cell) => this.rows.includes(cell.m));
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
 * @param {Atlas} atlas
 * @param {import("./link.js").View} view
 * @returns {string} who wins, with the cell's place on the axis and its value in the view
 */
export function describe(cell, { sums, rules }, view) {
  const { m, t, outcome, winning_moves: winning = [], plies, grundy, random_win: chance, complete = true } = cell;
  const slack = (sums[m] ?? (rules ? NaN : (m * (m + 1)) / 2)) - t;
  const place = view.x === "rounds" ? `, ${(t / (m + 1)).toFixed(2)} rounds` : view.x === "slack" && !isNaN(slack) ? `, slack ${slack}` : "";
  const game = `M = ${m}, T = ${t}${place}`;
  if (outcome === "draw") return `${game}: nobody wins, as the whole pool falls short of the target.`;
  if (t === 0) return `${game}: the game is over before any pick, which counts as a ${outcome} for the first player.`;
  const verdict = `the first player ${outcome === "win" ? "wins" : "loses"}${plies ? ` in ${picks(plies)}` : ""}`;
  const openings = winning.length > 12 ? `any of ${winning.length} numbers` : either(winning);
  const pool = rules?.numbers?.slice(0, m) ?? Array.from({ length: m }, (_, at) => at + 1);
  const legal = pool.filter((number) => rules?.rule !== "exact" || number <= t).length;
  const facts = [
    `${game}: ${verdict}${winning.length > 0 ? `, by picking ${openings}` : ""}.`,
    !complete && "Other picks may win too.",
    view.value === "advantage" && complete && `Advantage ${Math.round((100 * winning.length) / Math.max(legal, 1))}%.`,
    view.value === "reuse" && `With reuse it is a ${t % (m + 1) === 0 ? "loss" : "win"}.`,
    grundy !== undefined && `Grundy value ${grundy}.`,
    chance !== undefined && `Random win ${(100 * chance).toFixed(1)}%.`,
  ];
  return facts.filter(Boolean).join(" ");
}
