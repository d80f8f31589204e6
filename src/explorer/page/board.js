// The game being played: its pool, total and history.

import { byId, either, make, picks, radios } from "./dom.js";

/**
 * @typedef {import("./api.js").Answer} Answer
 * @typedef {object} Board
 * @property {import("./link.js").Place} place
 * @property {Answer} answer the position on screen
 * @property {(Answer | null)[]} earlier the position before each pick, once it has come
 * @property {boolean} isPlayable whether the service can follow the game to its end
 * @typedef {{hints: boolean, isBusy: boolean, canUndo: boolean, isShowingLine: boolean}} State
 */

const SYMBOLS = { win: "✓", loss: "✗", draw: "=" };

/**
 * @param {string} side
 * @param {number} pickCount
 * @returns {boolean} whether the user makes the pick that follows this many
 */
export function isUsersTurn(side, pickCount) {
  return side === "both" || side === (pickCount % 2 === 0 ? "first" : "second");
}

/**
 * @param {Board} board
 * @param {State} state
 * @param {(pick: number) => void} onPick
 * @returns {void}
 */
export function showBoard(board, state, onPick) {
  const { m, t, total, picked, moves } = board.answer;
  byId("game", HTMLElement).ariaBusy = String(state.isBusy);
  byId("game-title", HTMLElement).textContent = `M = ${m}, T = ${t}`;
  for (const radio of radios("side")) radio.checked = radio.value === board.place.side;
  byId("hints", HTMLInputElement).checked = state.hints;
  byId("status", HTMLElement).replaceChildren(...status(board, state));
  Object.assign(byId("progress", HTMLProgressElement), { max: Math.max(t, 1), value: total });
  byId("total", HTMLElement).replaceChildren("Total ", make("b", String(total)), ` of ${t}`, total < t ? ` · ${t - total} to go` : "");
  showPool(board, state, onPick);

  byId("history", HTMLElement).replaceChildren(...picked.map((_, at) => historyEntry(board, state, at)));
  byId("no-history", HTMLElement).hidden = picked.length > 0;
  byId("record", HTMLElement).scrollTop = moves.length > 0 ? byId("record", HTMLElement).scrollHeight : 0;
  // Not `disabled`, which would throw the keyboard's focus away.
  byId("undo", HTMLElement).ariaDisabled = String(!state.canUndo);
  byId("restart", HTMLElement).ariaDisabled = String(picked.length === 0 && !state.canUndo);
  byId("best-line", HTMLElement).ariaDisabled = String(moves.length === 0 || !board.isPlayable);
  byId("best-line", HTMLElement).textContent = state.isShowingLine ? "Stop" : "Play the best line";
}

/**
 * @param {Board} board
 * @param {State} state
 * @param {(pick: number) => void} onPick
 * @returns {void}
 */
function showPool({ answer, place, isPlayable }, { hints, isShowingLine }, onPick) {
  const pool = byId("pool", HTMLElement);
  const copies = answer.rules?.copies ?? 1;
  const numbers = answer.rules?.numbers?.slice(0, answer.m) ?? Array.from({ length: answer.m }, (_, at) => at + 1);
  const isOurTurn = isUsersTurn(place.side, answer.picked.length) && !isShowingLine;
  // The buttons are kept from move to move, and the focus with them.
  if (pool.children.length !== numbers.length) pool.replaceChildren(...numbers.map(() => make("button")));
  pool.querySelectorAll("button").forEach((button, at) => {
    const number = numbers[at];
    const left = copies - answer.picked.filter((pick) => pick === number).length;
    const move = answer.moves.find((candidate) => candidate.pick === number);
    const hint = hints && (isOurTurn || !isPlayable) ? move : undefined;
    const isLive = move !== undefined && isPlayable;
    const notes = [
      left === 0 ? "taken" : copies > 1 && `${left} left`,
      hint && `${SYMBOLS[hint.outcome]} ${hint.outcome}${hint.plies === null ? "" : ` in ${hint.plies}`}`,
      left > 0 && !move && answer.moves.length > 0 && answer.complete && "too large",
    ].filter((note) => typeof note === "string");
    button.replaceChildren(make("b", String(number)), ...notes.flatMap((note) => [" ", make("small", note)]));
    button.className = left === 0 ? "gone" : isLive ? (hint?.outcome ?? "") : "dead";
    button.dataset.pick = String(number);
    button.ariaLabel = [number, ...notes].join(", ");
    button.ariaDisabled = String(!(isLive && isOurTurn));
    button.onclick = isLive && isOurTurn ? () => onPick(number) : null;
  });
}

/**
 * @param {string} side
 * @param {number} pickCount
 * @returns {string} who makes the pick that follows this many
 */
function player(side, pickCount) {
  if (side === "both") return pickCount % 2 === 0 ? "The first player" : "The second player";
  return isUsersTurn(side, pickCount) ? "You" : "The computer";
}

/**
 * @param {Board} board
 * @param {State} state
 * @returns {(Node | string)[]}
 */
function status({ answer, place, isPlayable }, { hints, isShowingLine }) {
  const count = answer.picked.length;
  const isOver = answer.moves.length === 0;
  // What the best line has done is not the visitor's doing.
  const side = isShowingLine || !isPlayable || (isOver && place.shown.length > 0) ? "both" : place.side;
  const winner = player(side, answer.outcome === "win" ? count : count + 1);
  if (isOver) {
    if (answer.outcome === "draw") return [make("b", "A draw."), " The pool is empty, and the target was not reached."];
    const reached = answer.t > 0 ? "The target is reached." : "A target of 0 is reached before any pick.";
    return [make("b", `${winner} ${winner === "You" ? "win" : "wins"}.`), ` ${answer.total >= answer.t ? reached : "No legal pick is left."}`];
  }
  const mover = player(side, count);
  const turn = make("b", !isPlayable ? "This game is too large to play here." : mover === "You" ? "Your move." : `${mover} is to move.`);
  if (!hints) return [turn];
  if (answer.outcome === "draw") return [turn, " Nobody can win: the whole pool falls short of the target."];
  return [turn, ` ${winner} can force a win${answer.plies === null ? "" : ` in ${picks(answer.plies)}`}.`];
}

/**
 * @param {Board} board
 * @param {State} state
 * @param {number} at
 * @returns {HTMLElement}
 */
function historyEntry({ answer, earlier, place }, { hints }, at) {
  const pick = answer.picked[at];
  const total = answer.picked.slice(0, at + 1).reduce((sum, number) => sum + number, 0);
  const who = place.shown.includes(at) ? "The best line" : player(place.side, at);
  const entry = make("li", `${who} picked `, make("b", String(pick)), `, total ${total}`);
  const winning = earlier[at]?.complete ? earlier[at].winning_moves : [];
  // That is a hint too, so with hints hidden it waits for the end of the game.
  if (winning.length > 0 && !winning.includes(pick) && (hints || answer.moves.length === 0)) {
    entry.append(make("strong", `✗ This threw the win away: ${either(winning)} would have won.`));
  }
  return entry;
}

/**
 * @param {import("./api.js").Rules} rules
 * @returns {string}
 */
export function describeRules({ rule, copies, numbers }) {
  const pool = numbers ? `the first M of ${numbers.join(", ")}` : "1 to M";
  const uses = copies > 1 ? `Each may be used ${copies} times.` : "Each may be used once.";
  const end = rule === "exact" ? "Nobody may pass T, and whoever cannot pick loses." : "Whoever brings it to T or more wins.";
  return `Take turns adding numbers from ${pool} to one total. ${uses} ${end}`;
}
