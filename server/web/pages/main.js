/* Shows the page that the address names: #PAGE/ARGUMENT. */
import {accountPage, joinPage} from './account.js';
import {ask, ORGANISER} from './api.js';
import {card, node, problem} from './dom.js';
import {membersPage, organisePage} from './organise.js';
import {calendarPage, racePage} from './races.js';
import {riderPage} from './rider.js';
import {seriesPage, wholeStandingsPage} from './series.js';

/** @type {Map<string, (argument: string, me: import('./api.js').Member) =>
 *   Promise<import('./dom.js').Child[]>>} */
const PAGES = new Map(Object.entries({
  race: racePage, rider: riderPage, series: seriesPage, join: joinPage, account: accountPage,
  organise: organisePage, members: membersPage, standings: wholeStandingsPage,
}));

let latest = 0;

/** @param {string} current @param {import('./api.js').Member} me */
function menu(current, me) {
  const items = [['', 'Races'], ['series', 'Series'],
    ...me.role >= ORGANISER ? [['organise', 'Organise'], ['members', 'Members']] : [['join', 'Join']],
    ['account', me.role ? 'Account' : 'Log in']];
  return [node('a.ride', ['Ride'], {href: '/ride/'}), ...items.map(([page, label]) =>
    node('a', [label], {href: `#${page}`, ...page === current ? {'aria-current': 'page'} : {}}))];
}

async function show() {
  const turn = ++latest, [name, argument = ''] = location.hash.slice(1).split('/');
  const me = await ask('resume').catch(() => ({name: '', role: 0}));
  const build = async () => (PAGES.get(name) || calendarPage)(decodeURIComponent(argument), me);
  const page = node('main', await build().catch(error => [card('', problem(error))]));
  if (turn !== latest) return;
  document.getElementsByTagName('nav')[0].replaceChildren(...menu(name, me));
  document.getElementsByTagName('main')[0].replaceWith(page);
  const heading = page.querySelector('h1');
  document.title = heading ? `${heading.textContent} - Paceline` : 'Paceline';
}

addEventListener('hashchange', show);
show();
