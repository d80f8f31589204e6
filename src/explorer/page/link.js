// The URL, which holds the game and the view.

/**
 * @typedef {object} Place
 * @property {number} m
 * @property {number} t
 * @property {number[]} picked
 * @property {string} side "first", "second" or "both"
 * @property {number[]} shown the indices of the picks that the best line made
 *
 * @typedef {object} View
 * @property {string} value
 * @property {string} x
 * @property {string} rows
 * @property {number[] | null} zoom the factor, and the T and M in the middle
 * @property {boolean} hints
 * @property {boolean} isGameAlone
 */

const DEFAULTS = { value: "outcome", x: "t", rows: "all" };
const SIDES = ["first", "second", "both"];

/** @returns {Map<string, string>} the parameters, as they were before a mail program or a hand got at them */
function parameters() {
  const pairs = [...new URLSearchParams(location.search)];
  return new Map(pairs.map(([name, text]) => [name.toLowerCase().replace(/^(amp;)+/, ""), text.trim()]));
}

/**
 * @param {string} name
 * @param {string} text
 * @returns {number}
 */
function wholeNumber(name, text) {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new Error(text ? `${name} is “${text}”, which is not a whole number from 0 up` : `it has no ${name}`);
}

/**
 * @returns {Place | null} null where the link names no game
 * @throws if it names one badly
 */
export function readPlace() {
  const query = parameters();
  if (!["m", "t", "picked"].some((name) => query.has(name))) return null;
  const list = (/** @type {string} */ name) => query.get(name)?.split(",").filter(Boolean) ?? [];
  const [m, t] = ["m", "t"].map((name) => wholeNumber(name.toUpperCase(), query.get(name) ?? ""));
  const picked = list("picked").map((pick) => wholeNumber("a pick", pick));
  const side = SIDES.find((name) => name === query.get("side")) ?? SIDES[picked.length % 2];
  return { m, t, picked, side, shown: list("shown").map(Number).filter((at) => at < picked.length) };
}

/** @returns {View} */
export function readView() {
  const query = parameters();
  const zoom = query.get("zoom")?.split(",").map(Number) ?? [];
  return {
    value: query.get("value") ?? DEFAULTS.value,
    x: ["rounds", "slack"].find((name) => name === query.get("x")) ?? DEFAULTS.x,
    rows: ["odd", "even"].find((name) => name === query.get("rows")) ?? DEFAULTS.rows,
    zoom: zoom.length === 3 && zoom.every(Number.isFinite) ? zoom : null,
    hints: query.get("hints") !== "off",
    isGameAlone: query.get("view") === "game",
  };
}

/**
 * @param {Place | null} place
 * @param {View} view
 * @param {boolean} isNewEntry whether Back should return to the link before
 * @returns {void}
 */
export function writeLink(place, view, isNewEntry) {
  const game = place && { m: place.m, t: place.t, picked: `${place.picked}`, side: place.side, shown: `${place.shown}` };
  const all = { view: view.isGameAlone ? "game" : "", ...game, value: view.value, x: view.x, rows: view.rows, zoom: `${view.zoom ?? ""}`, hints: view.hints ? "" : "off" };
  const given = Object.entries(all).filter(([name, text]) => text !== "" && text !== Reflect.get(DEFAULTS, name));
  const query = `?${given.map((pair) => pair.join("=")).join("&")}`;
  // In a frame, Back belongs to the page around it.
  if (query !== location.search) history[isNewEntry && window === top ? "pushState" : "replaceState"](null, "", query);
}
