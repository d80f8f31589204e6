// The page's state, which is what the link holds. The game, the grid and the reading are each drawn
// from it and from their replies, and every control changes it through `act`.

import { Replies } from "./api.js";
import { showBoard } from "./board.js";
import { byId, radios, showMessage } from "./dom.js";
import { agreeToMemory, download, hasEngine } from "./engine.js";
import { beforeLastPick, bestPick, consult, hasForeignPick, isUsersTurn, pool, startOf, sum, trickiestPick, withPick } from "./game.js";
import { describe } from "./grid.js";
import { Heatmap } from "./heatmap.js";
import { showLegend } from "./legend.js";
import { misunderstood, readPlace, readView, writeLink } from "./link.js";

/** @typedef {import("./link.js").Place} Place */

/** The computer picks no sooner than this, so that each pick can be seen. */
const REPLY_DELAY_MS = 450;
/** Browsers refuse to change the link many times a second. */
const LINK_DELAY_MS = 150;
const CHOICES = /** @type {const} */ (["table", "value", "x", "rows"]);
const [jumpM, jumpT] = [byId("jump-m", HTMLInputElement), byId("jump-t", HTMLInputElement)];
const [forGame, forGrid, forReading] = [new Replies(showGame), new Replies(showGrid), new Replies(showReading)];

const view = readView();
/** @type {Place | null} null until the rules are known, if the link names no game */
let place = null;
/** @type {string[][]} what the page has had to change in the game and in the grid, since the visitor's last action */
let [notices, gridNotices] = [[], []];
let isTyping = Boolean(jumpM.value || jumpT.value);
let isNewStep = false;
let [replyTimer, linkTimer] = [0, 0];
/** @type {import("./game.js").Board | undefined} */
let board;
/** @type {import("./api.js").Atlas | undefined} */
let atlas;
/** @type {Heatmap | undefined} */
let heatmap;

/**
 * Does what the visitor has asked for, and tries again whatever has failed.
 * @param {() => void} change
 * @returns {void}
 */
function act(change) {
  const before = place;
  [notices, gridNotices] = [[], []];
  change();
  // What has been typed stays until the game changes.
  isTyping &&= place === before;
  isNewStep = place !== before && change !== followLink;
  redrawWithout((reply) => Boolean(reply.failure));
}

/**
 * @param {(reply: import("./api.js").Reply<unknown>) => boolean} isStale
 * @returns {void}
 */
function redrawWithout(isStale) {
  for (const replies of [forGame, forGrid, forReading]) replies.forget(isStale);
  if (!view.isGameAlone) forGrid.redraw();
  forGame.redraw();
}

/**
 * @param {Place | null} next
 * @returns {void}
 */
function go(next) {
  place = next;
  clearTimeout(replyTimer);
  replyTimer = setTimeout(() => {
    replyTimer = 0;
    forGame.redraw();
  }, REPLY_DELAY_MS);
}

/** @returns {void} */
function showGame() {
  const about = forGame.get("explorer/about");
  if (about.value && !place) {
    const numbers = pool(about.value.rules, 10);
    go(startOf({ m: numbers.length, t: Math.ceil(0.63 * sum(numbers)) }, "first"));
  }
  board = about.value && place ? consult(forGame, place, about.value, view.hints) : undefined;
  const next = board && advance(board);
  if (next) {
    go(next);
    return forGame.redraw();
  }
  byId("board", HTMLElement).hidden = !board || board.now.failure?.kind === "bad_input";
  byId("starting", HTMLElement).hidden = Boolean(board ?? about.failure);
  byId("status", HTMLElement).hidden = byId("board", HTMLElement).hidden;
  if (board) showBoard(board, view.hints);
  // Where the game cannot go on, the status says why.
  const mayGoOn = board?.play.value && !board.isTooLarge && !board.wantedBytes;
  const unanswered = mayGoOn || board?.now.failure?.kind !== "too_large" ? board?.now.failure : undefined;
  const failure = about.failure ?? unanswered ?? board?.play.failure;
  const earlier = mayGoOn && board?.tellsMistakes && board.playAtStart.value?.follows !== "none" ? board.answers.find(({ failure }) => failure && failure.kind !== "too_large")?.failure : undefined;
  const loss = failure?.kind === "bad_input" ? "There is no such game" : failure ? "There is no answer" : "Some picks cannot be checked for mistakes";
  showMessage("game", loss, failure ?? earlier, notices);
  byId("hints", HTMLInputElement).checked = view.hints;
  if (!place) return;

  for (const radio of radios("side")) radio.checked = radio.value === place.side;
  byId("game-title", HTMLElement).textContent = `M = ${place.m}, T = ${place.t}`;
  document.title = `M = ${place.m}, T = ${place.t} · Can I Win?`;
  if (!isTyping) [jumpM.value, jumpT.value] = [String(place.m), String(place.t)];
  // A pick that may yet be taken back is no step for Back.
  const isOnTrial = board?.playAtStart.value?.follows === "law" && !(board.play.value ?? board.play.failure);
  if (!isOnTrial && writeLink(place, view, isNewStep)) isNewStep = false;
  heatmap?.choose(place, view.hints);
  if (!view.isGameAlone) forReading.redraw();
}

/**
 * @param {import("./game.js").Board} board
 * @returns {Place | null} where the game goes by itself
 */
function advance(board) {
  const { place, play, playAtStart, now, legal } = board;
  if (now.failure?.kind === "bad_input" && place.picked.length > 0) {
    notices.push(`These picks cannot be played: ${now.failure.error}. Here is the game from its start.`);
    return startOf(place, place.side);
  }
  if (hasForeignPick(board)) {
    notices.push("The computer would not have made these picks, so you play both sides.");
    return { ...place, side: "both" };
  }
  if (play.value?.follows === "none" && playAtStart.value?.follows === "law") {
    notices = [`Picking ${place.picked.at(-1)} leads to a position that is too large to follow, so it was taken back.`];
    return { ...place, picked: place.picked.slice(0, -1), marksTheLaw: true };
  }
  if (place.isShowingLine && (legal.length === 0 || now.failure)) return { ...place, isShowingLine: false };
  const pick = isUsersTurn(place.side, place.picked.length) ? place.isShowingLine && bestPick(board) : trickiestPick(forGame, board);
  return pick && replyTimer === 0 ? withPick(place, pick) : null;
}

/** @returns {void} */
function showGrid() {
  const about = forGrid.get("explorer/about");
  const table = settle("table", about.value?.tables);
  const cells = table ? forGrid.get(`explorer/cells/${table}`) : {};
  atlas = cells.value;
  // The back end works the colours out while the page is still reading the cells.
  if (table && !atlas && !view.value) forGrid.get(`explorer/views/${table}/outcome`);
  const value = settle("value", atlas?.values);
  const colouring = value ? forGrid.get(`explorer/views/${table}/${value}`) : {};
  // Against slack, a table of short games is a thin curve in a blank picture.
  const last = atlas?.cells.at(-1);
  settle("x", last && 2 * last.t < (atlas?.sums[last.m] ?? 0) ? ["t", "rounds"] : ["t", "rounds", "slack"]);
  settle("rows", ["all", "odd", "even"]);

  const failure = about.failure ?? cells.failure ?? colouring.failure;
  showMessage("grid", "The grid cannot be shown", failure, gridNotices);
  byId("loading", HTMLElement).hidden = Boolean(colouring.value ?? failure);
  byId("tables", HTMLElement).hidden = about.value?.tables.length === 1;
  for (const format of ["csv", "parquet"]) {
    Object.assign(byId(format, HTMLAnchorElement), { href: `v1/${table}.${format}`, download: `${table}.${format}`, hidden: !table });
  }
  showLegend(view.value, colouring.value?.legend ?? [], radios("value").filter((radio) => radio.disabled));
  if (atlas) heatmap ??= new Heatmap(atlas, view, { choose: startGame, move: saveZoom, point: () => forReading.redraw() });
  heatmap?.show(atlas, colouring.value?.colours);
  forGame.redraw();
}

/**
 * Holds one choice of the view to what there is, and shows it.
 * @param {typeof CHOICES[number]} name
 * @param {string[] | undefined} offered the usual one first
 * @returns {string | undefined} the choice, once it is known to be on offer
 */
function settle(name, offered) {
  if (offered && view[name] && !offered.includes(view[name])) {
    gridNotices.push(`This grid has no ${name} “${view[name]}”, so it shows “${offered[0]}”.`);
    view[name] = "";
  }
  for (const [at, radio] of radios(name).entries()) {
    radio.checked = view[name] ? radio.value === view[name] : at === 0;
    radio.disabled = offered ? !offered.includes(radio.value) : false;
  }
  return offered && (view[name] || offered[0]);
}

/** @returns {void} */
function showReading() {
  const spot = heatmap?.current ?? place;
  const isChosen = spot?.m === place?.m && spot?.t === place?.t;
  const [isSecret, start] = [isChosen && !view.hints, isChosen ? board?.answers[0].value : undefined];
  const inGrid = spot && atlas && heatmap?.camera.grid.cell(spot.m, spot.t);
  // The game's own answer knows more than the grid, and stands in where that has no cell.
  const cell = inGrid ? { ...inGrid, plies: inGrid.plies ?? start?.plies } : start;
  const reading = cell && !isSecret && describe(cell, board?.about.rules ?? null, view);
  byId("readout", HTMLElement).textContent = reading || (spot ? `M = ${spot.m}, T = ${spot.t}${isSecret ? ": hidden while hints are off." : ""}` : "");
  const { value, failure } = reading ? forReading.get(`explorer/games/${cell.m}/${cell.t}`) : {};
  const words = value?.law ? `M = ${cell?.m}, T = ${cell?.t} is proved by the law “${value.law}”. ${value.strategy ?? ""}` : "";
  byId("law", HTMLElement).textContent = failure ? `Its law cannot be shown: ${failure.error}.` : words;
  byId("play-cell", HTMLElement).hidden = !heatmap?.isMarked;
}

/**
 * @param {{m: number, t: number}} game
 * @returns {void}
 */
function startGame(game) {
  act(() => go(startOf(game, place?.side ?? "first")));
  // In one column the game may be out of sight. Unlike `scrollIntoView`, this leaves any host where it is.
  scrollTo({ top: 0 });
}

/**
 * @param {number[] | null} zoom
 * @returns {void}
 */
function saveZoom(zoom) {
  view.zoom = zoom;
  clearTimeout(linkTimer);
  linkTimer = setTimeout(() => place && writeLink(place, view, false), LINK_DELAY_MS);
}

/** @returns {void} */
function followLink() {
  notices.push(...misunderstood());
  try {
    go(readPlace());
  } catch (error) {
    notices.push(`This link is damaged: ${error instanceof Error ? error.message : error}. Here is another game.`);
    go(null);
  }
}

/**
 * Starts the game that has been typed, if that is another. Every control of the game does this first.
 * @returns {boolean} false, with a notice, if what has been typed is no game
 */
function applyTyped() {
  const wrong = [jumpM, jumpT].find((field) => isTyping && !field.validity.valid);
  if (wrong) notices.push(`${wrong === jumpM ? "M" : "T"} must be a whole number from ${wrong.min} to ${wrong.max}.`);
  const [m, t] = [jumpM.valueAsNumber, jumpT.valueAsNumber];
  if (isTyping && !wrong && (m !== place?.m || t !== place.t)) go(startOf({ m, t }, place?.side ?? "first"));
  return !wrong;
}

/**
 * @param {string} id of a button, or of a group of them
 * @param {(place: Place, button: HTMLElement) => Place | null} move
 * @returns {void}
 */
function onPress(id, move) {
  byId(id, HTMLElement).addEventListener("click", ({ target }) => {
    const [button, before] = [/** @type {Element} */ (target).closest("button"), place];
    if (!button || (button.ariaDisabled === "true" && !isTyping)) return;
    act(() => {
      if (!applyTyped() || !place) return;
      // A pick or an undo was meant for the game on the screen, and not for a new one.
      if (place === before ? button.ariaDisabled !== "true" : id === "best-line") go(move(place, button));
    });
  });
}

onPress("pool", (place, button) => withPick(place, Number(button.dataset.pick)));
onPress("undo", beforeLastPick);
onPress("restart", (place) => startOf(place, place.side));
onPress("best-line", (place) => ({ ...place, isShowingLine: !place.isShowingLine }));
for (const retry of document.querySelectorAll(".message button")) retry.addEventListener("click", () => act(() => {}));
byId("hints", HTMLElement).addEventListener("change", () => act(() => applyTyped() && (view.hints = !view.hints)));
byId("consent", HTMLElement).addEventListener("click", () => {
  if (place) agreeToMemory(place);
  // An answer that was found in less memory may lack some picks.
  forGame.forget((_, route) => route.startsWith("v1/"));
  act(() => go(place));
  byId("game", HTMLElement).focus({ preventScroll: true });
});
byId("play-cell", HTMLElement).addEventListener("click", () => heatmap?.play());
byId("jump", HTMLElement).addEventListener("input", () => (isTyping = true));
byId("jump", HTMLElement).addEventListener("submit", (event) => {
  event.preventDefault();
  startGame({ m: jumpM.valueAsNumber, t: jumpT.valueAsNumber });
});
for (const name of CHOICES) {
  for (const [at, radio] of radios(name).entries()) {
    const zoom = () => (name === "table" ? null : view.zoom);
    radio.addEventListener("change", () => act(() => Object.assign(view, { [name]: at > 0 ? radio.value : "", zoom: zoom() })));
  }
}
for (const [at, radio] of radios("side").entries()) {
  radio.addEventListener("click", () => act(() => applyTyped() && place && place.side !== radio.value && go(startOf(place, radio.value))));
  // A side starts a new game, so arrows only move between them, and Space chooses.
  radio.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    radios("side")[(at + (["ArrowRight", "ArrowDown"].includes(event.key) ? 1 : 2)) % 3].focus();
  });
}
for (const link of hasEngine ? [byId("csv", HTMLAnchorElement), byId("parquet", HTMLAnchorElement)] : []) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    download(link.download);
  });
}
// Back and Forward move through the games. The view and the hints stay as they are.
addEventListener("popstate", () => act(followLink));
addEventListener("edition", () => {
  notices.push("The service has restarted with another table. The page now shows that one.");
  redrawWithout(() => true);
});

document.documentElement.classList.toggle("game-alone", view.isGameAlone);
followLink();
redrawWithout(() => false);
