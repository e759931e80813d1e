/* The links that still work: the club's, and each member's own. */
import {act, read} from './api.js';
import {counted, day, moment} from './figures.js';
import {button, field, form, isAgreed} from './forms.js';
import {ADMIN, REGISTRATION_CLOSED} from './shapes.js';
import {copy, shared} from './share.js';
import {card, download, link, node, quiet, routeTo, table} from './view.js';

/** @typedef {import('./shapes.js').Invite} Invite */

const PERSONAL_SHOWN = 200;

/** @returns {Promise<Invite[]>} */
export const readInvites = async () => (await read('list_invites')).invites;

/** @param {Invite} invite */
const nameOf = invite => invite.name ? `the link of ${invite.name}` : `invite ${invite.id}`;

/** @param {Invite} invite */
function revokeButton(invite) {
  const of = nameOf(invite);
  return button('Revoke', async () => {
    if (!await isAgreed(`Revoke ${of}?`, 'It stops working for good. Whoever has registered with it stays.', 'Revoke the link')) return undefined;
    await act('revoke_invite', {id: invite.id});
    return `You have revoked ${of}.`;
  }, {of});
}

/** @param {Invite} invite */
export function inviteBlock(invite) {
  return node('div.invite', [
    node('h3', [invite.name ? `For ${invite.name} alone` : `Invite ${invite.id}, for ${counted(invite.uses_left, 'more rider')}`,
      node('small', [`Good until ${moment(invite.expires_unix_ms)}. It opens in a browser, and as paceline 'LINK'.`])]),
    invite.link ? shared(invite.link, nameOf(invite), revokeButton(invite))
      : [quiet('It still works, but cannot be shown again.'), revokeButton(invite)],
  ], {key: invite.id});
}

/** @param {Invite[]} invites @param {import('./shapes.js').Club} club */
export function clubInvites(invites, club) {
  if (club.registration === REGISTRATION_CLOSED)
    return node('p.warning', ['Registration is closed in the server’s settings, so such a link would let nobody in.']);
  return [form('Make a link', [node('div.fields.short', [field('For how many', 'uses', {type: 'number', min: '1', max: '10000', defaultValue: '100'}),
    field('For how many days', 'days', {type: 'number', min: '1', max: '3650', defaultValue: '14'})])],
  ({uses, days}) => act('create_invite', {uses: Number(uses), days: Number(days)}).then(() => 'The link is made. Send it to your riders.')),
  invites.filter(invite => !invite.name).map(inviteBlock)];
}

/**
 * A cell that a spreadsheet would run gets an apostrophe.
 * @param {string[][]} rows
 */
function sheetOf(rows) {
  /** @param {string} text */
  const quote = text => `"${text.replace(/^[=+\-@]/, "'$&").replace(/"/g, '""')}"`;
  return `\ufeff${rows.map(row => row.map(quote).join(',')).join('\r\n')}\r\n`;
}

/** @param {Invite[]} invites @param {import('./shapes.js').Club} club */
export function personalCard(invites, club) {
  const personal = invites.filter(invite => invite.name), shown = personal.slice(0, PERSONAL_SHOWN);
  return personal.length > 0 && card('Members’ own links',
    quiet('Each sets one member’s password, and is here until they have used it. Send each their own.'),
    button('Download them as CSV', async () => {
      download(`${club.name || 'Club'} - member links.csv`, sheetOf([['Name', 'Link'], ...personal.map(invite => [invite.name, invite.link])]), 'text/csv');
      return `${counted(personal.length, 'link')} downloaded, for a mail merge.`;
    }),
    table('Members’ own links', ['Member.name', 'Until.wide', 'Action.unseen.number'], shown.map(invite => [
      link(routeTo('member', invite.name), node('bdi', [invite.name])), day(invite.expires_unix_ms),
      node('div.buttons', [Boolean(invite.link) && button('Copy', () => copy(invite.link), {of: nameOf(invite)}), revokeButton(invite)])]),
    shown.map(invite => invite.id)),
    personal.length > shown.length && quiet(`The download has the other ${personal.length - shown.length} too.`));
}

/** @type {import('./site.js').Page} */
export async function invitesPage({club, me}) {
  const invites = await readInvites();
  return {title: 'Invites', draw: () => [
    card('One link for everybody', clubInvites(invites, club), me.role >= ADMIN && quiet('Or ', link('import', 'import a list'), ', and send each member a link of their own.')),
    personalCard(invites, club)]};
}
