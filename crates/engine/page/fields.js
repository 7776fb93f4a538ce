// Prepares fields and editors for input, and reads back what they hold.
import { CODE_EDITORS, drawnInstead, keepsNoInput } from "./controls.js";
import { Refusal, closest, focused, holds, isShown, plain, rectOf, shadowOf, squeeze } from "./dom.js";
import { checkedState, controlRole, editorText, isSecret, isToggle, passwordFields } from "./roles.js";
import { added } from "./watch.js";

const EDITABLE = "input:not([type=hidden]),textarea,[contenteditable]:not([contenteditable=false]),.native-edit-context,[role=slider][tabindex]:not(:has(input))";
const PICKED = /^(date|time|datetime-local|month|week|color|range)$/;
const NOT_TEXT = /^(checkbox|radio|file|button|submit|reset|image)$/;

/** The control that a label, a component or a wrapper stands for. @param {HTMLElement} el @param {string} selector */
export function controlWithin(el, selector) {
  if (el instanceof HTMLLabelElement && el.control) return el.control;
  if (plain(el).matches(selector)) return el;
  const inside = [.../** @type {NodeListOf<HTMLElement>} */ ((shadowOf(el) ?? plain(el)).querySelectorAll(selector))];
  const shown = inside.filter((one) => one.checkVisibility() && one.ariaHidden !== "true");
  const found = shown.length ? shown : inside;
  return found.length === 1 || (found.length && plain(el).matches(CODE_EDITORS)) ? found[0] : el;
}

/** @param {HTMLElement} target */
export function fieldOf(target) {
  const host = target.isContentEditable ? closest(target, "[contenteditable]") : null;
  return host ?? controlWithin(target, EDITABLE);
}

/** @param {Element} el @returns {el is HTMLInputElement | HTMLTextAreaElement} */
const hasValue = (el) => el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement;

/** @param {HTMLElement} el */
const isStepped = (el) => plain(el).matches("[role=slider],[role=spinbutton]") && !el.isContentEditable;

/** How a value gets into it. Throws if none can. @param {HTMLElement} el */
function kindOf(el) {
  if (el instanceof HTMLSelectElement) return "select";
  if (el instanceof HTMLInputElement && NOT_TEXT.test(el.type)) return isToggle(el) ? "toggle" : el.type === "file" ? "file" : "other";
  if (plain(el).matches("input[readonly],textarea[readonly],[aria-readonly=true]")) throw new Refusal("read_only", "is read-only");
  if (closest(el, CODE_EDITORS) && plain(el).matches("textarea,.cm-content,.native-edit-context")) return "code";
  if (el instanceof HTMLInputElement) return PICKED.test(el.type) ? "picked" : "text";
  if (el instanceof HTMLTextAreaElement) return keepsNoInput(el) ? "proxy" : "text";
  return el.isContentEditable ? "rich" : isStepped(el) ? "stepped" : "other";
}

/** @param {HTMLElement} el */
export function readField(el) {
  const value = hasValue(el) || el instanceof HTMLSelectElement ? el.value : isStepped(el) ? (el.ariaValueNow ?? "") : editorText(el);
  return { value, secret: el instanceof HTMLInputElement ? isSecret(el) : passwordFields.has(el) };
}

/** Whether the latest input made the page show each of these on its own, as a tag or a step of a path. @param {string[]} parts */
export function showsParts(parts) {
  const missing = new Set(parts.map(squeeze));
  for (const root of added) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = root instanceof Text ? root : walker.nextNode(); node; node = walker.nextNode()) {
      const [text, holder] = [squeeze(node.nodeValue ?? ""), node.parentElement];
      if (holder && missing.has(text) && isShown(holder) && !closest(holder, "[role=alert]")) missing.delete(text);
    }
  }
  return !missing.size;
}

/** Focuses a field and selects its content, or puts the caret at its end. @param {HTMLElement} el @param {boolean} append */
export function enterField(el, append) {
  const kind = kindOf(el);
  const suggests = controlRole(el) !== "textbox" || plain(el).matches("[aria-autocomplete],[aria-controls],[aria-haspopup],[autocomplete=off]");
  const narrow = rectOf(el).width < 80 || (hasValue(el) && el.maxLength === 1);
  const facts = { kind, suggests, narrow, type: el instanceof HTMLInputElement ? el.type : "", ...readField(el) };
  if (kind === "select" || kind === "toggle" || kind === "file") return facts;
  if (kind === "other" && (hasValue(el) || el.localName === "button" || el.localName === "a" || !plain(el).hasAttribute("tabindex"))) return facts;
  takeFocus(el);
  if (kind === "text" && hasValue(el)) {
    el.select();
    if (append) getSelection()?.modify("move", "forward", "documentboundary");
  } else if (kind === "rich") {
    getSelection()?.selectAllChildren(el);
    if (append) getSelection()?.collapseToEnd();
  }
  return { ...facts, focused: true };
}

/** @param {HTMLElement} el */
export function takeFocus(el) {
  const target = nearestFocusable(el);
  plain(target).focus({ preventScroll: true });
  const holder = focused();
  if (!holder || !holds(target, holder)) throw new Refusal("not_focused", "did not take the focus");
}

/** @param {HTMLElement} el */
const nearestFocusable = (el) => (plain(el).tabIndex >= 0 || el.isContentEditable || plain(el).hasAttribute("tabindex") ? el : fieldOf(el));

/** @param {HTMLElement} el @param {...string} types */
export function fire(el, ...types) {
  for (const type of types) el.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

/**
 * Sets a date, time, colour or range, which take no text. A slider that the page draws itself commits only what a
 * key or the pointer does, so it is left a step short, for the key that is returned.
 * @param {HTMLInputElement} el @param {string} value
 */
export function pickValue(el, value) {
  const before = el.value;
  el.value = el.type === "color" ? value.trim().toLowerCase() : value.trim();
  const held = el.value;
  const same = el.type === "range" ? Number(held) === Number(value) : el.type === "color" ? held === value.trim().toLowerCase() : !!held === !!value.trim();
  if (!same) {
    el.value = before;
    /** @type {Record<string, string>} */
    const forms = {
      date: "a real date, as 2027-03-04", time: "a time, as 14:30", "datetime-local": "a real date and time, as 2027-03-04T14:30",
      month: "a month, as 2027-03", week: "a week, as 2027-W09", color: "a colour, as #ff8800",
      range: `a number from ${el.min || 0} to ${el.max || 100} in steps of ${el.step || 1}`,
    };
    throw new Refusal("bad_value", `takes ${forms[el.type]}`);
  }
  if (el.type !== "range" || !drawnInstead(el) || el.step === "any") {
    fire(el, "input", "change");
    return [held, null];
  }
  el.stepDown();
  const key = el.value === held ? "ArrowDown" : "ArrowUp";
  if (el.value === held) el.stepUp();
  fire(el, "input");
  return [held, key];
}

/** Fires `change` now, and swallows the copy that Chrome fires when the focus leaves. @param {HTMLElement} el */
export function commitField(el) {
  if (!hasValue(el)) return;
  fire(el, "change");
  const { value } = el;
  /** @param {Event} event */
  const swallow = (event) => {
    if (!event.isTrusted) return;
    if (event.target === el && el.value === value) event.stopImmediatePropagation();
    removeEventListener("change", swallow, true);
  };
  addEventListener("change", swallow, true);
}

/** Sends the focused editor a clipboard event, leaving the real clipboard alone. @param {string} type @param {string} text */
export function clipboardEvent(type, text) {
  const clipboardData = new DataTransfer();
  if (text) clipboardData.setData("text/plain", text);
  const editor = focused();
  const handled = !editor?.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
  return { handled, text: clipboardData.getData("text/plain") || (editor && hasValue(editor) && !handled ? editor.value : "") };
}

/** The checkbox, radio button or switch that `target` is or stands for. @param {HTMLElement} target */
export function toggleOf(target) {
  const el = controlWithin(target, "input[type=checkbox],input[type=radio],[aria-checked],[aria-pressed],[role=checkbox],[role=radio],[role=switch]");
  if (checkedState(el) === null) throw new Refusal("wrong_element", "is not a checkbox, radio button or switch");
  return el;
}

/** The file input that `target` is or stands for, or null for what may open a chooser. @param {HTMLElement} target */
export function fileInputOf(target) {
  const el = controlWithin(target, "input[type=file]");
  if (el instanceof HTMLInputElement && el.type === "file") return el;
  const control = closest(target, "a[href],button,input,select,textarea,[contenteditable]");
  const submits = (control instanceof HTMLButtonElement || control instanceof HTMLInputElement) && control.form && control.type !== "button";
  const leads = control instanceof HTMLAnchorElement && !/^(#|javascript:|$)/i.test(control.getAttribute("href") ?? "");
  const isField = control && !control.matches("a,button,input[type=button]");
  if (submits || leads || isField || !isShown(target)) throw new Refusal("wrong_element", "is not a file input, nor a button that could open a file chooser");
  return null;
}
