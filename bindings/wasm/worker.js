// Answers each route that the page sends, by the module that comes with it.

/**
 * @type {{memory: WebAssembly.Memory, buffer: (length: number) => number,
 *   respond: (mayTakeMore: boolean) => number} | undefined}
 */
let engine;

self.onmessage = ({ data: { module, route, mayTakeMore } }) => {
  const { memory, buffer, respond } = (engine ??= /** @type {any} */ (new WebAssembly.Instance(module).exports));
  // Any call may grow the memory, which leaves older views of it empty.
  const bytes = (/** @type {number} */ length) => {
    const start = buffer(length);
    return new Uint8Array(memory.buffer, start, length);
  };
  const question = new TextEncoder().encode(route);
  bytes(question.length).set(question);
  const text = new TextDecoder().decode(bytes(respond(mayTakeMore)));
  self.postMessage({ text, bytes: memory.buffer.byteLength });
};
