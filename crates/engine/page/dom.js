// The flat tree as a person sees it, and the numbers by which the daemon knows elements.

/** @type {WeakMap<Node, ShadowRoot>} */
export const closedRoots = new WeakMap();
/** @type {WeakMap<Element, number>} */
const ids = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elements = new Map();
const collected = new FinalizationRegistry((/** @type {number} */ id) => elements.delete(id));
let lastId = 0;

/** A failure that the daemon reports under `code`. */
export class Refusal {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    this.code = code;
    this.message = message;
  }
}

/** @param {Element} el */
export function idOf(el) {
  let id = ids.get(el);
  if (id === undefined) {
    ids.set(el, (id = ++lastId));
    elements.set(id, new WeakRef(el));
    collected.register(el, id);
  }
  return id;
}

/** @param {number} id */
export const elementOf = (id) => elements.get(id)?.deref();

/** @param {number} id */
export function byId(id) {
  const el = elementOf(id);
  if (!el || !plain(el).isConnected) throw new Refusal("stale_ref", "the element has left the page");
  return /** @type {HTMLElement} */ (el);
}

/**
 * A form's fields shadow its properties (`<input name=id>`), so a form is read through its prototype.
 * @template {Node} T
 * @param {T} node
 * @returns {T}
 */
export function plain(node) {
  if (!(node instanceof HTMLFormElement)) return node;
  return new Proxy(node, {
    get(form, key) {
      const value = Reflect.get(HTMLFormElement.prototype, key, form);
      return typeof value === "function" ? value.bind(form) : value;
    },
  });
}

/** @param {Element} el */
export const shadowOf = (el) => plain(el).shadowRoot ?? closedRoots.get(el);

/** @param {Node} node */
export const rootOf = (node) => /** @type {Document | ShadowRoot} */ (plain(node).getRootNode());

/** @param {Element} el */
export const rectOf = (el) => plain(el).getBoundingClientRect();

/** @param {Node} node @returns {HTMLElement | null} */
export function parentOf(node) {
  const { parentNode, assignedSlot } = /** @type {HTMLElement} */ (plain(node));
  if (assignedSlot || !parentNode) return assignedSlot;
  if (parentNode instanceof ShadowRoot) return /** @type {HTMLElement} */ (parentNode.host);
  for (const slot of closedRoots.get(parentNode)?.querySelectorAll("slot") ?? []) {
    if (slot.assignedNodes().includes(node)) return slot;
  }
  return parentNode instanceof Element ? /** @type {HTMLElement} */ (parentNode) : null;
}

/** @param {Element} el @returns {Iterable<Node>} */
export function childrenOf(el) {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  return assigned.length ? assigned : (shadowOf(el) ?? plain(el)).childNodes;
}

/** The nearest of `el` and its ancestors that passes. @param {Element | null} el @param {(el: HTMLElement) => unknown} test */
export function nearest(el, test) {
  let at = /** @type {HTMLElement | null} */ (el);
  while (at && !test(at)) at = parentOf(at);
  return at;
}

/** @param {Element | null} el @param {string} selector */
export const closest = (el, selector) => nearest(el, (at) => plain(at).matches(selector));

/** @param {Element} outer @param {Element | null} inner */
export const holds = (outer, inner) => !!nearest(inner, (at) => at === outer);

/** What a click at this point would hit. @param {number} x @param {number} y */
export function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  for (let inner; el && (inner = shadowOf(el)?.elementFromPoint(x, y)) && inner !== el && rootOf(inner) !== rootOf(el); ) {
    el = inner;
  }
  return el;
}

export function focused() {
  let el = document.activeElement;
  for (let inner; el && (inner = shadowOf(el)?.activeElement); ) el = inner;
  return /** @type {HTMLElement | null} */ (el);
}

/** Whether it is displayed and takes up room, itself or through what it holds. @param {Element} el @returns {boolean} */
export function isShown(el) {
  const style = getComputedStyle(el);
  if (style.display !== "contents") {
    if (!plain(el).checkVisibility({ visibilityProperty: true })) return false;
    const { width, height } = rectOf(el);
    if (width && height) return true;
    if (style.overflow !== "visible") return false;
  }
  return [...childrenOf(el)].some((child) => (child instanceof Element ? isShown(child) : hasArea(child)));
}

/** The picture that an image map, or an area of one, lies on, if it is shown. @param {Element} area */
export function imageOf(area) {
  const name = CSS.escape(`#${area.closest("map")?.name}`);
  return [...rootOf(area).querySelectorAll(`img[usemap="${name}"]`)].find(isShown);
}

/** @param {Node} node */
export function contentRect(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** @param {Node} node */
export function hasArea(node) {
  const { width, height } = contentRect(node);
  return width > 1 && height > 1;
}

/** @param {string} text */
export const squeeze = (text) => text.replace(/\s+/g, " ").trim();

/** @param {string} a @param {string} b */
export const sameWords = (a, b) => squeeze(a).toLowerCase() === squeeze(b).toLowerCase();
