/* A member's way in: their link, name and password, their numbers, and a welcome. And logging in. */
import {act, ask, hasStatus, read} from './api.js';
import {bodyForm, isWhole} from './body.js';
import {raceRow} from './calendar.js';
import {sentence} from './figures.js';
import {field, form} from './forms.js';
import {ADMIN, FINISHED, REGISTRATION_CLOSED} from './shapes.js';
import {earlierRoute, go, refresh} from './site.js';
import {card, link, node, quiet} from './view.js';

/** @typedef {import('./site.js').Visit} Visit */
/** @typedef {import('./site.js').Page} Page */

export const NEW_PASSWORD = {type: 'password', minlength: '8', autocomplete: 'new-password'};
export const OLD_PASSWORD = {type: 'password', autocomplete: 'current-password'};
export const NAME = {maxlength: '40', autocomplete: 'username', autocapitalize: 'words', spellcheck: false};

const WAY_IN = ['join', 'login', 'numbers', 'welcome'], RETURN_KEY = 'return';

/** The ride that sent somebody here, or ''. Nothing else is followed, as anybody can make such a link. */
export function waitingRide() {
  const next = new URLSearchParams(location.search).get('next') || '';
  return next.startsWith('/ride/') && new URL(next, location.origin).pathname.startsWith('/ride/') ? next : '';
}

/** @param {Visit} visit */
function noteWhereFrom({memory}) {
  if (!memory.isNoted && !WAY_IN.includes(earlierRoute().split('/')[0])) sessionStorage.setItem(RETURN_KEY, earlierRoute());
  memory.isNoted = true;
}

/**
 * Back to where they were before they came this way.
 * @param {string} otherwise if that was the start page
 */
async function goBack(otherwise) {
  const route = sessionStorage.getItem(RETURN_KEY) || otherwise;
  sessionStorage.removeItem(RETURN_KEY);
  if (waitingRide()) location.replace(waitingRide());
  else await go(route, true);
}

/** @param {number} current from 0 */
function steps(current) {
  return node('ol.steps', ['Name', 'Numbers', 'Ride'].map((words, i) => node('li', [words], {'aria-current': i === current && 'step'})));
}

/** @param {string} text a link, as it was pasted, or its code alone */
const codeIn = text => (/(?:invite=|#join\/|^\W*(?=\w+\W*$))(\w+)/.exec(text) || ['', ''])[1];

/** @param {Visit} visit @param {string} why */
function askForLink({club, argument: code}, why) {
  return card('', node(code ? 'p.problem' : 'p', [sentence(why)]),
    club.registration !== REGISTRATION_CLOSED && form('Go on', [field('Your invite link', 'link', {autocomplete: 'off', inputmode: 'url'})], async values => {
      if (!codeIn(values.link)) throw new Error('that is not an invite link; copy the whole of it');
      await ask('get_invite', {code: codeIn(values.link)});
      await go(`join/${codeIn(values.link)}`, true);
    }),
    quiet('Have you registered already? ', link('login', 'Log in'), '.'));
}

/** @type {Page} */
export async function joinPage(visit) {
  const code = codeIn(visit.argument), {club, me} = visit, title = `Join ${club.name || 'the club'}`;
  noteWhereFrom(visit);
  /** @type {import('./shapes.js').Invite | Error} */
  const invite = await read('get_invite', {code}).catch(error => hasStatus(error, 403) ? error : Promise.reject(error));
  const already = me.role > 0 && quiet('You are logged in as ', node('bdi', [me.name]), '. ', link('', 'Go to your home page'), '.');
  if (invite instanceof Error) return {title, draw: () => already ? [Boolean(code) && node('p.problem', [sentence(invite.message)]), already] : askForLink(visit, invite.message)};
  /** @param {import('./forms.js').Values} values */
  const signUp = async ({name, password}) => {
    await ask('sign_up', {name, password, invite: code});
    await go(invite.has_password ? '' : 'numbers', true);
    return invite.has_password ? 'Your password is changed, and your other devices are logged out.' : undefined;
  };
  return {title: invite.has_password ? 'Choose a new password' : title, draw: () => node('div.slim', [
    already, !invite.has_password && steps(0),
    card('', form(invite.has_password ? 'Change password' : 'Register', [
      field(invite.name ? 'Your name' : 'Your name, as others will see it in results', 'name', {...NAME, defaultValue: invite.name, readOnly: Boolean(invite.name)}),
      field('A password, of 8 characters or more', 'password', NEW_PASSWORD)], signUp),
    !me.role && quiet('Have you registered already? ', link('login', 'Log in'), '.'))])};
}

/** @type {Page} */
export async function numbersPage(visit) {
  const {me, club} = visit, next = me.role === ADMIN && !club.name ? 'setup' : 'welcome';
  noteWhereFrom(visit);
  return {title: 'Your numbers', draw: () => node('div.slim', [steps(1), card('',
    node('p', ['They set your speed and your category, so you race only once you have given them. Only you and the organisers see them.']),
    bodyForm('Go on', me.given, true, async body => {
      await act('set_body', body);
      await goBack(next);
      return 'Your numbers are saved.';
    }), !isWhole(me.given) && quiet(link(next === 'setup' ? next : '', 'I am not riding yet')))])};
}

/** @type {Page} */
export async function welcomePage({me}) {
  /** @type {import('./shapes.js').Race[]} */
  const races = (await read('list_events')).events, next = races.find(race => race.state < FINISHED && !race.quick);
  return {title: `Welcome, ${me.name}`, draw: () => node('div.slim', [steps(2),
    card('Test your trainer', node('p', ['Ride against the bots now, so that race night holds no surprise. Pedal to wake your trainer, and pick it from the list.']),
      !('bluetooth' in navigator) && node('p.warning', ['This browser cannot reach a trainer. Use Chrome or Edge, or Bluefy on an iPhone or iPad.']),
      node('a.button', ['Take a test ride'], {href: '/ride/'})),
    card('The next race', next ? raceRow(next, me) : quiet('Nothing is planned yet.')),
    link('', 'Go to your home page', '.button.second')])};
}

/** @type {Page} */
export async function loginPage(visit) {
  const isInPlace = visit.page !== 'login';
  if (visit.me.role) return {title: 'Log in', draw: () => quiet('You are logged in as ', node('bdi', [visit.me.name]), '. ',
    isWhole(visit.me.given) ? link('', 'Go to your home page') : link('numbers', 'Go on to your numbers'), '.')};
  if (!isInPlace) noteWhereFrom(visit);
  /** @param {import('./forms.js').Values} values */
  const logIn = async values => {
    await ask('log_in', values, {withinMs: 100000}); // at a crowded address, a password may wait for its turn
    await (isInPlace && !waitingRide() ? refresh() : goBack(''));
  };
  return {title: 'Log in', draw: () => node('div.slim', [card('',
    form('Log in', [field('Name', 'name', NAME), field('Password', 'password', OLD_PASSWORD)], logIn),
    quiet('New here? ', node('a', ['Register'], {href: `/${location.search}#join`}), '. Forgotten your password? Ask an admin of the club for a link.'))])};
}
