/* What an organiser can do to one race. */
import {ask, RACING} from './api.js';
import {lineChart} from './charts.js';
import {card, choice, field, form, go, keepFresh, node, optionalField, table} from './dom.js';
import {CATEGORIES, wholeDuration} from './figures.js';

const PRESENCES = ['Absent', 'Online, not in the pen', 'Riding', 'Link lost', 'Done'];

/** @typedef {import('./api.js').Entrant} Entrant */

/** @param {Entrant[]} entrants */
function rosterTable(entrants) {
  return entrants.length ? table(['Entrant', 'Is'], entrants.map(row => [row.name, PRESENCES[row.presence]]))
    : node('p.quiet', ['Nobody has entered yet.']);
}

/** @param {import('./api.js').Race} race @param {string[]} names */
function riderForms({id, state, setup}, names) {
  return node('div', names.length ? [
    state < RACING && (setup.format > 0 || setup.categories) && form('Place', [
      choice('Rider', 'name', names),
      ...setup.format ? [optionalField('Seconds after the gun', 'after', {type: 'number', min: '0', placeholder: 'by rating'})] : [],
      ...setup.categories ? [choice('Pen', 'pen', ['By rating', ...CATEGORIES.slice(1)])] : []],
    ({name, after, pen}) => ask('set_start', {
      id, name, has_start: Boolean(after), start_s: Number(after || 0), category: Math.max(CATEGORIES.indexOf(pen), 0),
    }).then(() => go())),
    form('Remove', [choice('Rider', 'text', names)], async ({text}) => {
      if (confirm(`Take ${text} out of this race for good?`)) await ask('remove_rider', {id, text}).then(() => go());
    })] : []);
}

/**
 * The roster, and the forms that name its riders. Those are left alone while they are being filled in.
 * @param {import('./api.js').Race} race
 */
async function liveRoster(race) {
  const roster = node('div'), forms = node('div.forms');
  let listed = '';
  const refresh = async () => {
    /** @type {Entrant[]} */
    const entrants = (await ask('get_roster', {id: race.id})).entrants, names = entrants.map(row => row.name);
    roster.replaceChildren(rosterTable(entrants));
    if (JSON.stringify(names) === listed || forms.contains(document.activeElement)) return;
    listed = JSON.stringify(names);
    forms.replaceChildren(riderForms(race, names));
  };
  const tryRefresh = () => refresh().catch(() => {}); // the race's page tells of a silent server or a race that is over
  await tryRefresh();
  keepFresh(roster, tryRefresh);
  return [roster, forms];
}

/** @param {number} id @param {string} question @param {'end_cost' | 'cancel_cost'} cost as it is at this moment */
async function isAgreed(id, question, cost) {
  return confirm(`${question}\n\n${(await ask('get_roster', {id}))[cost]}`);
}

/** @param {import('./api.js').Race} race */
export async function raceControl(race) {
  const {id, state} = race, [roster, forms] = await liveRoster(race);
  const minutes = () => field('Minutes', 'minutes', {type: 'number', min: '1', value: '5'});
  return card('Race control', roster, node('p'),
    form('Send', [field('Message to the race', 'text', {maxlength: '120'})],
      ({text}) => ask('announce', {id, text}).then(() => 'Sent.')),
    state < RACING && form('Delay the start', [minutes()],
      values => ask('delay_event', {id, seconds: 60 * Number(values.minutes)}).then(() => go())),
    forms,
    state === RACING && form('End the race', [], async () => {
      if (await isAgreed(id, 'End this race now?', 'end_cost')) await ask('end_event', {id}).then(() => go());
    }),
    state === RACING && form('Restart', [minutes()], async values => {
      if (await isAgreed(id, 'Cancel this race, and start it again?', 'cancel_cost'))
        go(`race/${(await ask('cancel_event', {id, seconds: 60 * Number(values.minutes)})).id}`);
    }),
    form('Cancel the race', [], async () => {
      if (await isAgreed(id, 'Call this race off?', 'cancel_cost')) await ask('cancel_event', {id}).then(() => go());
    }));
}

/** @param {number} id @param {string} name @param {import('./api.js').Flag[]} flags */
async function traceChart(id, name, flags) {
  /** @type {{mass_kg: number, height_cm: number, power_w: number[]}} */
  const trace = await ask('get_trace', {id, text: name});
  return lineChart([{name, points: [[0, 0], ...trace.power_w.map((watts, second) => [second + 1, Math.max(watts, 0)])]}], {
    label: `${name}, at ${trace.mass_kg} kg and ${trace.height_cm} cm`, x: wholeDuration, y: watts => `${watts} W`,
    bands: flags.filter(flag => flag.name === name).map(flag => [flag.from_s, flag.from_s + flag.length_s]),
  });
}

/** @param {import('./api.js').Results} answer */
export function juryCards(answer) {
  const {event: {id, final}, results, flags} = answer, people = results.filter(row => row.member).map(row => row.name);
  return people.length ? [
    card('Flags', flags.length ? table(['Rider', 'Flag'], flags.map(flag => [flag.name, flag.text]))
      : node('p.quiet', ['Nothing looks wrong.']), node('p'),
    form('Show the trace', [choice('Rider', 'name', [...new Set([...flags.map(flag => flag.name), ...people])])],
      ({name}) => traceChart(id, name, flags))),
    !final && rulingForms(answer, people),
    card('', form(final ? 'Reopen the results' : 'Make the results final', [],
      () => ask('set_final', {id, final: !final}).then(() => go())))] : [];
}

/** @param {import('./api.js').Results} answer @param {string[]} people */
function rulingForms({event, rulings}, people) {
  return card('Rulings',
    form('Give ruling', [choice('Rider', 'name', people), choice('Ruling', 'kind', ['Penalty', 'Disqualify']),
      optionalField('Penalty, in seconds', 'seconds', {type: 'number', step: 'any'}),
      field('Reason, for that rider and organisers', 'reason', {maxlength: '120'})],
    ({name, kind, seconds, reason}) => ask('add_ruling', {
      event: event.id, name, reason, penalty_s: Number(seconds), disqualifies: kind === 'Disqualify',
    }).then(() => go())),
    ...rulings.filter(ruling => !ruling.undone).map(({id, name, reason}) =>
      form('Undo', [node('label', [`${name}: ${reason}`])], () => ask('undo_ruling', {id}).then(() => go()))));
}
