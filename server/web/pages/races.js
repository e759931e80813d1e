/* The calendar, and one race with its results. */
import {ask, FINISHED, ORGANISER, RACING} from './api.js';
import {juryCards, raceControl} from './control.js';
import {card, go, keepFresh, node, problem} from './dom.js';
import {describe, when} from './figures.js';
import {fieldCards, roadCard} from './live.js';
import {resultsCards} from './results.js';

const STATES = ['', 'Live', 'Results', 'Called off'];

/** @param {import('./api.js').Race} race */
function raceRow(race) {
  const state = STATES[race.state];
  return node('a.row', [
    node('time', [when(race.start_unix_ms, {timeStyle: 'short'}),
      node('small', [when(race.start_unix_ms, {weekday: 'short', day: 'numeric', month: 'short'})])]),
    node('div', [race.name, node('small', [describe(race)])]),
    Boolean(state) && node(race.state === RACING ? 'span.chip.Live' : 'span.chip', [state]),
  ], {href: `#race/${race.id}`});
}

export async function calendarPage() {
  /** @type {import('./api.js').Race[]} */
  const races = (await ask('list_events')).events;
  const coming = races.filter(race => race.state < FINISHED), past = races.slice(coming.length);
  return [
    node('h1', ['Races']),
    card('To come', ...coming.map(raceRow),
      node('p.quiet', [coming.length ? 'Times are in your time zone. ' : 'Nothing is planned yet. ',
        node('a', ['Add to your calendar'], {href: 'calendar.ics'})])),
    past.length > 0 && card('Over or called off', ...past.map(raceRow)),
  ];
}

/**
 * Asks again if the race started or ended between the two answers.
 * @param {number} id @param {boolean} withRoad @returns {Promise<[import('./api.js').Live, import('./api.js').Results]>}
 */
async function fetchRace(id, withRoad) {
  const askBoth = () => Promise.all([ask('get_live', {id, with_road: withRoad}), ask('get_results', {id})]);
  const [live, answer] = await askBoth();
  return live.event.state === answer.event.state ? [live, answer] : askBoth();
}

/**
 * Before the gun, while late riders are taken, or to come back into the race.
 * @param {import('./api.js').Live} live @param {import('./api.js').Results} answer @param {import('./api.js').Member} me
 */
function mayRide({event: race, time_s: timeS, riders}, {results}, me) {
  if (race.state !== RACING) return race.state < RACING;
  const isSeated = riders.some(row => !row.bot && row.name === me.name);
  return isSeated ? !results.some(row => row.member && row.name === me.name) : timeS < race.setup.late_s;
}

/**
 * A link that is replaced between a press and its release is not followed, so they change only when they must.
 * @param {Element} links @param {[import('./api.js').Live, import('./api.js').Results]} now @param {import('./api.js').Member} me
 */
function showRideLinks(links, [live, answer], me) {
  const fresh = node('p', [mayRide(live, answer, me) && node('a.button', ['Ride'], {href: `/ride/?event=${live.event.id}`}),
    live.watchable && node('a.button.second', ['Watch in 3D'], {href: `/ride/?watch=${live.event.id}`})]);
  if (fresh.textContent !== links.textContent) links.replaceChildren(...Array.from(fresh.children));
}

/** @param {import('./api.js').Live} live @param {import('./api.js').Results} answer @param {import('./api.js').Road} road */
function raceCards(live, answer, road) {
  return node('div', live.event.state < FINISHED
    ? [roadCard(live, road), ...fieldCards(live), ...resultsCards(answer)] : [...resultsCards(answer), roadCard(live, road)]);
}

/**
 * The page is made anew when the race starts or ends, as its controls change then.
 * @param {import('./api.js').Live} first @param {Element} cards @param {Element} notice
 * @param {Element} links @param {import('./api.js').Member} me
 */
async function refreshRace(first, cards, notice, links, me) {
  try {
    const now = await fetchRace(first.event.id, false);
    if (now[0].event.state === first.event.state) cards.replaceChildren(raceCards(...now, first.road));
    else if (cards.isConnected) go();
    showRideLinks(links, now, me);
    notice.replaceChildren();
  } catch {
    notice.replaceChildren(card('', problem('the server does not answer; this is the race as it was last seen')));
  }
}

/** @param {string} id @param {import('./api.js').Member} me */
export async function racePage(id, me) {
  const [live, answer] = await fetchRace(Number(id), true), race = live.event;
  const controls = me.role < ORGANISER ? [] : race.state < FINISHED ? [await raceControl(race)] : juryCards(answer);
  const cards = node('div', [raceCards(live, answer, live.road)]), notice = node('div'), links = node('p.buttons');
  showRideLinks(links, [live, answer], me);
  if (race.state < FINISHED) keepFresh(cards, () => refreshRace(live, cards, notice, links, me));
  return [
    node('h1', [race.name]),
    node('p.quiet', [`${when(race.start_unix_ms)} · ${describe(race)}`, race.state > FINISHED && ' · called off']),
    links,
    ...race.state < FINISHED ? [notice, ...controls, cards] : [cards, ...controls],
  ];
}
