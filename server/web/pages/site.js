/* Which page is on show, and keeping it true: it is loaded again whenever the club has changed, and after any outage. */
import {render} from 'preact';
import {ask, forgetReadings, hasStatus, read, sleep} from './api.js';
import {keepingPicks} from './picks.js';
import {addressOf} from './view.js';

/** @typedef {import('./view.js').Child} Child */
/**
 * One stay on a page. A page keeps in `memory` whatever must outlast a reload, and sets `isMoving` while it shows
 * something that changes without being stored.
 * @typedef {{page: string, argument: string, me: import('./shapes.js').Member, club: import('./shapes.js').Club,
 *   whyLoggedOut: string, memory: Record<string, any>, isMoving: boolean}} Visit
 */
/** @typedef {{title: string, draw: () => Child, suspended?: View}} View */
/** @typedef {(visit: Visit) => Promise<View>} Page */
/** @typedef {{visit: Visit, view: ?View, isLeaving: boolean, isCutOff: boolean, news: string}} Shown */

const LISTENING_S = 25, MOVING_S = 1, LOADS_APART_MS = 700, RETRY_MAX_MS = 4000, NEWS_SHOWN_MS = 10000;
const NOBODY = {name: '', role: 0, look: 0, given: {mass_kg: 0, height_cm: 0, ftp_w: 0}};

/** @type {Visit} */
let wanted = {page: '', argument: '', me: NOBODY, whyLoggedOut: '', memory: {}, isMoving: false,
  club: {name: '', colour: '', registration: 0, has_public_pages: true}};
/** @type {Shown} */
const shown = {visit: wanted, view: null, isLeaving: false, isCutOff: false, news: ''};
/** @type {{load: Page, draw: (shown: Shown) => import('./view.js').Node}} */
let parts;
let revision = 0, lastLoad = 0, lastRoute = '', newsTimer = 0, listening = new AbortController();

export function redraw() {
  const root = /** @type {Element} */ (document.getElementById('site')), focused = document.activeElement;
  keepingPicks(() => render(parts.draw(shown), root, root.firstElementChild || undefined));
  // An element loses the focus when it is moved.
  if (focused instanceof HTMLElement && focused.isConnected && focused !== document.activeElement)
    focused.focus({preventScroll: true});
}

export const memory = () => shown.visit.memory;

/** Where the reader was before this page. */
export const earlierRoute = () => lastRoute;

/** @param {string} news that something has worked */
export function tell(news) {
  shown.news = news;
  clearTimeout(newsTimer);
  if (news) newsTimer = setTimeout(() => tell(''), NEWS_SHOWN_MS);
  redraw();
}

/** @param {Visit} visit */
async function readSession(visit) {
  try {
    Object.assign(visit, {me: await read('resume'), whyLoggedOut: ''});
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    Object.assign(visit, {me: NOBODY, whyLoggedOut: /** @type {Error} */ (error).message});
  }
}

/** @param {Visit} visit @param {View} view */
function show(visit, view) {
  const isNew = visit.memory !== shown.visit.memory || !shown.view, isFirst = !shown.view;
  Object.assign(shown, {visit, view, isLeaving: false, isCutOff: false});
  redraw();
  if (!isNew) return;
  if (!isFirst) document.getElementsByTagName('main')[0].focus({preventScroll: true});
  scrollTo(0, history.state || 0);
}

/** What was last seen stays on show if this fails. */
async function load() {
  const turn = ++lastLoad, visit = {...wanted, isMoving: false};
  try {
    // The revision comes before the page's own questions, so that no change can fall between them.
    const [now, club] = await Promise.all([read('await_change').catch(() => ({revision: 0})), read('get_club'), readSession(visit)]);
    visit.club = club;
    const view = await parts.load(visit);
    if (turn !== lastLoad) return;
    revision = now.revision;
    show(visit, view);
  } catch (error) {
    if (!hasStatus(error, 0, 429, 500)) throw error;
    if (turn !== lastLoad) return;
    shown.isCutOff = true;
    redraw();
  }
}

export async function refresh() {
  forgetReadings();
  await load();
  listening.abort();
}

function routeHere() {
  return location.hash.slice(1) || location.pathname.slice(1);
}

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** An invite has the program's keys after its #, and perhaps the full stop of the sentence that it was in. */
function arrive() {
  const invite = /^(?:pin=\w+&)?invite=(\w*)/.exec(routeHere());
  const route = invite ? `join/${invite[1]}` : routeHere(), [page, ...rest] = route.split('/');
  const next = new URLSearchParams(location.search).has('next') ? location.search : '';
  if (!invite) history.replaceState(history.state, '', addressOf(route).replace(/#|$/, `${next}$&`));
  lastRoute = [wanted.page, encodeURIComponent(wanted.argument)].filter(Boolean).join('/');
  wanted = {...shown.visit, page, argument: decoded(rest.join('/')), memory: {}};
  shown.isLeaving = true;
  document.querySelector('dialog')?.close('');
  if (shown.view) redraw();
  return refresh();
}

/** @param {string} address @param {boolean} replaces whether Back skips the page that is left */
function open(address, replaces) {
  history.replaceState(scrollY, '');
  history[replaces ? 'replaceState' : 'pushState'](0, '', address);
  return arrive();
}

/**
 * A ride that is waiting for a login goes on waiting.
 * @param {string} route
 */
export function go(route, replaces = false) {
  return open(addressOf(route).replace(/#|$/, `${location.search}$&`), replaces);
}

/** @param {MouseEvent} click */
function followLink(click) {
  const anchor = click.target instanceof Element && click.target.closest('a');
  if (!anchor || click.ctrlKey || click.metaKey || click.shiftKey || anchor.origin !== location.origin
    || !/^\/(race\/\d+)?$/.test(anchor.pathname)) return;
  click.preventDefault();
  shown.news = '';
  open(anchor.href, anchor.href === location.href);
}

/** The server holds the question until something changes, so a change is pushed. */
async function awaitChange() {
  const withinS = shown.visit.isMoving ? MOVING_S : LISTENING_S, stop = listening = new AbortController();
  const seenLoad = lastLoad, pause = new Promise(resolve => stop.signal.addEventListener('abort', resolve));
  if (document.hidden) return pause;
  const now = await ask('await_change', {revision, within_s: withinS}, {stop, withinMs: 1000 * withinS + 5000})
    .catch(error => hasStatus(error, 0) ? null : Promise.race([sleep(3 * LOADS_APART_MS), pause]));
  if (lastLoad !== seenLoad) return undefined;
  if (!(now && now.revision === revision && shown.visit.isMoving)) forgetReadings();
  return load();
}

async function keepTrue() {
  for (let retryMs = LOADS_APART_MS; ; retryMs = shown.isCutOff ? Math.min(2 * retryMs, RETRY_MAX_MS) : LOADS_APART_MS) {
    await (shown.isCutOff ? refresh() : awaitChange()).catch(console.error);
    await sleep(retryMs * (shown.visit.isMoving ? 2 : 1) * (0.5 + Math.random())); // so that a club's pages do not all ask at once
  }
}

/** @param {typeof parts} ownParts */
export function start(ownParts) {
  parts = ownParts;
  history.scrollRestoration = 'manual';
  addEventListener('popstate', () => {
    shown.news = '';
    arrive();
  });
  addEventListener('click', followLink);
  addEventListener('online', refresh);
  addEventListener('pagehide', () => history.replaceState(scrollY, ''));
  // A browser has few connections for a site, so a hidden page gives up its own.
  document.addEventListener('visibilitychange', () => document.hidden ? listening.abort() : refresh());
  arrive().finally(keepTrue);
}
