/* Inter comes with the page. A font for another script is fetched when a name first needs it. */
import {push, RESET} from './input.js';
import {giveText, program} from './program.js';

const BOLD = 'Inter-Bold.otf';

/**
 * From best to worst, with the code points that each has.
 * @type {{name: string, ranges: number[][]}[]}
 */
let fonts = [];
/**
 * Whether it has arrived.
 * @type {Map<string, boolean>}
 */
const fetched = new Map();

/** @param {string} name */
async function download(name) {
  const response = await fetch(new URL(name, import.meta.url).href);
  if (!response.ok) throw new Error(`${name} is missing`);
  return response;
}

/** @param {string} name @param {Promise<void>} [loaded] */
async function fetchFont(name, loaded) {
  fetched.set(name, false);
  const bytes = new Uint8Array(await (await download(name)).arrayBuffer());
  await loaded;
  program.FS.writeFile(`/tmp/${name}`, bytes, {canOwn: true});
  fetched.set(name, true);
}

/** @param {Promise<void>} loaded */
export async function load(loaded) {
  const [list] = await Promise.all([download('fonts.txt'), fetchFont('Inter-Medium.otf', loaded),
    fetchFont(BOLD, loaded)]);
  fonts = (await list.text()).trim().split('\n').map(line => {
    const [name, ...ranges] = line.split(' ');
    return {name, ranges: ranges.map(range => range.split('-').map(hex => parseInt(hex, 16)))};
  });
}

export const host = {
  font_count: () => fonts.length,
  /** @param {number} rank @param {number} codePoint */
  font_has: (rank, codePoint) =>
    fonts[rank].ranges.some(([first, last = first]) => codePoint >= first && codePoint <= last),
  /** @param {number} bold @param {number} rank @param {number} out @param {number} size */
  font_path(bold, rank, out, size) {
    const name = bold && rank === 0 ? BOLD : fonts[rank].name;
    if (!fetched.has(name)) fetchFont(name).then(() => push({kind: RESET}), () => fetched.delete(name));
    return giveText(fetched.get(name) ? `/tmp/${name}` : undefined, out, size);
  },
};
