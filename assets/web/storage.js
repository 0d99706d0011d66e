// Keeps the program's files in IndexedDB, so that unsaved work and the models that it uses outlast a reload.
// Each tab has a database of its own. A new tab takes over one that a closed tab left with unsaved work.

const [PREFIX, STORE, UNSAVED] = ['shadelab ', 'files', '/.unsaved/'];

/** @type {IDBDatabase | undefined} */
let database;
/** @type {[string, Uint8Array][]} */
let files = [];
/** Whether the last file was stored. */
let wasKept = Promise.resolve(true);
let hasWarned = false;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answerTo(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Holds a name for as long as the page lives, unless another tab does.
 * @param {string} name
 * @param {LockOptions} options
 * @returns {Promise<boolean>}
 */
function claim(name, options) {
  return new Promise((resolve) => {
    navigator.locks.request(name, options, (lock) => {
      resolve(lock !== null);
      return lock && new Promise(() => {});
    }).catch(() => resolve(false));
  });
}

/** @param {string} name */
async function open(name) {
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  database = await answerTo(opening);
  const store = database.transaction(STORE).objectStore(STORE);
  const [paths, contents] = await Promise.all([answerTo(store.getAllKeys()), answerTo(store.getAll())]);
  files = paths.map((path, index) => [String(path), contents[index]]);
  sessionStorage.setItem('database', name);
}

/** With no unsaved work there is nothing to keep the files for. */
async function discardIfIdle() {
  if (!database || files.some(([path]) => path.startsWith(UNSAVED))) return false;
  database.close();
  await answerTo(indexedDB.deleteDatabase(database.name));
  [database, files] = [undefined, []];
  return true;
}

/** Where storage is forbidden, as in some private windows, the program runs without it. */
export async function openStorage() {
  try {
    const own = sessionStorage.getItem('database');
    const others = (await indexedDB.databases()).map((it) => it.name ?? '').filter((name) => name.startsWith(PREFIX) && name !== own);
    for (const name of own ? [own, ...others] : others) {
      // The page that was just reloaded may take a moment to let go.
      if (!(await claim(name, name === own ? { signal: AbortSignal.timeout(1500) } : { ifAvailable: true }))) continue;
      await open(name);
      if (name === own || !(await discardIfIdle())) return;
    }
    const fresh = PREFIX + crypto.randomUUID();
    await claim(fresh, {});
    await open(fresh);
  } catch (error) {
    console.warn('Unsaved work will not outlast a reload:', error);
  }
}

/** @param {[string, Uint8Array][]} held What a worker has in place of a database. */
export function holdFiles(held) {
  files = held;
}

/** Hands over what an earlier page left. */
export function keptFiles() {
  return files.splice(0);
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes A view of the program's memory, which must be copied.
 */
export function keep(path, bytes) {
  const transaction = database?.transaction(STORE, 'readwrite');
  transaction?.objectStore(STORE).put(bytes.slice(), path);
  wasKept = new Promise((resolve) => {
    if (transaction) Object.assign(transaction, { oncomplete: () => resolve(true), onabort: () => resolve(false) });
    else resolve(false);
  });
  wasKept.then((isKept) => {
    if (isKept || hasWarned) return;
    hasWarned = true;
    alert("The browser's storage is full or switched off, so your work will not outlast a reload. Use File > Save.");
  });
}

/**
 * An old copy goes only once the newer one is safe.
 * @param {string} path
 */
export async function forget(path) {
  if (await wasKept) database?.transaction(STORE, 'readwrite').objectStore(STORE).delete(path);
}
