// Checks for WebGPU, fetches the program while showing how far that has got, and starts it.
import { fail, leaveNote, showProgress } from './host.js';
import { shareProgram } from './orders.js';
import { openStorage } from './storage.js';

const NO_WEBGPU = 'shadelab needs WebGPU, which this browser does not offer here. '
  + 'Try a current Chrome, Edge, Firefox or Safari, on a page served over HTTPS or from localhost.';

/** It is stored compressed, since a plain file server would not compress it. */
async function fetchProgram() {
  const response = await fetch('shadelab.wasm.bin');
  if (!response.ok || !response.body) throw new Error(`shadelab.wasm.bin: ${response.status} ${response.statusText}`);
  const total = Number(response.headers.get('Content-Length'));
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      received += chunk.length;
      showProgress(`Loading: ${(received / 1e6).toFixed(1)} MB`, received / total);
      output.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter).pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}

async function start() {
  const { gpu } = /** @type {{ gpu?: { requestAdapter(): Promise<unknown> } }} */ (navigator);
  if (!(await gpu?.requestAdapter())) return fail(NO_WEBGPU);
  const [glue, program] = await Promise.all([import(new URL('shadelab.js', import.meta.url).href), fetchProgram().then(WebAssembly.compile), openStorage()]);
  showProgress('Building the scene', NaN);
  shareProgram(program);
  await glue.default({ module_or_path: program });
}

// A link that differs only after its # would not load by itself.
addEventListener('hashchange', () => {
  leaveNote('follows a link', 'yes');
  location.reload();
});
// Running out of memory is a trap, which no hook of the program's hears.
for (const kind of ['error', 'unhandledrejection']) {
  addEventListener(kind, (event) => {
    const { error, reason } = /** @type {ErrorEvent & PromiseRejectionEvent} */ (event);
    if ((error ?? reason) instanceof WebAssembly.RuntimeError) fail('shadelab has stopped, probably for lack of memory.\nReload the page to get your work back.');
  });
}
start().catch((error) => fail(`shadelab did not start: ${error.message}`));
