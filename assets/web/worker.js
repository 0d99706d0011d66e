// Runs the program in a worker, to fill one order. See orders.js.
import { NO_MEMORY, takeOrder } from './orders.js';

addEventListener('message', async ({ data: { program, order, files } }) => {
  takeOrder(order, files);
  try {
    const glue = await import(new URL('shadelab.js', import.meta.url).href);
    await glue.default({ module_or_path: program });
  } catch (error) {
    postMessage(error instanceof WebAssembly.RuntimeError ? NO_MEMORY : String(error));
  }
});
addEventListener('messageerror', () => postMessage(NO_MEMORY));
