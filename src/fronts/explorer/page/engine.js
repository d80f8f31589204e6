// The back end of the single file: the library as WebAssembly, in Workers.

import { byId, make } from "./dom.js";

/** Only the single file holds the module. */
export const hasEngine = document.getElementById("engine-module") !== null;

/** A Worker's memory never shrinks, so one that has grown past this is replaced. */
const MAX_IDLE_BYTES = 128 << 20;
const LACKS_SIMD = { error: "this browser lacks WebAssembly with SIMD; a current Chrome, Firefox or Safari has it", kind: "unsupported" };
const TOO_OLD = { error: "this browser is too old to unpack the solver; a current Chrome, Firefox or Safari can", kind: "unsupported" };
const FORBIDDEN = {
  error: "this site’s content security policy forbids the solver; it must allow 'wasm-unsafe-eval' in script-src, and blob: in worker-src",
  kind: "unsupported",
};
const STOPPED = { error: "the solver stopped, perhaps for lack of memory", kind: "internal" };

/** @type {Promise<WebAssembly.Module | import("./api.js").Failure> | undefined} */
let compiled;
/** The route of the one game that may take more than the usual memory. */
let agreedGame = "";

/**
 * @param {string} id
 * @returns {Promise<ArrayBuffer>} what that element holds, as gzip in base64
 */
function embedded(id) {
  const text = atob(byId(id, HTMLElement).textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @returns {NonNullable<typeof compiled>} */
async function compile() {
  if (!("WebAssembly" in window)) return LACKS_SIMD;
  if (typeof DecompressionStream === "undefined") return TOO_OLD;
  const bytes = await embedded("engine-module");
  // A policy forbids compiling, but not validating.
  return WebAssembly.compile(bytes).catch(() => (WebAssembly.validate(bytes) ? FORBIDDEN : LACKS_SIMD));
}

/** One Worker, which takes its questions in turn. */
class WorkerQueue {
  /** @param {boolean} solves whether its work is long enough to be worth stopping */
  constructor(solves) {
    this.solves = solves;
    /** @type {Worker | null} */
    this.worker = null;
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
    /** @type {Promise<ErrorEvent> | undefined} settles if the Worker fails */
    this.failed = undefined;
  }

  /** @returns {Worker} */
  start() {
    // A page from a file can start a Worker only from a Blob.
    const script = byId("engine-worker", HTMLElement).textContent ?? "";
    const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
    this.failed = new Promise((resolve) => (worker.onerror = resolve));
    return worker;
  }

  /**
   * @param {string} route
   * @param {AbortSignal} [unwanted]
   * @returns {Promise<string>}
   */
  ask(route, unwanted) {
    return (this.queue = this.queue.then(() => this.run(route, unwanted)).catch(() => JSON.stringify(FORBIDDEN)));
  }

  /**
   * @param {string} route
   * @param {AbortSignal} [unwanted]
   * @returns {Promise<string>}
   * @throws if no Worker may start
   */
  async run(route, unwanted) {
    // The Worker starts while the module is being compiled.
    const [compiling, worker] = [(compiled ??= compile()), (this.worker ??= this.start())];
    const module = await compiling;
    if ("error" in module || unwanted?.aborted) return JSON.stringify(module);
    /** @type {{text: string, bytes: number}} */
    const { text, bytes } = await new Promise((resolve) => {
      const fail = (/** @type {object} */ failure) => resolve({ text: JSON.stringify(failure), bytes: Infinity });
      worker.onmessage = (event) => resolve(event.data);
      // A Worker that was never loaded fails without a message.
      this.failed?.then((event) => fail(event.message ? STOPPED : FORBIDDEN));
      if (this.solves) unwanted?.addEventListener("abort", () => fail(STOPPED));
      worker.postMessage({ module, route, mayTakeMore: route.split("?")[0] === agreedGame });
    });
    // Ending the Worker is the only way to stop a solve.
    if (bytes > MAX_IDLE_BYTES) {
      worker.terminate();
      this.worker = null;
    }
    return text;
  }
}

/** The grid never waits for a solve. */
const [gridQueue, gameQueue] = [new WorkerQueue(false), new WorkerQueue(true)];

/**
 * @param {string} route
 * @param {AbortSignal} unwanted
 * @returns {Promise<any>} the reply, or a failure in its place
 */
export async function askEngine(route, unwanted) {
  return JSON.parse(await (route.startsWith("v1/") ? gameQueue : gridQueue).ask(route, unwanted));
}

/**
 * @param {{m: number, t: number}} game
 * @returns {void}
 */
export function agreeToMemory({ m, t }) {
  agreedGame = `v1/games/${m}/${t}`;
}

/**
 * @param {{m: number, t: number}} game
 * @returns {boolean} whether it may take all the memory that it needs. A server's is not the player's to give
 */
export function hasMemory({ m, t }) {
  return !hasEngine || agreedGame === `v1/games/${m}/${t}`;
}

/**
 * @param {string} name such as `wide.csv`
 * @returns {Promise<void>}
 */
export async function download(name) {
  const contents = await (name.endsWith(".csv") ? gridQueue.ask(`v1/${name}`) : embedded(`engine-${name}`));
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(make("a"), { href, download: name }).click();
}
