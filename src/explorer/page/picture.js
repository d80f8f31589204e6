// The grid's data: which view is in hand, which is awaited, and what has failed.

import { fetchAtlas, fetchColouring } from "./api.js";

export class Picture {
  /**
   * @param {import("./link.js").View} view
   * @param {() => void} onChange
   */
  constructor(view, onChange) {
    this.view = view;
    this.onChange = onChange;
    /** @type {import("./api.js").Atlas | null} */
    this.atlas = null;
    /** @type {import("./api.js").Colouring | null} that of the chosen view, and never an older one */
    this.colouring = null;
    /** @type {string | null} */
    this.failure = null;
    this.attempts = 0;
  }

  /**
   * Fetches whatever the chosen view lacks.
   * @returns {Promise<void>}
   */
  async load() {
    const attempt = ++this.attempts;
    this.colouring = this.failure = null;
    this.onChange();
    try {
      this.atlas = await fetchAtlas();
      if (!this.atlas.values.includes(this.view.value)) this.view.value = "outcome";
      this.onChange();
      const colouring = await fetchColouring(this.view.value);
      if (attempt === this.attempts) this.colouring = colouring;
    } catch (error) {
      if (attempt === this.attempts) this.failure = error instanceof Error ? error.message : String(error);
    }
    this.onChange();
  }
}
