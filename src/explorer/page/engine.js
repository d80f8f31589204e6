// The back end of the single file: the library as WebAssembly, in Workers.

import { byId } from "./dom.js";

/** Only the single file holds the module. */
export const hasEngine = document.getElementById("engine-module") !== null;

/** A Worker's memory never shrinks, so one that has grown past this is replaced. */
const MAX_IDLE_BYTES = 128 << 20;
const UNSUPPORTED = { error: "this browser lacks WebAssembly with SIMD; a current Chrome, Firefox or Safari has it", kind: "unsupported" };

/** @type {Promise<WebAssembly.Module | null> | undefined} */
let compiled;

/**
 * @param {string} id
 * @returns {Uint8Array<ArrayBuffer>} what that element holds in base64
 */
function embedded(id) {
  return Uint8Array.from(atob(byId(id, HTMLElement).textContent ?? ""), (character) => character.charCodeAt(0));
}

/** One Worker, which takes its questions in turn. */
class Lane {
  constructor() {
    /** @type {Worker | null} */
    this.worker = null;
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
  }

  /**
   * @param {string} route
   * @param {AbortSignal} [unwanted]
   * @returns {Promise<string>}
   */
  ask(route, unwanted) {
    const reply = this.queue.then(() => this.run(route, unwanted));
    this.queue = reply;
    return reply;
  }

  /**
   * @param {string} route
   * @param {AbortSignal} [unwanted]
   * @returns {Promise<string>}
   */
  async run(route, unwanted) {
    compiled ??= (async () => WebAssembly.compile(embedded("engine-module")))().catch(() => null);
    const module = await compiled;
    if (!module) return JSON.stringify(UNSUPPORTED);
    const failure = JSON.stringify({ error: "the solver stopped, perhaps for lack of memory", kind: "internal" });
    if (unwanted?.aborted) return failure;
    // A page from a file can start a Worker only from a Blob.
    const worker = (this.worker ??= new Worker(URL.createObjectURL(new Blob([embedded("engine-worker")], { type: "text/javascript" }))));
    const finished = new AbortController();
    /** @type {{text: string, bytes: number} | null} */
    const reply = await new Promise((resolve) => {
      worker.onmessage = (event) => resolve(event.data);
      worker.onerror = () => resolve(null);
      unwanted?.addEventListener("abort", () => resolve(null), { signal: finished.signal });
      worker.postMessage({ module, route });
    });
    finished.abort();
    // Ending the Worker is the only way to stop a solve.
    if (!reply || reply.bytes > MAX_IDLE_BYTES) {
      worker.terminate();
      this.worker = null;
    }
    return reply?.text ?? failure;
  }
}

/** The grid never waits for a solve. */
const [gridLane, gameLane] = [new Lane(), new Lane()];

/**
 * @param {string} route
 * @param {AbortSignal} [unwanted]
 * @returns {Promise<any>} the reply, or a failure in its place
 */
export async function askEngine(route, unwanted) {
  return JSON.parse(await (/games|playable/.test(route) ? gameLane : gridLane).ask(route, unwanted));
}

/** @returns {Promise<void>} */
export async function offerDownloads() {
  /** @type {(format: string, contents: BlobPart) => void} */
  const offer = (format, contents) => {
    const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
    Object.assign(byId(format, HTMLAnchorElement), { href, download: `frontier.${format}` });
  };
  offer("parquet", embedded("engine-parquet"));
  offer("csv", await gridLane.ask("v1/frontier.csv"));
}
