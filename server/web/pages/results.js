/* A race's results: the table, how the gaps grew, primes, splits and the photo finish. */
import {lineChart, photoFinish} from './charts.js';
import {byCategory, chip, distance, duration, LINE_NAMES, PLACE_HEADINGS, rider, signed, when, wholeDuration} from './figures.js';
import {FINISHED, HANDICAP, RACING, TIME_TRIAL} from './shapes.js';
import {card, downloadLink, folded, node, quiet, table} from './view.js';

/** @typedef {import('./shapes.js').Result} Result */
/** @typedef {import('./shapes.js').Race} Race */

const CURVES_SHOWN = 8, CLOSE_FINISH_S = 1;

/** @param {Race} race @param {Result[]} rows of one category @param {string} me */
function resultsTable(race, rows, me) {
  const isTimed = race.setup.minutes > 0, isRated = rows.some(row => row.rating_change), [winner] = rows;
  const gaps = rows.map(row => !row.shown.gap ? 0 : isTimed ? winner.distance_m - row.distance_m : row.time_s - winner.time_s);
  const max = String(Math.max(...gaps)), places = rows.some(row => row.place && row.place !== row.position) ? 2 : 1;
  return table('Results', [...PLACE_HEADINGS.slice(0, places).map(heading => `${heading}.place`), 'Rider.name',
    `${isTimed ? 'Distance' : 'Time'}.number`, 'Behind.number.wide', 'Gap.unseen.wide', 'km/h.number.wide', `Rating${isRated ? '' : '.unseen'}.number.wide`],
  rows.map((row, i) => [...[row.shown.position, row.shown.place].slice(0, places),
    rider(row.name, row.member, row.member && row.name === me && 'you', ...row.shown.notes,
      race.setup.format === HANDICAP && row.start_s > 0 && `off +${wholeDuration(row.start_s)}`),
    node('span', [isTimed && row.position ? `${(row.distance_m / 1000).toFixed(2)} km` : row.shown.time,
      node('small.narrow', [row.shown.gap])]), row.shown.gap,
    gaps[i] > 0 && node('meter', [], {max, value: gaps[i], 'aria-hidden': 'true'}), row.position ? row.avg_speed_kmh.toFixed(1) : '',
    signed(row.rating_change)]));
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
  return race.lines.length > 0 && finishers.length > 0 && folded('Splits',
    table('Splits', ['Rider.name', ...race.lines.map(line => `${LINE_NAMES[line.kind]} ${distance(line.distance_m)}.number`)],
      finishers.map(row => [row.name, ...row.splits_ms.map(ms => ms ? duration(ms / 1000).slice(0, -2) : '')])));
}

/** @param {Race} race @param {Result[]} finishers */
function primes(race, finishers) {
  const rows = race.lines.flatMap((line, i) => {
    const names = [1, 2, 3].map(place => finishers.filter(row => row.prime_places[i] === place).map(row => row.name).join(', '));
    return names[0] ? [[`${LINE_NAMES[line.kind]} at ${distance(line.distance_m)}`, ...names]] : [];
  });
  return rows.length > 0 && table('Primes', ['Prime', 'First', 'Second', 'Third.wide'], rows);
}

/** @param {Race} race @param {Result[]} finishers @param {import('./shapes.js').Ruling[]} rulings that stand */
function closeFinish(race, finishers, rulings) {
  const crossed = [...finishers].sort((a, b) => a.finish_s - b.finish_s);
  const close = crossed.filter(row => row.finish_s - crossed[0].finish_s < CLOSE_FINISH_S).slice(0, CURVES_SHOWN);
  return close.length > 1 && race.setup.format !== TIME_TRIAL && !race.setup.minutes
    && node('div', [node('h3', ['Photo finish']), 
      photoFinish(close, row => rulings.reduce((sum, ruling) => sum + (ruling.rider === row.rider ? ruling.penalty_s : 0), 0))]);
}

/** @param {import('./shapes.js').Results} answer */
function standing({event: race, verdict}) {
  return race.state === FINISHED && quiet(race.final ? chip('Final', '.good') : [chip('Provisional'), ` until ${when(race.final_unix_ms)}`],
    verdict ? node('small', [verdict.status ? `Not verified: ${verdict.reason}.` : 'Verified: riding the race again from its log gave the same results.']) : false);
}

/** @param {import('./shapes.js').Results} answer @param {import('./shapes.js').Member} me */
export function resultsCards(answer, me) {
  const {event, results} = answer, rulings = answer.rulings.filter(ruling => !ruling.undone);
  return results.length > 0 && [standing(answer), byCategory(results).map(([pen, rows]) => {
    const finishers = rows.filter(row => row.position);
    return Object.assign(card(`${event.state === RACING ? 'Results so far' : 'Results'}${pen}`, resultsTable(event, rows, me.name),
      rulings.filter(ruling => rows.some(row => row.rider === ruling.rider)).map(ruling =>
        quiet(node('bdi', [ruling.name]), `: ${ruling.disqualifies ? 'disqualified' : `+${ruling.penalty_s} s`}. `, node('bdi', [ruling.reason]))),
      primes(event, finishers), closeFinish(event, finishers, rulings), gapChart(event, finishers), splits(event, finishers)), {key: `results${pen}`});
  }), node('p', [downloadLink(`/results/${event.id}.csv`, 'Download as CSV')])];
}
