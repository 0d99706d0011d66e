// What the program asks of its page. src/platform/web.rs is the other side. Text is only ever set as text.
export { forget, keep, keptFiles } from './storage.js';

/** @typedef {[string, Uint8Array]} NamedBytes */

/** The program's whole memory is 4 GB, and a model grows several times over as it is read. */
const MAX_BYTES = 512 * 2 ** 20;
const MAX_FILES = 5000;

// A worker loads this file too, and has no document.
const message = /** @type {HTMLElement} */ (globalThis.document?.getElementById('message'));
const progress = /** @type {HTMLProgressElement} */ (globalThis.document?.getElementById('progress'));
const followsLink = takeNote('follows a link') !== undefined;
// Taken, so that a scene which stops the program is not opened on every reload.
const hadDrawn = takeNote('shown') !== undefined;

/** @param {string} key */
function takeNote(key) {
  try {
    const note = sessionStorage.getItem(key);
    sessionStorage.removeItem(key);
    return note ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * Leaves a note for the next page in this tab, unless storage is switched off.
 * @param {string} key
 * @param {string} text
 */
export function leaveNote(key, text) {
  try {
    sessionStorage.setItem(key, text);
  } catch {
    // The next page then starts from its address.
  }
}

export function canvas() {
  return /** @type {HTMLCanvasElement} */ (document.getElementById('picture'));
}

export function address() {
  return location.href;
}

export function isReloaded() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  return navigation?.type === 'reload' && !followsLink && hadDrawn;
}

/** @param {number} count */
export function randomBytes(count) {
  return crypto.getRandomValues(new Uint8Array(count));
}

/** A hidden tab paints nothing, so the wait is cut short there. */
export function nextPaint() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(resolve)));
    setTimeout(resolve, 250);
  });
}

/**
 * @param {string} text
 * @param {number} share From 0 to 1, or anything else if that is not known.
 */
export function showProgress(text, share) {
  message.textContent = text;
  if (share >= 0 && share <= 1) progress.value = share;
  else progress.removeAttribute('value');
}

export async function showPicture() {
  if (document.body.dataset.state !== 'loading') return;
  leaveNote('shown', 'yes');
  await nextPaint();
  if (document.body.dataset.state !== 'loading') return;
  document.body.dataset.state = 'drawn';
  canvas().focus();
}

/**
 * The first failure is the cause of any others.
 * @param {string} text
 */
export function fail(text) {
  if (document.body.dataset.state === 'failed') return;
  message.textContent = text;
  document.body.dataset.state = 'failed';
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function download(name, bytes) {
  const link = Object.assign(document.createElement('a'), { download: name, href: URL.createObjectURL(new Blob([bytes.slice()])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} text */
export function copyText(text) {
  navigator.clipboard.writeText(text).catch(() => prompt('The browser did not let this be copied. Copy it from here:', text));
}

/** @param {Uint8Array} bytes */
export function copyPng(bytes) {
  const png = new Blob([bytes.slice()], { type: 'image/png' });
  navigator.clipboard.write([new ClipboardItem({ [png.type]: png })]).catch(() => alert('The browser did not let the picture be copied.'));
}

export function askForName() {
  return prompt('Save as', 'scene.toml')?.trim() || undefined;
}

/**
 * @param {[string, File][]} files
 * @returns {Promise<NamedBytes[]>}
 */
async function read(files) {
  try {
    if (files.length > MAX_FILES || files.reduce((sum, [, file]) => sum + file.size, 0) > MAX_BYTES) {
      throw new Error(`a page takes at most ${MAX_FILES} files and 512 MB at once. The desktop program takes more`);
    }
    return await Promise.all(files.map(async ([path, file]) => /** @type {NamedBytes} */ ([path, new Uint8Array(await file.arrayBuffer())])));
  } catch (error) {
    alert(`The files were not opened: ${/** @type {Error} */ (error).message}.`);
    return [];
  }
}

/** @returns {Promise<NamedBytes[]>} */
export function pickFiles() {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true, hidden: true });
  // Outside the document it could be collected while its dialog is open.
  document.body.append(input);
  return new Promise((resolve) => {
    input.onchange = () => resolve(read([...(input.files ?? [])].map((file) => [file.name, file])));
    input.oncancel = () => resolve([]);
    input.click();
  }).finally(() => input.remove());
}

/**
 * Adds a dropped file, or all that a dropped folder holds.
 * @param {FileSystemEntry} entry
 * @param {[string, File][]} found
 */
async function gather(entry, found) {
  if (entry.isFile) {
    found.push([entry.fullPath.slice(1), await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))]);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  while (found.length <= MAX_FILES) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return;
    for (const inner of some) await gather(inner, found);
  }
}

/**
 * @param {(files: NamedBytes[]) => void} dropped
 * @param {(text: string) => void} pasted
 */
export function listen(dropped, pasted) {
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', async (event) => {
    event.preventDefault();
    // The program has heard nothing of the pointer since the drag began, and a control may lie under it.
    const { clientX, clientY } = event;
    canvas().dispatchEvent(new PointerEvent('pointermove', { clientX, clientY, pointerType: 'mouse', button: -1 }));
    // These can be asked for only while the event lasts.
    const items = [...(event.dataTransfer?.items ?? [])].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
    /** @type {[string, File][]} */
    const found = [];
    for (const { entry, file } of items) {
      if (entry?.isDirectory) await gather(entry, found);
      else if (file) found.push([file.name, file]);
    }
    dropped(await read(found));
    canvas().focus();
  });
  addEventListener('paste', (event) => pasted(event.clipboardData?.getData('text') ?? ''));
  // The canvas swallows every key. These stay the browser's: paste, reload and the address bar.
  addEventListener('keydown', (event) => {
    if (event.key === 'F5' || ((event.ctrlKey || event.metaKey) && ['v', 'r', 'l'].includes(event.key))) event.stopPropagation();
  }, { capture: true });
}
