/* The JSON API: asking, reading what has not changed only once, and acting only once. */

const ANSWER_WITHIN_MS = 15000, ACT_WITHIN_MS = 100000;
const RETRY_AFTER_MS = [500, 1000, 2000, 4000], KEY_KEPT_MS = 10 * 60000;

/** The server's sentence. With status 0, there was no answer. */
export class Refusal extends Error {
  /** @param {string} sentence @param {number} status */
  constructor(sentence, status) {
    super(sentence);
    this.status = status;
  }
}

/** @param {unknown} error @param {number[]} statuses */
export const hasStatus = (error, ...statuses) => error instanceof Refusal && statuses.includes(error.status);

/** @param {number} durationMs */
export const sleep = durationMs => new Promise(resolve => setTimeout(resolve, durationMs));

/**
 * @param {string} task @param {object} body a file, or what to send as JSON
 * @param {{key?: string, withinMs?: number, stop?: AbortController}} how @returns {Promise<any>}
 */
export async function ask(task, body = {}, {key = '', withinMs = ANSWER_WITHIN_MS, stop = new AbortController()} = {}) {
  const isFile = body instanceof Blob;
  // A link that is cut in silence would otherwise be waited on for ever. A file takes as long as it needs.
  const timer = isFile ? 0 : setTimeout(() => stop.abort(), withinMs);
  const [status, text] = await fetch(`/api/${task}`, {
    method: 'POST', signal: stop.signal, body: isFile ? body : JSON.stringify(body),
    headers: {'Content-Type': isFile ? 'application/octet-stream' : 'application/json', ...key && {'Idempotency-Key': key}},
  }).then(async response => /** @type {[number, string]} */ ([response.status, await response.text()]))
    .catch(() => /** @type {[number, string]} */ ([0, '']));
  clearTimeout(timer);
  if (status === 200) return JSON.parse(text);
  // A proxy answers for a server that is down.
  if (status === 0 || status > 500) throw new Refusal('the server does not answer; try again in a moment', 0);
  throw new Refusal(text.startsWith('{') ? JSON.parse(text).error : text, status);
}

/** @type {Map<string, Promise<any>>} */
const readings = new Map();

/**
 * As `ask`, but the answer is kept until `forgetReadings`.
 * @param {string} task @param {object} body
 */
export function read(task, body = {}) {
  const question = task + JSON.stringify(body), answer = readings.get(question) || ask(task, body);
  readings.set(question, answer);
  return answer;
}

export function forgetReadings() {
  readings.clear();
}

/** @type {Map<string, {key: string, sinceMs: number}>} */
const unanswered = new Map();

/**
 * For whatever changes something. Until the server has answered, the same act has the same idempotency key, however
 * often it is sent or pressed, so it is done once.
 * @param {string} task @param {object} body
 */
export async function act(task, body = {}) {
  const deed = task + JSON.stringify(body instanceof File ? [body.name, body.size, body.lastModified] : body);
  const earlier = unanswered.get(deed);
  const {key} = earlier && Date.now() - earlier.sinceMs < KEY_KEPT_MS ? earlier
    : {key: crypto.getRandomValues(new Uint32Array(4)).join('-')};
  unanswered.set(deed, {key, sinceMs: Date.now()});
  for (let tries = 0; ; tries++) {
    try {
      const answer = await ask(task, body, {key, withinMs: ACT_WITHIN_MS});
      unanswered.delete(deed);
      return answer;
    } catch (error) {
      if (!hasStatus(error, 0)) unanswered.delete(deed);
      if (!hasStatus(error, 0) || tries === RETRY_AFTER_MS.length) throw error;
      await sleep(RETRY_AFTER_MS[tries]);
    }
  }
}
