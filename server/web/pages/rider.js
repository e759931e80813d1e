/* One member's rating and latest races. */
import {ask} from './api.js';
import {lineChart} from './charts.js';
import {card, node, table} from './dom.js';
import {CATEGORIES, PLACE_HEADINGS, signed, when} from './figures.js';

/** @typedef {{event: number, name: string, start_unix_ms: number, shown: import('./api.js').Wording,
 *   rating: number, rating_change: number}} PastRide */

/** @param {number} unixMs */
const day = unixMs => when(unixMs, {dateStyle: 'medium'});

/** @param {string} name */
export async function riderPage(name) {
  /** @type {{name: string, rating: number, floor: number, category: number, starts: number, wins: number,
   *   podiums: number, rides: PastRide[]}} */
  const career = await ask('get_rider', {name});
  const facts = {Category: CATEGORIES[career.category], Rating: career.rating, Starts: career.starts,
    'Wins among people': career.wins, 'Podiums among people': career.podiums};
  const points = career.rides.filter(ride => ride.rating_change)
    .map(ride => [ride.start_unix_ms, ride.rating + ride.rating_change]);
  return [
    node('h1', [career.name]),
    card('', node('div.facts', Object.entries(facts).map(([label, value]) => node('b', [String(value), node('small', [label])]))),
      node('p.quiet', ['The rating moves with results against people. ',
        career.floor > 0 && `Their power keeps it at ${career.floor} or more. `,
        'Category A begins at 1000, B at 800 and C at 625.']),
      points.length > 1 && lineChart([{name, points}], {label: 'Rating', x: day, y: String})),
    career.rides.length > 0 && card('Latest races', table([...PLACE_HEADINGS.map(heading => `${heading}.place`),
      'Race.name', 'Date.number.wide', 'Rating.number'],
      career.rides.map(ride => [ride.shown.position, ride.shown.place,
        node('span', [node('a.rider', [ride.name], {href: `#race/${ride.event}`}), node('small.narrow', [day(ride.start_unix_ms)])]),
        day(ride.start_unix_ms), signed(ride.rating_change)]))),
  ];
}
