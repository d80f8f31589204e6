// The game being played: its pool, total and history.

import { byId, either, make, picks, radios } from "./dom.js";

/**
 * @typedef {import("./api.js").Answer} Answer
 * @typedef {object} Board
 * @property {Answer} answer the position on screen
 * @property {(Answer | null)[]} earlier the position before each pick, where the service has it
 * @property {string} side "first", "second" or "both"
 * @property {boolean} hints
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
 * @returns {number} how many picks remain after an undo, which is negative if there is nothing to undo
 */
export function undoLength({ answer, side }) {
  const last = answer.picked.length - 1;
  return isUsersTurn(side, last) ? last : last - 1;
}

/**
 * @param {Board} board
 * @param {(pick: number) => void} onPick
 * @returns {void}
 */
export function showBoard(board, onPick) {
  const { answer, side, hints } = board;
  const { m, t, total, picked, moves } = answer;
  byId("game", HTMLElement).hidden = false;
  byId("game-title", HTMLElement).textContent = `M = ${m}, T = ${t}`;
  if (answer.rules) byId("rules", HTMLElement).textContent = describeRules(answer.rules);
  for (const radio of radios("side")) radio.checked = radio.value === side;
  byId("hints", HTMLInputElement).checked = hints;
  byId("status", HTMLElement).replaceChildren(...status(board));
  Object.assign(byId("progress", HTMLProgressElement), { max: Math.max(t, 1), value: total });
  byId("total", HTMLElement).replaceChildren("Total ", make("b", String(total)), ` of ${t}`, total < t ? ` · ${t - total} to go` : "");
  byId("stored", HTMLElement).hidden = answer.line !== null;
  showPool(board, onPick);

  byId("history", HTMLElement).replaceChildren(...picked.map((_, at) => historyEntry(board, at)));
  byId("no-history", HTMLElement).hidden = picked.length > 0;
  // Not `disabled`, which would throw the keyboard's focus away.
  byId("undo", HTMLElement).ariaDisabled = String(undoLength(board) < 0);
  byId("restart", HTMLElement).ariaDisabled = String(picked.length === 0);
  byId("best-line", HTMLElement).ariaDisabled = String(moves.length === 0);
}

/**
 * @param {Board} board
 * @param {(pick: number) => void} onPick
 * @returns {void}
 */
function showPool({ answer, side, hints }, onPick) {
  const pool = byId("pool", HTMLElement);
  const copies = answer.rules?.copies ?? 1;
  const numbers = answer.rules?.numbers?.slice(0, answer.m) ?? Array.from({ length: answer.m }, (_, at) => at + 1);
  // The buttons are kept from move to move, and the focus with them.
  if (pool.children.length !== numbers.length) pool.replaceChildren(...numbers.map(() => make("button")));
  pool.querySelectorAll("button").forEach((button, at) => {
    const number = numbers[at];
    const left = copies - answer.picked.filter((pick) => pick === number).length;
    const move = answer.moves.find((candidate) => candidate.pick === number);
    const playable = move !== undefined && isUsersTurn(side, answer.picked.length);
    const notes = [
      left === 0 ? "taken" : copies > 1 && `${left} left`,
      hints && playable && `${SYMBOLS[move.outcome]} ${move.outcome}${move.plies === null ? "" : ` in ${move.plies}`}`,
      left > 0 && !move && answer.moves.length > 0 && "too large",
    ].filter((note) => typeof note === "string");
    button.replaceChildren(make("b", String(number)), ...notes.map((note) => make("small", note)));
    button.className = left === 0 ? "gone" : hints && playable ? move.outcome : "";
    button.dataset.pick = String(number);
    button.ariaLabel = [number, ...notes].join(", ");
    button.ariaDisabled = String(!playable);
    button.onclick = playable ? () => onPick(number) : null;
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
 * @returns {(Node | string)[]}
 */
function status({ answer, side, hints }) {
  const count = answer.picked.length;
  const winner = player(side, answer.outcome === "win" ? count : count + 1);
  if (answer.moves.length === 0) {
    if (answer.outcome === "draw") return [make("b", "A draw."), " The pool is empty, and the target was not reached."];
    const reason = answer.total >= answer.t ? "The target is reached." : "No legal pick is left.";
    return [make("b", `${winner} ${winner === "You" ? "win" : "wins"}.`), ` ${reason}`];
  }
  const mover = player(side, count);
  const turn = make("b", mover === "You" ? "Your move." : `${mover} is to move.`);
  if (!hints) return [turn];
  if (answer.outcome === "draw") return [turn, " Nobody can win: the whole pool falls short of the target."];
  return [turn, ` ${winner} can force a win${answer.plies === null ? "" : ` in ${picks(answer.plies)}`}.`];
}

/**
 * @param {Board} board
 * @param {number} at
 * @returns {HTMLElement}
 */
function historyEntry({ answer, earlier, side, hints }, at) {
  const pick = answer.picked[at];
  const total = answer.picked.slice(0, at + 1).reduce((sum, number) => sum + number, 0);
  const entry = make("li", `${player(side, at)} picked `, make("b", String(pick)), `, total ${total}`);
  const winning = earlier[at]?.winning_moves ?? [];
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
function describeRules({ rule, copies, numbers }) {
  const pool = numbers ? `the first M of ${numbers.join(", ")}` : "1 to M";
  const uses = copies > 1 ? `Each may be used ${copies} times.` : "Each may be used once.";
  const end = rule === "exact" ? "Nobody may pass T, and whoever cannot pick loses." : "Whoever brings it to T or more wins.";
  return `Take turns adding numbers from ${pool} to one total. ${uses} ${end}`;
}
