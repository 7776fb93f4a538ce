// Observes the page, to tell what an action set going from what was going on anyway.
import { nameOf } from "./names.js";
import { plain } from "./dom.js";
import { controlRole, passwordFields } from "./roles.js";

const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true };
/** Changes in a row, with no input between them, that make an element a clock. */
const TICKS = 3;
/** Changes between actions that make an element part of the background. */
const IDLE_CHANGES = 3;

/** Elements whose text changes by itself, and only in its digits. @type {WeakSet<Node>} */
export const ticking = new WeakSet();
/** The shadow roots that the last walk met. @type {Set<ShadowRoot>} */
export const knownRoots = new Set();
export let walkedVersion = -1;
/** How many changes there were that were no clock's, and when the last one came. */
export const changes = { count: 0, at: 0, acting: false, inputs: 0, restyledAt: -1e9, grewAt: 0 };
/** What the browser's own validation said since it was last asked. @type {string[]} */
export const complaints = [];
/** @type {Set<() => void>} */
export const changeListeners = new Set();

/** @type {WeakMap<Node, {batch: number, inputs: number, shape: string, runs: number, idle: number}>} */
const histories = new WeakMap();
/** @type {WeakSet<Node>} */
const observedRoots = new WeakSet();
const observer = new MutationObserver(record);
let batches = 0;

/** @param {MutationRecord[]} records */
function record(records) {
  if (!records.length) return;
  batches++;
  let news = false;
  for (const { type, target, attributeName, oldValue, addedNodes } of records) {
    const el = type === "characterData" ? target.parentNode : target;
    if (!el) continue;
    if (attributeName === "type" && oldValue?.toLowerCase() === "password") passwordFields.add(/** @type {Element} */ (el));
    if (attributeName === "style") changes.restyledAt = performance.now();
    // In a flood, the rest need no history of their own.
    if (news && records.length > 2000) continue;
    if (!isRoutine(el, attributeName, type === "childList" && !!addedNodes.length)) {
      news = true;
      if (addedNodes[0] instanceof Element) changes.grewAt = performance.now();
    }
  }
  if (news) noteChange();
}

/** Updates an element's history, and says whether this change is more of the same. @param {Node} el @param {string | null} attribute @param {boolean} added */
function isRoutine(el, attribute, added) {
  let history = histories.get(el);
  if (!history) histories.set(el, (history = { batch: 0, inputs: -1, shape: "", runs: 0, idle: 0 }));
  if (history.batch !== batches) {
    history.batch = batches;
    const small = plain(el).childNodes.length < 8 && !(added && /** @type {Element} */ (el).childElementCount > 3);
    const text = attribute || !small ? null : (plain(el).textContent ?? "");
    const shape = attribute ? `@${attribute}` : text && text.length < 200 ? text.replace(/\d+|^\W$/g, "0") : `#${batches}`;
    const alike = shape === history.shape;
    history.runs = !alike ? 1 : history.inputs === changes.inputs || history.runs >= TICKS ? history.runs + 1 : 1;
    history.idle = changes.acting ? history.idle : history.inputs === changes.inputs || history.idle >= IDLE_CHANGES ? history.idle + 1 : 1;
    history.shape = shape;
    history.inputs = changes.inputs;
    if (!attribute && history.runs >= TICKS) ticking.add(el);
    else if (!attribute) ticking.delete(el);
  }
  return history.runs >= (attribute ? TICKS * 10 : TICKS) || history.idle >= IDLE_CHANGES;
}

function noteChange() {
  changes.count++;
  changes.at = performance.now();
  for (const listener of changeListeners) listener();
}

/** A number that differs after any change to the DOM. */
export function version() {
  record(observer.takeRecords());
  return batches;
}

export function startWalk() {
  knownRoots.clear();
  watchRoot(document);
  return (walkedVersion = version());
}

/** @param {HTMLInputElement} field */
export function complain(field) {
  if (complaints.length > 4) return;
  complaints.push(`"${nameOf(field, controlRole(field)) || field.name}": ${field.validationMessage}`);
}

/** @param {Document | ShadowRoot} root */
export function watchRoot(root) {
  if (root instanceof ShadowRoot) knownRoots.add(root);
  if (observedRoots.has(root)) return;
  observedRoots.add(root);
  observer.observe(root, { ...OBSERVED, attributeOldValue: true });
}

// The agent listens on the window alone. Chrome's search for the page's listeners visits every node,
// and must meet none from this world.
export function watchEvents() {
  addEventListener("invalid", ({ target }) => changes.acting && complain(/** @type {HTMLInputElement} */ (target)), true);
  addEventListener("toggle", noteChange, true);
}
