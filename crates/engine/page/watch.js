// Observes the page, to tell what an action set going from what was going on anyway.
import { nameOf } from "./names.js";
import { plain, rectOf, squeeze } from "./dom.js";
import { controlRole, passwordFields } from "./roles.js";

const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true };
/** Changes in a row, with no input between them, that make an element a clock. */
const TICKS = 3;
/** Changes between actions that make an element part of the background. */
const IDLE_CHANGES = 3;

const AT_WORK = /^.{0,40}ing\b.{0,30}(…|\.\.\.)$|^please wait|^(load|sav|runn|process|send|upload|submitt)ing$/i;
/** Where a word such as "Saving" names a topic. */
const TITLES = "a[href],th,option,[role=tab],[role=option],[role^=menuitem],[role=treeitem]";

/** How many of the nodes that an action adds are remembered. */
const MOST_ADDED = 200;
/** How long a run of changes that an action began is waited on. */
const OWN_RUN_MS = 700;

/** The shadow roots that the last walk met. @type {Set<ShadowRoot>} */
export const knownRoots = new Set();
export let walkedVersion = -1;
/** How many changes there were that were no clock's, and when the last one came. */
export const changes = { count: 0, at: 0, acting: false, inputs: 0, restyledAt: -1e9, inputAt: 0, scrolledAt: -1e9 };
/** The last element to be added while the page settles, and the last drawing that was added to. @type {Record<"element" | "drawing", Element | null>} */
export const made = { element: null, drawing: null };
/** The first nodes to be added since the latest input. @type {Node[]} */
export const added = [];
/** What the browser's own validation said since it was last asked. @type {string[]} */
export const complaints = [];
/**
 * The last text such as "Saving…" to appear, and the last attribute such as `data-state="loading"`.
 * @type {{sign: {el: Element, text: string} | null, flag: {el: Element, name: string} | null}}
 */
export const working = { sign: null, flag: null };
/** @type {Map<string, Element>} */
const alerts = new Map();
/** @type {Set<() => void>} */
export const changeListeners = new Set();

/**
 * How an element has been changing: a run of `runs` like changes, and `idle` changes between actions.
 * @typedef {{batch: number, inputs: number, shape: string, runs: number, idle: number, at: number, period: number, began: number, firstInput: number}} History
 */
/** @type {WeakMap<Node, History>} */
const histories = new WeakMap();
let anyClock = false;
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
    else if (attributeName?.endsWith("state")) noteState(/** @type {Element} */ (el), attributeName);
    // In a flood, the rest need no history of their own.
    if (news && records.length > 2000) continue;
    if (!isRoutine(el, attributeName, type === "childList" && !!addedNodes.length)) {
      news = true;
      if (type !== "attributes" || attributeName === "hidden") noteMessage(addedNodes[0] instanceof Element ? addedNodes[0] : el);
      if (addedNodes[0] instanceof Element && el !== document.head) made.element = addedNodes[0];
      for (let at = 0; changes.acting && at < addedNodes.length && added.length < MOST_ADDED; at++) added.push(addedNodes[at]);
      if (addedNodes.length && changes.inputs && el instanceof SVGElement) made.drawing = el.ownerSVGElement ?? el;
    }
  }
  if (news) noteChange();
}

/** Whether a change now would keep to the element's rhythm. @param {History} history @param {number} now */
const isOnBeat = (history, now) => now - history.at <= history.period * 2 + 100;

/**
 * Whether its text changes by itself, only in its digits, and did so before the latest input.
 * @param {Node} el
 */
export function isTicking(el) {
  const history = anyClock ? histories.get(el) : undefined;
  if (!history || history.runs < TICKS || history.shape.startsWith("@")) return false;
  return (history.firstInput < changes.inputs || !changes.inputs) && isOnBeat(history, performance.now());
}

/** Updates an element's history, and says whether this change is more of the same. @param {Node} el @param {string | null} attribute @param {boolean} grew */
function isRoutine(el, attribute, grew) {
  const now = performance.now();
  let history = histories.get(el);
  if (!history) histories.set(el, (history = { batch: 0, inputs: -1, shape: "", runs: 0, idle: 0, at: now, period: 0, began: now, firstInput: 0 }));
  if (history.batch !== batches) {
    const small = plain(el).childNodes.length < 8 && !(grew && /** @type {Element} */ (el).childElementCount > 3);
    const text = attribute || !small ? null : (plain(el).textContent ?? "");
    const shape = attribute ? `@${attribute}` : text && text.length < 200 ? `=${text.replace(/\d+|^\W$/g, "0")}` : `#${batches}`;
    const undisturbed = history.inputs === changes.inputs;
    const steady = isOnBeat(history, now);
    const continues = shape === history.shape && (history.runs < 2 ? undisturbed : steady && (undisturbed || history.runs >= TICKS));
    if (!continues) Object.assign(history, { runs: 0, began: now, firstInput: changes.inputs });
    if (history.idle >= IDLE_CHANGES ? !steady : !undisturbed) history.idle = 0;
    const period = history.runs > 1 ? Math.max(now - history.at, history.period * 0.9) : now - history.at;
    Object.assign(history, { batch: batches, inputs: changes.inputs, shape, at: now, period, runs: history.runs + 1 });
    if (!changes.acting) history.idle++;
    anyClock ||= history.runs >= TICKS;
  }
  // What an action has set running may be a figure that counts up to its value, or a slide that will end.
  const isOwn = changes.inputs > 0 && history.firstInput === changes.inputs && now - history.began < OWN_RUN_MS;
  return (history.runs >= TICKS && !isOwn) || history.idle >= IDLE_CHANGES;
}

/** Remembers an alert, which may be gone before anyone looks, and a sign that the page is at work. @param {Node} node */
function noteMessage(node) {
  if (!changes.inputs || !(node instanceof HTMLElement) || plain(node).childElementCount > 4) return;
  const text = squeeze(plain(node).textContent ?? "").slice(0, 300);
  if (AT_WORK.test(text) && !plain(node).closest(TITLES)) working.sign = { el: node, text };
  else if (text && alerts.size < 3 && plain(node).closest("[role=alert]") && plain(node).checkVisibility()) alerts.set(text, node);
}

/** @param {{el: Element, name: string}} flag */
export const flagHolds = ({ el, name }) => plain(el).isConnected && /^(running|loading|saving|submitting|busy)$/i.test(plain(el).getAttribute(name) ?? "");

/** While a page loads, many small parts are loading by themselves. @param {Element} el @param {string} name */
function noteState(el, name) {
  if (flagHolds({ el, name }) && (changes.inputs || rectOf(el).height > innerHeight / 2)) working.flag = { el, name };
}

/** @param {Element} el @param {string} text */
export const stillSays = (el, text) => plain(el).checkVisibility() && squeeze(plain(el).textContent ?? "").includes(text);

export const hasAlerts = () => alerts.size > 0;

/** The alerts that came and went since the last call. */
export function takeMissedAlerts() {
  const missed = [...alerts].filter(([text, el]) => !stillSays(el, text)).map(([text]) => text);
  alerts.clear();
  return missed;
}

/** Whether something was added, since the last call, to a drawing that is larger than an icon. */
export function takeRedrawn() {
  const { width = 0, height = 0 } = made.drawing?.getBoundingClientRect() ?? {};
  made.drawing = null;
  return width >= 200 && height >= 100;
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
  addEventListener("scroll", () => (changes.scrolledAt = performance.now()), { capture: true, passive: true });
}
