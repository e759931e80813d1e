/* The JSON API, and the shapes of proto/paceline.proto that these pages use. */

/**
 * @typedef {{name: string, role: number}} Member
 * @typedef {{id: number, name: string, state: number, start_unix_ms: number, distance_m: number,
 *   ascent_m: number, entrants: number, setup: {course: string, minutes: number, bots: number}}} Race
 * @typedef {{name: string, position: number, status: number, bot: boolean, time_s: number,
 *   distance_m: number, avg_speed_kmh: number, from_trainer: boolean, estimated_power: boolean}} Result
 * @typedef {{id: number, name: string, penalty_s: number, disqualifies: boolean, reason: string,
 *   undone: boolean}} Ruling
 * @typedef {{event: Race, results: Result[], rulings: Ruling[]}} Results
 * @typedef {{name: string, profile_m: number[]}} Course
 * @typedef {{code: string, server_url: string, expires_unix_ms: number}} Invite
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
