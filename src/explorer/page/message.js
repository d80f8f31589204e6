// A box that tells of one failure. The grid, the game and the link each have their own.

import { byId, make } from "./dom.js";

/**
 * @typedef {object} Message
 * @property {string} text
 * @property {(() => void) | null} retry null where trying again cannot help
 * @property {(() => void) | null} close null where it must stay for as long as it is true
 */

/**
 * @param {string} id
 * @param {Message | null} message
 * @param {string} heir the id of what gets the focus when the box's buttons go
 * @returns {void}
 */
export function showMessage(id, message, heir) {
  const box = byId(id, HTMLElement);
  if ((box.firstElementChild?.textContent ?? null) === (message?.text ?? null)) return;
  const hadFocus = box.contains(document.activeElement);
  box.hidden = !message;
  box.replaceChildren();
  if (message) {
    box.append(make("span", message.text));
    for (const [label, act] of /** @type {const} */ ([["Try again", message.retry], ["Close", message.close]])) {
      if (act) box.appendChild(make("button", label)).onclick = act;
    }
    box.scrollIntoView({ block: "nearest" });
  }
  if (hadFocus) byId(byId(heir, HTMLElement).checkVisibility() ? heir : "main", HTMLElement).focus({ preventScroll: true });
}
