// Draws the game being played: its rule, status, pool and history.

import { byId, either, make, picks } from "./dom.js";
import { beforeLastPick, bestPick, hasLengths, isUsersTurn, pool, sum } from "./game.js";
import { showPool } from "./pool.js";

/**
 * @typedef {import("./game.js").Board} Board
 * @typedef {import("./link.js").Place} Place
 */

/**
 * @param {Board} board
 * @param {boolean} hints
 * @returns {void}
 */
export function showBoard(board, hints) {
  const { place, play, now, legal, isTooLarge, wantedBytes } = board;
  const { t, picked } = place;
  const total = sum(picked);
  byId("rules", HTMLElement).textContent = describeRules(board);
  const lastPick = picked.length > 0 ? `${picker(place, picked.length - 1)} picked ${picked.at(-1)}. ` : "";
  const [headline, verdict] = legal.length > 0 ? turn(board, hints) : ending(board);
  // This is said to either side, since only the winner can leave a law, and who that is may be a secret.
  const isByLaw = picked.length < 2 && board.playAtStart.value?.follows === "law";
  const detail = verdict + (isByLaw ? " In a game this large, a pick that no law covers is taken back." : "");
  const status = byId("status", HTMLElement);
  // A screen reader reads out whatever is written again.
  if (status.textContent !== `${lastPick}${headline} ${detail}`) status.replaceChildren(lastPick, make("b", headline), ` ${detail}`);
  byId("working", HTMLElement).hidden = [now, play].every((reply) => reply.value ?? reply.failure);
  byId("consent", HTMLElement).hidden = !wantedBytes;
  Object.assign(byId("progress", HTMLProgressElement), { max: Math.max(t, 1), value: total });
  byId("total", HTMLElement).replaceChildren("Total ", make("b", String(total)), ` of ${t}`, total < t ? ` · ${t - total} to go` : "");
  showPool(board, hints);
  const history = byId("history", HTMLElement);
  history.replaceChildren(...picked.map((_, at) => historyEntry(board, at)));
  history.scrollTop = history.scrollHeight;
  // Not `disabled`, which would throw the keyboard's focus away.
  byId("undo", HTMLElement).ariaDisabled = String(!beforeLastPick(place));
  byId("restart", HTMLElement).ariaDisabled = String(picked.length === 0);
  byId("best-line", HTMLElement).ariaDisabled = String(legal.length === 0 || isTooLarge || Boolean(wantedBytes));
  byId("best-line", HTMLElement).textContent = place.isShowingLine ? "Stop" : now.value && !hasLengths(now.value) ? "Play to the end" : "Play the best line";
}

/**
 * @param {Place} place
 * @param {number} pickCount
 * @returns {string} who makes the pick that follows this many
 */
function player({ side }, pickCount) {
  if (side === "both") return pickCount % 2 === 0 ? "The first player" : "The second player";
  return isUsersTurn(side, pickCount) ? "You" : "The computer";
}

/**
 * @param {Place} place
 * @param {number} at
 * @returns {string} who made this pick
 */
function picker(place, at) {
  return place.shown.includes(at) ? "The page" : player(place, at);
}

/**
 * @param {Board} board
 * @param {boolean} hints
 * @returns {[string, string]} a headline, and what follows it
 */
function turn(board, hints) {
  const { place, isTooLarge, playableM, wantedBytes, now: { value: answer } } = board;
  if (isTooLarge) {
    return ["This game is too large to play here.", playableM ? `Every game up to M = ${playableM} can be, and larger ones that are short or that a law settles.` : ""];
  }
  if (wantedBytes) return [`This game needs about ${10 * Math.ceil(wantedBytes / (10 << 20))} MiB of memory.`, "On a phone, that may close the tab."];
  const [count, mover] = [place.picked.length, player(place, place.picked.length)];
  const headline = place.isShowingLine ? "The line goes on." : mover === "You" ? "Your move." : `${mover} is to move.`;
  if (!hints || !answer) return [headline, ""];
  if (answer.outcome === "draw") return [headline, "Nobody can win: the whole pool falls short of the target."];
  const winner = player(place, answer.outcome === "win" ? count : count + 1);
  const pick = answer.outcome === "win" && isUsersTurn(place.side, count) ? bestPick(board) : undefined;
  return [headline, `${winner} can force a win${answer.plies !== null && hasLengths(answer) ? ` within ${picks(answer.plies)}` : ""}${pick ? `, by picking ${pick}` : ""}.`];
}

/**
 * @param {Board} board
 * @returns {[string, string]} a headline, and what follows it
 */
function ending(board) {
  const { place, now: { value: answer } } = board;
  if (!answer) return ["", ""];
  if (answer.outcome === "draw") return ["A draw.", "The pool is empty, and the target was not reached."];
  const winnersTurn = place.picked.length + Number(answer.outcome === "loss");
  const winner = player(place, winnersTurn);
  const headline = winner !== "You" ? `${winner} wins.` : place.shown.length > 0 ? "Your side wins." : "You win.";
  if (place.t === 0 && answer.outcome === "win") return [headline, "A target of 0 is reached before any pick, which by convention is a win for whoever plays first."];
  const at = place.picked.findLastIndex((_, at) => at % 2 !== winnersTurn % 2 && betterPicks(board, at));
  if (at >= 0) return [headline, `Picking ${place.picked[at]} threw the win away: ${betterPicks(board, at)} would have won.`];
  return [headline, sum(place.picked) >= place.t && place.t > 0 ? "The target is reached." : "The other side has no legal pick."];
}

/**
 * @param {Board} board
 * @param {number} at
 * @returns {string | null} a few picks that would have won, if this one threw the win away
 */
function betterPicks({ place, answers, tellsMistakes }, at) {
  const [before, after] = [answers[at].value, answers[at + 1].value];
  const isLosing = after?.outcome === "win" || before?.moves.some((move) => move.pick === place.picked[at] && move.outcome === "loss");
  return tellsMistakes && before?.outcome === "win" && isLosing ? either(before.winning_moves.slice(0, 3)) : null;
}

/**
 * @param {Board} board
 * @param {number} at
 * @returns {HTMLElement}
 */
function historyEntry(board, at) {
  const better = betterPicks(board, at);
  const entry = make("li", `${picker(board.place, at)} picked `, make("b", String(board.place.picked[at])));
  if (better) entry.append(" ", make("strong", `✗ ${better} would have won`));
  return entry;
}

/**
 * @param {Board} board
 * @returns {string}
 */
function describeRules({ place: { m, t, side }, about: { rules } }) {
  const players = side === "both" ? "Two players" : "You and the computer";
  const numbers = rules?.numbers ? `one of ${pool(rules, m).join(", ")}` : `a number from 1 to ${m}`;
  const uses = (rules?.copies ?? 1) > 1 ? `${rules?.copies} times` : "once";
  const end = rules?.rule === "exact" ? `Nobody may pass ${t}, and whoever cannot pick loses.` : `Whoever brings it to ${t} or more wins.`;
  return `${players} take turns adding ${numbers} to one total. Each may be used ${uses}. ${end}`;
}
