// The grid on the page: its view, and its keys and buttons.

import { Camera, clamp } from "./camera.js";
import { byId } from "./dom.js";
import { listenForGestures } from "./gestures.js";
import { Grid } from "./grid.js";
import { Painter, spotAt } from "./painter.js";

/** @typedef {import("./painter.js").Spot} Spot */

const ZOOM_STEP = 1.6;
/** @type {Record<string, [number, number]>} how far each key moves, across and up */
const STEPS = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1],
  PageUp: [-10, 0], PageDown: [10, 0], Home: [-Infinity, 0], End: [Infinity, 0],
};
/** @type {Record<string, number>} */
const ZOOMS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 };

export class Heatmap {
  /**
   * @param {import("./api.js").Atlas} atlas
   * @param {import("./link.js").View} view
   * @param {{choose: (spot: Spot) => void, move: (zoom: number[] | null) => void, point: () => void}} on
   */
  constructor(atlas, view, on) {
    this.view = view;
    this.on = on;
    this.frame = byId("plot", HTMLElement);
    this.painter = new Painter(byId("cells", HTMLCanvasElement));
    this.camera = new Camera(new Grid(atlas, view.x, view.rows));
    /** @type {string[] | undefined} */
    this.colours = undefined;
    /** @type {Spot | null} the game on the board */
    this.chosen = null;
    /** @type {Spot | null} the cell that is read, played and zoomed about */
    this.current = null;
    /** Whether the current cell needs a mark, since no pointer rests on it. */
    this.isMarked = false;
    /** @type {{setting: number[] | null, anchor?: Spot | null, shares: number[] | null} | null} what the visitor last moved into sight */
    this.sight = null;
    this.hints = true;
    this.aim(view.zoom);

    new ResizeObserver(() => this.resize()).observe(this.frame);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
    this.frame.addEventListener("keydown", (event) => this.press(event));
    for (const [id, factor] of Object.entries({ "zoom-in": ZOOM_STEP, "zoom-out": 1 / ZOOM_STEP, "zoom-reset": 0 })) {
      byId(id, HTMLElement).addEventListener("click", () => this.zoom(factor));
    }
    listenForGestures(this.painter.canvas, {
      point: (point) => this.read(point && spotAt(this.camera, this.painter.shares(point)), false),
      choose: (point, isTouch) => {
        const spot = spotAt(this.camera, this.painter.shares(point));
        this.read(spot, isTouch);
        if (!isTouch && this.has(spot)) this.play();
      },
      move: (from, to, factor) => {
        const [start, end] = [this.painter.shares(from), this.painter.shares(to)];
        this.camera.zoomBy(factor, ...start);
        this.camera.pan(start[0] - end[0], start[1] - end[1]);
        this.moved();
      },
    });
  }

  /**
   * Makes a cell the current one. The game on the board stands in where there is no cell.
   * @param {Spot | null} spot
   * @param {boolean} isMarked
   * @returns {void}
   */
  read(spot, isMarked) {
    const wasMarked = this.isMarked;
    [this.current, this.isMarked] = this.has(spot) ? [spot, isMarked] : [this.chosen, false];
    if (wasMarked || isMarked) this.draw();
    else this.on.point();
  }

  /**
   * @param {import("./api.js").Atlas | undefined} atlas
   * @param {string[] | undefined} colours none while they are awaited
   * @returns {void}
   */
  show(atlas, colours) {
    const [{ view }, { grid }] = [this, this.camera];
    if (atlas && (grid.atlas !== atlas || grid.axis !== view.x || grid.parity !== view.rows)) {
      // Each axis starts from the same sight, so that what one of them cannot show is not lost to the next.
      const anchor = this.sharesInSight(this.current) ? this.current : this.standInForTheMiddle();
      const sight = (this.sight = view.zoom && (this.sight ?? { setting: view.zoom, anchor, shares: this.sharesInSight(anchor ?? null) }));
      this.camera = new Camera(new Grid(atlas, view.x, view.rows));
      this.colours = undefined;
      this.aim(sight && sight.setting);
      if (sight?.anchor && sight.shares) {
        const [across, up] = this.camera.shares(sight.anchor.m, sight.anchor.t);
        this.camera.pan(across - sight.shares[0], up - sight.shares[1]);
      }
      this.on.move(this.camera.setting);
    }
    if (this.colours === colours) return;
    this.colours = colours;
    this.draw();
  }

  /** @returns {Spot | undefined} a game amid those in sight, if the middle is a draw, which other axes put far away */
  standInForTheMiddle() {
    const { grid, setting } = this.camera;
    if (!setting || setting[1] <= grid.atlas.sums[Math.floor(setting[2])]) return undefined;
    const inSight = grid.atlas.cells.filter((cell) => cell.outcome !== "draw" && this.sharesInSight(cell));
    const row = inSight.filter((cell) => cell.m === inSight[inSight.length >> 1].m);
    return row[row.length >> 1];
  }

  /**
   * @param {Spot | null} spot
   * @returns {boolean} whether its cell is on the screen's grid. While a table loads, none is
   */
  has(spot) {
    return Boolean(spot && this.colours && this.camera.grid.cell(spot.m, spot.t));
  }

  /**
   * @param {number[] | null} setting
   * @returns {void}
   */
  aim(setting) {
    this.resize();
    this.camera.setting = setting;
  }

  /**
   * @param {Spot} game
   * @param {boolean} hints
   * @returns {void}
   */
  choose(game, hints) {
    const before = this.chosen;
    const isAnother = before?.m !== game.m || before.t !== game.t;
    if (!isAnother && hints === this.hints) return;
    [this.chosen, this.hints] = [game, hints];
    if (isAnother) [this.current, this.isMarked] = [game, false];
    // The first game comes from the link, whose own zoom stands.
    if (!isAnother || !before || this.sharesInSight(game) || !this.has(game)) return this.draw();
    this.camera.reveal(game.m, game.t);
    this.moved();
  }

  /**
   * @param {Spot | null} spot
   * @returns {[number, number] | null} where its cell is, if the grid has it and it is in sight
   */
  sharesInSight(spot) {
    const shares = spot && this.camera.grid.cell(spot.m, spot.t) ? this.camera.shares(spot.m, spot.t) : null;
    return shares?.every((share) => share >= 0 && share <= 1) ? shares : null;
  }

  /** @returns {void} */
  resize() {
    this.painter.fit(this.frame);
    this.camera.shape = this.painter.area.height / this.painter.area.width;
    this.camera.pan(0, 0);
    this.draw();
  }

  /** @returns {void} */
  draw() {
    this.painter.draw(this.camera, this.colours ?? [], { chosen: this.chosen, cursor: this.isMarked ? this.current : null, hidesChosen: !this.hints });
    this.frame.classList.toggle("zoomed", this.camera.zoom > 1);
    this.on.point();
  }

  /** @returns {void} */
  moved() {
    this.sight = null;
    this.draw();
    this.on.move(this.camera.setting);
  }

  /**
   * Zooms about the current cell, if that is in sight.
   * @param {number} factor
   * @returns {void}
   */
  zoom(factor) {
    // The middle of the whole picture may be a blank of draws, so a long game stands in for it.
    const m = this.camera.grid.rows[Math.floor(0.8 * this.camera.grid.rows.length)];
    const longGame = { m, t: Math.round(Math.min(this.camera.grid.atlas.sums[m] / 2, this.camera.grid.indices[m].length - 1)) };
    const [across, up] = this.sharesInSight(this.current) ?? this.sharesInSight(longGame) ?? [0.5, 0.5];
    this.camera.zoomBy(factor, across, up);
    this.moved();
  }

  /** @returns {void} */
  play() {
    if (!this.current || !this.has(this.current)) return;
    this.on.choose(this.current);
    this.read(this.current, false);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [{ grid }, step] = [this.camera, STEPS[event.key]];
    const from = this.current ?? { m: grid.rows[0], t: 0 };
    if (step && event.shiftKey) {
      this.camera.pan(clamp(step[0] / 4, -1, 1), step[1] / 4);
      this.moved();
    } else if (step) {
      const m = grid.rows[clamp(grid.row(from.m) + step[1], 0, grid.rows.length - 1)];
      const above = Math.round(grid.t(m, grid.x(grid.rows[grid.row(from.m)], from.t)));
      const targets = Object.keys(grid.indices[m]).map(Number).filter((t) => t <= grid.t(m, grid.axis === "slack" ? grid.left : grid.right));
      const t = clamp(above + (grid.axis === "slack" ? -step[0] : step[0]), targets[0], targets[targets.length - 1]);
      [this.current, this.isMarked] = [{ m, t }, true];
      this.camera.reveal(m, t);
      this.moved();
    } else if (event.key in ZOOMS) {
      this.zoom(ZOOMS[event.key]);
    } else if (event.key === "Enter" || event.key === " ") {
      this.play();
    } else {
      return;
    }
    event.preventDefault();
  }
}
