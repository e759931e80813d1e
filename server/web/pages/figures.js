/* Times, distances and names, as the pages write them. */
import {node} from './dom.js';

export const CATEGORIES = ['', 'A', 'B', 'C', 'D'], FORMATS = ['Scratch', 'Time trial', 'Handicap'];
export const PLACE_HEADINGS = ['Overall', 'Among people'];

/** @param {number} seconds */
export function duration(seconds) {
  return new Date(Math.round(1000 * seconds)).toISOString().slice(11, 23).replace(/^(00:)?0?/, '');
}

/** @param {number} seconds */
export function wholeDuration(seconds) {
  return duration(Math.round(seconds)).slice(0, -4);
}

/** @param {number} metres */
export function distance(metres) {
  return metres < 1000 ? `${Math.round(metres)} m` : `${(metres / 1000).toFixed(1)} km`;
}

/** @param {number} change */
export function signed(change) {
  return change > 0 ? `+${change}` : change < 0 ? `−${-change}` : '';
}

/**
 * In the reader's time zone.
 * @param {number} unixMs @param {Intl.DateTimeFormatOptions} parts
 */
export function when(unixMs, parts = {dateStyle: 'full', timeStyle: 'short'}) {
  return new Date(unixMs).toLocaleString(undefined, parts);
}

/** @param {import('./api.js').Race} race */
export function describe({setup, distance_m: distanceM, ascent_m: ascentM, entrants, quick}) {
  return [
    setup.course, setup.minutes ? `${setup.minutes} min` : `${distance(distanceM)} · ${Math.round(ascentM)} m up`,
    quick && 'quick race', setup.format > 0 && FORMATS[setup.format].toLowerCase(),
    setup.categories && 'categories', setup.primes && 'primes', setup.trainers_only && 'trainers only',
    `${entrants} entered${setup.bots ? ` + ${setup.bots} bots` : ''}`,
  ].filter(Boolean).join(' · ');
}

/**
 * A link to a member's page, or a plain name; then any notes.
 * @param {string} name @param {boolean} isMember @param {(string | false)[]} notes
 */
export function rider(name, isMember, ...notes) {
  return node('span', [isMember ? node('a.rider', [name], {href: `#rider/${encodeURIComponent(name)}`}) : name,
    ...notes.map(note => Boolean(note) && node('span.chip', [note]))]);
}

/**
 * One list for each category that has anybody, with a suffix for its heading.
 * @template {{category: number}} Row @param {Row[]} rows @returns {[string, Row[]][]}
 */
export function byCategory(rows) {
  const used = [...new Set(rows.map(row => row.category))].sort((a, b) => (a || 9) - (b || 9));
  return used.map(category => [category ? `, category ${CATEGORIES[category]}` : '',
    rows.filter(row => row.category === category)]);
}
