/* Everything on a page is built here from nodes, never from markup, so names stay text. */

/** @typedef {Node | string | false} Child */
/** @typedef {Record<string, string>} Values */

/**
 * @param {string} name a tag, then any classes: "td.number"
 * @param {Child[]} children @param {Values} attributes
 */
export function node(name, children = [], attributes = {}) {
  const [tag, ...classes] = name.split('.');
  const made = ['svg', 'polygon', 'polyline', 'line', 'rect', 'text'].includes(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  made.classList.add(...classes);
  for (const child of children) if (child) made.append(child);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}

/** @param {string} heading @param {Child[]} children */
export function card(heading, ...children) {
  return node('section', [Boolean(heading) && node('h2', [heading]), ...children]);
}

/** @param {unknown} error */
export function problem(error) {
  const text = error instanceof Error ? error.message : String(error);
  return node('span.problem', [`${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.\s*$/, '')}.`]);
}

/** @param {string[]} headings each with any classes: "Time.number" @param {Child[][]} rows */
export function table(headings, rows) {
  const classes = headings.map(heading => (heading.match(/(\.[a-z]+)*$/) || [''])[0]);
  return node('div.scroll', [node('table', [
    node('tr', headings.map((heading, i) => node(`th${classes[i]}`, [heading.slice(0, heading.length - classes[i].length)]))),
    ...rows.map(row => node('tr', row.map((cell, i) => node(`td${classes[i]}`, [cell])))),
  ])]);
}

/** @param {string} label @param {string} name @param {Values} attributes */
export function field(label, name, attributes = {}) {
  return node('label', [label, node('input', [], {name, required: '', ...attributes})]);
}

/** @param {string} label @param {string} name @param {Values} attributes */
export function optionalField(label, name, attributes = {}) {
  return node('label', [label, node('input', [], {name, ...attributes})]);
}

/** @param {string} label @param {string} name */
export function tick(label, name) {
  return node('label.tick', [node('input', [], {name, type: 'checkbox'}), label]);
}

/** @param {string} label @param {string} name @param {string[]} choices */
export function choice(label, name, choices) {
  const options = choices.map(value => node('option', [value || 'None'], {value}));
  return node('label', [label, node('select', options, {name})]);
}

/**
 * @param {string} action the button @param {Element[]} fields
 * @param {(values: Values, data: FormData) => Promise<Child | void>} submit gives what to show
 */
export function form(action, fields, submit) {
  const button = node('button', [action]), output = node('output');
  const made = /** @type {HTMLFormElement} */ (node('form', [...fields, button, output]));
  made.addEventListener('submit', async event => {
    event.preventDefault();
    const data = new FormData(made);
    /** @type {Values} */
    const values = {};
    data.forEach((value, name) => { values[name] = String(value); });
    button.toggleAttribute('disabled', true);
    output.replaceChildren(await submit(values, data).catch(problem) || '');
    button.toggleAttribute('disabled', false);
  });
  return made;
}

/**
 * Shows a page afresh.
 * @param {string} route
 */
export function go(route = location.hash.slice(1)) {
  if (location.hash.slice(1) === route) dispatchEvent(new HashChangeEvent('hashchange'));
  else location.hash = route;
}

/**
 * A cell that a spreadsheet would run gets an apostrophe.
 * @param {string[][]} rows
 */
export function csvLink(rows) {
  /** @param {string} text */
  const quote = text => `"${text.replace(/^[=+\-@]/, "'$&").replace(/"/g, '""')}"`;
  const sheet = `\ufeff${rows.map(row => row.map(quote).join(',')).join('\r\n')}\r\n`;
  const href = `data:text/csv;charset=utf-8,${encodeURIComponent(sheet)}`;
  return sheetLink(href, 'paceline.csv');
}

/** @param {string} href @param {string} download the file's name, unless the server gives one */
export function sheetLink(href, download = '') {
  return node('p', [node('a', ['Download as CSV'], {href, download})]);
}

/**
 * Every 2 s, for as long as `shown` is on the page, and not while nobody looks.
 * @param {Element} shown @param {() => Promise<void>} refresh
 */
export function keepFresh(shown, refresh) {
  setTimeout(async () => {
    if (!shown.isConnected) return;
    if (!document.hidden) await refresh();
    keepFresh(shown, refresh);
  }, 2000);
}
