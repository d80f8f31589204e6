// Ties the URL, the grid and the board together.
//
// The board and the URL change together, and only once a position's answer has come. Each move to
// a position cancels those before it, so a late or failed reply never shows a wrong board.

import { fetchAnswer, fetchGrid } from "./api.js";
import { isUsersTurn, showBoard, undoLength } from "./board.js";
import { byId, radios } from "./dom.js";
import { Heatmap } from "./heatmap.js";

/**
 * @typedef {import("./board.js").Board} Board
 * @typedef {{m: string, t: string, picked: string[], side: string}} Place
 * @typedef {"push" | "replace" | "url"} Step how a move enters the history; "url" is already in it
 */

const REPLY_DELAY_MS = 450;
const game = byId("game", HTMLElement);
const [jumpM, jumpT] = [byId("jump-m", HTMLInputElement), byId("jump-t", HTMLInputElement)];

/** @type {Heatmap} */
let heatmap;
/** @type {{place: Place, board: Board} | null} */
let shown = null;
let [value, hints] = ["outcome", true];
let latestMove = 0;

/**
 * @param {Place} place
 * @param {Step} step
 * @param {boolean} [followLine] whether to go on playing the best move for both sides
 * @returns {Promise<void>}
 */
async function go(place, step, followLine = false) {
  const move = ++latestMove;
  game.ariaBusy = "true";
  const answerAfter = (/** @type {number} */ count) => fetchAnswer(place.m, place.t, place.picked.slice(0, count));
  try {
    const answer = await answerAfter(place.picked.length);
    const earlier = await Promise.all(place.picked.map((_, count) => answerAfter(count).catch(() => null)));
    if (move !== latestMove) return;
    shown = { place, board: { answer, earlier, side: place.side, hints } };
    byId("error", HTMLElement).hidden = true;
    render(step);
    const [best] = answer.moves;
    if (best && (followLine || !isUsersTurn(place.side, place.picked.length))) {
      // A reply takes the place of the move before it, so that Back does not just replay it.
      setTimeout(() => move === latestMove && go(withPick(place, best.pick), "replace", followLine), REPLY_DELAY_MS);
    }
  } catch (error) {
    if (move !== latestMove) return;
    // After Back, the old board would no longer be the one in the URL.
    if (step === "url") [shown, game.hidden] = [null, true];
    if (shown) render("replace");
    fail("That position cannot be shown", error, () => go(place, step, followLine));
  }
  game.ariaBusy = "false";
}

/**
 * @param {Place} place
 * @param {number} pick
 * @returns {Place}
 */
function withPick(place, pick) {
  return { ...place, picked: [...place.picked, String(pick)] };
}

/**
 * @param {Step} step
 * @returns {void}
 */
function render(step) {
  for (const radio of radios("value")) radio.checked = radio.value === value;
  heatmap.show(value);
  if (!shown) return;
  const { place, board } = shown;
  const { m, t, picked } = board.answer;
  showBoard({ ...board, hints }, (pick) => game.ariaBusy === "true" || go(withPick(place, pick), "push"));
  heatmap.choose({ m, t });
  const title = `M = ${m}, T = ${t} · Can I Win?`;
  if (title !== document.title) [jumpM.value, jumpT.value] = [String(m), String(t)];

  const parts = [`m=${m}`, `t=${t}`, picked.length > 0 && `picked=${picked}`, `side=${place.side}`];
  const query = `?${[...parts, value !== "outcome" && `value=${value}`, !hints && "hints=off"].filter(Boolean).join("&")}`;
  if (query !== location.search) history[step === "push" ? "pushState" : "replaceState"](null, "", query);
  document.title = title;
}

/**
 * @param {string} what
 * @param {unknown} error
 * @param {() => void} retry
 * @returns {void}
 */
function fail(what, error, retry) {
  byId("error-text", HTMLElement).textContent = `${what}: ${error instanceof Error ? error.message : error}.`;
  byId("retry", HTMLElement).onclick = retry;
  byId("error", HTMLElement).hidden = false;
}

/** @returns {void} */
function followUrl() {
  const query = new URLSearchParams(location.search);
  const wanted = query.get("value") ?? "";
  [value, hints] = [heatmap.has(wanted) ? wanted : "outcome", query.get("hints") !== "off"];
  const picked = query.get("picked")?.split(",").filter(Boolean) ?? [];
  const side = ["first", "second", "both"].find((name) => name === query.get("side"));
  const [m, t] = [query.get("m") || String(Math.min(heatmap.maxM, 10)), query.get("t") || String(Math.min(heatmap.maxT >> 1, 35))];
  go({ m, t, picked, side: side ?? (picked.length % 2 === 0 ? "first" : "second") }, "url");
}

/**
 * @param {number | string} m
 * @param {number | string} t
 * @returns {void}
 */
function startGame(m, t) {
  go({ m: String(m), t: String(t), picked: [], side: shown?.place.side ?? "first" }, "push");
}

/**
 * @param {string} id
 * @param {(place: Place, board: Board) => void} act
 * @returns {void}
 */
function onAction(id, act) {
  const button = byId(id, HTMLElement);
  button.addEventListener("click", () => shown && button.ariaDisabled !== "true" && act(shown.place, shown.board));
}

/** @returns {void} */
function listen() {
  window.addEventListener("popstate", followUrl);
  byId("jump", HTMLElement).addEventListener("submit", (event) => {
    event.preventDefault();
    startGame(jumpM.value, jumpT.value);
  });
  for (const radio of radios("value")) {
    radio.disabled = !heatmap.has(radio.value);
    radio.title = radio.disabled ? "The table being served does not have this column." : "";
    radio.addEventListener("change", () => {
      value = radio.value;
      render("replace");
    });
  }
  for (const radio of radios("side")) {
    radio.addEventListener("change", () => shown && go({ ...shown.place, side: radio.value }, "push"));
  }
  byId("hints", HTMLElement).addEventListener("change", () => {
    hints = !hints;
    render("replace");
  });
  onAction("undo", (place, board) => go({ ...place, picked: place.picked.slice(0, undoLength(board)) }, "push"));
  onAction("restart", (place) => go({ ...place, picked: [] }, "push"));
  onAction("best-line", (place, board) => go(withPick(place, board.answer.moves[0].pick), "push", true));
}

/** @returns {Promise<void>} */
async function start() {
  try {
    heatmap = new Heatmap(await fetchGrid(), ({ m, t }) => startGame(m, t));
  } catch (error) {
    return fail("The grid cannot be loaded", error, () => location.reload());
  }
  listen();
  followUrl();
}

start();
