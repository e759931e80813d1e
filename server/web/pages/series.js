/* The list of series, one's standings, and an organiser's forms for them. */
import {act, read} from './api.js';
import {byCategory, chip, moment, rider} from './figures.js';
import {button, changedIn, field, form, isAgreed, optionalField} from './forms.js';
import {CANCELLED, FINISHED, ORGANISER, RACING} from './shapes.js';
import {go} from './site.js';
import {card, downloadLink, folded, link, node, quiet, routeTo, table} from './view.js';

/** @typedef {import('./shapes.js').Series} Series */
/** @typedef {import('./forms.js').Values} Values */

const USUAL = {name: '', points: [25, 20, 16, 13, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1], prime_points: [3, 2, 1], best: 0};

/** @param {Series} series */
function rules({best, points, prime_points: primes}) {
  return `${best ? `The best ${best} rounds count` : 'Every round counts'}. Points: ${points.join(', ')}.${
    primes.length ? ` Primes: ${primes.join(', ')}.` : ''}`;
}

/** @param {Series} series */
function seriesFields(series) {
  const list = {pattern: '[0-9, ]+', title: 'Whole numbers, such as 10, 6, 4'};
  return [field('Name', 'name', {maxlength: '100', defaultValue: series.name}),
    field('Points, from first place', 'points', {...list, defaultValue: series.points.join(' ')}),
    optionalField('Points for a prime', 'prime_points', {...list, defaultValue: series.prime_points.join(' ')}),
    optionalField('Rounds that count', 'best', {type: 'number', min: '1', max: '104', placeholder: 'all', defaultValue: String(series.best || '')})];
}

/** @param {Values} values @returns {Series} */
function seriesOf({name, points, prime_points: primes, best}) {
  /** @param {string} text */
  const numbers = text => (text.match(/\d{1,9}/g) || []).map(Number);
  return {name, best: Number(best), points: numbers(points), prime_points: numbers(primes)};
}

export function newSeriesForm() {
  return form('Make the series', seriesFields(USUAL),
    values => act('create_series', seriesOf(values)).then(() => `${values.name} is made. Plan its rounds next.`), {resets: true});
}

/** @param {Series} series */
function editCard(series) {
  const {name} = series;
  return card('', folded('Change this series', form('Save the series', seriesFields(series), async (values, element) => {
    const [saved] = (await act('edit_series', {name, changed: changedIn(element), series: seriesOf(values)})).series;
    if (saved.name !== name) await go(routeTo('series', saved.name), true);
    return `${saved.name} is saved, and its standings follow.`;
  }, {resets: true}), button('Delete the series', async () => {
    if (!await isAgreed(`Delete ${name}?`, 'Its table goes for good. Its races and their results stay.', 'Delete the series')) return undefined;
    await act('delete_series', {name});
    await go('series', true);
    return `${name} is deleted.`;
  }, {classes: '.grave'})));
}

/**
 * A round has the number in its name, so that one which is added or taken out moves no other. Those with none are
 * then extras. If names do not tell rounds apart, they count from 1.
 * @param {{name: string}[]} calendar @returns {{long: string, short: string}[]}
 */
function roundLabels(calendar) {
  const numbers = calendar.map(({name}) => /, round (\d+)$/.exec(name)?.[1]), named = numbers.filter(Boolean);
  const isByName = named.length > 0 && new Set(named).size === named.length;
  let extras = 0;
  return numbers.map((number, i) => isByName && !number ? {long: `Extra ${++extras}`, short: `E${extras}`}
    : {long: `Round ${isByName ? number : i + 1}`, short: `R${isByName ? number : i + 1}`});
}

/** @param {import('./shapes.js').Standings} standings */
function roundRows({rounds, calendar}) {
  const labels = roundLabels(calendar);
  return calendar.map(({name, state, start_unix_ms: startMs}, i) => node(state === CANCELLED ? 'div.row.off' : 'div.row', [
    node('div.what', [link(`race/${rounds[i]}`, labels[i].long, '.plain.whole'),
      state === CANCELLED ? chip('Cancelled', '.bad') : state === RACING ? chip('Live', '.live') : state === FINISHED && chip('Results'),
      node('small', [node('bdi', [name]), ` · ${moment(startMs)}`])])]));
}

/** @param {import('./site.js').Visit} visit @param {boolean} leadersOnly @returns {Promise<import('./site.js').View>} */
async function standingsPage({argument: name, me}, leadersOnly) {
  /** @type {import('./shapes.js').Standings} */
  const standings = await read('get_standings', {name, leaders_only: leadersOnly});
  const {series, calendar, rows, rows_left_out: leftOut} = standings;
  /** @param {import('./shapes.js').Standing} row */
  const scores = row => row.scores.map(({place, points, dropped}, i) =>
    calendar[i].state === CANCELLED ? '–' : !place ? '' : dropped ? `[${points}]` : String(points));
  return {title: series.name, draw: () => [
    quiet(rules(series), ' Places are counted among people.', series.best > 0 && ' A score in brackets does not count.'),
    byCategory(rows).map(([pen, own]) => card(`Standings${pen}`,
      table(`Standings${pen}`, ['Place.unseen.place', 'Rider.name', 'Points.number.total', ...roundLabels(calendar).map(label => `${label.short}.number`)],
        own.map(row => [String(row.position), rider(row.name, row.member, row.member && row.name === me.name && 'you'), String(row.points), ...scores(row)])))),
    leftOut > 0 && node('p', [link(routeTo('standings', name), `Show the other ${leftOut}`)]),
    rows.length ? node('p', [downloadLink(`/standings/${encodeURIComponent(series.name)}.csv`, 'Download as CSV')])
      : card('Standings', quiet('They appear once a round has finished.')),
    calendar.length > 0 && card('Rounds', roundRows(standings)),
    me.role >= ORGANISER && editCard(series),
  ]};
}

/** @type {import('./site.js').Page} */
export const wholeStandingsPage = visit => standingsPage(visit, false);

/** @param {Series[]} all */
export function seriesRows(all) {
  return all.map(series => node('div.row', [node('div.what',
    [link(routeTo('series', series.name), node('bdi', [series.name]), '.plain.whole'), node('small', [rules(series)])])]));
}

/** @type {import('./site.js').Page} */
export async function seriesPage(visit) {
  if (visit.argument) return standingsPage(visit, true);
  /** @type {Series[]} */
  const all = (await read('list_series')).series;
  return {title: 'Series', draw: () => card('', all.length ? seriesRows(all) : quiet('There is none yet.'))};
}
