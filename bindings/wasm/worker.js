// Answers each route that the page sends, by the module that comes with it.

/**
 * @type {{memory: WebAssembly.Memory, buffer: (length: number) => number, keep_book: () => void,
 *   respond: (mayTakeMore: boolean) => number} | undefined}
 */
let engine;

self.onmessage = ({ data: { module, route, mayTakeMore, book } }) => {
  const { memory, buffer, keep_book: keepBook, respond } = (engine ??= /** @type {any} */ (new WebAssembly.Instance(module).exports));
  // Any call may grow the memory, which leaves older views of it empty.
  const bytes = (/** @type {number} */ length) => {
    const start = buffer(length);
    return new Uint8Array(memory.buffer, start, length);
  };
  if (book) {
    bytes(book.length).set(book);
    keepBook();
  }
  const question = new TextEncoder().encode(route);
  bytes(question.length).set(question);
  const text = new TextDecoder().decode(bytes(respond(mayTakeMore)));
  self.postMessage({ text, bytes: memory.buffer.byteLength });
};
