// Has a worker read and make assets, so that the page goes on answering. src/asset/library/orders.rs says what an order is.
// Each order gets a new worker: a program's memory never shrinks, and this one's goes with it.
import { holdFiles } from './storage.js';

export const NO_MEMORY = 'there is not enough memory to read it in a browser';

/** @type {WebAssembly.Module | undefined} */
let program;
/** @type {Uint8Array | undefined} */
let ownOrder;
let cancelling = new AbortController();

/** @param {WebAssembly.Module} compiled */
export function shareProgram(compiled) {
  program = compiled;
}

/**
 * @param {Uint8Array} order
 * @param {[string, Uint8Array][]} files
 * @returns {Promise<Uint8Array | string>} The answer, or why there is none.
 */
export async function askWorker(order, files) {
  /** @type {Worker | undefined} */
  let worker;
  // A listener that stayed would keep the answer in memory.
  const listening = new AbortController();
  const answer = await new Promise((resolve) => {
    if (files.length > 0) cancelling.signal.addEventListener('abort', () => resolve('it was cancelled'), { signal: listening.signal });
    worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = (event) => resolve(event.data);
    worker.onmessageerror = () => resolve(NO_MEMORY);
    worker.onerror = () => resolve("the page's worker did not start; is the connection down?");
    worker.postMessage({ program, order, files }, files.map(([, bytes]) => bytes.buffer));
  }).catch(String);
  listening.abort();
  worker?.terminate();
  return answer;
}

export function stopReadingFiles() {
  cancelling.abort();
  cancelling = new AbortController();
}

/**
 * @param {Uint8Array} order
 * @param {[string, Uint8Array][]} files
 */
export function takeOrder(order, files) {
  ownOrder = order;
  holdFiles(files);
}

/** There is one only in a worker. */
export function orderToFill() {
  return ownOrder;
}

/** @param {Uint8Array | string} answer */
export function answerOrder(answer) {
  postMessage(answer, { transfer: typeof answer === 'string' ? [] : [answer.buffer] });
}
