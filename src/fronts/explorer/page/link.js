// The URL, which holds the game and the view.

/**
 * @typedef {object} Place
 * @property {number} m
 * @property {number} t
 * @property {number[]} picked
 * @property {string} side "first", "second" or "both"
 * @property {number[]} shown the indices of the picks that the best line made for the user
 * @property {boolean} isShowingLine whether the best line is being played
 * @property {number} linkedPicks how many of the picks came from a link
 * @property {boolean} [marksTheLaw] whether the pick that keeps to a law is marked, even without hints
 *
 * @typedef {object} View each of its four choices is empty for the usual one
 * @property {string} table
 * @property {string} value
 * @property {string} x
 * @property {string} rows
 * @property {number[] | null} zoom the factor, and the T and M in the middle
 * @property {boolean} hints
 * @property {boolean} isGameAlone
 */

const SIDES = ["first", "second", "both"];
/** The values of each parameter that has only a few, whatever the table. */
const WORDS = { side: SIDES, hints: ["on", "off"], view: ["game"] };

/** @returns {Map<string, string>} the parameters, as they were before a mail program or a hand got at them */
function parameters() {
  const pairs = [...new URLSearchParams(location.search)];
  return new Map(pairs.map(([name, text]) => [name.toLowerCase().replace(/^(amp;)+/, ""), text.trim().toLowerCase()]));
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
  const list = (/** @type {string} */ name) => query.get(name)?.split(/[\s,;]+/).filter(Boolean) ?? [];
  const [m, t] = ["m", "t"].map((name) => wholeNumber(name.toUpperCase(), query.get(name) ?? ""));
  const picked = list("picked").map((pick) => wholeNumber("a pick", pick));
  const side = SIDES.find((name) => name === query.get("side")) ?? SIDES[picked.length % 2];
  return { m, t, picked, side, shown: list("shown").map(Number).filter((at) => at < picked.length), isShowingLine: false, linkedPicks: picked.length };
}

/** @returns {View} */
export function readView() {
  const query = parameters();
  const zoom = query.get("zoom")?.split(",").map(Number) ?? [];
  return {
    table: query.get("table")?.replace("@", "") ?? "",
    value: query.get("value")?.replace(/[\s-]+/, "_") ?? "",
    x: query.get("x") ?? "",
    rows: query.get("rows") ?? "",
    zoom: zoom.length === 3 && zoom.every(Number.isFinite) ? zoom : null,
    // Whoever has written anything else most likely meant to hide the answers.
    hints: (query.get("hints") || "on") === "on",
    isGameAlone: query.get("view") === "game",
  };
}

/** @returns {string[]} a sentence for each value of the link that is not understood */
export function misunderstood() {
  const query = parameters();
  const unknown = Object.entries(WORDS).filter(([name, words]) => query.get(name) && !words.includes(query.get(name) ?? ""));
  const sentences = unknown.map(([name, words]) => `This link’s ${name} is “${query.get(name)}”, and should be ${words.join(" or ")}.`);
  return query.get("zoom") && !readView().zoom ? [...sentences, "This link’s zoom is not three numbers."] : sentences;
}

/**
 * @param {Place} place
 * @param {View} view
 * @param {boolean} isNewEntry whether Back should return to the link before
 * @returns {boolean} whether the link has changed
 */
export function writeLink({ m, t, picked, side, shown }, { table, value, x, rows, zoom, hints, isGameAlone }, isNewEntry) {
  const all = { view: isGameAlone ? "game" : "", m, t, picked, side, shown, table, value, x, rows, zoom, hints: hints ? "" : "off" };
  const given = Object.entries(all).filter(([, value]) => `${value ?? ""}` !== "");
  const query = `?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`.replaceAll("%2C", ",");
  if (query === location.search) return false;
  try {
    // In a frame, Back belongs to the page around it.
    history[isNewEntry && window === top ? "pushState" : "replaceState"](null, "", query);
  } catch {
    // Some frames may not change their address. The game goes on without a link.
  }
  return true;
}
