/* The rides that a member keeps in their account. */
import {act, read} from './api.js';
import {distance, moment} from './figures.js';
import {button, isAgreed} from './forms.js';
import {refresh} from './site.js';
import {card, downloadLink, node, quiet} from './view.js';

const SHOWN_AT_FIRST = 30, SHOWN_MORE = 200;

/** @param {import('./shapes.js').ListedRide} ride @param {boolean} canDelete */
export function rideRow(ride, canDelete) {
  const {start_unix_s: start, duration_s: seconds} = ride, title = ride.title || 'Ride', of = `${title} of ${moment(1000 * start)}`;
  const length = seconds < 60 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return node('div.row', [
    node('div.what', [node('bdi', [title]),
      node('small', [`${moment(1000 * start)} · ${length} · ${distance(ride.distance_m)} · ${Math.round(ride.avg_power_w)} W`])]),
    downloadLink(`/rides/${start}.fit`, 'FIT file'),
    canDelete && button('Delete', async () => {
      if (!await isAgreed(`Delete ${of}?`, 'It leaves your history and your bests too, for good.', 'Delete the ride')) return undefined;
      await act('delete_ride', {start_unix_s: start});
      return `${of} is deleted.`;
    }, {of}),
  ], {key: start});
}

/** @type {import('./site.js').Page} */
export async function ridesPage({memory}) {
  const shown = memory.shown || SHOWN_AT_FIRST;
  /** @type {{rides: import('./shapes.js').ListedRide[], rides_max: number, fit_max_bytes: number}} */
  const {rides, rides_max: ridesMax, fit_max_bytes: maxBytes} = await read('list_rides', {latest: shown + 1});
  const megabytes = rides.reduce((sum, ride) => sum + ride.fit_bytes, 0) / 1e6;
  return {title: 'Your rides', draw: () => card('', rides.slice(0, shown).map(ride => rideRow(ride, true)),
    rides.length > shown ? button('Earlier rides', () => {
      memory.shown = shown + SHOWN_MORE;
      return refresh();
    }) : quiet(rides.length ? `${rides.length} of ${ridesMax} rides, and ${megabytes.toFixed(1)} of ${maxBytes / 1e6} MB. Only you can see them.`
      : 'What you ride in a browser is kept here. Only you can see it.'))};
}
