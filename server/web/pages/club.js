/* The club itself: its first evening, its name and colour, its backups and its log. */
import {act, read} from './api.js';
import {readPages} from './calendar.js';
import {courseRows, newCourseForms} from './courses.js';
import {chip, inOwnZone, moment} from './figures.js';
import {button, field, form} from './forms.js';
import {importForms} from './import.js';
import {clubInvites, personalCard, readInvites} from './invites.js';
import {nodesCard, readNodes} from './nodes.js';
import {newRaceForm, readCatalogue} from './organise.js';
import {NEW_PLAN} from './plan.js';
import {newSeriesForm, seriesRows} from './series.js';
import {shared} from './share.js';
import {go} from './site.js';
import {addressOf, card, downloadLink, link, node, quiet, table} from './view.js';

/** @typedef {{name: string, ok: boolean, text: string}} Check */
/** @typedef {{site: string, checks: Check[]}} Checks */
/** @typedef {import('./site.js').Visit} Visit */

export const USUAL_COLOUR = '#ff6b35';
const PAGE_OF_ACTS = 100;

/** @param {import('./shapes.js').Club} club @param {string} next where it leads, or '' to stay */
function identityForm(club, next) {
  return form(next ? 'Save and go on' : 'Save', [field('The club’s name', 'name', {maxlength: '40', autocomplete: 'organization', defaultValue: club.name}),
    field('Its colour', 'colour', {type: 'color', defaultValue: club.colour || USUAL_COLOUR})], async values => {
    const saved = await act('set_club', values);
    if (next) await go(next);
    return `The site now belongs to ${saved.name}.`;
  });
}

/** @param {Checks} all @param {string[]} names */
function checkList({checks}, ...names) {
  return node('ul.checks', checks.filter(check => names.includes(check.name))
    .map(check => node('li', [chip(check.ok ? 'Done' : 'To do', check.ok ? '.good' : '.bad'), check.text])));
}

/** @param {Checks} checks */
function reachOf(checks) {
  return [checkList(checks, 'reach', 'trust'),
    new URL(checks.site).origin !== location.origin && node('p.warning', [`You have the site open at ${location.origin}, but links lead to ${checks.site}. Riders must be able to open that.`]),
    node('p', ['Scan this with a phone that has Wi-Fi off. If the site opens with no warning, riders can reach it, and this page says so by itself.']),
    shared(checks.site, 'the site’s address')];
}

/** @type {{route: string, words: string, title: string, checks: string[], load: (visit: Visit, checks: Checks) => Promise<() => import('./view.js').Child>}[]} */
const STEPS = [
  {route: '', words: 'Name', title: 'Name your club', checks: ['name'], load: async ({club}) => () => card('', identityForm(club, 'setup/server'))},
  {route: 'server', words: 'Server', title: 'Can riders reach it?', checks: ['reach', 'trust'], load: async (_, checks) => () => card('', reachOf(checks))},
  {route: 'members', words: 'Members', title: 'Bring in your members', checks: ['members'], async load({club}) {
    const invites = await readInvites();
    return () => [card('One link for everybody', clubInvites(invites, club)), card('Or import a list', importForms()), personalCard(invites, club)];
  }},
  {route: 'course', words: 'Course', title: 'Add a road of your own', checks: ['course'], async load() {
    const {courses} = await readCatalogue();
    return () => card('', newCourseForms(), courseRows(courses));
  }},
  {route: 'series', words: 'Series', title: 'Make a series', checks: ['series'], async load() {
    const {series} = await readCatalogue();
    return () => card('', seriesRows(series), newSeriesForm());
  }},
  {route: 'race', words: 'Race', title: 'Plan its rounds', checks: ['race'], async load() {
    const catalogue = await readCatalogue(), {name = ''} = catalogue.series[0] || {};
    const own = catalogue.courses.find(course => !course.built_in && !course.retired);
    const plan = {...NEW_PLAN, name, series: name, setup: {...NEW_PLAN.setup, ...own && {course: own.name}}};
    return () => card('', newRaceForm(catalogue, () => 'club', plan));
  }},
];

/** @param {typeof STEPS[0]} step */
const routeOf = step => ['setup', step.route].filter(Boolean).join('/');

/** @type {import('./site.js').Page} */
export async function setupPage(visit) {
  /** @type {Checks} */
  const checks = await read('check_club');
  const index = Math.max(STEPS.findIndex(step => step.route === visit.argument), 0), next = STEPS[index + 1];
  const draw = await STEPS[index].load(visit, checks);
  /** @param {typeof STEPS[0]} step */
  const isDone = step => checks.checks.every(check => check.ok || !step.checks.includes(check.name));
  return {title: STEPS[index].title, draw: () => [
    node('ol.steps', STEPS.map((step, i) => node(isDone(step) ? 'li.done' : 'li',
      [node('a.plain', [step.words, isDone(step) && node('span.unseen', [', done'])], {href: addressOf(routeOf(step))})], {'aria-current': i === index && 'step'}))),
    draw(),
    link(next ? routeOf(next) : 'club', next ? `${isDone(STEPS[index]) ? 'Next' : 'Skip to'}: ${next.words.toLowerCase()}` : 'Finish', isDone(STEPS[index]) ? '.button' : '.button.second')]};
}

/** @param {{name: string, time_unix_ms: number, size_bytes: number, nightly: boolean}[]} backups */
function backupRows(backups) {
  return backups.map(backup => node('div.row', [node('div.what', [moment(backup.time_unix_ms),
    node('small', [`${backup.nightly ? 'Nightly' : 'Asked for'} · ${Math.max(backup.size_bytes / 1e6, 0.1).toFixed(1)} MB`])]),
  downloadLink(`/backups/${backup.name}`, 'Download')]));
}

/** @type {import('./site.js').Page} */
export async function clubPage(visit) {
  const {club} = visit;
  const [checks, {backups}, nodes] = await Promise.all([read('check_club'), read('list_backups'), readNodes(visit)]);
  return {title: 'The club', draw: () => [
    nodesCard(nodes),
    card('Ready for race night?', checkList(checks, 'name', 'reach', 'trust', 'members', 'course', 'series', 'race'), link('setup', 'Go through the steps', '.button.second')),
    card('Name and colour', identityForm(club, '')),
    card('Backups', checkList(checks, 'backup'), backupRows(backups),
      quiet('A backup holds everybody’s data and the server’s key, so keep it safe.'),
      button('Back up now', () => act('make_backup').then(() => 'The backup is made, and ready to download.')))]};
}

/** @type {import('./site.js').Page} */
export async function logPage({memory}) {
  const [acts, more] = await readPages(memory, 'list_acts', 'acts', PAGE_OF_ACTS, 'Earlier');
  return {title: 'Who did what', draw: () => card('', table('The log', ['When', 'What.name'], acts.map(({time_unix_ms: timeMs, who, what}) =>
    [node('small', [moment(timeMs)]), [node('b', [node('bdi', [who || 'A command on the server'])]), ` ${inOwnZone(what)}`]])), more())};
}
