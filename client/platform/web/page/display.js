/* The canvas: its size, its WebGL context, full screen, and keeping the screen awake. */
import {DAMAGED, F11, KEY, push, RESET} from './input.js';
import {program, textAt} from './program.js';

const DENSITY_MAX = 3;
const canvas = document.getElementsByTagName('canvas')[0];
/** @type {WebGL2RenderingContext | undefined} */
let gl;
let isSoftware = false, wantsFullScreen = false, isAwake = false;

const density = () => Math.min(devicePixelRatio, DENSITY_MAX);

/** Before each frame. */
export function fit() {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(
    length => Math.max(1, Math.round(length * density())));
  if (width === canvas.width && height === canvas.height) return;
  Object.assign(canvas, {width, height});
  push({kind: DAMAGED});
}

/** The browser takes both away by itself, and grants full screen only just after a tap or a key. */
function claimScreen() {
  if (wantsFullScreen && !document.fullscreenElement)
    document.documentElement.requestFullscreen?.({navigationUI: 'hide'}).catch(() => {});
  if (isAwake || document.hidden) return;
  isAwake = true;
  const sleep = () => {
    isAwake = false;
  };
  /** @type {any} */ (navigator).wakeLock?.request('screen').then(
    (/** @type {EventTarget} */ lock) => lock.addEventListener('release', sleep), sleep);
}

/** What the lost context held cannot be deleted in the new one, so Emscripten must forget it. */
function startAfresh() {
  for (const table of ['buffers', 'framebuffers', 'programs', 'renderbuffers', 'shaders', 'textures', 'vaos'])
    program.GL[table].fill(null);
  push({kind: RESET});
}

export const host = {
  display_open() {
    const context = program.GL.createContext(canvas, {majorVersion: 2, alpha: false, depth: false,
      antialias: false, powerPreference: 'high-performance'});
    if (!context) return false;
    program.GL.makeContextCurrent(context);
    gl = /** @type {WebGL2RenderingContext} */ (program.GL.currentContext.GLctx);
    const names = gl.getExtension('WEBGL_debug_renderer_info');
    isSoftware = /swiftshader|llvmpipe|basic render/i.test(gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
    canvas.addEventListener('webglcontextlost', event => event.preventDefault()); /* asks for another */
    canvas.addEventListener('webglcontextrestored', startAfresh);
    document.addEventListener('fullscreenchange', () => {
      if (wantsFullScreen && !document.fullscreenElement) push({kind: KEY, key: F11});
    });
    document.addEventListener('visibilitychange', () => push({kind: DAMAGED}));
    for (const name of ['visibilitychange', 'pointerup', 'keyup']) document.addEventListener(name, claimScreen);
    claimScreen();
    fit();
    return true;
  },
  display_width: () => canvas.width,
  display_height: () => canvas.height,
  display_density: density,
  display_is_software: () => isSoftware,
  display_is_hidden: () => document.hidden || !!gl?.isContextLost(),
  /** @param {number} isFull */
  set_full_screen(isFull) {
    wantsFullScreen = !!isFull;
    if (!isFull && document.fullscreenElement) document.exitFullscreen();
    claimScreen();
  },
  /** @param {number} title */
  set_title(title) {
    if (document.title !== textAt(title)) document.title = textAt(title);
  },
};
