// The game being played: its position, what is still awaited, and what has failed.
//
// A pick is on the board at once, and its answer follows. Another game takes the board only once its
// first answer has come, so one that cannot be shown leaves the old one as it was.

import { AskError, fetchAnswer, fetchReach } from "./api.js";

/**
 * @typedef {import("./link.js").Place} Place
 * @typedef {import("./api.js").Answer} Answer
 * @typedef {"push" | "replace" | "link"} Step how a move enters the history; "link" is already in it
 * @typedef {object} Board
 * @property {Place} place
 * @property {(Answer | null)[]} answers before each pick and after the last, as far as they have come
 * @property {import("./api.js").Rules | undefined} rules
 * @property {import("./api.js").Reach} reach
 * @typedef {{error: AskError, place: Place, step: Step}} Setback
 */

const REPLY_DELAY_MS = 450;

/**
 * @param {string} side
 * @param {number} pickCount
 * @returns {boolean} whether the user makes the pick that follows this many
 */
export function isUsersTurn(side, pickCount) {
  return side === "both" || side === (pickCount % 2 === 0 ? "first" : "second");
}

export class Game {
  /** @param {(step: Step | null) => void} onChange gets null where the position is the same */
  constructor(onChange) {
    this.onChange = onChange;
    /** @type {Board | null} */
    this.board = null;
    /** @type {Place | null} the position whose answer is on its way */
    this.awaited = null;
    /** @type {Setback | null} */
    this.setback = null;
    this.isShowingLine = false;
    this.work = new AbortController();
  }

  /** @returns {Answer | null} that of the position on the board */
  get answer() {
    return this.board?.answers.at(-1) ?? null;
  }

  /**
   * Goes where the visitor has chosen.
   * @param {Place} place
   * @param {Step} step
   * @returns {void}
   */
  go(place, step) {
    this.setback = null;
    this.isShowingLine = false;
    this.enter(place, step);
  }

  /**
   * @param {Place} place
   * @param {Step} step
   * @returns {Promise<void>}
   */
  async enter(place, step) {
    const signal = this.stopWork();
    const old = this.board;
    const isSameGame = old?.place.m === place.m && old.place.t === place.t;
    const answers = Array.from({ length: place.picked.length + 1 }, (_, count) => {
      const isAlike = isSameGame && `${old.place.picked.slice(0, count)}` === `${place.picked.slice(0, count)}`;
      return isAlike ? old.answers[count] : null;
    });
    if (isSameGame) this.board = { ...old, place, answers };
    this.awaited = place;
    this.onChange(isSameGame ? step : null);
    try {
      const answer = await fetchAnswer(place, signal);
      const reach = await fetchReach(place, signal);
      if (signal.aborted) return;
      answers[place.picked.length] = answer;
      this.board = { place, answers, rules: answer.rules, reach };
      this.awaited = null;
      this.onChange(isSameGame ? null : step);
      this.goOn();
    } catch (error) {
      if (signal.aborted) return;
      this.setback = { error: error instanceof AskError ? error : new AskError({ error: String(error), kind: "internal" }), place, step };
      this.awaited = null;
      this.isShowingLine = false;
      // After Back, another game's board would no longer be the one in the link.
      if (step === "link" && !isSameGame) this.board = null;
      this.onChange(null);
      if (!isSameGame && this.setback) this.goOn();
    }
  }

  /**
   * Does what the board is waiting for: its answer, the computer's pick, or the earlier answers.
   * @returns {void}
   */
  goOn() {
    const { board, answer } = this;
    if (!board) return;
    if (!answer) return void this.enter(board.place, "replace");
    const signal = this.stopWork();
    const [best] = board.reach.playable ? answer.moves : [];
    if (best && (this.isShowingLine || !isUsersTurn(board.place.side, board.place.picked.length))) {
      // A reply takes the place of the move before it, so that Back does not just replay it.
      const next = withPick(board.place, best.pick, this.isShowingLine);
      setTimeout(() => signal.aborted || this.enter(next, "replace"), REPLY_DELAY_MS);
    } else {
      this.isShowingLine = false;
      this.onChange(null);
      this.recall(board, signal);
    }
  }

  /** @returns {AbortSignal} that of the work that starts now, in place of any before it */
  stopWork() {
    this.work.abort();
    this.work = new AbortController();
    return this.work.signal;
  }

  /**
   * Fetches the earlier answers of a game that came from a link, the cheapest first.
   * @param {Board} board
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  async recall({ place, answers }, signal) {
    for (const count of [...answers.keys()].reverse()) {
      if (answers[count] || signal.aborted) continue;
      answers[count] = await fetchAnswer({ ...place, picked: place.picked.slice(0, count) }, signal).catch(() => null);
      this.onChange(null);
    }
  }

  /**
   * @param {number} number
   * @returns {void}
   */
  pick(number) {
    if (this.board && this.answer && !this.awaited) this.go(withPick(this.board.place, number, false), "push");
  }

  /** @returns {Place | null} where Undo leads: to before the visitor's last pick */
  get beforeLastPick() {
    const place = this.board?.place;
    if (!place) return null;
    const last = place.picked.length - 1;
    const count = isUsersTurn(place.side, last) ? last : last - 1;
    return count < 0 ? null : { ...place, picked: place.picked.slice(0, count), shown: place.shown.filter((at) => at < count) };
  }

  /** @returns {void} */
  toggleBestLine() {
    const [best] = this.answer?.moves ?? [];
    this.isShowingLine = !this.isShowingLine;
    if (this.board && best && this.isShowingLine) this.enter(withPick(this.board.place, best.pick, true), "push");
    else if (!this.awaited) this.goOn();
    this.onChange(null);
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
