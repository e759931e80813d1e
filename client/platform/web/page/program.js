/* The C program, and the way values cross into its memory and out. */

/**
 * @typedef {{HEAPU8: Uint8Array, HEAP32: Int32Array, HEAPF32: Float32Array, FS: any, GL: any,
 *   ENV: Record<string, string>, callMain(words: string[]): number,
 *   UTF8ToString(at: number): string, stringToUTF8(text: string, at: number, size: number): void,
 *   _loop_turn(): void, _loop_frame(): number, _loop_run_jobs(): void}} Program
 */

/** Emscripten fills it in. */
export const program = /** @type {Program} */ ({});

let isRunning = false;

/** @param {boolean} running */
export function setRunning(running) {
  isRunning = running;
}

/** Runs the steps now, as something has arrived for them. */
export function turn() {
  if (isRunning) program._loop_turn();
}

/** @param {number} at */
export const textAt = at => program.UTF8ToString(at);

/** @param {number} at @param {number} size */
export const bytesAt = (at, size) => program.HEAPU8.slice(at, at + size);

/**
 * False, for C, if there is no text.
 * @param {string | undefined} text @param {number} out @param {number} size
 */
export function giveText(text, out, size) {
  if (text !== undefined) program.stringToUTF8(text, out, size);
  return text !== undefined;
}
