// The grid of games, on a canvas: tens of thousands of cells are too many for elements.

import { byId, either, make, picks } from "./dom.js";
import { paint, palette, themeColour } from "./palette.js";

/**
 * @typedef {import("./api.js").Cell} Cell
 * @typedef {{m: number, t: number}} Place
 */

const AXIS = 34;
// Room for the markers' outlines and the first tick's label.
const PAD = 6;
// Browsers leave a much wider canvas blank.
const MAX_CANVAS_WIDTH = 16_000;
/** @type {Record<string, [number, number]>} */
const STEPS = {
  ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
  PageUp: [0, -10], PageDown: [0, 10], Home: [0, -Infinity], End: [0, Infinity],
};

const scroller = byId("scroller", HTMLElement);
const canvas = byId("cells", HTMLCanvasElement);
const zoom = byId("zoom", HTMLInputElement);

export class Heatmap {
  #value = "outcome";
  #width = 1;
  #height = 1;
  /** @type {Place | null} */
  #chosen = null;
  /** @type {Place} */
  #cursor;

  /**
   * @param {Cell[]} cells by M, then T
   * @param {(place: Place) => void} onChoose
   */
  constructor(cells, onChoose) {
    this.cells = new Map(cells.map((cell) => [`${cell.m},${cell.t}`, cell]));
    const largest = (/** @type {(cell: Cell) => number} */ of) => cells.reduce((most, cell) => Math.max(most, of(cell)), 0);
    this.minM = cells[0].m;
    this.maxM = largest((cell) => cell.m);
    this.maxPlies = largest((cell) => cell.plies ?? 0);
    // Past the largest sum there are only draws, and a few columns of them say enough.
    const reach = largest((cell) => (cell.outcome === "draw" ? 0 : cell.t));
    this.maxT = Math.min(largest((cell) => cell.t), Math.ceil(reach * 1.04) + 1);
    this.hasRandomWin = cells[0].randomWin !== null;
    this.#cursor = { m: this.maxM, t: 0 };

    canvas.addEventListener("pointermove", (event) => this.#point(this.#placeAt(event)));
    canvas.addEventListener("pointerleave", () => this.#rest());
    canvas.addEventListener("click", (event) => onChoose(this.#placeAt(event)));
    scroller.addEventListener("focus", () => this.#point(this.#cursor));
    scroller.addEventListener("blur", () => this.#rest());
    scroller.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (event.altKey || event.metaKey || !(step || event.key === "Enter" || event.key === " ")) return;
      event.preventDefault();
      if (!step) return onChoose(this.#cursor);
      this.#point(this.#clamp(this.#cursor.m + step[0], this.#cursor.t + step[1]));
      this.#reveal(this.#cursor);
    });
    zoom.addEventListener("change", () => this.#draw());
    window.addEventListener("resize", () => this.#draw());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
    this.#draw();
  }

  /**
   * @param {string} value
   * @returns {boolean} whether the table has it
   */
  has(value) {
    return { outcome: true, advantage: true, plies: this.maxPlies > 0, random_win: this.hasRandomWin }[value] === true;
  }

  /**
   * @param {string} value
   * @returns {void}
   */
  show(value) {
    if (value === this.#value) return;
    this.#value = value;
    this.#draw();
  }

  /**
   * @param {Place} place
   * @returns {void}
   */
  choose({ m, t }) {
    if (this.#chosen?.m === m && this.#chosen.t === t) return;
    this.#chosen = { m, t };
    this.#rest();
    this.#reveal(this.#cursor);
  }

  /** @returns {void} */
  #draw() {
    const [columns, rows] = [this.maxT + 1, this.maxM - this.minM + 1];
    const axis = byId("m-axis", HTMLCanvasElement);
    axis.style.width = `${AXIS}px`;
    const fitting = Math.min((scroller.clientWidth - 2 * PAD) / columns, 40);
    const widest = MAX_CANVAS_WIDTH / devicePixelRatio / columns;
    // Where the whole grid would be a blur, it scrolls instead.
    this.#width = Math.min(zoom.checked ? Math.max(fitting, 18) : fitting >= 1.7 ? fitting : 4, widest);
    this.#height = zoom.checked ? 22 : Math.max(11, Math.min(28, Math.floor(320 / rows)));

    const { look, keys } = palette(this.#value, this.maxPlies);
    const bottom = PAD + rows * this.#height;
    const pen = prepare(canvas, Math.floor(columns * this.#width + 2 * PAD), bottom + AXIS + 6);
    const gap = this.#width >= 10 ? 1 : 0;
    for (const cell of this.cells.values()) {
      const box = this.#box(cell);
      if (cell.t <= this.maxT) paint(pen, look(cell), { ...box, width: box.width - gap, height: box.height - gap });
    }

    pen.fillStyle = themeColour("--muted");
    const every = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((step) => step * this.#width >= 44) ?? 1000;
    for (let t = 0; t <= this.maxT; t += every) {
      const x = Math.floor(PAD + (t + 0.5) * this.#width);
      if (x + 12 >= canvas.clientWidth) break;
      pen.fillRect(x, bottom, 1, 4);
      pen.fillText(String(t), x, bottom + 13);
    }
    pen.fillText("Target T", Math.min(canvas.clientWidth, scroller.clientWidth) / 2, bottom + 30);
    const side = prepare(axis, AXIS, bottom + AXIS);
    for (let m = this.maxM; m >= this.minM; m -= this.#height < 15 ? 2 : 1) {
      side.fillText(String(m), AXIS - 9, this.#box({ m, t: 0 }).y + this.#height / 2);
    }
    side.fillText("M", 6, bottom / 2);

    byId("legend", HTMLElement).replaceChildren(...keys.map(legendEntry));
    this.#rest();
    this.#reveal(this.#cursor);
  }

  /**
   * @param {Place} place
   * @returns {{x: number, y: number, width: number, height: number}}
   */
  #box({ m, t }) {
    const [left, right] = [t, t + 1].map((edge) => PAD + Math.round(edge * this.#width));
    return { x: left, y: PAD + (this.maxM - m) * this.#height, width: right - left, height: this.#height };
  }

  /**
   * @param {number} m
   * @param {number} t
   * @returns {Place}
   */
  #clamp(m, t) {
    return { m: Math.max(this.minM, Math.min(m, this.maxM)), t: Math.max(0, Math.min(t, this.maxT)) };
  }

  /**
   * @param {MouseEvent} event
   * @returns {Place}
   */
  #placeAt({ offsetX, offsetY }) {
    return this.#clamp(this.maxM - Math.floor((offsetY - PAD) / this.#height), Math.floor((offsetX - PAD) / this.#width));
  }

  /**
   * @param {Place} place
   * @returns {void}
   */
  #point(place) {
    this.#cursor = place;
    this.#mark("cursor", place);
    this.#read(place);
  }

  /**
   * With nothing pointed at, the readout tells of the chosen game.
   * @returns {void}
   */
  #rest() {
    const place = this.#chosen ?? this.#cursor;
    this.#cursor = this.#clamp(place.m, place.t);
    this.#mark("cursor", null);
    this.#mark("chosen", this.#chosen);
    this.#read(place);
  }

  /**
   * @param {string} id
   * @param {Place | null} place
   * @returns {void}
   */
  #mark(id, place) {
    const marker = byId(id, HTMLElement);
    marker.hidden = !place || place.m < this.minM || place.m > this.maxM || place.t < 0 || place.t > this.maxT;
    if (!place) return;
    const { x, y, width, height } = this.#box(place);
    Object.assign(marker.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  }

  /**
   * @param {Place} place
   * @returns {void}
   */
  #reveal(place) {
    const x = this.#box(place).x - scroller.scrollLeft;
    if (x < 0 || x + this.#width > scroller.clientWidth) scroller.scrollLeft += x - scroller.clientWidth / 2;
  }

  /**
   * @param {Place} place
   * @returns {void}
   */
  #read({ m, t }) {
    const cell = this.cells.get(`${m},${t}`);
    byId("readout", HTMLElement).replaceChildren(make("b", `M = ${m}, T = ${t}: `), cell ? describe(cell) : "not in the table");
  }
}

/**
 * Sizes a canvas for the screen's density.
 * @param {HTMLCanvasElement} target
 * @param {number} width
 * @param {number} height
 * @returns {CanvasRenderingContext2D}
 */
function prepare(target, width, height) {
  [target.width, target.height] = [width * devicePixelRatio, height * devicePixelRatio];
  Object.assign(target.style, { width: `${width}px`, height: `${height}px` });
  const pen = /** @type {CanvasRenderingContext2D} */ (target.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, { font: "12px system-ui", textAlign: "center", textBaseline: "middle", fillStyle: themeColour("--muted") });
}

/**
 * @param {import("./palette.js").Key} key
 * @returns {HTMLElement}
 */
function legendEntry({ label, looks }) {
  const swatch = make("canvas");
  const width = looks.length > 1 ? 9 : 14;
  const pen = prepare(swatch, width * looks.length, 14);
  looks.forEach((look, at) => paint(pen, look, { x: at * width, y: 0, width, height: 14 }));
  return make("li", swatch, label);
}

/**
 * @param {Cell} cell
 * @returns {string}
 */
function describe({ outcome, winningMoves, advantage, plies, randomWin }) {
  if (outcome === "draw") return "a draw, as the target is out of reach";
  const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`;
  const facts = [
    `the first player ${outcome === "win" ? "wins" : "loses"}${plies === null ? "" : ` in ${picks(plies)}`}`,
    winningMoves.length > 6 ? `${winningMoves.length} winning moves` : winningMoves.length > 0 && `open with ${either(winningMoves)}`,
    `advantage ${percent(advantage)}`,
    randomWin !== null && `random win ${percent(randomWin)}`,
  ];
  return facts.filter(Boolean).join(" · ");
}
