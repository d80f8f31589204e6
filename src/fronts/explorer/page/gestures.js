// Turns the mouse, the wheel and fingers into pointing, choosing, panning and zooming.

/**
 * @typedef {{clientX: number, clientY: number}} Point
 * @typedef {object} Handlers
 * @property {(point: Point | null) => void} point
 * @property {(point: Point, isTouch: boolean) => void} choose
 * @property {(from: Point, to: Point, factor: number) => void} move
 */

/** A press that strays less than this, in CSS pixels, is a click. */
const CLICK_SLOP = 5;

/**
 * @param {HTMLElement} element
 * @param {Handlers} on
 * @returns {void}
 */
export function listenForGestures(element, on) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  /** @type {Point | null} where the press began, while it may still be a click */
  let click = null;

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    click = pressed.size === 1 ? event : null;
  });
  element.addEventListener("pointermove", (event) => {
    if (!pressed.has(event.pointerId)) return on.point(event);
    if (click && distance(click, event) < CLICK_SLOP) return;
    click = null;
    const before = [...pressed.values()];
    const after = [...pressed.set(event.pointerId, event).values()];
    const factor = after.length > 1 ? distance(after[0], after[1]) / Math.max(1, distance(before[0], before[1])) : 1;
    on.move(middle(before), middle(after), factor);
  });
  // Not `click`, whose place is rounded to whole CSS pixels, and so may lie in the next cell.
  element.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && click) on.choose(click, event.pointerType === "touch");
    click = null;
  });
  element.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  element.addEventListener("pointerleave", (event) => event.pointerType === "touch" || on.point(null));
  element.addEventListener(
    "wheel",
    (event) => {
      // A plain wheel belongs to any host, and to a page that scrolls.
      if (!event.ctrlKey && !event.metaKey && (window !== top || document.documentElement.scrollHeight > innerHeight)) return;
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
      const [across, down] = [event.deltaX * pixels, event.deltaY * pixels];
      const to = { clientX: event.clientX - across, clientY: event.clientY };
      on.move(event, to, Math.exp(-down / (event.ctrlKey ? 100 : 400)));
    },
    { passive: false },
  );
}

/**
 * @param {Point} a
 * @param {Point} b
 * @returns {number}
 */
function distance(a, b) {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

/**
 * @param {Point[]} points
 * @returns {Point}
 */
function middle([first, second = first]) {
  return { clientX: (first.clientX + second.clientX) / 2, clientY: (first.clientY + second.clientY) / 2 };
}

/** @type {Element | null} */
let lastClicked = null;
// A first click may bring another control under the pointer, which the second of a double click was not meant for.
addEventListener("click", (event) => {
  const control = /** @type {Element} */ (event.target).closest("button, canvas");
  if (event.detail > 1 && control !== lastClicked) event.stopPropagation();
  else lastClicked = control;
}, { capture: true });
