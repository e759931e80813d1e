/* Races in lists, those to come and those that are over, and a member's buttons for each. */
import {act, read} from './api.js';
import {isWhole} from './body.js';
import {chip, describe, listed, when} from './figures.js';
import {button} from './forms.js';
import {CANCELLED, FINISHED, ORGANISER, RACING, SCHEDULED} from './shapes.js';
import {go, refresh} from './site.js';
import {card, link, node, quiet} from './view.js';

/** @typedef {import('./shapes.js').Race} Race */
/** @typedef {import('./shapes.js').Member} Member */

const PEN_OPENS_BEFORE_MS = 30 * 60000, PAGE_OF_RESULTS = 50;

/** @param {Race} race */
export const isComing = race => race.state < FINISHED || (race.state === CANCELLED && race.starts_in_ms > 0 && !race.replaced_by);

/** @param {Race} race */
export function stateChip(race) {
  return race.state === RACING ? chip('Live', '.live')
    : race.state === CANCELLED ? chip(race.replaced_by ? 'Restarted' : 'Cancelled', '.bad')
      : race.state === SCHEDULED && race.entered && chip('Entered', '.good');
}

/** @param {Race} race @param {Member} me */
async function enter(race, me) {
  if (!me.role || !isWhole(me.given)) return go(me.role ? 'numbers' : 'login');
  await act('add_entry', {id: race.id});
  return `You are entered in ${race.name}.`;
}

/**
 * Enter or Withdraw, and Ride. The likelier comes first.
 * @param {Race} race @param {Member} me @param {boolean} mayRide
 */
export function entryButtons(race, me, mayRide) {
  const isDue = race.starts_in_ms < PEN_OPENS_BEFORE_MS, of = race.name;
  const ride = mayRide && node(isDue ? 'a.button' : 'a.button.second', ['Ride'], {href: `/ride/?event=${race.id}`, 'aria-label': `Ride: ${of}`});
  const entry = race.state === SCHEDULED && (race.entered
    ? button('Withdraw', () => act('withdraw', {id: race.id}).then(() => `You have withdrawn from ${of}.`), {of, place: `entry ${race.id}`})
    : button('Enter', () => enter(race, me), {of, place: `entry ${race.id}`, classes: isDue ? '.second' : ''}));
  return isDue ? [ride, entry] : [entry, ride];
}

/**
 * Tells an entrant what has changed, until they say that they are still in.
 * @param {Race} race @param {Member} me
 */
export function changeNotice(race, me) {
  return race.state === SCHEDULED && race.changes.length > 0 && node('div.notice', [
    node('p', [`The organiser has changed the ${listed(race.changes)} since you entered.`]),
    button('I am still in', () => enter(race, me), {of: race.name})]);
}

/** @param {Race} race @param {?Member} me whose buttons it has */
export function raceRow(race, me = null) {
  const isThisYear = new Date(race.start_unix_ms).getFullYear() === new Date().getFullYear();
  const mayRide = race.state === SCHEDULED ? race.entered || race.starts_in_ms < PEN_OPENS_BEFORE_MS
    : race.state === RACING && (race.entered || -race.starts_in_ms < 1000 * race.setup.late_s);
  return node(race.state === CANCELLED ? 'div.row.off' : 'div.row', [
    node('time', [when(race.start_unix_ms, {weekday: 'short', day: 'numeric', month: 'short'}),
      node('small', [when(race.start_unix_ms, {timeStyle: 'short'}), !isThisYear && `, ${when(race.start_unix_ms, {year: 'numeric'})}`])]),
    node('div.what', [link(`race/${race.id}`, node('bdi', [race.name]), '.plain.whole'), stateChip(race), node('small', [describe(race)])]),
    me && me.role && race.state < FINISHED ? [node('div.buttons', entryButtons(race, me, mayRide)), changeNotice(race, me)] : false,
  ], {key: race.id});
}

/** @type {import('./site.js').Page} */
export async function calendarPage({me}) {
  /** @type {Race[]} */
  const coming = (await read('list_events')).events.filter(isComing);
  return {title: 'Races', draw: () => card('', coming.map(race => raceRow(race, me)),
    quiet(coming.length ? 'Times are in your time zone. ' : 'Nothing is planned yet. ', node('a', ['Add them to your calendar'], {href: '/calendar.ics'}), '.'),
    me.role >= ORGANISER && link('organise', 'Plan a race', '.button.second'))};
}

/**
 * As many pages of a list as the reader has asked for, and the button for one more.
 * @param {Record<string, any>} memory @param {string} task @param {string} field @param {number} pageSize @param {string} words
 * @returns {Promise<[any[], () => import('./view.js').Child]>}
 */
export async function readPages(memory, task, field, pageSize, words) {
  /** @type {any[]} */
  const rows = [];
  const wanted = memory.pageCount || 1;
  for (let page = 0; page < wanted && rows.length === page * pageSize; page++)
    rows.push(...(await read(task, {than_id: page ? rows[rows.length - 1].id : 0}))[field]);
  return [rows, () => rows.length === wanted * pageSize && button(words, () => {
    memory.pageCount = wanted + 1;
    return refresh();
  })];
}

/** @type {import('./site.js').Page} */
export async function resultsPage({memory}) {
  const [races, more] = await readPages(memory, 'list_finished_events', 'events', PAGE_OF_RESULTS, 'Earlier results');
  return {title: 'Results', draw: () => card('', races.map(race => raceRow(race)), !races.length && quiet('No race has finished yet.'), more())};
}
