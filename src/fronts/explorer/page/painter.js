// Draws the cells in sight and both axes.
//
// Each device pixel shows the cell at its middle, and the pointer is read by the same rule. Where
// cells are narrower than pixels, a pixel blends its cells, so that none is lost.

/**
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {{m: number, t: number}} Spot
 */

/** The margins that hold the axes, in CSS pixels. */
const [LEFT, BOTTOM, TOP, RIGHT] = [42, 42, 8, 12];
const SAMPLES_IN_A_BLEND = 8;
const HIDDEN_COLOUR = "#8c8c8c";

export class Painter {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.scale = 1;
    /** The cells' area, in device pixels. */
    this.area = { left: 0, top: 0, width: 1, height: 1 };
  }

  /**
   * @param {HTMLElement} frame
   * @returns {void}
   */
  fit(frame) {
    const scale = (this.scale = devicePixelRatio);
    const [width, height] = [frame.clientWidth, frame.clientHeight].map((size) => Math.floor(size * scale));
    Object.assign(this.canvas, { width, height });
    Object.assign(this.canvas.style, { width: `${width / scale}px`, height: `${height / scale}px` });
    const [left, bottom, top, right] = [LEFT, BOTTOM, TOP, RIGHT].map((size) => Math.round(size * scale));
    this.area = { left, top, width: width - left - right, height: height - top - bottom };
  }

  /**
   * @param {{clientX: number, clientY: number}} point
   * @returns {[number, number]} the middle of its pixel, as shares of the area's width and height
   */
  shares({ clientX, clientY }) {
    const [box, { left, top, width, height }] = [this.canvas.getBoundingClientRect(), this.area];
    const x = Math.floor(clientX * this.scale) - Math.round(box.left * this.scale) - left;
    const y = Math.floor(clientY * this.scale) - Math.round(box.top * this.scale) - top;
    return [(x + 0.5) / width, 1 - (y + 0.5) / height];
  }

  /**
   * @param {Camera} camera
   * @param {string[]} colours
   * @param {{chosen: Spot | null, cursor: Spot | null, hidesChosen: boolean}} marks
   * @returns {void}
   */
  draw(camera, colours, { chosen, cursor, hidesChosen }) {
    const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const [{ left, top, width, height }, sight, { grid }] = [this.area, camera.window, camera];
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    const hidden = hidesChosen && chosen ? grid.indices[chosen.m]?.[chosen.t] : -1;
    const cellWidth = width / (grid.columns / camera.zoom);
    const samples = cellWidth < 1 ? SAMPLES_IN_A_BLEND : 1;
    // The parts of a pixel add up to its colour.
    context.globalCompositeOperation = samples > 1 ? "lighter" : "source-over";
    const mAt = (/** @type {number} */ y) => grid.rows[rowAt(sight, 1 - (y + 0.5) / height)];
    forEachRun(colours.length && height, mAt, (y, rowHeight) => {
      const m = mAt(y);
      const indexAt = (/** @type {number} */ x) => grid.indices[m]?.[targetAt(camera, sight, m, (x + 0.5) / (samples * width))] ?? -2;
      const colourAt = (/** @type {number} */ x) => (hidden >= 0 && indexAt(x) === hidden ? HIDDEN_COLOUR : colours[indexAt(x)]);
      const hasBorders = Math.min(cellWidth, rowHeight) >= 9 * this.scale;
      forEachRun(samples * width, hasBorders ? indexAt : colourAt, (x, length) => {
        if (indexAt(x) < 0) return;
        context.fillStyle = colourAt(x);
        context.fillRect(left + x / samples, top + y, length / samples, rowHeight);
        if (!hasBorders) return;
        context.fillStyle = "#0003";
        context.fillRect(left + x, top + y, length, 1);
        context.fillRect(left + x, top + y, 1, rowHeight);
      });
    });
    context.globalCompositeOperation = "source-over";
    this.mark(context, camera, chosen, []);
    this.mark(context, camera, cursor, [3 * this.scale, 3 * this.scale]);
    this.drawAxes(context, camera);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @param {Spot | null} spot
   * @param {number[]} dashes
   * @returns {void}
   */
  mark(context, camera, spot, dashes) {
    if (!spot || !camera.grid.rows.includes(spot.m)) return;
    const { left, top, width, height } = this.area;
    const [[from, up], [to]] = [-0.5, 0.5].map((edge) => camera.shares(spot.m, spot.t + edge));
    const [rowHeight, gap] = [height / camera.window.height, 2.5 * this.scale];
    const [x, y] = [left + Math.min(from, to) * width, top + (1 - up) * height - rowHeight / 2];
    context.save();
    context.beginPath();
    context.rect(left - 2 * gap, top - 2 * gap, width + 4 * gap, height + 4 * gap);
    context.clip();
    for (const [colour, lineWidth, lineDashes] of /** @type {const} */ ([["#fff", 3.5, []], ["#000", 1.5, dashes]])) {
      Object.assign(context, { strokeStyle: colour, lineWidth: lineWidth * this.scale });
      context.setLineDash([...lineDashes]);
      context.strokeRect(x - gap, y - gap, Math.abs(to - from) * width + 2 * gap, rowHeight + 2 * gap);
    }
    context.restore();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @returns {void}
   */
  drawAxes(context, camera) {
    const [{ left, top, width, height }, sight, { grid }, scale] = [this.area, camera.window, camera, this.scale];
    const ink = getComputedStyle(this.canvas).color;
    Object.assign(context, { fillStyle: ink, font: `${12 * scale}px system-ui, sans-serif`, textBaseline: "middle", textAlign: "center" });
    const least = (sight.width * 60 * scale) / width;
    const step = roundStep(grid.axis === "rounds" ? least : Math.max(least, 1));
    for (let count = Math.ceil(sight.left / step); count * step <= sight.left + sight.width; count++) {
      const x = left + ((count * step - sight.left) / sight.width) * width;
      context.fillRect(Math.round(x), top + height, scale, 5 * scale);
      context.fillText(String(Number((count * step).toFixed(3))), x, top + height + 14 * scale);
    }
    context.fillText(grid.title, left + width / 2, top + height + 32 * scale);
    context.fillText("M", 6 * scale, top + height / 2);

    context.textAlign = "right";
    const every = roundStep(Math.max((18 * scale * sight.height) / height, 1));
    grid.rows.forEach((m, row) => {
      const up = (row + 0.5 - sight.bottom) / sight.height;
      if (up < 0 || up > 1 || (row + 1) % every > 0) return;
      context.fillText(String(m), left - 8 * scale, top + (1 - up) * height);
    });
  }
}

/**
 * @param {Camera} camera
 * @param {[number, number]} shares
 * @returns {Spot | null} null on the axes
 */
export function spotAt(camera, [across, up]) {
  if (Math.min(across, up) < 0 || Math.max(across, up) > 1) return null;
  const m = camera.grid.rows[rowAt(camera.window, up)];
  return { m, t: targetAt(camera, camera.window, m, across) };
}

/**
 * @param {Camera["window"]} sight
 * @param {number} up
 * @returns {number}
 */
function rowAt(sight, up) {
  return Math.floor(sight.bottom + up * sight.height);
}

/**
 * @param {Camera} camera
 * @param {Camera["window"]} sight
 * @param {number} m
 * @param {number} across
 * @returns {number}
 */
function targetAt(camera, sight, m, across) {
  return Math.floor(camera.grid.t(m, sight.left + across * sight.width) + 0.5);
}

/**
 * Visits each stretch of pixels that have one value.
 * @param {number} count
 * @param {(pixel: number) => unknown} valueAt
 * @param {(first: number, length: number) => void} visit
 * @returns {void}
 */
function forEachRun(count, valueAt, visit) {
  for (let first = 0, end = 0; first < count; first = end) {
    const value = valueAt(first);
    while (end < count && valueAt(end) === value) end++;
    visit(first, end - first);
  }
}

/**
 * @param {number} least
 * @returns {number} 1, 2 or 5 times a power of ten
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}
