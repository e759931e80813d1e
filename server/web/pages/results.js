/* A race's results: the table, how the gaps grew, primes, splits and the photo finish. */
import {FINISHED, RACING} from './api.js';
import {lineChart, photoFinish} from './charts.js';
import {card, csvLink, node, table} from './dom.js';
import {byCategory, CATEGORIES, distance, duration, rider, signed, STATUSES, when, wholeDuration} from './figures.js';

/** @typedef {import('./api.js').Result} Result */
/** @typedef {import('./api.js').Race} Race */

const CURVES_SHOWN = 8, CLOSE_FINISH_S = 1, LINE_NAMES = ['', 'Sprint', 'Summit'];

/** @param {Result} row */
function note(row) {
  return row.bot ? 'bot' : !row.position ? '' : !row.from_trainer ? 'no trainer' : row.estimated_power ? 'estimated' : '';
}

/** @param {Result} row @param {Result} winner @param {boolean} isTimed */
function figures(row, winner, isTimed) {
  const gap = !row.position ? 0 : isTimed ? winner.distance_m - row.distance_m : row.time_s - winner.time_s;
  return {
    gap, place: row.position ? String(row.position) : STATUSES[row.status],
    time: !row.position ? '' : isTimed ? `${(row.distance_m / 1000).toFixed(2)} km` : duration(row.time_s),
    behind: !gap ? '' : isTimed ? `${gap.toFixed(1)} m` : duration(gap),
    speed: row.position ? row.avg_speed_kmh.toFixed(1) : '',
  };
}

/** @param {Race} race @param {Result[]} rows of one category */
function resultsTable(race, rows) {
  const isTimed = race.setup.minutes > 0, cells = rows.map(row => figures(row, rows[0], isTimed));
  const max = String(Math.max(...cells.map(cell => cell.gap))), isRated = rows.some(row => row.rating_change);
  return table(['', 'Rider', `${isTimed ? 'Distance' : 'Time'}.number`, 'Behind.number', '.wide', 'km/h.number.wide',
    `${isRated ? 'Rating' : ''}.number.wide`],
  cells.map(({place, time, behind, gap, speed}, i) => [place,
    rider(rows[i].name, rows[i].member, note(rows[i]), rows[i].late && 'joined late',
      rows[i].stand_in_count > 0 && `${rows[i].stand_in_count > 1 ? `${rows[i].stand_in_count} stand-ins` : 'stand-in'}, ${Math.ceil(rows[i].stand_in_s)} s`,
      race.setup.format === 2 && rows[i].start_s > 0 && `off +${wholeDuration(rows[i].start_s)}`),
    time, behind, gap > 0 && node('meter', [], {value: String(gap), max}), speed, signed(rows[i].rating_change)]));
}

/** @param {Race} race @param {Result[]} finishers */
function gapChart(race, finishers) {
  const winner = finishers.find(row => row.splits_ms.every(Boolean));
  if (!winner || finishers.length < 2 || race.setup.minutes) return false;
  const curves = finishers.slice(0, CURVES_SHOWN).map(row => ({name: row.name + (row.bot ? ' (bot)' : ''), points: [
    ...race.lines.flatMap((line, i) => row.splits_ms[i] ? [[line.distance_m, (row.splits_ms[i] - winner.splits_ms[i]) / 1000]] : []),
    [race.distance_m, row.time_s - winner.time_s]]}));
  return lineChart(curves, {label: `Seconds behind ${winner.name}`, x: distance, y: gap => gap.toFixed(1), falls: true});
}

/** @param {Race} race @param {Result[]} finishers */
function splits(race, finishers) {
  return race.lines.length > 0 && finishers.length > 0 && node('details', [node('summary', ['Splits']),
    table(['Rider', ...race.lines.map(line => `${LINE_NAMES[line.kind]} ${distance(line.distance_m)}.number`)],
      finishers.map(row => [row.name, ...row.splits_ms.map(ms => ms ? duration(ms / 1000).slice(0, -2) : '')]))]);
}

/** @param {Race} race @param {Result[]} finishers */
function primes(race, finishers) {
  const rows = race.lines.flatMap((line, i) => {
    const names = [1, 2, 3].map(place => finishers.find(row => row.prime_places[i] === place)).map(row => row ? row.name : '');
    return names[0] ? [[`${LINE_NAMES[line.kind]} at ${distance(line.distance_m)}`, ...names]] : [];
  });
  return rows.length > 0 && table(['Prime', 'First', 'Second', 'Third.wide'], rows);
}

/** @param {Race} race @param {Result[]} finishers */
function closeFinish(race, finishers) {
  const crossed = [...finishers].sort((a, b) => a.finish_s - b.finish_s);
  const close = crossed.filter(row => row.finish_s - crossed[0].finish_s < CLOSE_FINISH_S).slice(0, CURVES_SHOWN);
  return close.length > 1 && race.setup.format !== 1 && !race.setup.minutes
    && node('div', [node('h3', ['Photo finish']), photoFinish(close)]);
}

/** @param {Race} race */
function standing(race) {
  if (race.state !== FINISHED) return false;
  return node('p.quiet', race.final ? [node('span.chip.final', ['Final'])]
    : [node('span.chip', ['Provisional']), ` until ${when(race.final_unix_ms)}`]);
}

/** @param {import('./api.js').Results} answer @returns {import('./dom.js').Child[]} */
export function resultsCards({event, results, rulings}) {
  if (!results.length) return [];
  const pens = byCategory(results), sheet = pens.flatMap(([, rows]) => rows.map(row => {
    const {place, time, behind, speed} = figures(row, rows[0], event.setup.minutes > 0);
    return [place, row.name, time, behind, speed, note(row), CATEGORIES[row.category]];
  }));
  return [standing(event), ...pens.map(([pen, rows]) => {
    const finishers = rows.filter(row => row.position);
    return card(`${event.state === RACING ? 'Results so far' : 'Results'}${pen}`, resultsTable(event, rows),
      ...rulings.filter(ruling => !ruling.undone && rows.some(row => row.name === ruling.name)).map(ruling => node('p.quiet', [
        `${ruling.name}: ${ruling.disqualifies ? 'disqualified' : `+${ruling.penalty_s} s`}. ${ruling.reason}`])),
      primes(event, finishers), closeFinish(event, finishers), gapChart(event, finishers), splits(event, finishers));
  }), csvLink([['Place', 'Rider', event.setup.minutes ? 'Distance' : 'Time', 'Behind', 'km/h', 'Note', 'Category'], ...sheet])];
}
