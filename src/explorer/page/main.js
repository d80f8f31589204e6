// Ties the link, the grid and the board together.

import { ServiceError, fetchAtlas, fetchColouring } from "./api.js";
import { describeRules, showBoard } from "./board.js";
import { byId, radios } from "./dom.js";
import { Game } from "./game.js";
import { Heatmap } from "./heatmap.js";
import { showLegend } from "./legend.js";
import { readPlace, readView, writeLink } from "./link.js";

/**
 * @typedef {import("./link.js").Place} Place
 * @typedef {import("./game.js").Step} Step
 */

/** Browsers refuse to change the link many times a second. */
const LINK_DELAY_MS = 150;
const [jumpM, jumpT] = [byId("jump-m", HTMLInputElement), byId("jump-t", HTMLInputElement)];
const view = readView();
const game = new Game({ change: showGame, fail: showFailure });

/** @type {Heatmap | null} */
let heatmap = null;
let [isTyping, wantsBoardInSight, keepsMessage, linkTimer] = [false, false, false, 0];

/**
 * @param {Step | null} step
 * @returns {void}
 */
function showGame(step) {
  const { board } = game;
  const start = board && (board.earlier[0] ?? (board.place.picked.length === 0 ? board.answer : null));
  heatmap?.choose(start ?? (board && (heatmap.camera.grid.cell(board.place.m, board.place.t) ?? null)), view.hints);
  byId("game", HTMLElement).hidden = !board;
  byId("working", HTMLElement).hidden = !game.awaited;
  if (!board) return;
  const state = { hints: view.hints, isBusy: Boolean(game.awaited), canUndo: Boolean(game.beforeLastPick), isShowingLine: game.isShowingLine };
  showBoard(board, state, (pick) => game.pick(pick));
  if (!step) return;

  writeLink(board.place, view, step === "push");
  document.title = `M = ${board.place.m}, T = ${board.place.t} · Can I Win?`;
  if (!isTyping) [jumpM.value, jumpT.value] = [String(board.place.m), String(board.place.t)];
  byId("error", HTMLElement).hidden ||= !keepsMessage;
  if (wantsBoardInSight && !keepsMessage) byId("game", HTMLElement).scrollIntoView({ block: "nearest" });
  [wantsBoardInSight, keepsMessage] = [false, false];
}

/**
 * @param {string} message
 * @param {(() => void) | null} retry null where trying again cannot help
 * @returns {void}
 */
function showMessage(message, retry) {
  byId("error-text", HTMLElement).textContent = message;
  Object.assign(byId("retry", HTMLElement), { onclick: retry, hidden: !retry });
  byId("error", HTMLElement).hidden = false;
  byId("error", HTMLElement).scrollIntoView({ block: "nearest" });
}

/**
 * @param {unknown} error
 * @param {Place} place
 * @param {Step} step
 * @returns {void}
 */
function showFailure(error, place, step) {
  const { status, message } = error instanceof ServiceError ? error : new ServiceError(String(error), 0);
  if (status === 422) {
    showMessage(`M = ${place.m}, T = ${place.t} is too large to work out here. Try a smaller M, or a T nearer to 0.`, null);
  } else if (status !== 400) {
    showMessage(`That position cannot be shown: ${message}.`, () => game.go(place, step));
  } else if (step !== "link") {
    showMessage(`There is no such game: ${message}.`, null);
  } else if (place.picked.length === 0) {
    showMessage(`This link is damaged: ${message}.`, null);
  } else {
    showMessage(`This link is damaged: ${message}. Here is its game from the start.`, null);
    keepsMessage = true;
    game.go({ ...place, picked: [], shown: [] }, "link");
  }
}

/**
 * @param {number} m
 * @param {number} t
 * @param {string} [side]
 * @returns {void}
 */
function startGame(m, t, side = game.board?.place.side ?? "first") {
  game.go({ m, t, picked: [], side, shown: [] }, "push");
}

/** @returns {boolean} whether the link names a game, well or badly */
function followLink() {
  try {
    const place = readPlace();
    if (place) game.go(place, "link");
    return Boolean(place);
  } catch (error) {
    showMessage(`This link is damaged: ${error instanceof Error ? error.message : error}. Choose a game above.`, null);
    return true;
  }
}

/** @returns {void} */
function saveView() {
  if (game.board || !game.awaited) writeLink(game.board?.place ?? null, view, false);
}

/** @returns {Promise<void>} */
async function showGrid() {
  if (!heatmap) return;
  const { value } = view;
  for (const name of /** @type {const} */ (["value", "x", "rows"])) {
    for (const radio of radios(name)) radio.checked = radio.value === view[name];
  }
  try {
    const { colours, legend } = await fetchColouring(value);
    if (value !== view.value) return;
    heatmap.show(view, colours);
    showLegend(value, legend);
  } catch (error) {
    showMessage(`The grid cannot be shown: ${error instanceof Error ? error.message : error}.`, showGrid);
  }
}

/** @returns {Promise<void>} */
async function loadGrid() {
  const atlas = await fetchAtlas().catch((error) => showMessage(`The grid cannot be loaded: ${error.message}.`, loadGrid));
  if (!atlas) return;
  if (atlas.rules) byId("rules", HTMLElement).textContent = describeRules(atlas.rules);
  for (const radio of radios("value")) /** @type {HTMLElement} */ (radio.parentElement).hidden = !atlas.values.includes(radio.value);
  if (!atlas.values.includes(view.value)) view.value = "outcome";
  heatmap = new Heatmap(atlas, {
    choose: ({ m, t }) => {
      isTyping = false;
      startGame(m, t);
    },
    move: (zoom) => {
      view.zoom = zoom;
      clearTimeout(linkTimer);
      linkTimer = setTimeout(saveView, LINK_DELAY_MS);
    },
  });
  showGame(null);
  if (!hasLinkedGame && !game.board && !game.awaited) {
    const m = Math.min(atlas.sums.length - 1, 10);
    game.go({ m, t: Math.ceil(0.63 * atlas.sums[m]), picked: [], side: "first", shown: [] }, "replace");
  }
  await showGrid();
}

/**
 * @param {string} id
 * @param {(place: Place) => void} act
 * @returns {void}
 */
function onAction(id, act) {
  const button = byId(id, HTMLElement);
  button.addEventListener("click", () => game.board && button.ariaDisabled !== "true" && act(game.board.place));
}

// Back and Forward move through the games. The view and the hints stay as they are.
window.addEventListener("popstate", followLink);
byId("jump", HTMLElement).addEventListener("input", () => (isTyping = true));
byId("jump", HTMLElement).addEventListener("submit", (event) => {
  event.preventDefault();
  [isTyping, wantsBoardInSight] = [false, true];
  startGame(jumpM.valueAsNumber, jumpT.valueAsNumber);
});
for (const name of /** @type {const} */ (["value", "x", "rows"])) {
  for (const radio of radios(name)) {
    radio.addEventListener("change", () => {
      view[name] = radio.value;
      saveView();
      showGrid();
    });
  }
}
for (const [at, radio] of radios("side").entries()) {
  radio.addEventListener("change", () => game.board && startGame(game.board.place.m, game.board.place.t, radio.value));
  // A side starts a new game, so arrows only move between them, and Space chooses.
  radio.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    radios("side")[(at + (["ArrowRight", "ArrowDown"].includes(event.key) ? 1 : 2)) % 3].focus();
  });
}
byId("hints", HTMLElement).addEventListener("change", () => {
  view.hints = !view.hints;
  saveView();
  showGame(null);
});
byId("dismiss", HTMLElement).addEventListener("click", () => (byId("error", HTMLElement).hidden = true));
onAction("undo", (place) => game.go(game.beforeLastPick ?? place, "push"));
onAction("restart", (place) => startGame(place.m, place.t));
onAction("best-line", () => game.toggleBestLine());

isTyping = Boolean(jumpM.value || jumpT.value);
const hasLinkedGame = followLink();
wantsBoardInSight = hasLinkedGame && matchMedia("(max-width: 800px)").matches;
loadGrid();
