/* A browser keeps what is typed when a field's default changes, but not what is picked from a list. */

/** @type {WeakSet<HTMLSelectElement>} */
const picked = new WeakSet();

addEventListener('change', ({target}) => {
  if (!(target instanceof HTMLSelectElement)) return;
  picked.add(target);
  target.setCustomValidity('');
}, true);
addEventListener('reset', ({target}) =>
  /** @type {Element} */ (target).querySelectorAll('select').forEach(list => picked.delete(list)));

/**
 * A pick that has left its list must be made again, and never falls to another.
 * @param {() => void} drawing
 */
export function keepingPicks(drawing) {
  const picks = Array.from(document.querySelectorAll('select')).filter(list => picked.has(list))
    .map(list => ({list, option: list.selectedOptions[0]}));
  drawing();
  for (const {list, option} of picks) {
    list.selectedIndex = option ? Array.from(list.options).findIndex(other => other.value === option.value) : -1;
    if (option && list.selectedIndex < 0) list.setCustomValidity(`${option.text} is no longer in this list. Choose again.`);
  }
}
