/* Fields, forms and buttons. Whatever a reader does goes through `perform`, which says how it went. */
import {sentence} from './figures.js';
import {memory, redraw, refresh, tell} from './site.js';
import {node} from './view.js';

/** @typedef {import('./view.js').Child} Child */
/** @typedef {import('./view.js').Attributes} Attributes */
/** @typedef {Record<string, string>} Values */
/** @typedef {Promise<string | void>} Outcome what to tell the reader; nothing if they thought better of it */

const SAME_PRESS_MS = 700, SAME_PRESS_PX = 12;

let lastPress = {timeMs: -Infinity, x: 0, y: 0};

/**
 * The second half of a double click would land on whatever the first has brought there, such as the next ruling's
 * Undo. Keys press at 0, 0.
 * @param {MouseEvent} click
 */
function dropSecondPress(click) {
  if (!(click.target instanceof Element && click.target.closest('button, dialog'))) return;
  const press = {timeMs: click.timeStamp, x: click.clientX, y: click.clientY};
  if (click.detail > 1 || press.timeMs - lastPress.timeMs < SAME_PRESS_MS
    && Math.hypot(press.x - lastPress.x, press.y - lastPress.y) < SAME_PRESS_PX) {
    click.preventDefault();
    click.stopPropagation();
  }
  lastPress = press;
}

addEventListener('click', dropSecondPress, true);
for (const kind of ['input', 'keydown'])
  addEventListener(kind, event => {
    if (!(event instanceof KeyboardEvent) || event.key === 'Tab') lastPress.timeMs = -Infinity;
  }, true);

/** @param {string} key @returns {{isBusy: boolean, problem: string}} */
function stateOf(key) {
  return memory()[`form ${key}`] = memory()[`form ${key}`] || {isBusy: false, problem: ''};
}

/** @param {string} key @param {() => Outcome} deed */
async function perform(key, deed) {
  const state = stateOf(key);
  if (state.isBusy) return false;
  Object.assign(state, {isBusy: true, problem: ''});
  redraw();
  const news = await deed().catch(error => { state.problem = sentence(error.message); });
  if (news) await refresh();
  state.isBusy = false;
  tell(news || '');
  return Boolean(news);
}

/** @param {string} key */
function problemOf(key) {
  const {problem} = stateOf(key);
  return Boolean(problem) && node('p.problem', [problem], {role: 'alert'});
}

/**
 * @param {string} words @param {() => Outcome} deed
 * @param {{of?: string, classes?: string, place?: string}} how `of` tells it from others with the same words; buttons
 * that take turns in one `place` keep the focus
 */
export function button(words, deed, {of = '', classes = '.second', place = words} = {}) {
  const key = `${place} ${of}`.trim();
  return node('div.act', [node(`button${classes}`, [words], {
    type: 'button', 'aria-label': Boolean(of) && `${words}: ${of}`, 'aria-disabled': stateOf(key).isBusy && 'true',
    onClick: () => perform(key, deed),
  }), problemOf(key)], {key});
}

/**
 * @param {string} action the button's words @param {Child[]} fields
 * @param {(values: Values, element: HTMLFormElement) => Outcome} submit
 * @param {{of?: string, classes?: string, resets?: boolean}} how with `resets`, success brings back the fields' defaults
 */
export function form(action, fields, submit, {of = '', classes = '', resets = false} = {}) {
  const key = `${action} ${of}`.trim();
  /** @param {Event} event */
  const onSubmit = async event => {
    event.preventDefault();
    const element = /** @type {HTMLFormElement} */ (event.currentTarget);
    if (await perform(key, () => submit(valuesOf(element), element)) && resets) element.reset();
  };
  return node('form', [...fields, node(`button${classes}`, [action], {'aria-disabled': stateOf(key).isBusy && 'true'}),
    problemOf(key)], {key, onSubmit});
}

/** @param {HTMLFormElement} element */
export function valuesOf(element) {
  /** @type {Values} */
  const values = {};
  new FormData(element).forEach((value, name) => { values[name] = String(value); });
  return values;
}

/**
 * The names of the fields that no longer hold their defaults.
 * @param {HTMLFormElement} element
 */
export function changedIn(element) {
  const inputs = Array.from(element.querySelectorAll('input'))
    .filter(input => input.type === 'checkbox' ? input.checked !== input.defaultChecked : input.value !== input.defaultValue);
  const selects = Array.from(element.querySelectorAll('select')).filter(select => !select.selectedOptions[0].defaultSelected);
  return [...inputs, ...selects].map(control => control.name);
}

/** @param {HTMLFormElement} element @param {string} name */
export const inputOf = (element, name) => /** @type {HTMLInputElement} */ (element.elements.namedItem(name));

/**
 * Give its value as `defaultValue`: the field follows that until the reader types in it.
 * @param {string} label @param {string} name @param {Attributes} attributes
 */
export function field(label, name, attributes = {}) {
  return node('label', [label, node('input', [], {name, required: true, ...attributes})]);
}

/** @param {string} label @param {string} name @param {Attributes} attributes */
export const optionalField = (label, name, attributes = {}) => field(label, name, {required: false, ...attributes});

/** @param {string} label @param {string} name */
export function tick(label, name, defaultChecked = false) {
  return node('label.tick', [node('input', [], {name, type: 'checkbox', defaultChecked}), label]);
}

/**
 * @param {string} label @param {string} name @param {(string | string[])[]} choices each a value, or a value and its words
 * @param {Attributes} attributes
 */
export function choice(label, name, choices, chosen = '', attributes = {}) {
  const options = choices.map(item => typeof item === 'string' ? [item, item] : item)
    .map(([value, words]) => node('option', [words], {key: value, value, defaultSelected: value === chosen}));
  return node('label', [label, node('select', options, {name, ...attributes})]);
}

/** @param {string[]} names as choices whose values are their numbers */
export const numbered = names => names.map((name, i) => [String(i), name]);

/**
 * A form whose file is read as soon as it is chosen.
 * @param {string} label @param {(file: File) => Promise<void>} preview
 */
export function previewForm(label, preview) {
  /** @param {Event} change */
  const onChange = change => /** @type {HTMLInputElement} */ (change.target).form?.requestSubmit();
  return form('Preview', [field(label, 'file', {type: 'file', onChange})],
    (_, element) => preview(/** @type {FileList} */ (inputOf(element, 'file').files)[0]), {classes: '.second'});
}

/** @type {?{question: string, cost: string, action: string, settle: (isAgreed: boolean) => void}} */
let asking = null;

/**
 * Before something grave. The question names whom or what it concerns.
 * @param {string} question @param {string} cost @param {string} action @returns {Promise<boolean>}
 */
export function isAgreed(question, cost, action) {
  const dialog = document.getElementsByTagName('dialog')[0];
  return new Promise(resolve => {
    asking = {question, cost, action, settle: resolve};
    redraw();
    dialog.returnValue = '';
    dialog.showModal();
  });
}

export function questionDialog() {
  /** @param {string} answer */
  const answering = answer => ({type: 'button', onClick: () => document.getElementsByTagName('dialog')[0].close(answer)});
  /** @param {Event} event */
  const onClose = event => {
    if (asking) asking.settle(/** @type {HTMLDialogElement} */ (event.target).returnValue === 'yes');
    asking = null;
  };
  return node('dialog', asking ? [node('h2', [asking.question], {id: 'question'}), node('p', [asking.cost], {id: 'cost'}),
    node('div.buttons', [node('button.second', ['Go back'], answering('')), node('button.grave', [asking.action], answering('yes'))])] : [],
  {onClose, 'aria-labelledby': 'question', 'aria-describedby': 'cost'});
}
