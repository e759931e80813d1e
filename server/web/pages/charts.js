/* Pictures: the road with whoever is on it, line charts, and the photo finish. */
import {distance} from './figures.js';
import {node} from './view.js';

/** @typedef {{share: number, kind: string}} Dot how far round the lap, and its class */
/** @typedef {{name: string, points: number[][]}} Curve */

const COLOURS = 8;

/** @param {string} name @param {Record<string, number | string>} attributes @param {string} text */
function shape(name, attributes, text = '') {
  return node(name, [text], attributes);
}

/**
 * A picture with the figures of its axes, at even steps, beside and below it.
 * @param {string} caption @param {import('./view.js').Node} picture @param {string[]} up from the top
 * @param {string[]} along @param {import('./view.js').Child} key
 */
function figure(caption, picture, up, along, key = false) {
  /** @param {string} name @param {string[]} marks */
  const axis = (name, marks) => node(name, marks.map(mark => node('small', [mark])));
  return node('figure', [Boolean(caption) && node('figcaption', [caption]), axis('div.up', up), picture, axis('div.along', along), key]);
}

/** @param {number[]} values at even steps @param {number} share */
function sample(values, share) {
  const at = Math.min(Math.max(share, 0), 1) * (values.length - 1), below = Math.floor(at);
  return values[below] + (values[Math.ceil(at)] - values[below]) * (at - below);
}

/**
 * A line of no length with round ends stays a circle however the picture is stretched.
 * @param {Dot} dot @param {number} x @param {number} y
 */
function marker(dot, x, y) {
  return shape(`line.dot.${dot.kind}`, {x1: x, y1: y, x2: x, y2: y});
}

/**
 * A flat road must look flat, so the scale is at least 60 m.
 * @param {number[]} heightsM @param {number} lengthM @param {Dot[]} dots
 */
export function profile(heightsM, lengthM, dots = []) {
  const top = Math.max(...heightsM), low = Math.min(...heightsM), last = heightsM.length - 1;
  const floorM = 10 * Math.floor((low - 3) / 10), spanM = Math.max(20 * Math.ceil((top - floorM) / 20), 60);
  const ys = heightsM.map(height => 100 - 100 * (height - floorM) / spanM);
  const picture = node('svg.profile', [shape('line.grid', {x1: 0, x2: last, y1: 50, y2: 50}), shape('line.grid', {x1: last / 2, x2: last / 2, y1: 0, y2: 100}),
    shape('polygon', {points: `0,100 ${ys.map((y, i) => `${i},${y}`).join(' ')} ${last},100`}),
    dots.map(dot => marker(dot, dot.share * last, sample(ys, dot.share)))], {
    viewBox: `0 0 ${last} 100`, preserveAspectRatio: 'none', role: 'img',
    'aria-label': `Profile of ${distance(lengthM)}, between ${Math.round(low)} and ${Math.round(top)} m high`,
  });
  return figure('', picture, [1, 0.5, 0].map(share => `${floorM + share * spanM} m`), ['0', distance(lengthM / 2), distance(lengthM)]);
}

/** @param {number[]} xs metres east @param {number[]} norths @param {Dot[]} dots */
export function map(xs, norths, dots = []) {
  const ys = norths.map(north => -north), [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top], margin = Math.max(width, height) / 20;
  return node('svg.map', [shape('polyline', {points: xs.map((x, i) => `${x},${ys[i]}`).join(' ')}),
    dots.map(dot => marker(dot, sample(xs, dot.share), sample(ys, dot.share)))], {
    viewBox: `${left - margin} ${top - margin} ${width + 2 * margin} ${height + 2 * margin}`,
    role: 'img', 'aria-label': 'Map',
  });
}

/**
 * @param {Curve[]} curves
 * @param {{label: string, x: (value: number) => string, y: (value: number) => string, falls?: boolean,
 *   bands?: number[][]}} axes with `falls`, more is further down; bands shade stretches of x
 */
export function lineChart(curves, {label, x, y, falls = false, bands = []}) {
  const all = curves.flatMap(curve => curve.points);
  const [[left, right], [low, high]] = [0, 1].map(axis => all.reduce(
    ([least, most], point) => [Math.min(least, point[axis]), Math.max(most, point[axis])], [Infinity, -Infinity]));
  /** @param {number} value */
  const across = value => 100 * (value - left) / (right - left || 1);
  /** @param {number} value */
  const down = value => 3 + 94 * (falls ? value - low : high - value) / (high - low || 1);
  const picture = node('svg', [
    ...bands.map(([from, to]) => shape('rect.band', {x: across(from), width: across(to) - across(from), y: 0, height: 100})),
    ...curves.map((curve, i) => shape(`polyline.c${i % COLOURS}`,
      {points: curve.points.map(point => `${across(point[0])},${down(point[1])}`).join(' ')})).reverse(),
  ], {viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': label});
  return figure(label, picture, (falls ? [low, high] : [high, low]).map(y), [left, right].map(x),
    curves.length > 1 && node('p', curves.map((curve, i) => node(`span.key.c${i % COLOURS}`, [curve.name]))));
}

/**
 * From above, as the first wheel touches the line. Each rider has their place in the table, whatever came after.
 * @param {import('./shapes.js').Result[]} riders in the order in which they crossed
 * @param {(row: import('./shapes.js').Result) => number} penaltyOf in seconds
 */
export function photoFinish(riders, penaltyOf) {
  const bikeM = 1.8, backsM = riders.map(row => (row.finish_s - riders[0].finish_s) * row.finish_speed_kmh / 3.6);
  const lengthM = Math.max(...backsM, 6) + bikeM + 1, offsetsM = riders.map(row => row.finish_offset_m);
  const topM = Math.min(...offsetsM) - 0.9, widthM = Math.max(...offsetsM) + 0.9 - topM;
  const bikes = riders.flatMap((row, i) => [
    shape(`rect.bike.c${i % COLOURS}`, {x: -backsM[i] - bikeM, y: offsetsM[i] - 0.05, width: bikeM, height: 0.1, rx: 0.05}),
    shape(`rect.bike.c${i % COLOURS}`, {x: -backsM[i] - 1.35, y: offsetsM[i] - 0.22, width: 0.9, height: 0.44, rx: 0.22}),
    shape('text', {x: -backsM[i] - 0.9, y: offsetsM[i] + 0.12, 'font-size': 0.34}, row.shown.position)]);
  return node('div.photo', [
    node('svg', [shape('rect.finish', {x: 0, y: topM - 50, width: 0.08, height: 100}), bikes],
      {viewBox: `${-lengthM} ${topM} ${lengthM + 0.8} ${widthM}`, role: 'img', 'aria-label': 'Photo finish'}),
    node('p', riders.map((row, i) => node(`span.key.c${i % COLOURS}`, [`${row.shown.position} `, node('bdi', [row.name]), row.bot && ' (bot)',
      i > 0 && `, ${backsM[i].toFixed(2)} m back`, penaltyOf(row) > 0 && `, then +${penaltyOf(row)} s`])))]);
}
