/* Joining, logging in, and one's own account. */
import {ask} from './api.js';
import {card, field, form, go, node, optionalField} from './dom.js';
import {ridesCard} from './rides.js';

const NEW_PASSWORD = {type: 'password', minlength: '8', autocomplete: 'new-password'};

/** The ride that sent somebody here to log in, or ''. Nothing else is followed, as anybody can make such a link. */
function waitingRide() {
  const next = new URLSearchParams(location.search).get('next') || '';
  return next.startsWith('/ride/') && new URL(next, location.origin).pathname.startsWith('/ride/') ? next : '';
}

/** @param {string} route where to go unless a ride is waiting */
function welcome(route) {
  if (waitingRide()) location.replace(waitingRide());
  else go(route);
}

/** @param {string} code of an invite; may be empty */
export async function joinPage(code) {
  return [
    node('h1', ['Join the club']),
    card('To race', node('ol', ['Register with the invite link from your organiser. If you have an account, log in.',
      'Open a race, and choose Ride. The Paceline program for Linux opens the same link.',
      'Pair your trainer.'].map(step => node('li', [step])))),
    card('Register',
      form('Register', [optionalField('Invite link', 'link', {value: code}),
        field('Name', 'name', {maxlength: '40', autocomplete: 'username'}), field('Password', 'password', NEW_PASSWORD)],
      async ({link, name, password}) => {
        const invite = link.trim().replace(/^.*(invite=|#join\/)([^&]*).*$/, '$2');
        const {role} = await ask('sign_up', {name, password, invite});
        welcome(role > 1 ? 'organise' : '');
      })),
  ];
}

/** @param {string} _ @param {import('./api.js').Member} me */
export async function accountPage(_, me) {
  const password = {type: 'password', autocomplete: 'current-password'};
  if (!me.role)
    return [node('h1', ['Log in']), card('',
      form('Log in', [field('Name', 'name', {autocomplete: 'username'}), field('Password', 'password', password)],
        values => ask('log_in', values).then(() => welcome(''))),
      node('p.quiet', ['New here? ', node('a', ['Register'], {href: '#join'}),
        '. Forgotten your password? Ask an admin of the club for a link.']))];
  return [
    node('h1', [me.name]),
    await ridesCard(),
    card('Password', form('Change password',
      [field('Now', 'old_password', password), field('New', 'new_password', NEW_PASSWORD)],
      values => ask('change_password', values).then(() => 'Changed. Your other computers are logged out.'))),
    card('', form('Show my data', [], async () => node('code', [(await ask('export_me')).json])),
      form('Log out', [], () => ask('log_out').then(() => go('')))),
  ];
}
