// The key to the grid's colours.

import { byId, make } from "./dom.js";

const MEANINGS = {
  outcome: "Who wins when both play perfectly. At T = 0 the game is over before any pick.",
  advantage: "Advantage is the share of the first player’s first picks that win.",
  plies: "Plies are the picks of both players, when the winner hurries and the loser delays.",
  random_win: "The first player’s chance of winning when both pick at random.",
  grundy: "The Sprague-Grundy value, which is 0 exactly where the first player loses.",
  reuse: "Compared with the game in which a number may be picked again and again.",
  laws: "A proved game has a strategy that works for every M. An open one is known only by solving it.",
};

/**
 * @param {string} value
 * @param {import("./api.js").LegendEntry[]} keys
 * @param {HTMLInputElement[]} lacking the buttons of the views that the table cannot show
 * @returns {void}
 */
export function showLegend(value, keys, lacking) {
  const reasons = lacking.map((radio) => {
    const why = ["reuse", "laws"].includes(radio.value) ? "it does not apply under these rules" : "this table does not hold those values";
    return ` There is no ${radio.parentElement?.textContent} view, as ${why}.`;
  });
  byId("meaning", HTMLElement).textContent = (Reflect.get(MEANINGS, value || "outcome") ?? "") + reasons.join("");
  byId("legend", HTMLElement).replaceChildren(...keys.map(entry));
}

/**
 * @param {import("./api.js").LegendEntry} key
 * @returns {HTMLElement}
 */
function entry({ label, colours, ticks }) {
  const sample = make("span");
  const stops = colours.map((colour, at) => `${colour} ${(100 * at) / colours.length}% ${(100 * (at + 1)) / colours.length}%`);
  sample.className = ticks.length > 0 ? "ramp" : "swatch";
  sample.style.background = `linear-gradient(to right, ${stops})`;
  for (const [share, number] of ticks) {
    sample.appendChild(make("small", String(number))).style.left = `${100 * share}%`;
  }
  return ticks.length > 0 ? make("li", label, sample) : make("li", sample, label);
}
