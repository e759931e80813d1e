/* The list of series, and one's standings. */
import {ask} from './api.js';
import {card, csvLink, node, table} from './dom.js';
import {byCategory, CATEGORIES, rider} from './figures.js';

/** @typedef {{name: string, best: number, points: number[], prime_points: number[]}} Series */
/** @typedef {{place: number, points: number, dropped: boolean}} Score */

/** @param {Series} series */
function rules({best, points, prime_points: primes}) {
  return `${best ? `The best ${best} rounds count` : 'Every round counts'}. Points: ${points.join(', ')}.${
    primes.length ? ` Primes: ${primes.join(', ')}.` : ''}`;
}

/** @param {string} name */
async function standingsPage(name) {
  /** @type {{series: Series, rounds: number[],
   *   rows: {position: number, category: number, name: string, points: number, scores: Score[]}[]}} */
  const {series, rounds, rows} = await ask('get_standings', {name});
  /** @param {{points: number, scores: Score[]}} row */
  const scores = row => [String(row.points),
    ...row.scores.map(({place, points, dropped}) => !place ? '' : dropped ? `[${points}]` : String(points))];
  const columns = rounds.map((_, i) => `R${i + 1}`);
  return [
    node('h1', [series.name]),
    node('p.quiet', [rules(series), series.best > 0 && ' A score in brackets does not count.']),
    ...byCategory(rows).map(([pen, own]) => card(`Standings${pen}`,
      table(['', 'Rider', 'Points.number', ...columns.map(column => `${column}.number`)],
        own.map(row => [String(row.position), rider(row.name, true), ...scores(row)])))),
    rows.length ? csvLink([['Place', 'Rider', 'Points', ...columns],
      ...rows.map(row => [CATEGORIES[row.category] + row.position, row.name, ...scores(row)])])
      : card('Standings', node('p.quiet', ['They appear once a round has finished.'])),
    rounds.length > 0 && card('Rounds',
      node('nav', rounds.map((id, i) => node('a', [`Round ${i + 1}`], {href: `#race/${id}`})))),
  ];
}

/** @param {string} name empty for the list */
export async function seriesPage(name) {
  if (name) return standingsPage(name);
  /** @type {Series[]} */
  const all = (await ask('list_series')).series;
  return [node('h1', ['Series']), card('', !all.length && node('p.quiet', ['There is none yet.']),
    ...all.map(series => node('a.row', [node('div', [series.name, node('small', [rules(series)])])],
      {href: `#series/${encodeURIComponent(series.name)}`})))];
}
