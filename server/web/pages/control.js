/* What an organiser can do to one race. */
import {ask, RACING} from './api.js';
import {card, choice, field, form, go, node, optionalField, table} from './dom.js';

const PRESENCES = ['Absent', 'Online, not in the pen', 'Riding', 'Link lost', 'Done'];

/** @param {import('./api.js').Race} race */
export async function raceControl({id, state}) {
  /** @type {{name: string, presence: number}[]} */
  const entrants = (await ask('get_roster', {id})).entrants;
  const minutes = () => field('Minutes', 'minutes', {type: 'number', min: '1', value: '5'});
  return card('Race control',
    entrants.length ? table(['Entrant', 'Is'], entrants.map(row => [row.name, PRESENCES[row.presence]]))
      : node('p.quiet', ['Nobody has entered yet.']),
    node('p'),
    form('Send', [field('Message to the race', 'text', {maxlength: '120'})],
      ({text}) => ask('announce', {id, text}).then(() => 'Sent.')),
    state < RACING && form('Delay the start', [minutes()],
      values => ask('delay_event', {id, seconds: 60 * Number(values.minutes)}).then(() => go())),
    entrants.length > 0 && form('Remove', [choice('Rider', 'text', entrants.map(row => row.name))],
      async ({text}) => {
        if (confirm(`Take ${text} out of this race for good?`)) await ask('remove_rider', {id, text}).then(() => go());
      }),
    state === RACING && form('Restart', [minutes()], async values => {
      if (confirm('Stop this race, and start it again?'))
        go(`race/${(await ask('cancel_event', {id, seconds: 60 * Number(values.minutes)})).id}`);
    }),
    form('Cancel the race', [], async () => {
      if (confirm('Call this race off?')) await ask('cancel_event', {id}).then(() => go());
    }));
}

/** @param {import('./api.js').Results} answer */
export function rulingForms({event, results, rulings}) {
  const people = results.filter(row => !row.bot).map(row => row.name);
  return people.length > 0 && card('Rulings',
    form('Give ruling', [choice('Rider', 'name', people), choice('Ruling', 'kind', ['Penalty', 'Disqualify']),
      optionalField('Penalty, in seconds', 'seconds', {type: 'number', step: 'any'}),
      field('Reason', 'reason', {maxlength: '120'})],
    ({name, kind, seconds, reason}) => ask('add_ruling', {
      event: event.id, name, reason, penalty_s: Number(seconds), disqualifies: kind === 'Disqualify',
    }).then(() => go())),
    ...rulings.filter(ruling => !ruling.undone).map(({id, name, reason}) =>
      form('Undo', [node('label', [`${name}: ${reason}`])], () => ask('undo_ruling', {id}).then(() => go()))));
}
