/* Keeps the program's home folder, which is in memory, in a database of the member's own. A file is
 * stored in blocks, so that a journal's new second costs the same in the sixth hour as in the first.
 * Only what this tab has changed is written, so tabs do not undo each other. */
import {program, textAt} from './program.js';

export const HOME = '/home/rider';
const OPENED = `${HOME}/opened`, OPENED_KEPT = 4, BLOCK_BYTES = 16384;

/** @type {IDBDatabase | undefined} */
let database;
/**
 * The blocks of each file that have changed.
 * @type {Map<string, Set<number> | 'all'>}
 */
const changes = new Map();
/** By stream, as reading a locked file opens and closes another. @type {Map<object, () => void>} */
const releases = new Map();
let lockPrefix = '', lockedElsewhere = new Set();

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const answerTo = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @param {string} path @returns {Uint8Array | undefined} */
function contentsOf(path) {
  const node = program.FS.analyzePath(path).object;
  return node && program.FS.isFile(node.mode) ? node.contents?.subarray(0, node.usedBytes) ?? new Uint8Array()
    : undefined;
}

function storeChanges() {
  const store = database?.transaction('blocks', 'readwrite').objectStore('blocks');
  for (const [path, blocks] of changes) {
    const contents = contentsOf(path), count = contents ? Math.ceil(contents.length / BLOCK_BYTES) : 0;
    if (blocks === 'all') store?.delete(IDBKeyRange.bound([path, 0], [path, Infinity]));
    for (const block of blocks === 'all' ? Array(count).keys() : blocks)
      if (contents) store?.put(contents.slice(block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES), [path, block]);
  }
  changes.clear();
}

/** @param {string} path @param {number} [from] @param {number} [size] the whole file without these */
function noteChange(path, from, size = 0) {
  if (!path.startsWith(`${HOME}/`)) return;
  if (changes.size === 0) queueMicrotask(storeChanges);
  const blocks = from === undefined ? 'all' : changes.get(path) ?? new Set();
  for (let at = from ?? 0; blocks !== 'all' && at < (from ?? 0) + size; at += BLOCK_BYTES - at % BLOCK_BYTES)
    blocks.add(Math.floor(at / BLOCK_BYTES));
  changes.set(path, blocks);
}

/** @param {string} name @param {(result: any, ...values: any[]) => void} after */
function follow(name, after) {
  const original = program.FS[name];
  program.FS[name] = (/** @type {any[]} */ ...values) => {
    const result = original(...values);
    after(result, ...values);
    return result;
  };
}

/** @param {string} member */
async function readBlocks(member) {
  const opening = indexedDB.open(`paceline ${member}`);
  opening.onupgradeneeded = () => opening.result.createObjectStore('blocks');
  database = await answerTo(opening);
  database.onclose = () => { /* the site's data has been cleared */
    database = undefined;
  };
  const store = database.transaction('blocks').objectStore('blocks');
  return Promise.all([answerTo(store.getAllKeys()), answerTo(store.getAll())]);
}

/**
 * A browser that allows no storage still rides, and its rides still reach the account.
 * @param {string} member empty for a visitor, of whom nothing is kept @param {Promise<void>} loaded
 */
export async function load(member, loaded) {
  const [keys, blocks] = member ? await readBlocks(member).catch(() => [[], []]) : [[], []];
  lockPrefix = `paceline ${member} `;
  lockedElsewhere = new Set((await /** @type {any} */ (navigator).locks?.query())?.held.map(
    (/** @type {{name: string}} */ lock) => lock.name));
  await loaded;
  const {FS} = program;
  FS.mkdirTree(OPENED);
  keys.forEach((/** @type {any} */ [path, block], index) => {
    FS.mkdirTree(path.slice(0, path.lastIndexOf('/')));
    const stream = FS.open(path, block === 0 ? 'w' : 'a+');
    FS.write(stream, blocks[index], 0, blocks[index].length);
    FS.close(stream);
  });
  follow('write', (size, stream, _bytes, _offset, _length, position) =>
    noteChange(stream.path, position ?? stream.position - size, size));
  follow('rename', (_, from, to) => [from, to].forEach(path => noteChange(path)));
  follow('unlink', (_, path) => noteChange(path));
  follow('close', (_, stream) => releases.get(stream)?.());
}

/**
 * Puts a file that the rider has picked or dropped where the program can read it.
 * @param {File} file
 */
export async function takeFile(file) {
  const {FS} = program, path = `${OPENED}/${file.name.replace(/\//g, '_').slice(-80)}`;
  /* One byte over the largest that is read, so that the program names the limit. */
  const bytes = new Uint8Array(await file.slice(0, 100e6 + 1).arrayBuffer());
  const earlier = FS.readdir(OPENED).slice(2).map((/** @type {string} */ name) => `${OPENED}/${name}`);
  for (const old of earlier.filter((/** @type {string} */ other, /** @type {number} */ index) =>
    other === path || index <= earlier.length - OPENED_KEPT)) FS.unlink(old);
  FS.writeFile(path, bytes);
  return path;
}

export const host = {
  /** @param {number} descriptor */
  lock(descriptor) {
    const stream = program.FS.getStream(descriptor), name = lockPrefix + stream.path;
    if (lockedElsewhere.has(name)) return false;
    const closed = new Promise(resolve => releases.set(stream, () => resolve(releases.delete(stream))));
    /** @type {any} */ (navigator).locks?.request(name, () => closed);
    return true;
  },
  /** @param {number} at */
  download(at) {
    const path = textAt(at), link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([program.FS.readFile(path)], {type: 'application/octet-stream'}));
    link.download = path.slice(path.lastIndexOf('/') + 1);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  },
};
