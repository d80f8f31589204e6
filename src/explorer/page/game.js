// The game being played, from one position to the next.
//
// The board changes only once a position's answer has come. Each move to a position cancels those
// before it, so a late or failed reply never shows a wrong board.

import { fetchAnswer, fetchPlayable } from "./api.js";
import { isUsersTurn } from "./board.js";

/**
 * @typedef {import("./link.js").Place} Place
 * @typedef {import("./board.js").Board} Board
 * @typedef {"push" | "replace" | "link"} Step how a move enters the history; "link" is already in it
 * @typedef {object} Listeners
 * @property {(step: Step | null) => void} change null where the position is the same
 * @property {(error: unknown, place: Place, step: Step) => void} fail
 */

const REPLY_DELAY_MS = 450;

export class Game {
  /** @param {Listeners} on */
  constructor(on) {
    this.on = on;
    /** @type {Board | null} */
    this.board = null;
    /** @type {Place | null} the position whose answer is on its way */
    this.awaited = null;
    this.isShowingLine = false;
    this.move = new AbortController();
  }

  /**
   * @param {Place} place
   * @param {Step} step
   * @param {boolean} [showsLine] whether to go on with the best move for both sides
   * @returns {Promise<void>}
   */
  async go(place, step, showsLine = false) {
    this.move.abort();
    const { signal } = (this.move = new AbortController());
    [this.awaited, this.isShowingLine] = [place, showsLine];
    this.on.change(null);
    try {
      const [answer, isPlayable] = await Promise.all([fetchAnswer(place, signal), fetchPlayable(place, signal)]);
      if (signal.aborted) return;
      const earlier = place.picked.map((_, count) => this.known(place, count));
      const [best] = isPlayable ? answer.moves : [];
      [this.board, this.awaited, this.isShowingLine] = [{ place, answer, earlier, isPlayable }, null, showsLine && Boolean(best)];
      this.on.change(step);
      if (best && (showsLine || !isUsersTurn(place.side, place.picked.length))) {
        // A reply takes the place of the move before it, so that Back does not just replay it.
        setTimeout(() => signal.aborted || this.go(withPick(place, best.pick, showsLine), "replace", showsLine), REPLY_DELAY_MS);
      }
      this.recall(this.board, signal);
    } catch (error) {
      if (signal.aborted) return;
      // After Back, the old board would no longer be the one in the link.
      [this.board, this.awaited, this.isShowingLine] = [step === "link" ? null : this.board, null, false];
      this.on.change(null);
      this.on.fail(error, place, step);
    }
  }

  /**
   * @param {Place} place
   * @param {number} count
   * @returns {import("./api.js").Answer | null} the answer after that many picks, if the board has it
   */
  known(place, count) {
    const { board } = this;
    const isAlike = board?.place.m === place.m && board.place.t === place.t;
    if (!isAlike || `${board.place.picked.slice(0, count)}` !== `${place.picked.slice(0, count)}`) return null;
    return [...board.earlier, board.answer][count] ?? null;
  }

  /**
   * Fetches the earlier positions of a game that came from a link. The board does not wait for them.
   * @param {Board} board
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  async recall({ place, earlier }, signal) {
    for (const count of earlier.keys()) {
      if (earlier[count] || signal.aborted) continue;
      earlier[count] = await fetchAnswer({ ...place, picked: place.picked.slice(0, count) }, signal).catch(() => null);
      this.on.change(null);
    }
  }

  /**
   * @param {number} number
   * @returns {void}
   */
  pick(number) {
    if (this.board && !this.awaited) this.go(withPick(this.board.place, number, false), "push");
  }

  /** @returns {Place | null} where Undo leads: to before the visitor's last pick, even one that is still on its way */
  get beforeLastPick() {
    const isAhead = this.awaited && this.board && this.awaited.picked.length > this.board.place.picked.length;
    const place = (isAhead ? this.awaited : this.board?.place) ?? null;
    if (!place) return null;
    const last = place.picked.length - 1;
    const count = isUsersTurn(place.side, last) ? last : last - 1;
    return count < 0 ? null : { ...place, picked: place.picked.slice(0, count), shown: place.shown.filter((at) => at < count) };
  }

  /** @returns {void} */
  toggleBestLine() {
    const [best] = this.board?.answer.moves ?? [];
    if (!this.board || !best) return;
    if (this.isShowingLine) this.go(this.board.place, "replace");
    else this.go(withPick(this.board.place, best.pick, true), "push", true);
  }
}

/**
 * @param {Place} place
 * @param {number} pick
 * @param {boolean} isShown whether the best line makes it
 * @returns {Place}
 */
function withPick(place, pick, isShown) {
  return { ...place, picked: [...place.picked, pick], shown: isShown ? [...place.shown, place.picked.length] : place.shown };
}
