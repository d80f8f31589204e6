// Draws the game being played: its pool, total and history.

import { byId, either, make, picks, radios } from "./dom.js";
import { isUsersTurn } from "./game.js";

/**
 * @typedef {import("./game.js").Game} Game
 * @typedef {import("./game.js").Board} Board
 */

const SYMBOLS = { win: "✓", loss: "✗", draw: "=" };

/**
 * @param {Game} game
 * @param {Board} board
 * @param {boolean} hints
 * @returns {void}
 */
export function showBoard(game, board, hints) {
  const { m, t, picked, side } = board.place;
  const total = sum(picked);
  const isOver = game.answer?.moves.length === 0;
  const [title, record] = [byId("game-title", HTMLElement), byId("record", HTMLElement)];
  if (title.textContent !== `M = ${m}, T = ${t}`) record.style.minHeight = "";
  title.textContent = `M = ${m}, T = ${t}`;
  byId("game", HTMLElement).ariaBusy = String(Boolean(game.awaited));
  for (const radio of radios("side")) radio.checked = radio.value === side;
  byId("hints", HTMLInputElement).checked = hints;
  const [headline, detail] = status(game, board, hints);
  byId("status", HTMLElement).replaceChildren(make("b", headline), detail && ` ${detail}`);
  Object.assign(byId("progress", HTMLProgressElement), { max: Math.max(t, 1), value: total });
  byId("total", HTMLElement).replaceChildren("Total ", make("b", String(total)), ` of ${t}`, total < t ? ` · ${t - total} to go` : "");
  const lastPick = picked.length > 0 ? ` · ${picker(board, picked.length - 1)} picked ${picked.at(-1)}` : "";
  byId("ticker", HTMLElement).replaceChildren(`M = ${m} · ${total} of ${t}${lastPick} · `, make("b", headline));
  showPool(game, board, hints);

  byId("history", HTMLElement).replaceChildren(...picked.map((_, at) => historyEntry(board, hints || isOver, at)));
  byId("no-history", HTMLElement).hidden = picked.length > 0;
  // A finished game is shown whole, and its room is kept, so that Undo moves nothing under the pointer.
  if (isOver && record.scrollHeight > record.clientHeight) {
    record.style.minHeight = `${record.scrollHeight}px`;
    const isBesideThePool = record.offsetTop < byId("pool", HTMLElement).offsetTop;
    if (isBesideThePool && record.getBoundingClientRect().top < innerHeight) record.scrollIntoView({ block: "nearest" });
  }
  record.scrollTop = record.scrollHeight;
  // Not `disabled`, which would throw the keyboard's focus away.
  byId("undo", HTMLElement).ariaDisabled = String(!game.beforeLastPick);
  byId("restart", HTMLElement).ariaDisabled = String(picked.length === 0);
  byId("best-line", HTMLElement).ariaDisabled = String(isOver || !board.reach.playable);
  byId("best-line", HTMLElement).textContent = game.isShowingLine ? "Stop" : "Play the best line";
  byId("resume", HTMLElement).hidden = Boolean(game.answer || game.awaited || game.setback);
}

/**
 * @param {number[]} numbers
 * @returns {number}
 */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/**
 * @param {Game} game
 * @param {Board} board
 * @param {boolean} hints
 * @returns {void}
 */
function showPool(game, { place, rules, reach }, hints) {
  const pool = byId("pool", HTMLElement);
  const { answer } = game;
  const copies = rules?.copies ?? 1;
  const numbers = rules?.numbers?.slice(0, place.m) ?? Array.from({ length: place.m }, (_, at) => at + 1);
  const isOurTurn = isUsersTurn(place.side, place.picked.length) && !game.isShowingLine;
  const moves = new Map(answer?.moves.map((move) => [move.pick, move]));
  // The buttons are kept from move to move, and the focus with them.
  if (pool.children.length !== numbers.length) pool.replaceChildren(...numbers.map(() => make("button")));
  pool.querySelectorAll("button").forEach((button, at) => {
    const number = numbers[at];
    const left = copies - place.picked.filter((pick) => pick === number).length;
    const move = moves.get(number);
    const hint = hints && (isOurTurn || !reach.playable) ? move : undefined;
    const isLive = move !== undefined && reach.playable;
    const notes = [
      left === 0 ? "taken" : copies > 1 && `${left} left`,
      hint && `${SYMBOLS[hint.outcome]} ${hint.outcome}${hint.plies === null ? "" : ` in ${hint.plies}`}`,
      left > 0 && !move && moves.size > 0 && (answer?.complete ? "too large" : "not known"),
    ].filter((note) => typeof note === "string");
    button.replaceChildren(make("b", String(number)), ...notes.flatMap((note) => [" ", make("small", note)]));
    button.className = left === 0 ? "gone" : isLive || !answer ? (hint?.outcome ?? "") : "dead";
    button.dataset.pick = String(number);
    button.ariaLabel = [number, ...notes].join(", ");
    button.ariaDisabled = String(!(isLive && isOurTurn));
    button.onclick = isLive && isOurTurn ? () => game.pick(number) : null;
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
 * @param {number} at
 * @returns {string} who made this pick
 */
function picker({ place }, at) {
  return place.shown.includes(at) ? "The best line" : player(place.side, at);
}

/**
 * @param {number} playableM
 * @returns {string}
 */
export function describeReach(playableM) {
  return `Every game up to M = ${playableM} can be played here. So can larger ones that are short, or that a law settles.`;
}

/**
 * @param {Game} game
 * @param {Board} board
 * @param {boolean} hints
 * @returns {[string, string]} a headline, and what follows it
 */
function status({ answer, awaited, isShowingLine }, { place, reach }, hints) {
  if (!answer) return [awaited ? "Working it out…" : "This position is not worked out yet.", ""];
  const count = place.picked.length;
  const isOver = answer.moves.length === 0;
  // What the best line has done is not the visitor's doing.
  const side = isShowingLine || !reach.playable || (isOver && place.shown.length > 0) ? "both" : place.side;
  const winner = player(side, answer.outcome === "win" ? count : count + 1);
  if (isOver) {
    if (answer.outcome === "draw") return ["A draw.", "The pool is empty, and the target was not reached."];
    const reached = answer.t > 0 ? "The target is reached." : "A target of 0 is reached before any pick.";
    return [`${winner} ${winner === "You" ? "win" : "wins"}.`, answer.total >= answer.t ? reached : "No legal pick is left."];
  }
  const mover = player(side, count);
  const forecast =
    answer.outcome === "draw"
      ? "Nobody can win: the whole pool falls short of the target."
      : `${winner} can force a win${answer.plies === null ? "" : ` in ${picks(answer.plies)}`}.`;
  const details = [
    hints && forecast,
    !reach.playable && describeReach(reach.playable_m),
    reach.playable && !answer.complete && "Only the picks that a law settles can be played, though others may win too.",
  ];
  const turn = !reach.playable ? "This game is too large to play here." : mover === "You" ? "Your move." : `${mover} is to move.`;
  return [turn, details.filter(Boolean).join(" ")];
}

/**
 * @param {Board} board
 * @param {boolean} tellsMistakes they are hints too
 * @param {number} at
 * @returns {HTMLElement}
 */
function historyEntry(board, tellsMistakes, at) {
  const { picked } = board.place;
  const entry = make("li", `${picker(board, at)} picked `, make("b", String(picked[at])), `, total ${sum(picked.slice(0, at + 1))}`);
  const before = board.answers[at];
  const isMistake = before?.outcome === "win" && before.moves.some((move) => move.pick === picked[at] && move.outcome !== "win");
  if (isMistake && tellsMistakes) entry.append(make("strong", `✗ This threw the win away: ${either(before.winning_moves)} would have won.`));
  return entry;
}

/**
 * @param {import("./api.js").Rules} rules
 * @returns {string}
 */
export function describeRules({ rule, copies, numbers }) {
  const pool = numbers ? `the first M of ${numbers.join(", ")}` : "1 to M";
  const uses = copies > 1 ? `Each may be used ${copies} times.` : "Each may be used once.";
  const end = rule === "exact" ? "Whoever reaches T wins. Nobody may pass it, and whoever cannot pick loses." : "Whoever brings it to T or more wins.";
  return `Take turns adding numbers from ${pool} to one total. ${uses} ${end}`;
}
