/* Weight, height and FTP, asked for in metric or imperial units. */
import {choice, form, inputOf, optionalField, valuesOf} from './forms.js';
import {memory, redraw} from './site.js';
import {node} from './view.js';

/** @typedef {import('./shapes.js').Body} Body */
/** @typedef {import('./forms.js').Values} Values */

const KG_PER_LB = 0.45359237, CM_PER_INCH = 2.54, USUAL_FTP_W_PER_KG = 2.5, UNITS_KEY = 'units';

/** The server's limits, and how to say them. */
const LIMITS = /** @type {const} */ ([
  {key: 'mass_kg', input: 'mass', least: 20, most: 250, words: ['Weight must be from 20 to 250 kg', 'Weight must be from 45 to 551 lb']},
  {key: 'height_cm', input: 'height', least: 100, most: 230,
    words: ['Height must be from 100 to 230 cm', 'Height must be from 3 ft 4 in to 7 ft 6 in']},
  {key: 'ftp_w', input: 'ftp', least: 30, most: 700, words: ['FTP must be from 30 to 700 W', 'FTP must be from 30 to 700 W']},
]);

/** @param {Body} body */
export const isWhole = body => LIMITS.every(({key}) => body[key] > 0);

/** @param {Body} body */
export function describeBody({mass_kg: massKg, height_cm: heightCm, ftp_w: ftpW}) {
  return [massKg && `${+massKg.toFixed(1)} kg`, heightCm && `${Math.round(heightCm)} cm`, ftpW && `${Math.round(ftpW)} W`].filter(Boolean).join(' · ');
}

const isImperial = () => localStorage.getItem(UNITS_KEY) === 'imperial';

/** @param {string} text with a decimal point or comma, and perhaps its unit; empty is 0 */
const numberIn = (text = '') => Number(text.replace(',', '.').replace(/\s*(kg|cm|lbs?|ft|in|w)\s*$/i, ''));

/** @param {Values} values @returns {Body} */
function bodyOf({mass, height, inches, ftp}) {
  return {
    mass_kg: numberIn(mass) * (isImperial() ? KG_PER_LB : 1), ftp_w: numberIn(ftp),
    height_cm: isImperial() ? (12 * numberIn(height) + numberIn(inches)) * CM_PER_INCH : numberIn(height),
  };
}

/** @param {Body} body @returns {Values} */
function valuesFor({mass_kg: massKg, height_cm: heightCm, ftp_w: ftpW}) {
  /** @param {number} value */
  const text = value => value ? String(+value.toFixed(1)) : '';
  const inches = Math.round(2 * heightCm / CM_PER_INCH) / 2;
  return isImperial()
    ? {mass: text(massKg / KG_PER_LB), height: text(Math.floor(inches / 12)), inches: text(inches % 12), ftp: text(ftpW)}
    : {mass: text(massKg), height: text(heightCm), ftp: text(ftpW)};
}

/**
 * A number that still shows as it is stored keeps that value, whatever the rounding of its units.
 * @param {Values} values @param {Body} stored
 */
function readBody(values, stored) {
  const typed = bodyOf(values), shown = bodyOf(valuesFor(stored));
  for (const {key} of LIMITS) typed[key] = typed[key] === shown[key] ? stored[key] : typed[key];
  return typed;
}

/** @param {HTMLFormElement} element @param {Body} body @param {boolean} needsAll */
function check(element, body, needsAll) {
  for (const {key, input, least, most, words} of LIMITS)
    if (!(body[key] >= least && body[key] <= most) && (needsAll || body[key] !== 0)) {
      inputOf(element, input).focus();
      throw new Error(words[Number(isImperial())]);
    }
}

/** @param {Event} event */
const formOf = event => /** @type {HTMLFormElement} */ (/** @type {HTMLInputElement} */ (event.currentTarget).form);

/** @param {Event} click */
function estimateFtp(click) {
  const element = formOf(click), massKg = bodyOf(valuesOf(element)).mass_kg;
  if (massKg > 0) inputOf(element, 'ftp').value = String(5 * Math.round(USUAL_FTP_W_PER_KG * Math.min(massKg, 100) / 5));
  inputOf(element, massKg > 0 ? 'ftp' : 'mass').focus();
}

/**
 * @param {string} action @param {Body} stored @param {boolean} isOwn whose it is: one's own needs all three
 * @param {(body: Body) => import('./forms.js').Outcome} save
 */
export function bodyForm(action, stored, isOwn, save) {
  const draft = memory().bodyDraft || stored, shown = valuesFor(draft), units = isImperial() ? 'imperial' : 'metric';
  /** @param {Event} change */
  const switchUnits = change => {
    memory().bodyDraft = readBody(valuesOf(formOf(change)), draft);
    localStorage.setItem(UNITS_KEY, valuesOf(formOf(change)).units);
    redraw();
  };
  /** @param {string} label @param {string} name */
  const number = (label, name) => optionalField(label, name, {key: units, defaultValue: shown[name], inputmode: 'decimal', autocomplete: 'off'});
  return form(action, [
    choice('Units', 'units', [['metric', 'Kilograms and centimetres'], ['imperial', 'Pounds, feet and inches']], units, {onChange: switchUnits}),
    node('div.fields.short', [number(isImperial() ? 'Weight, lb' : 'Weight, kg', 'mass'), number(isImperial() ? 'Height, ft' : 'Height, cm', 'height'),
      isImperial() && number('and inches', 'inches'), number('FTP, watts', 'ftp')]),
    isOwn && node('p.quiet', ['FTP is the power that you can hold for an hour. If you do not know yours, ',
      node('button.inline', ['estimate it from your weight'], {type: 'button', onClick: estimateFtp}), '; a ramp test in the ride measures it.']),
  ], async (values, element) => {
    const body = readBody(values, draft);
    check(element, body, isOwn);
    const news = await save(body);
    delete memory().bodyDraft;
    return news;
  }, {resets: true});
}
