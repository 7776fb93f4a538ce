// What kind of control an element is, and the state and value that it shows.
import { closest, plain, squeeze } from "./dom.js";

const WIDGET_ROLES = new Set(
  ("link button checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem " +
    "textbox searchbox combobox listbox slider spinbutton").split(" "),
);
export const ANY_CONTROL = `a[href],button,input,select,textarea,summary,iframe,[contenteditable],${[...WIDGET_ROLES].map((role) => `[role=${role}]`)}`;
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  text: "textbox", email: "textbox", tel: "textbox", url: "textbox", search: "searchbox", number: "spinbutton",
  range: "slider", button: "button", submit: "button", reset: "button", image: "button", hidden: "",
  "datetime-local": "datetime",
};
/** Many pages mark a choice with a class alone. */
const CHOSEN_CLASS = /(?:^|\s|(?<!not?|non|un|in)[-_])(selected|checked|active)(?=\s|$)/;
const CHOOSABLE = /^(link|button|clickable|tab|treeitem)$/;
/** @type {WeakSet<Element>} */
export const passwordFields = new WeakSet();
/** @type {Set<string>} */
const passwords = new Set();

/** Whether the field is or was a password field, or took over from one. @param {HTMLInputElement} el */
export function isSecret(el) {
  if (el.type === "password" || /password/.test(el.autocomplete)) passwordFields.add(el);
  if (!passwordFields.has(el)) {
    return passwords.has(el.value) || getComputedStyle(el).getPropertyValue("-webkit-text-security") === "disc";
  }
  if (el.value.length > 3) passwords.add(el.value);
  return true;
}

/** Its role as a control, or "". @param {HTMLElement} el already `plain` @param {string} tag */
export function roleOf(el, tag) {
  const given = el.getAttribute("role")?.trim().toLowerCase().split(" ")[0];
  if (tag === "input") {
    const { type, list } = /** @type {HTMLInputElement} */ (el);
    if (type === "password" || type === "file") return type;
    const native = INPUT_ROLES[type] ?? type;
    return given && WIDGET_ROLES.has(given) ? given : list && native.endsWith("box") ? "combobox" : native;
  }
  if (given && WIDGET_ROLES.has(given)) return given;
  if (given?.endsWith("cell") && el.hasAttribute("tabindex")) return "gridcell";
  switch (tag) {
    case "a":
    case "area":
      if (el.hasAttribute("href") || el.hasAttribute("xlink:href")) return "link";
      break;
    case "button":
    case "summary":
      return "button";
    case "textarea":
      return "textbox";
    case "select": {
      const { multiple, size } = /** @type {HTMLSelectElement} */ (el);
      return multiple || size > 1 ? "listbox" : "combobox";
    }
    case "video":
    case "audio":
      return el.hasAttribute("controls") ? tag : "";
  }
  return el.hasAttribute("contenteditable") && el.isContentEditable ? "textbox" : "";
}

/** @param {Element} el */
export const controlRole = (el) => roleOf(/** @type {HTMLElement} */ (plain(el)), plain(el).localName);

/** @param {Element} el */
export const isDisabled = (el) => plain(el).matches(":disabled") || !!closest(el, "[aria-disabled=true]");

/** @param {Element} el @returns {el is HTMLInputElement & {type: "checkbox" | "radio"}} */
export const isToggle = (el) => el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio");

/** "true", "false" or "mixed"; null for what cannot be checked. @param {Element} el */
export function checkedState(el) {
  if (isToggle(el)) return el.indeterminate ? "mixed" : String(el.checked);
  return el.ariaChecked ?? el.ariaPressed ?? (/checkbox|radio|switch/.test(controlRole(el)) ? "false" : null);
}

/** @param {HTMLElement} el @param {string} role */
export function statesOf(el, role) {
  let states = "";
  if (role !== "link") {
    const checked = checkedState(el);
    if (checked === "true") states += el.ariaPressed ? " pressed" : " checked";
    else if (checked === "mixed") states += " mixed";
    if (el.matches(":disabled")) states += " disabled";
    if (el.matches(":required")) states += " required";
    if (el.hasAttribute("readonly")) states += " readonly";
    if (el.matches(":user-invalid")) states += " invalid";
    if (el.localName === "summary") states += el.parentElement?.hasAttribute("open") ? " expanded" : " collapsed";
    if (el instanceof HTMLInputElement && el.value && isSecret(el)) states += " filled";
    if (el instanceof HTMLMediaElement && !el.paused) states += " playing";
  }
  let chosen;
  for (const attribute of el.getAttributeNames()) {
    if (attribute === "class" && CHOOSABLE.test(role)) chosen = CHOSEN_CLASS.exec(el.getAttribute(attribute) ?? "")?.[1];
    if (!attribute.startsWith("aria-")) continue;
    const value = el.getAttribute(attribute);
    const state = attribute.slice(5);
    if (state === "expanded" && value === "false" && !states.includes("collapsed")) states += " collapsed";
    const shown = /^(expanded|selected|disabled|required|readonly|invalid|current|busy)$/.test(state);
    if (shown && value && value !== "false" && !states.includes(state)) states += ` ${state}`;
  }
  return chosen && !el.matches("[aria-selected],[aria-checked],[aria-pressed],[aria-current],[aria-expanded]") ? `${states} ${chosen}` : states;
}

/** @param {HTMLElement} el @param {string} role */
export function valueOf(el, role) {
  if (el instanceof HTMLInputElement) {
    if (el.type === "file") return [...(el.files ?? [])].map((file) => file.name).join(", ");
    return role === "button" || isToggle(el) || isSecret(el) ? "" : el.value;
  }
  if (el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => squeeze(option.label)).join(", ");
  if (role === "slider" || role === "spinbutton") return el.ariaValueText ?? el.ariaValueNow ?? "";
  if (role === "textbox" || role === "searchbox") return editorText(el);
  return role === "combobox" && !el.querySelector(ANY_CONTROL) ? squeeze(el.innerText ?? "") : "";
}

/** An editor's text, a paragraph to a line. @param {HTMLElement} el */
export function editorText(el) {
  const blocks = [...el.childNodes].filter((node) => !(node instanceof Text) || node.data.trim());
  const paragraphs = blocks.filter((node) => node instanceof HTMLElement).filter((node) => node.matches("p,div,h1,h2,h3,ul,ol,pre"));
  const parts = paragraphs.length === blocks.length ? paragraphs : [el];
  return parts.map((part) => (part.innerText ?? "").replace(/\n$/, "")).join("\n").replaceAll("\u00a0", " ");
}

/** @param {HTMLSelectElement | HTMLDataListElement} el */
export const offeredOptions = (el) => [...el.options].filter((option) => !option.hidden && option.style.display !== "none");
