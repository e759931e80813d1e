/* Times, distances and small charts. */
import {node} from './dom.js';

/** @param {number} seconds */
export function duration(seconds) {
  return new Date(Math.round(1000 * seconds)).toISOString().slice(11, 23).replace(/^(00:)?0?/, '');
}

/**
 * In the reader's time zone.
 * @param {number} unixMs @param {Intl.DateTimeFormatOptions} parts
 */
export function when(unixMs, parts = {dateStyle: 'full', timeStyle: 'short'}) {
  return new Date(unixMs).toLocaleString(undefined, parts);
}

/** @param {import('./api.js').Race} race */
export function describe({setup, distance_m: distanceM, ascent_m: ascentM, entrants}) {
  const length = setup.minutes ? `${setup.minutes} min`
    : `${(distanceM / 1000).toFixed(1)} km · ${Math.round(ascentM)} m up`;
  return `${setup.course} · ${length} · ${entrants} entered${setup.bots ? ` + ${setup.bots} bots` : ''}`;
}

/**
 * A flat road must look flat, so the scale is at least 60 m.
 * @param {number[]} heightsM
 */
export function profile(heightsM) {
  const top = Math.max(...heightsM), low = Math.min(...heightsM), span = Math.max(top - low, 60);
  const points = heightsM.map((height, i) => `${i},${95 - 90 * (height - low) / span}`);
  const last = heightsM.length - 1;
  return node('svg', [node('polygon', [], {points: `0,100 ${points.join(' ')} ${last},100`})], {
    viewBox: `0 0 ${last} 100`, preserveAspectRatio: 'none', role: 'img',
    'aria-label': `Profile, from ${Math.round(low)} to ${Math.round(top)} m`,
  });
}

/** @param {number[][]} points metres east and north */
export function map(points) {
  const xs = points.map(point => point[0]), ys = points.map(point => -point[1]);
  const [left, top] = [Math.min(...xs) - 50, Math.min(...ys) - 50];
  return node('svg.map', [node('polyline', [], {points: xs.map((x, i) => `${x},${ys[i]}`).join(' ')})], {
    viewBox: `${left} ${top} ${Math.max(...xs) + 50 - left} ${Math.max(...ys) + 50 - top}`,
    role: 'img', 'aria-label': 'Map',
  });
}
