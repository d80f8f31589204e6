// How a cell looks. A loss carries a dash and a single-move win a dot, so colour is never the only sign.

/**
 * @typedef {import("./api.js").Cell} Cell
 * @typedef {{colour: string, mark?: "dash" | "dot"}} Look
 * @typedef {{label: string, looks: Look[]}} Key
 */

/** @type {Look} */
const LOSS = { colour: "#b83a00", mark: "dash" };
/** @type {Look} */
const ONLY_MOVE = { colour: "#0b2552", mark: "dot" };
/** @type {Look} */
const ONLY_MOVE_AMONG_BLUES = { colour: "#f5c710", mark: "dot" };
const WIN = { colour: "#7fb8e0" };
const BLUES = [[181, 212, 233], [66, 143, 196], [8, 48, 107]];
const ORANGES = [[247, 140, 60], [214, 78, 6], [127, 39, 4]];
const CHANCES = [[165, 0, 38], [248, 141, 82], [250, 248, 193], [144, 194, 221], [49, 54, 149]];

/**
 * @param {number[][]} stops
 * @param {number} share from 0 to 1
 * @returns {string}
 */
function blend(stops, share) {
  const place = share * (stops.length - 1);
  const below = Math.min(Math.floor(place), stops.length - 2);
  const channels = stops[below].map((from, at) => Math.round(from + (stops[below + 1][at] - from) * (place - below)));
  return `rgb(${channels.join(" ")})`;
}

/**
 * @param {string} name
 * @returns {string}
 */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name);
}

/**
 * @param {string} value what the grid shows
 * @param {number} maxPlies
 * @returns {{look: (cell: Cell) => Look, keys: Key[]}}
 */
export function palette(value, maxPlies) {
  const unreachable = { colour: themeColour("--unreachable") };
  /** @type {(label: string, stops: number[][], mark?: "dash") => Key} */
  const ramp = (label, stops, mark) => ({
    label,
    looks: Array.from({ length: 8 }, (_, step) => ({ colour: blend(stops, step / 7), mark })),
  });
  /** @type {(label: string, look: Look) => Key} */
  const key = (label, look) => ({ label, looks: [look] });
  /** @type {(onlyMove: Look, win: (cell: Cell) => Look) => (cell: Cell) => Look} */
  const byOutcome = (onlyMove, win) => (cell) => {
    if (cell.outcome === "loss") return LOSS;
    return cell.winningMoves.length === 1 ? onlyMove : win(cell);
  };

  /** @type {Record<string, {look: (cell: Cell) => Look, keys: Key[]}>} */
  const palettes = {
    outcome: {
      look: byOutcome(ONLY_MOVE, () => WIN),
      keys: [key("Win", WIN), key("Win by a single move", ONLY_MOVE), key("Loss", LOSS)],
    },
    advantage: {
      look: byOutcome(ONLY_MOVE_AMONG_BLUES, (cell) => ({ colour: blend(BLUES, cell.advantage) })),
      keys: [ramp("Few to all first picks win", BLUES), key("A single one wins", ONLY_MOVE_AMONG_BLUES), key("Loss", LOSS)],
    },
    plies: {
      look: (cell) => {
        const share = (cell.plies ?? 0) / maxPlies;
        return cell.outcome === "win" ? { colour: blend(BLUES, share) } : { colour: blend(ORANGES, share), mark: "dash" };
      },
      keys: [ramp(`Win, in up to ${maxPlies} picks`, BLUES), ramp(`Loss, in up to ${maxPlies} picks`, ORANGES, "dash")],
    },
    random_win: {
      look: (cell) => ({ colour: blend(CHANCES, cell.randomWin ?? 0), mark: (cell.randomWin ?? 0) < 0.5 ? "dash" : undefined }),
      keys: [ramp("Chance under random play, 0 to 100%", CHANCES), key("Under 50%", { colour: blend(CHANCES, 0.3), mark: "dash" })],
    },
  };
  const { look, keys } = palettes[value];
  return {
    look: (cell) => (cell.outcome === "draw" ? unreachable : look(cell)),
    keys: [...keys, key("Target out of reach", unreachable)],
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Look} look
 * @param {{x: number, y: number, width: number, height: number}} box
 * @returns {void}
 */
export function paint(pen, look, { x, y, width, height }) {
  pen.fillStyle = look.colour;
  pen.fillRect(x, y, width, height);
  if (!look.mark) return;
  pen.fillStyle = look === ONLY_MOVE_AMONG_BLUES ? "#000" : "#fff";
  const middle = y + Math.floor(height / 2);
  const dot = Math.max(1, Math.floor(width / 3));
  if (look.mark === "dash") pen.fillRect(x, middle, width, 1);
  else pen.fillRect(x + Math.floor((width - dot) / 2), middle - Math.floor(dot / 2), dot, Math.max(dot, 2));
}
