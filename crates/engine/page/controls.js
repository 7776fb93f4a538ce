// Describes one control for a walk, and knows which elements are controls by their listeners alone.
import { closest, idOf, parentOf, plain, rectOf, squeeze } from "./dom.js";
import { offeredOptions, statesOf, valueOf } from "./roles.js";

const LISTED_OPTIONS = 12;
export const CODE_EDITORS = ".cm-editor,.CodeMirror,.monaco-editor,.ace_editor";
/** @type {WeakSet<Element>} */
export const listening = new WeakSet();
/** Elements with a listener somewhere below them. @type {WeakSet<Element>} */
export const aboveListener = new WeakSet();

/** Records elements that have a pointer listener. @param {Element} el */
export function noteListener(el) {
  listening.add(el);
  for (let up = parentOf(el); up && !aboveListener.has(up); up = parentOf(up)) aboveListener.add(up);
}

/**
 * A control's fields on the wire: name, id, role, row depth, place, states, and JSON for the rest.
 * @param {HTMLElement} node
 * @param {string} role
 * @param {string} name
 * @param {{row: number, place: number, states: string, details: boolean}} setting
 */
export function describeControl(node, role, name, setting) {
  const el = plain(node);
  /** @type {Record<string, unknown> | undefined} */
  let rest;
  let states = statesOf(el, role) + setting.states;
  if (role !== "link" && role !== "button") {
    const value = keepsNoInput(node) ? "" : valueOf(el, role);
    if (value) rest = { value: value.toWellFormed() };
    const hint = value ? "" : squeeze(el.getAttribute("placeholder") ?? "");
    if (hint && !name.includes(hint)) rest = { hint: hint.toWellFormed() };
    // A placeholder that is the name may read as a value.
    else if (hint === name && hint && !states.includes("filled")) states += " empty";
    if (!name && el.getAttribute("name")) rest = { ...rest, clue: squeeze(el.getAttribute("name") ?? "").slice(0, 40).toWellFormed() };
    const list = node instanceof HTMLSelectElement ? node : node instanceof HTMLInputElement && node.list;
    if (list) {
      const options = offeredOptions(list);
      const listed = options.length > LISTED_OPTIONS ? [] : options.map((option) => squeeze(option.label || option.value).toWellFormed());
      rest = { ...rest, options: listed, count: options.length };
    }
  }
  if (setting.details) {
    const { x, y, width, height } = rectOf(node);
    const { type, href } = /** @type {HTMLAnchorElement} */ (el);
    const bbox = [x, y, width, height].map(Math.round);
    rest = { ...rest, tag: el.localName, type: type || undefined, href: typeof href === "string" ? href : undefined, bbox };
  }
  return `${name}\t${idOf(node)}\t${role}\t${setting.row}\t${setting.place}\t${states}\t${rest ? JSON.stringify(rest) : ""}`;
}

/** The small or see-through field through which an editor, a terminal or a picker takes input. @param {Element} el */
export function isInputProxy(el) {
  if (!el.checkVisibility()) return false;
  if (!(el instanceof HTMLTextAreaElement || el instanceof HTMLInputElement)) return el.matches(".native-edit-context");
  if (el.matches(":focus,[role=combobox],textarea[autocorrect=off],textarea[autocapitalize],textarea[wrap=off]")) return true;
  const { width, height, right, bottom } = rectOf(el);
  return el.tabIndex >= 0 && el.ariaHidden !== "true" && right > 0 && bottom > 0 && width < 12 && (height > 0 || el.type === "textarea");
}

/** Whether it passes its input on, as a terminal's field does. What it holds then means nothing. @param {Element} el */
export const keepsNoInput = (el) => el instanceof HTMLTextAreaElement && rectOf(el).width < 12 && isInputProxy(el) && !closest(el, CODE_EDITORS);

/** The widget that is drawn for an input whose wrapper shows it to screen readers alone. @param {Element} el */
export function drawnInstead(el) {
  const wrapper = el instanceof HTMLInputElement ? el.parentElement : null;
  if (!wrapper || wrapper.childElementCount > 1 || rectOf(wrapper).width > 1) return null;
  const { overflow, clip, clipPath } = getComputedStyle(wrapper);
  return overflow !== "visible" || clip !== "auto" || clipPath !== "none" ? wrapper.parentElement : null;
}

/** Whether a neighbour is built like it, as the rows of a list are. @param {Element} el already `plain` */
export function repeats(el) {
  /** @param {Element | null} other */
  const alike = (other) =>
    !!other &&
    other.localName === el.localName &&
    other.childElementCount === el.childElementCount &&
    other.classList[0] === el.classList[0] &&
    other.firstElementChild?.localName === el.firstElementChild?.localName;
  return alike(el.nextElementSibling) || alike(el.previousElementSibling);
}
