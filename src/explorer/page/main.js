// Draws the page from the state of the link, the grid and the game, and listens to its controls.

import { fetchReach } from "./api.js";
import { describeReach, describeRules, showBoard } from "./board.js";
import { byId, radios } from "./dom.js";
import { hasEngine, offerDownloads } from "./engine.js";
import { Game } from "./game.js";
import { Heatmap } from "./heatmap.js";
import { showLegend } from "./legend.js";
import { readPlace, readView, writeLink } from "./link.js";
import { showMessage } from "./message.js";
import { Picture } from "./picture.js";

/**
 * @typedef {import("./link.js").Place} Place
 * @typedef {import("./game.js").Step} Step
 */

/** Browsers refuse to change the link many times a second. */
const LINK_DELAY_MS = 150;
const [jumpM, jumpT] = [byId("jump-m", HTMLInputElement), byId("jump-t", HTMLInputElement)];
const view = readView();
const game = new Game(showGame);
const picture = new Picture(view, showGrid);

/** @type {Heatmap | null} */
let heatmap = null;
/** @type {string | null} what was wrong with the link */
let linkProblem = null;
/** @type {import("./api.js").Answer | null} the last that came */
let lastAnswer = null;
let reachInWords = "Try a smaller M.";
let isTyping = Boolean(jumpM.value || jumpT.value);
let wantsBoardInSight = false;
let linkTimer = 0;

/**
 * @param {Step | null} step
 * @returns {void}
 */
function showGame(step) {
  const { board, setback, answer } = game;
  if (setback?.step === "link" && setback.error.kind === "bad_input") return mendLink(setback);
  byId("game", HTMLElement).hidden = !board;
  byId("working", HTMLElement).hidden = !game.awaited;
  if (board) showBoard(game, board, view.hints);
  showMessage("game-message", setback && describeSetback(setback), "status");
  showChosen();
  if (board?.rules) byId("rules", HTMLElement).textContent = describeRules(board.rules);
  // An answer shows that the back end is there again.
  if (answer && answer !== lastAnswer && picture.failure) picture.load();
  lastAnswer = answer;
  if (!board || !step) return;

  writeLink(board.place, view, step === "push");
  document.title = `M = ${board.place.m}, T = ${board.place.t} · Can I Win?`;
  if (!isTyping) [jumpM.value, jumpT.value] = [String(board.place.m), String(board.place.t)];
  if (wantsBoardInSight && !linkProblem) byId("game", HTMLElement).scrollIntoView({ block: "nearest" });
  wantsBoardInSight = false;
}

/** @returns {void} */
function showChosen() {
  const { board } = game;
  heatmap?.choose(board && (board.answers[0] ?? heatmap.camera.grid.cell(board.place.m, board.place.t) ?? null), view.hints);
}

/**
 * @param {import("./game.js").Setback} setback
 * @returns {import("./message.js").Message}
 */
function describeSetback({ error, place, step }) {
  const close = () => {
    game.setback = null;
    showGame(null);
  };
  const name = `M = ${place.m}, T = ${place.t}`;
  if (error.kind === "too_large") return { text: `${name} is too large to work out here. ${reachInWords}`, retry: null, close };
  if (error.kind === "bad_input") return { text: `There is no such game: ${error.message}.`, retry: null, close };
  const text = error.kind === "too_slow" ? `${name} took too long to work out.` : `That position cannot be shown: ${error.message}.`;
  return { text, retry: error.kind === "unsupported" ? null : () => game.go(place, step), close };
}

/**
 * @param {import("./game.js").Setback} setback
 * @returns {void}
 */
function mendLink({ error, place }) {
  const hasPicks = place.picked.length > 0;
  game.setback = null;
  showLinkProblem(`${error.message}.${hasPicks ? " Here is its game from the start." : ""}`);
  if (hasPicks) game.go({ ...place, picked: [], shown: [] }, "link");
  else showGame(null);
}

/**
 * @param {string | null} problem
 * @returns {void}
 */
function showLinkProblem(problem) {
  linkProblem = problem;
  const close = () => showLinkProblem(null);
  showMessage("link-message", problem === null ? null : { text: `This link is damaged: ${problem}`, retry: null, close }, "status");
}

/** @returns {void} */
function showGrid() {
  const { atlas, colouring, failure } = picture;
  for (const name of /** @type {const} */ (["value", "x", "rows"])) {
    for (const radio of radios(name)) radio.checked = radio.value === view[name];
  }
  byId("loading", HTMLElement).hidden = Boolean(colouring || failure);
  const message = { text: `The grid cannot be shown: ${failure}.`, retry: () => picture.load(), close: null };
  showMessage("grid-message", failure === null ? null : message, "plot");
  showLegend(view.value, colouring?.legend ?? []);
  if (atlas && !heatmap) setUpGrid(atlas);
  heatmap?.show(colouring?.colours ?? []);
}

/**
 * @param {import("./api.js").Atlas} atlas
 * @returns {void}
 */
function setUpGrid(atlas) {
  if (atlas.rules) byId("rules", HTMLElement).textContent = describeRules(atlas.rules);
  for (const radio of radios("value")) /** @type {HTMLElement} */ (radio.parentElement).hidden = !atlas.values.includes(radio.value);
  for (const format of ["csv", "parquet"]) byId(format, HTMLAnchorElement).href = `v1/${atlas.name}.${format}`;
  if (hasEngine) offerDownloads();
  heatmap = new Heatmap(atlas, view, {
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
  showChosen();
  const m = Math.min(atlas.sums.length - 1, 10);
  startUnlessLinked(m, Math.ceil(0.63 * atlas.sums[m]));
}

/**
 * @param {number} m
 * @param {number} t
 * @returns {void}
 */
function startUnlessLinked(m, t) {
  if (!hasLinkedGame && !game.board && !game.awaited) game.go({ m, t, picked: [], side: "first", shown: [] }, "replace");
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
    showLinkProblem(`${error instanceof Error ? error.message : error}.${view.isGameAlone ? "" : " Choose a game above."}`);
    return true;
  }
}

/** @returns {void} */
function saveView() {
  if (game.board || !game.awaited) writeLink(game.board?.place ?? null, view, false);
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
  isTyping = false;
  wantsBoardInSight = true;
  startGame(jumpM.valueAsNumber, jumpT.valueAsNumber);
});
for (const name of /** @type {const} */ (["value", "x", "rows"])) {
  for (const radio of radios(name)) {
    radio.addEventListener("change", () => {
      view[name] = radio.value;
      saveView();
      if (name === "value" || picture.failure) picture.load();
      else showGrid();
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
onAction("undo", (place) => game.go(game.beforeLastPick ?? place, "push"));
onAction("restart", (place) => startGame(place.m, place.t));
onAction("best-line", () => game.toggleBestLine());
onAction("resume", () => {
  byId("status", HTMLElement).focus({ preventScroll: true });
  game.goOn();
});
onAction("ticker", () => byId("status", HTMLElement).focus());
// The ticker stands in for the status while that is out of sight.
new IntersectionObserver((changes) => (byId("ticker", HTMLElement).hidden = changes[changes.length - 1].intersectionRatio > 0.5), { threshold: 0.5 }).observe(byId("status", HTMLElement));

document.body.classList.toggle("game-alone", view.isGameAlone);
fetchReach({ m: 1, t: 1 }).then((reach) => (reachInWords = describeReach(reach.playable_m)), () => {});
const hasLinkedGame = followLink();
const isUnderWay = Boolean(game.awaited?.picked.length);
wantsBoardInSight = hasLinkedGame && !view.isGameAlone && (isUnderWay || matchMedia("(max-width: 800px)").matches);
if (view.isGameAlone) startUnlessLinked(10, 35);
else picture.load();
