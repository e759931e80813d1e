/* The calendar, and one race with its results. */
import {ask, FINISHED, ORGANISER, RACING} from './api.js';
import {raceControl, rulingForms} from './control.js';
import {card, csvLink, node, table} from './dom.js';
import {describe, duration, profile, when} from './figures.js';

const STATES = ['', 'Live', 'Results', 'Called off'], STATUSES = ['', '', 'DNF', 'DNS', 'DSQ'];
const REFRESH_MS = 3000;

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
    past.length > 0 && card('Past', ...past.map(raceRow)),
  ];
}

/** @param {import('./api.js').Results} answer */
function resultsCard({event, results, rulings}) {
  if (!results.length) return card('Results', node('p.quiet', ['They appear here as riders finish.']));
  const [winner] = results, isTimed = event.setup.minutes > 0;
  const gaps = results.map(row => !row.position ? 0
    : isTimed ? winner.distance_m - row.distance_m : row.time_s - winner.time_s);
  const cells = results.map((row, i) => [
    row.position ? String(row.position) : STATUSES[row.status], row.name,
    !row.position ? '' : isTimed ? `${(row.distance_m / 1000).toFixed(2)} km` : duration(row.time_s),
    !gaps[i] ? '' : isTimed ? `${gaps[i].toFixed(1)} m` : duration(gaps[i]),
    row.position ? row.avg_speed_kmh.toFixed(1) : '',
    row.bot ? 'bot' : !row.position ? '' : !row.from_trainer ? 'no trainer' : row.estimated_power ? 'estimated' : '',
  ]);
  const headings = ['Place', 'Rider', isTimed ? 'Distance' : 'Time', 'Behind', 'km/h', 'Note'];
  const max = String(Math.max(...gaps));
  return card(event.state === RACING ? 'Results so far' : 'Results',
    table(['', 'Rider', `${headings[2]}.number`, 'Behind.number', '.wide', 'km/h.number.wide'],
      cells.map(([place, name, time, gap, speed, note], i) => [
        place, node('span', [name, Boolean(note) && node('span.chip', [note])]), time, gap,
        Boolean(gap) && node('meter', [], {value: String(gaps[i]), max}), speed])),
    ...rulings.filter(ruling => !ruling.undone).map(ruling => node('p.quiet', [
      `${ruling.name}: ${ruling.disqualifies ? 'disqualified' : `+${ruling.penalty_s} s`}. ${ruling.reason}`])),
    csvLink([headings, ...cells]));
}

/** @param {Element} shown @param {number} id */
function keepFresh(shown, id) {
  setTimeout(async () => {
    if (!shown.isConnected) return;
    const answer = await ask('get_results', {id}).catch(() => null);
    if (answer) shown.replaceChildren(resultsCard(answer));
    if (!answer || answer.event.state < FINISHED) keepFresh(shown, id);
  }, REFRESH_MS);
}

/** @param {string} id @param {import('./api.js').Member} me */
export async function racePage(id, me) {
  /** @type {[import('./api.js').Results, {courses: import('./api.js').Course[]}]} */
  const [answer, {courses}] = await Promise.all([ask('get_results', {id: Number(id)}), ask('list_courses')]);
  const race = answer.event, course = courses.find(each => each.name === race.setup.course);
  const results = node('div', [resultsCard(answer)]);
  if (race.state < FINISHED) keepFresh(results, race.id);
  return [
    node('h1', [race.name]),
    node('p.quiet', [`${when(race.start_unix_ms)} · ${describe(race)}`,
      race.state > FINISHED && ' · called off']),
    course ? race.ascent_m > 0 && card('One lap', profile(course.profile_m)) : false,
    results,
    me.role >= ORGANISER && (race.state < FINISHED ? await raceControl(race) : rulingForms(answer)),
  ];
}
