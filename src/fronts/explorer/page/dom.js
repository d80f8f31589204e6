// Small helpers for the page and its wording.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} name
 * @returns {HTMLInputElement[]}
 */
export function radios(name) {
  return [...document.getElementsByName(name)].filter((input) => input instanceof HTMLInputElement);
}

/**
 * @param {number} count
 * @returns {string}
 */
export function picks(count) {
  return `${count} pick${count === 1 ? "" : "s"}`;
}

/**
 * `1`, `1 or 2`, `1, 2 or 5`.
 * @param {number[]} numbers
 * @returns {string}
 */
export function either(numbers) {
  return numbers.length > 1 ? `${numbers.slice(0, -1).join(", ")} or ${numbers.at(-1)}` : numbers.join("");
}

/** Asking again cannot help with these kinds of failure. */
const LASTING = ["bad_input", "not_found", "too_large", "unsupported"];

/**
 * Shows or hides the message of one part of the page.
 * @param {string} part its id
 * @param {string} loss what the failure keeps from being shown
 * @param {import("./api.js").Failure | undefined} failure
 * @param {string[]} notices
 * @returns {void}
 */
export function showMessage(part, loss, failure, notices) {
  const box = byId(`${part}-message`, HTMLElement);
  const [words, retry] = /** @type {HTMLCollectionOf<HTMLElement>} */ (box.children);
  const text = [...notices, ...(failure ? [`${loss}: ${failure.error}.`] : [])].join(" ");
  const canRetry = failure && !LASTING.includes(failure.kind);
  if (!canRetry && document.activeElement === retry) byId(part, HTMLElement).focus({ preventScroll: true });
  if (words.textContent !== text) words.textContent = text;
  [box.hidden, retry.hidden] = [!text, !canRetry];
}
