/* A link to pass on: as text, on the clipboard, and as a QR code. */
import qrcode from 'qrcode-generator';
import {button} from './forms.js';
import {node} from './view.js';

const QUIET_MODULES = 4;

/** @param {string} link */
export async function copy(link) {
  if (!navigator.clipboard) throw new Error(`a browser copies only on an https site, so copy this yourself: ${link} `);
  await navigator.clipboard.writeText(link);
  return 'The link is copied.';
}

/** @param {string} link */
function qrCode(link) {
  const code = qrcode(0, 'M');
  code.addData(link);
  code.make();
  const count = code.getModuleCount(), side = count + 2 * QUIET_MODULES;
  let squares = '';
  for (let y = 0; y < count; y++)
    for (let x = 0; x < count; x++) squares += code.isDark(y, x) ? `M${x} ${y}h1v1h-1z` : '';
  return node('svg.qr', [node('path', [], {d: squares})],
    {viewBox: `${-QUIET_MODULES} ${-QUIET_MODULES} ${side} ${side}`, role: 'img', 'aria-label': 'The link as a QR code'});
}

/** @param {string} link @param {string} of what it is for @param {import('./view.js').Children} more */
export function shared(link, of, ...more) {
  return node('div.share', [qrCode(link), node('div', [node('code', [link]),
    node('div.buttons', [button('Copy', () => copy(link), {of, classes: ''}), ...more])])]);
}
