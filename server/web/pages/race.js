/* One race's page: before the gun, live, and with its results. */
import {ask, forgetReadings, hasStatus, read} from './api.js';
import {changeNotice, entryButtons, stateChip} from './calendar.js';
import {raceControl} from './control.js';
import {describe, fromNow, rider, when} from './figures.js';
import {button} from './forms.js';
import {juryCards} from './jury.js';
import {fieldCards, roadCard} from './live.js';
import {resultsCards} from './results.js';
import {CANCELLED, FINISHED, ORGANISER, RACING, SCHEDULED, SCORE_TEAM_TIME, START_TOGETHER} from './shapes.js';
import {copy} from './share.js';
import {addressOf, link, node, quiet, routeTo} from './view.js';

/** @typedef {import('./shapes.js').Live} Live */
/** @typedef {import('./shapes.js').Results} Results */
/** @typedef {import('./shapes.js').Member} Member */

const WATCHED_FROM_MS = 30 * 60000;

/**
 * The road comes only with what is stored, and where the riders are with every look.
 * @param {number} id @param {boolean} isOrganiser @returns {Promise<[Live, Results, ?import('./shapes.js').Roster]>}
 */
async function readRace(id, isOrganiser) {
  /** @type {[Live, Results]} */
  const [stored, answer] = await Promise.all([read('get_live', {id, with_road: true}), read('get_results', {id})]);
  const isOpen = stored.event.state < FINISHED;
  const [live, roster] = await Promise.all([isOpen ? ask('get_live', {id}) : stored,
    isOpen && isOrganiser ? ask('get_roster', {id}).catch(error => hasStatus(error, 409) ? null : Promise.reject(error)) : null]);
  // The answers may be from both sides of the gun or the finish.
  if ([live, answer].every(({event}) => event.state === stored.event.state)) return [{...live, road: stored.road}, answer, roster];
  forgetReadings();
  return readRace(id, isOrganiser);
}

/**
 * Before the gun, while late riders are taken, or to come back into the race.
 * @param {Live} live @param {Results} answer @param {Member} me
 */
function mayRide({event: race, time_s: timeS, riders}, {results}, me) {
  if (race.state !== RACING) return race.state === SCHEDULED;
  const isSeated = riders.some(row => !row.bot && row.name === me.name);
  return isSeated ? !results.some(row => row.member && row.name === me.name) : timeS < lastWaveS(race, riders) + race.setup.late_s;
}

/**
 * 0 unless a pen starts in waves.
 * @param {Live['event']} race @param {Live['riders']} riders
 */
function lastWaveS(race, riders) {
  const starts = new Map(riders.map(row => [row.category, row.start_s]));
  const hasWaves = race.format.start === START_TOGETHER && riders.some(row => row.start_s !== starts.get(row.category));
  return hasWaves ? riders.reduce((lastS, row) => Math.max(lastS, row.start_s), 0) : 0;
}

/** @param {import('./shapes.js').Race} race @param {Member} me */
function standing(race, me) {
  if (race.state === CANCELLED)
    return node('div.notice', race.replaced_by
      ? [node('p', ['This race was restarted, and counts nowhere.']), link(`race/${race.replaced_by}`, 'Go to the new race', '.button')]
      : [node('p', ['This race was cancelled, and counts nowhere.'])]);
  return race.state === SCHEDULED && node('p', [`It starts ${fromNow(race.starts_in_ms)}. `,
    me.role > 0 && node('b', [race.entered ? 'You are entered.' : 'You are not entered.'])]);
}

/** @param {import('./shapes.js').Race} race */
function formatNote({setup, format, leader, workout}) {
  return setup.format > 0 && node('p', [format.summary,
    format.score === SCORE_TEAM_TIME && ` ${setup.counts} count, or all of a smaller team.`,
    setup.fill_teams && ` Bots bring teams up to ${setup.team_size}.`,
    Boolean(leader) && [' ', rider(leader, true), ' leads.'], Boolean(workout) && [' The workout is ', node('bdi', [workout]), '.']]);
}

/** @type {import('./site.js').Page} */
export async function racePage(visit) {
  const {me} = visit, isOrganiser = me.role >= ORGANISER;
  const [live, answer, roster] = await readRace(/^\d{1,9}$/.test(visit.argument) ? Number(visit.argument) : 0, isOrganiser);
  const race = live.event, isOpen = race.state < FINISHED;
  visit.isMoving = isOpen && (race.starts_in_ms < WATCHED_FROM_MS || Boolean(roster?.entrants.length));
  return {title: race.name, draw: () => [
    quiet(when(race.start_unix_ms), ' ', stateChip(race), node('br'), describe(race),
      Boolean(race.series) && [node('br'), 'A round of ', link(routeTo('series', race.series), node('bdi', [race.series]))]),
    formatNote(race), standing(race, me), changeNotice(race, me),
    node('div.buttons', [entryButtons(race, me, mayRide(live, answer, me)),
      live.watchable && node('a.button.second', ['Watch in 3D'], {href: `/ride/?watch=${race.id}`}),
      (isOpen || live.watchable) && isOrganiser && node('a.button.second', ['Clubhouse screen'], {href: `/ride/?watch=${race.id}&screen`}),
      button('Copy the link', () => copy(location.origin + addressOf(`race/${race.id}`))),
      isOrganiser && race.state === SCHEDULED && link(`edit/${race.id}`, 'Edit', '.button.second'),
      isOrganiser && link(`copy/${race.id}`, 'Plan another like it', '.button.second')]),
    roster ? raceControl(race, roster) : false,
    isOpen && [roadCard(live), fieldCards(live)],
    resultsCards(answer, me),
    !isOpen && roadCard(live),
    !isOpen && isOrganiser && juryCards(answer),
  ]};
}
