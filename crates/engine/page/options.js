// Chooses among the options of a <select> or of an ARIA listbox.
import { Refusal, closest, elementOf, focused, idOf, isShown, plain, rootOf, sameWords, squeeze } from "./dom.js";
import { fire } from "./fields.js";
import { nameOf } from "./names.js";
import { offeredOptions } from "./roles.js";
import { changes, knownRoots } from "./watch.js";

const LISTED = 20;
/** What each widget showed before its list was opened. @type {WeakMap<Element, string>} */
const closedFaces = new WeakMap();

/** @typedef {{values: string[], index: number | null}} Choice */

/** The first line of an option, which may have a description below. @param {Element} option */
const headingOf = (option) => (option instanceof HTMLElement && option.innerText.trim().split("\n")[0]) || "\0";

/**
 * @template {Element} T
 * @param {T[]} options @param {Choice} choice @param {(option: T) => string} labelOf
 */
function pick(options, { values, index }, labelOf) {
  /** @param {string} what @param {string} like */
  const unknown = (what, like) => {
    const labels = options.map(labelOf);
    const close = labels.filter((label) => like && label.toLowerCase().includes(like.toLowerCase().slice(0, 4)));
    const listed = [...new Set(labels.length > LISTED ? [...close, ...labels] : labels)].slice(0, LISTED).map((label) => `"${label}"`);
    const more = labels.length > LISTED ? ` and ${labels.length - listed.length} more` : "";
    return new Refusal("no_option", `has no option ${what}. ${labels.length ? `It has ${listed.join(", ")}${more}` : "It shows none"}`);
  };
  if (index !== null) {
    if (!options[index]) throw unknown(`at index ${index}`, "");
    return [options[index]];
  }
  return values.map((wanted) => {
    /** @param {T} option */
    const valueOfOption = (option) => (option instanceof HTMLOptionElement ? option.value : (option.getAttribute("value") ?? option.getAttribute("data-value")));
    const headed = () => options.filter((option) => sameWords(headingOf(option), wanted));
    const found =
      options.find((option) => valueOfOption(option) === wanted) ??
      options.find((option) => labelOf(option) === squeeze(wanted)) ??
      options.find((option) => sameWords(labelOf(option), wanted) || sameWords(valueOfOption(option) || "\0", wanted)) ??
      (headed().length === 1 ? headed()[0] : null);
    if (!found) throw unknown(`"${wanted}"`, wanted);
    return found;
  });
}

/** @param {HTMLOptionElement} option */
const optionLabel = (option) => squeeze(option.label);

/** What is chosen now; null if the page has taken the `wanted` options elsewhere. @param {HTMLSelectElement} el @param {string[]} wanted */
export function chosenLabels(el, wanted) {
  const offered = [...el.options].map(optionLabel);
  // A menu of actions acts on the choice, and then shows its prompt again.
  const isMenu = el.selectedIndex === 0 && !el.value && changes.at > changes.inputAt;
  return isMenu || !wanted.every((label) => offered.includes(label)) ? null : [...el.selectedOptions].map(optionLabel);
}

/** The options that a choice means. Throws if it cannot be made. @param {HTMLSelectElement} el @param {Choice} choice */
export function optionsFor(el, choice) {
  if (choice.values.length > 1 && !el.multiple) throw new Refusal("bad_value", "takes only one option");
  const wanted = new Set(pick(choice.index === null ? offeredOptions(el) : [...el.options], choice, optionLabel));
  const barred = [...wanted].find((option) => option.matches(":disabled"));
  if (barred) throw new Refusal("disabled", `has its option "${optionLabel(barred)}" disabled`);
  return wanted;
}

/** @param {HTMLSelectElement} el @param {Choice} choice */
export function selectNative(el, choice) {
  const wanted = optionsFor(el, choice);
  el.focus({ preventScroll: true });
  for (const option of el.options) option.selected = wanted.has(option);
  const labels = [...el.selectedOptions].map(optionLabel);
  fire(el, "input", "change");
  return labels;
}

/** The options that a listbox holds or that a combobox has on show. @param {HTMLElement} el */
function ariaOptions(el) {
  const linked = `${el.getAttribute("aria-controls") ?? ""} ${el.getAttribute("aria-owns") ?? ""}`.split(/\s+/);
  const lists = [el, ...linked.map((id) => rootOf(el).getElementById(id))].filter((list) => !!list);
  const root = rootOf(el);
  /** @param {ParentNode[]} places */
  const shownIn = (places) => places.flatMap((place) => [...place.querySelectorAll("[role=option]")]).filter(isShown);
  const own = shownIn(root instanceof ShadowRoot ? [...lists, root.host] : lists);
  const open = el.ariaExpanded !== "false" && !plain(el).matches("[role=listbox]") && el.matches(":focus-within,[aria-expanded=true]");
  // Some lists give their items no role.
  const bare = () => lists.filter((list) => list !== el || el.role === "listbox").flatMap((list) => [...list.querySelectorAll("[data-value],li")]).filter(isShown);
  const listed = own.length ? own : bare();
  return listed.length || !open ? listed : shownIn([document, ...knownRoots]);
}

/** @param {HTMLElement} el */
export function listState(el) {
  if (el instanceof HTMLSelectElement) return "native";
  if (el.hasAttribute("list")) throw new Refusal("wrong_element", "takes any text, and only suggests its options: fill it");
  if (!plain(el).matches("[role=listbox],[role=combobox],[aria-haspopup],[aria-expanded]")) {
    throw new Refusal("wrong_element", "is not a select element, a listbox or a combobox");
  }
  if (ariaOptions(el).length) return "open";
  closedFaces.set(el, faceOf(el));
  return "closed";
}

/** @param {HTMLElement} el */
export const dialogAround = (el) => closest(el, "dialog,[role=dialog],[role=alertdialog],[popover]");

/** Takes the focus from a list that is open, though not out of a dialog, which might close. @param {HTMLElement} el */
export function leaveList(el) {
  const [holder, dialog] = [ariaOptions(el).length ? focused() : null, dialogAround(el)];
  if (holder && dialog) plain(dialog).focus({ preventScroll: true });
  else if (holder) plain(holder).blur();
  return !!holder;
}

/** Selects the text of the search field that an open list has focused. Returns whether there is one. */
export function enterSearch() {
  const field = focused();
  const searchable = field instanceof HTMLInputElement && !field.readOnly && field.matches("[role=combobox],[role=searchbox],[type=search],[aria-autocomplete]");
  if (searchable) field.select();
  return searchable;
}

/** @param {HTMLElement} el @param {Choice} choice */
export function findOption(el, choice) {
  const [option] = pick(ariaOptions(el), choice, (one) => nameOf(one, "option"));
  const label = nameOf(option, "option");
  if (option.ariaDisabled === "true") throw new Refusal("disabled", `has its option "${label}" disabled`);
  if (option.ariaSelected === "true") closedFaces.delete(el);
  const multiple = !!closest(option, "[aria-multiselectable=true]");
  const chosen = (multiple && option.ariaSelected === "true") || option.matches(".checked");
  return { id: idOf(option), label, chosen, adds: multiple && !closest(option, "a[href]") };
}

/** @param {HTMLElement} el */
const ownText = (el) => (el instanceof HTMLInputElement ? el.value : plain(el).innerText);
/** The text of the widget that `el` is a part of. @param {HTMLElement} el */
const faceOf = (el) => `${ownText(el)}\n${plain(el.parentElement?.parentElement?.parentElement ?? el).innerText}`;

/**
 * Whether the widget, or the option itself, shows that it is chosen.
 * @param {HTMLElement} el @param {string} label @param {number} clicked the option's id
 */
export function showsChoice(el, label, clicked) {
  const listed = ariaOptions(el).find((one) => nameOf(one, "option") === label);
  if (listed) return (listed.ariaSelected ?? listed.ariaChecked) !== "false" || listed.ariaChecked === "true";
  const face = faceOf(el);
  if ((ownText(el).trim() || face).split("\n").some((line) => sameWords(line, label))) return true;
  // A list that is out of sight may not be kept current, so the lack of a mark means nothing.
  const option = elementOf(clicked);
  if (option?.isConnected && option.ariaSelected === "true") return true;
  /** @param {string} text */
  const words = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [text];
  const shown = new Set(words(face));
  return face !== closedFaces.get(el) && words(label).some((word) => shown.has(word));
}
