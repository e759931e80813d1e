/* The list of series, and one's standings. */
import {ask} from './api.js';
import {card, csvLink, node, table} from './dom.js';

/** @typedef {{name: string, best: number, points: number[]}} Series */
/** @typedef {{place: number, points: number, dropped: boolean}} Score */

/** @param {Series} series */
function rules({best, points}) {
  return `${best ? `The best ${best} rounds count` : 'Every round counts'}. Points: ${points.join(', ')}.`;
}

/** @param {string} name */
async function standingsPage(name) {
  /** @type {{series: Series, rounds: number[],
   *   rows: {position: number, name: string, points: number, scores: Score[]}[]}} */
  const {series, rounds, rows} = await ask('get_standings', {name});
  const cells = rows.map(row => [String(row.position), row.name, String(row.points),
    ...row.scores.map(({place, points, dropped}) => !place ? '' : dropped ? `[${points}]` : String(points))]);
  const columns = rounds.map((_, i) => `R${i + 1}`);
  return [
    node('h1', [series.name]),
    node('p.quiet', [rules(series), series.best > 0 && ' A score in brackets does not count.']),
    rows.length ? card('Standings',
      table(['', 'Rider', 'Points.number', ...columns.map(column => `${column}.number`)], cells),
      csvLink([['Place', 'Rider', 'Points', ...columns], ...cells]))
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
