// The game being played: its rules, its moves, and what the back end has said about it.

import { hasMemory } from "./engine.js";

/**
 * @typedef {import("./link.js").Place} Place
 * @typedef {import("./api.js").Answer} Answer
 * @typedef {import("./api.js").Rules | null} AnyRules null for the standard ones
 * @typedef {object} Board
 * @property {Place} place
 * @property {import("./api.js").About} about
 * @property {import("./api.js").Reply<import("./api.js").Play>} play from the position on
 * @property {import("./api.js").Reply<import("./api.js").Play>} playAtStart
 * @property {boolean} isTooLarge whether the game cannot be played at all
 * @property {number | undefined} playableM up to which every game can be, if this one cannot
 * @property {number | null} wantedBytes the memory to which the player must agree before it starts
 * @property {import("./api.js").Reply<Answer>} now
 * @property {import("./api.js").Reply<Answer>[]} answers before each pick, and after the last
 * @property {number[]} legal
 * @property {boolean} tellsMistakes they are hints too, so without hints they wait for the end
 */

const MAX_M = 1000;
/** With more numbers left than this, valuing every reply would keep the player waiting. */
const MOST_NUMBERS_FOR_TRAPS = 24;

/**
 * Asks for the answer to the position, and then for the earlier ones, the cheapest first.
 * @param {import("./api.js").Replies} replies
 * @param {Place} place
 * @param {import("./api.js").About} about
 * @param {boolean} hints
 * @returns {Board}
 */
export function consult(replies, place, about, hints) {
  const { m, t, picked } = place;
  const gap = t - sum(picked);
  const fits = (/** @type {number} */ number) => gap >= (about.rules?.rule === "exact" ? number : 1);
  const legal = pool(about.rules, m).filter((number) => copiesLeft(about.rules, place, number) > 0 && fits(number));
  const tellsMistakes = hints || legal.length === 0;
  const answers = [];
  for (let count = picked.length, mayAsk = true; count >= 0; count--) {
    answers[count] = replies.get(`v1/games/${m}/${t}${count > 0 ? `?picked=${picked.slice(0, count)}` : ""}`, mayAsk);
    mayAsk &&= (tellsMistakes || place.linkedPicks > 0) && Boolean(answers[count].value ?? answers[count].failure);
  }
  const playAtStart = replies.get(`explorer/play/${m}/${t}`);
  const isSettled = picked.length === 0 || (playAtStart.value?.follows === "all" && (!playAtStart.value.bytes || hasMemory(place)));
  // A game that has started by a law never stops to ask for memory.
  const route = playAtStart.value?.follows === "law" && !hasMemory(place) ? "play-in-usual-memory" : "play";
  const play = isSettled || !playAtStart.value ? playAtStart : replies.get(`explorer/${route}/${m}/${t}/${picked}`);
  const isTooLarge = play.value?.follows === "none" && playAtStart.value?.follows === "none";
  const playableM = isTooLarge ? replies.get("explorer/playable").value?.m : undefined;
  const wantedBytes = hasMemory(place) ? null : (play.value?.bytes ?? null);
  return { place, about, play, playAtStart, isTooLarge, playableM, wantedBytes, now: answers[picked.length], answers, legal, tellsMistakes };
}

/**
 * @param {Board} board
 * @returns {number | undefined} the computer's pick, once it is known. Where only a law can be followed, it keeps to that
 */
export function bestPick({ play, now, isTooLarge, wantedBytes }) {
  return play.value && now.value && !isTooLarge && !wantedBytes ? (play.value.pick ?? now.value.moves[0]?.pick) : undefined;
}

/**
 * @param {Answer | undefined} answer
 * @returns {boolean} whether every pick has a known length, so that the best line can be followed
 */
export function hasLengths(answer) {
  return Boolean(answer?.complete && answer.moves.every((move) => move.plies !== null));
}

/**
 * @param {import("./api.js").Replies} replies
 * @param {Board} board
 * @returns {number | undefined} the computer's own pick. Among its slowest losses, that leaves the fewest winning replies
 */
export function trickiestPick(replies, board) {
  const { place: { m, t, picked }, about: { rules }, now: { value: answer }, legal } = board;
  const isQuick = legal.length * (rules?.copies ?? 1) <= MOST_NUMBERS_FOR_TRAPS;
  if (answer?.outcome !== "loss" || !isQuick || !hasLengths(answer) || !bestPick(board)) return bestPick(board);
  const slowest = answer.moves.filter((move) => move.plies === answer.moves[0].plies);
  const after = slowest.map(({ pick }) => replies.get(`v1/games/${m}/${t}?measures=outcome&picked=${[...picked, pick]}`));
  const counts = after.map(({ value }) => value?.winning_moves.length ?? Infinity);
  return after.every((reply) => reply.value ?? reply.failure) ? slowest[counts.indexOf(Math.min(...counts))].pick : undefined;
}

/**
 * @param {Board} board
 * @returns {boolean} whether the link gives the computer a pick that is known to be worse than another
 */
export function hasForeignPick({ place, answers, playAtStart: { value: play } }) {
  // Where a game takes much memory, the computer may have had to pick without knowing the lengths.
  const knewLengths = play?.follows === "all" && !play.bytes;
  return place.picked.slice(0, place.linkedPicks).some((pick, at) => {
    const answer = answers[at].value;
    const move = answer?.moves.find((move) => move.pick === pick);
    if (!answer || !move || isUsersTurn(place.side, at)) return false;
    return move.outcome !== answer.outcome || (knewLengths && hasLengths(answer) && move.plies !== answer.moves[0].plies);
  });
}

/**
 * @param {AnyRules} rules
 * @param {number} m
 * @returns {number[]} the different numbers
 */
export function pool(rules, m) {
  return rules?.numbers?.slice(0, m) ?? Array.from({ length: m > MAX_M ? 0 : m }, (_, at) => at + 1);
}

/**
 * @param {AnyRules} rules
 * @param {Place} place
 * @param {number} number
 * @returns {number}
 */
export function copiesLeft(rules, { picked }, number) {
  return (rules?.copies ?? 1) - picked.filter((pick) => pick === number).length;
}

/**
 * @param {number[]} numbers
 * @returns {number}
 */
export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/**
 * @param {string} side
 * @param {number} pickCount
 * @returns {boolean} whether the user makes the pick that follows this many
 */
export function isUsersTurn(side, pickCount) {
  return side === "both" || side === (pickCount % 2 === 0 ? "first" : "second");
}

/**
 * @param {{m: number, t: number}} game
 * @param {string} side
 * @returns {Place}
 */
export function startOf({ m, t }, side) {
  return { m, t, picked: [], side, shown: [], isShowingLine: false, linkedPicks: 0 };
}

/**
 * @param {Place} place
 * @param {number} pick
 * @returns {Place}
 */
export function withPick(place, pick) {
  const isShown = place.isShowingLine && isUsersTurn(place.side, place.picked.length);
  return { ...place, picked: [...place.picked, pick], shown: isShown ? [...place.shown, place.picked.length] : place.shown };
}

/**
 * @param {Place} place
 * @returns {Place | null} where Undo leads: to before the last pick of the user's side
 */
export function beforeLastPick(place) {
  const last = place.picked.length - 1;
  const count = isUsersTurn(place.side, last) ? last : last - 1;
  return count < 0 ? null : { ...startOf(place, place.side), picked: place.picked.slice(0, count), shown: place.shown.filter((at) => at < count) };
}
