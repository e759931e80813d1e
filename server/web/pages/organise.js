/* Planning a season, and looking after members. */
import {ADMIN, ask, inviteLink} from './api.js';
import {map, profile} from './charts.js';
import {card, choice, csvLink, field, form, go, node, optionalField, table, tick} from './dom.js';
import {FORMATS, rider, when} from './figures.js';

const ROLES = ['', 'rider', 'organiser', 'admin'], SKIES = ['clear', 'cloudy', 'rain', 'fog'];
const NOTES_SHOWN = 20;

/** @param {string[]} lines */
const bullets = lines => node('ul', lines.map(line => node('li', [line])));

/** @param {{name: string}[]} rows */
const names = rows => rows.map(row => row.name);

/** @param {string} text */
const numbers = text => (text.match(/\d+/g) || []).map(Number);

/** @param {import('./api.js').Invite} invite */
function showInvite(invite) {
  return node('div', [`Good until ${when(invite.expires_unix_ms)}:`, node('code', [inviteLink(invite)])]);
}

/**
 * By this browser's clocks, so the hour stays across a change.
 * @param {string} start @param {number} weeks
 */
function weeklyStarts(start, weeks) {
  return Array.from({length: weeks}, (_, week) => {
    const date = new Date(start);
    return date.setDate(date.getDate() + 7 * week);
  });
}

/** @param {string[]} courses @param {string[]} series */
function raceForm(courses, series) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  /** @param {string} label @param {string} name @param {string} placeholder */
  const number = (label, name, placeholder) => optionalField(label, name, {type: 'number', min: '0', placeholder});
  return form('Plan it', [
    field('Name', 'name'), choice('Course', 'course', courses),
    field(`Start (${zone})`, 'start', {type: 'datetime-local'}),
    field('Weekly rounds', 'weeks', {type: 'number', min: '1', max: '104', value: '1'}),
    choice('Series', 'series', ['', ...series]),
    optionalField('Laps', 'laps', {type: 'number', min: '1', placeholder: 'the usual'}),
    field('Bots', 'bots', {type: 'number', min: '0', value: '0'}), choice('Format', 'format', FORMATS),
    node('div.ticks', [tick('Categories', 'categories'), tick('Primes', 'primes'), tick('Trainers only', 'trainers')]),
    node('details', [node('summary', ['Weather, bots and limits']), node('div.fields', [
      choice('Sky', 'sky', SKIES), field('Temperature, °C', 'temperature', {type: 'number', value: '20'}),
      number('Wind, m/s', 'wind', 'calm'), number('Wind from, degrees', 'from', 'north'),
      number('Level of the bots, 1 to 5', 'level', '3'), number('Minutes, instead of laps', 'minutes', ''),
      number('Late joining, minutes', 'late', 'none'), number('Cut-off, minutes', 'cutoff', 'generous'),
      number('Time trial interval, seconds', 'interval', '15')])]),
  ], async values => {
    const [first, ...later] = weeklyStarts(values.start, Number(values.weeks));
    await ask('create_event', {
      name: values.name, series: values.series, start_unix_ms: first, later_starts_unix_ms: later,
      setup: {course: values.course, laps: Number(values.laps), bots: Number(values.bots),
        format: FORMATS.indexOf(values.format), interval_s: Number(values.interval), level: Number(values.level),
        categories: 'categories' in values, primes: 'primes' in values, trainers_only: 'trainers' in values,
        minutes: Number(values.minutes), late_s: 60 * Number(values.late), cutoff_s: 60 * Number(values.cutoff),
        weather: {temperature_c: Number(values.temperature), humidity_pct: 50, sky: SKIES.indexOf(values.sky),
          wind_mps: Number(values.wind), wind_from_deg: Number(values.from)}},
    });
    go('');
  });
}

function routeCard() {
  const preview = node('div');
  return card('Add a course', form('Preview', [field('A GPX, TCX or FIT file', 'file', {type: 'file'})],
    async (_, data) => {
      const file = /** @type {File} */ (data.get('file'));
      preview.replaceChildren();
      /** @type {{name: string, length_m: number, ascent_m: number, loop: boolean, warnings: string[],
       *   points: number[][]}} */
      const route = await ask('preview_route', file);
      /** @param {number} axis */
      const column = axis => route.points.map(point => point[axis]);
      preview.append(
        node('p', [`${route.loop ? 'A loop' : 'An open road'} of ${(route.length_m / 1000).toFixed(2)} km, `,
          `with ${Math.round(route.ascent_m)} m of climbing.`]),
        node('div.pair', [map(column(0), column(1)), profile(column(2))]),
        bullets(route.warnings.length ? route.warnings : ['Cleaning had nothing to warn of.']),
        form('Keep this course', [field('Name', 'name', {value: route.name})],
          ({name}) => ask(`add_route/${encodeURIComponent(name)}`, file).then(() => go())));
    }), preview);
}

export async function organisePage() {
  const [{courses}, {series}] = await Promise.all([ask('list_courses'), ask('list_series')]);
  return [
    node('h1', ['Organise']),
    routeCard(),
    card('Add a series', form('Create', [field('Name', 'name'),
      field('Points, from first place', 'points', {value: '25 20 16 13 11 10 9 8 7 6 5 4 3 2 1', pattern: '[0-9, ]+'}),
      optionalField('Points for a prime', 'primes', {value: '3 2 1', pattern: '[0-9, ]+'}),
      optionalField('Rounds that count', 'best', {type: 'number', min: '1', placeholder: 'all'})],
    ({name, points, primes, best}) => ask('create_series',
      {name, best: Number(best), points: numbers(points), prime_points: numbers(primes)}).then(() => go()))),
    card('Plan a race', raceForm(names(courses), names(series))),
    card('Invite riders', form('Make a link', [field('For how many', 'uses', {type: 'number', value: '100'}),
      field('For how many days', 'days', {type: 'number', value: '14'})],
    ({uses, days}) => ask('create_invite', {uses: Number(uses), days: Number(days)}).then(showInvite))),
  ];
}

/** @param {string} name @param {string} action */
async function changeMember(name, action) {
  if (action === 'Link for a new password') return showInvite(await ask('reset_password', {name}));
  if (action === 'Show their data') return node('code', [(await ask('export_user', {name})).json]);
  if (action.startsWith('Make ')) await ask('set_role', {name, role: ROLES.indexOf(action.slice(5))});
  else if (action !== 'Delete') await ask('set_ban', {name, banned: action === 'Ban'});
  else if (confirm(`Delete ${name} for good?`)) await ask('delete_user', {name});
  return go();
}

/** @param {FormData} data */
async function importMembers(data) {
  /** @type {{invites: import('./api.js').Invite[], notes: string[]}} */
  const {invites, notes} = await ask('import_users', /** @type {File} */ (data.get('file')));
  const folded = notes.slice(NOTES_SHOWN);
  const links = [['Name', 'Link'], ...invites.map(invite => [invite.name, inviteLink(invite)])];
  return node('div', [
    invites.length ? `Added ${invites.length}. Send each their link, which is shown only now.` : 'Nobody was added.',
    invites.length > 0 && csvLink(links),
    bullets(notes.slice(0, NOTES_SHOWN)),
    folded.length > 0 && node('details', [node('summary', [`${folded.length} more`]), bullets(folded)])]);
}

/** @param {string} _ @param {import('./api.js').Member} me */
export async function membersPage(_, me) {
  /** @type {{name: string, role: number, banned: boolean}[]} */
  const members = (await ask('list_users')).users;
  return [
    node('h1', ['Members']),
    me.role >= ADMIN && card('', form('Do it', [choice('Member', 'name', names(members)),
      choice('Action', 'action', ['Link for a new password', 'Make rider', 'Make organiser', 'Make admin',
        'Ban', 'Lift the ban', 'Show their data', 'Delete'])],
    ({name, action}) => changeMember(name, action))),
    me.role >= ADMIN && card('', form('Import', [field('A CSV list with Name, and maybe Role, Weight, Height and FTP', 'file', {type: 'file'})],
      (_values, data) => importMembers(data))),
    card('', table(['Name', 'Role'],
      members.map(row => [rider(row.name, true), ROLES[row.role] + (row.banned ? ', banned' : '')]))),
  ];
}
