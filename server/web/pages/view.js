/* Every page is a tree of these nodes, never markup, so names stay text. Preact brings the document in line with
 * it, and leaves alone whatever the reader has opened or typed. */
import {h} from 'preact';

/** @typedef {JSX.Element} Node */
/** @typedef {Node | string | false | Children} Child */
/** @typedef {Array<Child>} Children */
/** @typedef {Record<string, any>} Attributes */

/**
 * A child without a key is known by its place. So that a list cannot shift what follows it, give it as an array.
 * @param {Children} children @param {string} path
 */
function giveKeys(children, path) {
  children.forEach((child, i) => {
    if (Array.isArray(child)) {
      giveKeys(child, `${path}${i}.`);
    } else if (typeof child === 'object') {
      child.key = child.key ?? `${path}${i}`;
      child.attributes = {...child.attributes, key: child.key}; // where Preact finds it at the next drawing
    }
  });
}

/**
 * @param {string} name a tag, then any classes: "td.number"
 * @param {Children} children @param {Attributes} attributes @returns {Node}
 */
export function node(name, children = [], attributes = {}) {
  const [tag, ...classes] = name.split('.');
  giveKeys(children, '#');
  return h(tag, classes.length ? {class: classes.join(' '), ...attributes} : attributes, /** @type {any} */ (children));
}

/** @param {string} heading @param {Children} children */
export function card(heading, ...children) {
  return node('section', [Boolean(heading) && node('h2', [heading]), ...children]);
}

/** @param {Children} children */
export const quiet = (...children) => node('p.quiet', children);

/** @param {string[]} lines */
export const bullets = lines => lines.length > 0 && node('ul', lines.map(line => node('li', [line])));

/** @param {string} summary @param {Children} children */
export const folded = (summary, ...children) => node('details', [node('summary', [summary]), ...children]);

/**
 * A race's address is a path, as a chat is not told what follows a #, and could show no preview.
 * @param {string} route "PAGE/ARGUMENT"
 */
export function addressOf(route) {
  return route.startsWith('race/') ? `/${route}` : route ? `/#${route}` : '/';
}

/** @param {string} page @param {string} name */
export const routeTo = (page, name) => `${page}/${encodeURIComponent(name)}`;

/** @param {string} route @param {Child} words @param {string} classes such as ".button" */
export const link = (route, words, classes = '') => node(`a${classes}`, [words], {href: addressOf(route)});

/** @param {string} label @param {string[][]} items routes and their words @param {string} current */
export function menu(label, items, current) {
  return node('nav', items.map(([route, words]) =>
    node('a', [words], {href: addressOf(route), 'aria-current': route === current && 'page'})), {'aria-label': label});
}

/**
 * @param {string} label for those who cannot see it
 * @param {string[]} headings each with any classes: "Time.number"; class "unseen" hides the heading alone
 * @param {Children[]} rows @param {(string | number)[]} keys of rows that have buttons
 */
export function table(label, headings, rows, keys = []) {
  const classes = headings.map(heading => (heading.match(/(\.[a-z]+)*$/) || [''])[0]);
  const head = node('tr', headings.map((heading, i) => node(`th${classes[i].replace('.unseen', '')}`,
    [node(classes[i].includes('.unseen') ? 'span.unseen' : 'span', [heading.slice(0, heading.length - classes[i].length)])])));
  const body = rows.map((row, r) =>
    node('tr', row.map((cell, i) => node(`td${classes[i].replace('.unseen', '')}`, [cell])), {key: keys[r]}));
  return node('div.scroll', [node('table', [node('thead', [head]), node('tbody', body)])],
    {tabindex: '0', role: 'group', 'aria-label': label});
}

/** @param {string} href @param {string} words */
export const downloadLink = (href, words) => node('a', [words], {href, download: ''});

/** @param {string} name @param {string} text @param {string} type */
export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], {type}));
  Object.assign(document.createElement('a'), {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
