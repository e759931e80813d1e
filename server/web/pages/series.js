/* The list of series, and one's standings. */
import {ask} from './api.js';
import {card, node, sheetLink, table} from './dom.js';
import {byCategory, rider} from './figures.js';

/** @typedef {{name: string, best: number, points: number[], prime_points: number[]}} Series */
/** @typedef {{place: number, points: number, dropped: boolean}} Score */

/** @param {Series} series */
function rules({best, points, prime_points: primes}) {
  return `${best ? `The best ${best} rounds count` : 'Every round counts'}. Points: ${points.join(', ')}.${
    primes.length ? ` Primes: ${primes.join(', ')}.` : ''}`;
}

/** @param {string} name @param {boolean} leadersOnly @returns {Promise<import('./dom.js').Child[]>} */
async function standingsPage(name, leadersOnly) {
  /** @type {{series: Series, rounds: number[], rows_left_out: number, rows: {position: number, category: number,
   *   name: string, member: boolean, points: number, scores: Score[]}[]}} */
  const {series, rounds, rows, rows_left_out: leftOut} = await ask('get_standings', {name, leaders_only: leadersOnly});
  /** @param {{points: number, scores: Score[]}} row */
  const scores = row => [String(row.points),
    ...row.scores.map(({place, points, dropped}) => !place ? '' : dropped ? `[${points}]` : String(points))];
  const columns = rounds.map((_, i) => `R${i + 1}`);
  return [
    node('h1', [series.name]),
    node('p.quiet', [rules(series), ' Places are counted among people.', series.best > 0 && ' A score in brackets does not count.']),
    ...byCategory(rows).map(([pen, own]) => card(`Standings${pen}`,
      table(['', 'Rider.name', 'Points.number', ...columns.map(column => `${column}.number`)],
        own.map(row => [String(row.position), rider(row.name, row.member), ...scores(row)])))),
    leftOut > 0 && node('p', [node('a', [`Show the other ${leftOut}`], {href: `#standings/${encodeURIComponent(name)}`})]),
    rows.length ? sheetLink(`standings/${encodeURIComponent(series.name)}.csv`)
      : card('Standings', node('p.quiet', ['They appear once a round has finished.'])),
    rounds.length > 0 && card('Rounds',
      node('nav', rounds.map((id, i) => node('a', [`Round ${i + 1}`], {href: `#race/${id}`})))),
  ];
}

/** @param {string} name */
export function wholeStandingsPage(name) {
  return standingsPage(name, false);
}

/** @param {string} name empty for the list */
export async function seriesPage(name) {
  if (name) return standingsPage(name, true);
  /** @type {Series[]} */
  const all = (await ask('list_series')).series;
  return [node('h1', ['Series']), card('', !all.length && node('p.quiet', ['There is none yet.']),
    ...all.map(series => node('a.row', [node('div', [series.name, node('small', [rules(series)])])],
      {href: `#series/${encodeURIComponent(series.name)}`})))];
}
