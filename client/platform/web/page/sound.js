/* Web Audio, which a browser lets a page start only after a tap or a key. */
import {program} from './program.js';

/** Frames share the page's one thread, so more is kept ready than on a desktop. */
const SPARE_S = 0.1;
const PLENTY = 1 << 30;

/** @type {AudioContext | undefined} */
let audio;
let playedUntilS = 0;

export const host = {
  /** @param {number} sampleRate */
  speaker_open(sampleRate) {
    const start = () => {
      audio = audio ?? new AudioContext({sampleRate});
      if (audio.state !== 'running') audio.resume();
    };
    for (const name of ['pointerup', 'keyup']) addEventListener(name, start);
    if (/** @type {any} */ (navigator).userActivation?.hasBeenActive) start();
    return 'AudioContext' in window;
  },
  speaker_waiting: () => audio?.state !== 'running' ? PLENTY
    : Math.max(0, playedUntilS - audio.currentTime - SPARE_S) * audio.sampleRate,
  /** @param {number} at @param {number} count */
  speaker_play(at, count) {
    if (!audio) return;
    const buffer = audio.createBuffer(1, count, audio.sampleRate);
    buffer.copyToChannel(program.HEAPF32.slice(at / 4, at / 4 + count), 0);
    const source = new AudioBufferSourceNode(audio, {buffer});
    source.connect(audio.destination);
    if (playedUntilS < audio.currentTime) playedUntilS = audio.currentTime + SPARE_S / 2;
    source.start(playedUntilS);
    playedUntilS += buffer.duration;
  },
};
