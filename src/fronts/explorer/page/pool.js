// The pool's numbers as buttons. They are one tab stop, and the arrow keys move among them.

import { byId, make } from "./dom.js";
import { copiesLeft, isUsersTurn, pool } from "./game.js";

const poolElement = byId("pool", HTMLElement);
/** The index of the button that is the tab stop. */
let tabStop = 0;
/** @type {import("./link.js").Place | undefined} */
let drawnPlace;

/**
 * @param {import("./game.js").Board} board
 * @param {boolean} hints
 * @returns {void}
 */
export function showPool({ place, about: { rules }, isTooLarge, wantedBytes, now, play, legal }, hints) {
  const numbers = pool(rules, place.m);
  const isLive = !isTooLarge && !wantedBytes && isUsersTurn(place.side, place.picked.length) && !place.isShowingLine;
  const moves = hints && (isLive || isTooLarge) && now.value ? new Map(now.value.moves.map((move) => [move.pick, move])) : null;
  const isNewGame = place.m !== drawnPlace?.m || place.t !== drawnPlace.t || (place.picked.length === 0 && drawnPlace.picked.length > 0);
  drawnPlace = place;
  resizePool(numbers.length);
  if (isNewGame) poolElement.scrollTop = 0;
  poolElement.classList.toggle("waiting", !isLive && legal.length > 0);
  poolElement.querySelectorAll("button").forEach((button, at) => {
    const number = numbers[at];
    const [left, isLegal, hint] = [copiesLeft(rules, place, number), legal.includes(number), moves?.get(number)];
    const notes = [
      left <= 0 ? "taken" : (rules?.copies ?? 1) > 1 && `${left} left`,
      hint ? `${hint.outcome}${hint.plies === null ? "" : ` in ${hint.plies}`}` : moves && isLegal && "not known",
      isLive && place.marksTheLaw && number === play.value?.pick && "by law",
      left > 0 && !isLegal && legal.length > 0 && "too large",
    ].filter((note) => typeof note === "string");
    button.replaceChildren(make("b", String(number)), ...notes.flatMap((note) => [" ", make("small", note)]));
    button.className = left <= 0 ? "gone" : isLegal ? (hint?.outcome ?? "") : "dead";
    button.dataset.pick = String(number);
    button.ariaLabel = [number, ...notes].join(", ");
    button.ariaDisabled = String(!(isLegal && isLive));
  });
}

/**
 * The buttons are kept from move to move and from game to game, and the focus with them.
 * @param {number} count
 * @returns {void}
 */
function resizePool(count) {
  const hadFocus = poolElement.contains(document.activeElement);
  while (poolElement.children.length > count) poolElement.lastChild?.remove();
  while (poolElement.children.length < count) poolElement.append(make("button"));
  const stop = setTabStop(Math.min(tabStop, count - 1));
  if (hadFocus) stop?.focus({ preventScroll: true });
}

/**
 * @param {number} index
 * @returns {HTMLElement | undefined} that button
 */
function setTabStop(index) {
  const buttons = poolElement.querySelectorAll("button");
  tabStop = Math.max(index, 0);
  buttons.forEach((button, at) => (button.tabIndex = at === tabStop ? 0 : -1));
  return buttons[tabStop];
}

poolElement.addEventListener("focusin", ({ target }) => setTabStop([...poolElement.children].indexOf(/** @type {Element} */ (target))));
poolElement.addEventListener("keydown", (event) => {
  const [count, columns] = [poolElement.children.length, getComputedStyle(poolElement).gridTemplateColumns.split(" ").length];
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -tabStop, End: count - 1 - tabStop };
  if (!(event.key in steps) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const next = tabStop + Reflect.get(steps, event.key);
  if (next >= 0 && next < count) setTabStop(next)?.focus();
});
