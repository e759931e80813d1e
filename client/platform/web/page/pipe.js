/* WebSockets to the server that served the page. */
import {bytesAt, program, turn} from './program.js';

const OPENING = 0, OPEN = 1, CLOSED = 2;

/** @type {Map<number, {socket: WebSocket, messages: Uint8Array[]}>} */
const pipes = new Map();
let lastHandle = 0, reconnected = () => {};

/** @param {() => void} listener */
export function onReconnecting(listener) {
  reconnected = listener;
}

/** @param {number} handle */
function pipeOf(handle) {
  const pipe = pipes.get(handle);
  if (!pipe) throw new Error('no such pipe');
  return pipe;
}

export const host = {
  pipe_open() {
    const socket = new WebSocket(new URL('..', location.href).href.replace('http', 'ws'));
    const handle = ++lastHandle, messages = /** @type {Uint8Array[]} */ ([]);
    socket.binaryType = 'arraybuffer';
    socket.onmessage = event => {
      messages.push(new Uint8Array(event.data));
      turn();
    };
    socket.onopen = () => {
      if (handle > 1) reconnected();
      turn();
    };
    socket.onclose = turn;
    pipes.set(handle, {socket, messages});
    return handle;
  },
  /** @param {number} handle */
  pipe_close(handle) {
    pipeOf(handle).socket.close();
    pipes.delete(handle);
  },
  /** @param {number} handle */
  pipe_state: handle => [OPENING, OPEN, CLOSED, CLOSED][pipeOf(handle).socket.readyState],
  /** @param {number} handle */
  pipe_next_size: handle => pipeOf(handle).messages[0]?.length ?? -1,
  /** @param {number} handle @param {number} out */
  pipe_take: (handle, out) => program.HEAPU8.set(pipeOf(handle).messages.shift() ?? [], out),
  /** @param {number} handle @param {number} at @param {number} size */
  pipe_send(handle, at, size) {
    const {socket} = pipeOf(handle);
    if (socket.readyState === WebSocket.OPEN) socket.send(bytesAt(at, size));
  },
  /** @param {number} handle */
  pipe_unsent: handle => pipeOf(handle).socket.bufferedAmount,
};
