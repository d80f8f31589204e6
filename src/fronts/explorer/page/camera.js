// The part of the grid that is in sight. Across, it is in the axis's unit; upward, in rows.

/** @typedef {import("./grid.js").Grid} Grid */

/** At the closest, this many cells fill the width. */
const LEAST_COLUMNS = 8;
/** Rows start to grow once a cell is this many times as wide as it is high. */
const CELL_SHAPE = 1.3;

export class Camera {
  /** @param {Grid} grid */
  constructor(grid) {
    this.grid = grid;
    this.zoom = 1;
    this.x = (grid.left + grid.right) / 2;
    this.y = grid.rows.length / 2;
    /** The height of the cells' area over its width. */
    this.shape = 1;
  }

  /** @returns {{left: number, bottom: number, width: number, height: number}} */
  get window() {
    const { left, right, columns, rows } = this.grid;
    const [width, height] = [(right - left) / this.zoom, Math.min(rows.length, (columns / this.zoom) * this.shape * CELL_SHAPE)];
    const rowsShown = this.zoom > 1 ? height : rows.length;
    return { left: this.x - width / 2, bottom: this.y - rowsShown / 2, width, height: rowsShown };
  }

  /**
   * @param {number} across the share of the width to move by
   * @param {number} up the share of the height
   * @returns {void}
   */
  pan(across, up) {
    const { width, height } = this.window;
    this.x = clamp(this.x + across * width, this.grid.left + width / 2, this.grid.right - width / 2);
    this.y = clamp(this.y + up * height, height / 2, this.grid.rows.length - height / 2);
  }

  /**
   * Zooms about a point that stays where it is.
   * @param {number} factor
   * @param {number} [across] the point's share of the width
   * @param {number} [up] its share of the height
   * @returns {void}
   */
  zoomBy(factor, across = 0.5, up = 0.5) {
    const before = this.window;
    this.zoom = clamp(this.zoom * factor, 1, Math.max(1, this.grid.columns / LEAST_COLUMNS));
    const { width, height } = this.window;
    this.pan((across - 0.5) * (before.width / width - 1), (up - 0.5) * (before.height / height - 1));
  }

  /**
   * @param {number} m
   * @param {number} t
   * @returns {[number, number]} the middle of a cell, as shares of the width and the height
   */
  shares(m, t) {
    const { left, bottom, width, height } = this.window;
    return [(this.grid.x(m, t) - left) / width, (this.grid.row(m) + 0.5 - bottom) / height];
  }

  /**
   * Pans as little as brings a cell into sight.
   * @param {number} m
   * @param {number} t
   * @returns {void}
   */
  reveal(m, t) {
    const [across, up] = this.shares(m, t).map((share) => share - clamp(share, 0.08, 0.92));
    this.pan(across, up);
  }

  /** @returns {number[] | null} the zoom, and the T and M in the middle, which mean the same on any axis */
  get setting() {
    const row = Math.min(Math.floor(this.y), this.grid.rows.length - 1);
    const m = this.grid.rows[row];
    return this.zoom > 1 ? [this.zoom, this.grid.t(m, this.x), m + this.y - row].map((it) => Math.floor(100 * it) / 100) : null;
  }

  /** @param {number[] | null} setting */
  set setting(setting) {
    const [zoom, t, m] = setting ?? [1, 0, 0];
    const row = this.grid.row(Math.floor(m));
    [this.x, this.y] = [this.grid.x(this.grid.rows[row], t), row + (m % 1)];
    this.zoom = clamp(zoom, 1, Math.max(1, this.grid.columns / LEAST_COLUMNS));
    this.pan(0, 0);
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 * @returns {number}
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
