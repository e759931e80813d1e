/* The rides that a member keeps in their account. */
import {ask} from './api.js';
import {card, form, node} from './dom.js';
import {distance, when} from './figures.js';

const SHOWN_AT_FIRST = 10, SHOWN_MORE = 100;

/** @param {import('./api.js').ListedRide} ride @param {() => void} forget */
function rideRow(ride, forget) {
  const {start_unix_s: start, duration_s: seconds} = ride, title = ride.title || 'Ride';
  const date = when(1000 * start, {dateStyle: 'medium', timeStyle: 'short'});
  const length = seconds < 60 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return node('div.row.ride', [
    node('div', [node('bdi', [title]), node('small', [date]),
      node('small', [`${length} · ${distance(ride.distance_m)} · ${Math.round(ride.avg_power_w)} W`])]),
    node('a', ['FIT file'], {href: `rides/${start}.fit`, download: ''}),
    form('Delete', [], async () => {
      if (confirm(`Delete ${title} of ${date} for good? It leaves your history and bests too.`))
        await ask('delete_ride', {start_unix_s: start}).then(forget);
    }),
  ]);
}

export async function ridesCard() {
  /** @type {{rides: import('./api.js').ListedRide[], rides_max: number, fit_max_bytes: number}} */
  const {rides, rides_max: ridesMax, fit_max_bytes: maxBytes} = await ask('list_rides');
  const list = node('div');
  /** @param {number} count */
  function show(count) {
    const megabytes = rides.reduce((sum, ride) => sum + ride.fit_bytes, 0) / 1e6;
    list.replaceChildren(
      ...rides.slice(0, count).map(ride => rideRow(ride, () => {
        if (rides.includes(ride)) rides.splice(rides.indexOf(ride), 1);
        show(count);
      })),
      ...rides.length > count ? [form('Earlier rides', [], async () => show(count + SHOWN_MORE))] : [],
      node('p.quiet', [rides.length
        ? `${rides.length} of ${ridesMax} rides, and ${megabytes.toFixed(1)} of ${maxBytes / 1e6} MB. Only you can see them.`
        : 'What you ride in a browser is kept here. Only you can see it.']));
  }
  show(SHOWN_AT_FIRST);
  return card('Your rides', list);
}
