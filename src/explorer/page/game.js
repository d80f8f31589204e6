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
  const play = isSettled || !playAtStart.value ? playAtStart : replies.get(`explorer/play/${m}/${t}/${picked}`);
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
 * @param {Board} board
 * @returns {boolean} whether the link gives the computer a pick that it would not have made
 */
export function hasForeignPick({ place, answers }) {
  return place.picked.slice(0, place.linkedPicks).some((pick, at) => {
    const moves = answers[at].value?.moves;
    if (!moves || isUsersTurn(place.side, at)) return false;
    // Without plies, another back end may have chosen any pick that is as good.
    return moves[0].plies === null ? moves.find((move) => move.pick === pick)?.outcome !== moves[0].outcome : pick !== moves[0].pick;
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
