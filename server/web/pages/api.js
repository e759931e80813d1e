/* The JSON API, and the shapes of proto/paceline.proto that these pages use. */

/**
 * @typedef {{name: string, role: number}} Member
 * @typedef {{course: string, laps: number, minutes: number, bots: number, format: number, categories: boolean,
 *   primes: boolean, trainers_only: boolean, late_s: number}} Setup
 * @typedef {{id: number, name: string, state: number, start_unix_ms: number, distance_m: number,
 *   ascent_m: number, entrants: number, setup: Setup, quick: boolean, final: boolean, final_unix_ms: number,
 *   lines: {kind: number, distance_m: number}[]}} Race
 * @typedef {{name: string, position: number, status: number, bot: boolean, member: boolean, time_s: number,
 *   distance_m: number, avg_speed_kmh: number, from_trainer: boolean, estimated_power: boolean, category: number,
 *   late: boolean, start_s: number, finish_s: number, finish_offset_m: number, finish_speed_kmh: number,
 *   splits_ms: number[], prime_places: number[], rating_change: number, stand_in_count: number,
 *   stand_in_s: number, rider: number, place: number, shown: Wording}} Result
 * @typedef {{position: string, place: string, time: string, gap: string, notes: string[]}} Wording
 * @typedef {{name: string, bot: boolean, category: number, rating: number, start_s: number, distance_m: number,
 *   speed_kmh: number, flags: number, gap_s: number}} Starter
 * @typedef {{length_m: number, x_m: number[], y_m: number[], elevation_m: number[]}} Road
 * @typedef {{event: Race, time_s: number, riders: Starter[], road: Road, paused: boolean, watchable: boolean}} Live
 * @typedef {{name: string, presence: number}} Entrant
 * @typedef {{name: string, from_s: number, length_s: number, text: string}} Flag
 * @typedef {{id: number, name: string, penalty_s: number, disqualifies: boolean, reason: string,
 *   undone: boolean, rider: number}} Ruling
 * @typedef {{event: Race, results: Result[], rulings: Ruling[], flags: Flag[],
 *   verdict: ?{status: number, reason: string, log_sha256: string}}} Results
 * @typedef {{start_unix_s: number, duration_s: number, title: string, distance_m: number, avg_power_w: number,
 *   fit_bytes: number}} ListedRide
 * @typedef {{code: string, server_url: string, expires_unix_ms: number, name: string}} Invite
 */

export const ORGANISER = 2, ADMIN = 3;
export const RACING = 1, FINISHED = 2;

/**
 * Throws the server's sentence.
 * @param {string} task @param {object} body a file, or what to send as JSON @returns {Promise<any>}
 */
export async function ask(task, body = {}) {
  const isFile = body instanceof Blob;
  const response = await fetch(`api/${task}`, {
    method: 'POST',
    headers: {'Content-Type': isFile ? 'application/octet-stream' : 'application/json'},
    body: isFile ? body : JSON.stringify(body),
  }).catch(() => { throw new Error('the server does not answer; try again in a moment'); });
  const text = await response.text();
  if (response.ok) return JSON.parse(text);
  throw new Error(text.startsWith('{') ? JSON.parse(text).error : text);
}

/**
 * The link that the Paceline program opens.
 * @param {Invite} invite
 */
export function inviteLink(invite) {
  const [scheme, rest] = invite.server_url.split('://');
  const keys = `${scheme === 'ws' ? 'tls=0&' : ''}invite=${invite.code}`;
  return `paceline://${rest}${rest.includes('?') ? '&' : '?'}${keys}`;
}
