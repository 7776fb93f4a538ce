// Decides whether a modal or a cover blocks the page, and marks the items that are behind it.
import { elementAt, holds, isShown, nearest, parentOf, rectOf } from "./dom.js";
import { BLOCKED, CONTROL, IN_VIEW, KIND } from "./items.js";
import { knownRoots } from "./watch.js";

/** @import { Items } from "./items.js" */

/** @param {Items} items @param {Element[]} covers positioned elements that fill the viewport */
export function markBlocked(items, covers) {
  const isFront = topLayerTest(items) ?? coverTest(items, covers);
  if (!isFront) return false;
  // An application that fills the window is no modal for lying over the last words of its splash screen.
  const behind = items.owners.flatMap((owner, i) => (isFront(owner) ? [] : [i]));
  if (behind.length <= 3 && items.owners.length > 20 && behind.every((i) => (items.heads[i] & KIND) !== CONTROL || items.bodies[i].startsWith("\t"))) {
    behind.reverse().forEach((i) => items.remove(i, 1));
    return false;
  }
  items.owners.forEach((owner, i) => (items.heads[i] = isFront(owner) ? items.heads[i] & ~BLOCKED : items.heads[i] | BLOCKED));
  return true;
}

/** Makes a test of ancestry cost one step for each element, however many ask. @template T @param {(el: Element) => T | undefined} own @param {T} otherwise */
function inherited(own, otherwise) {
  /** @type {Map<Element, T>} */
  const known = new Map();
  /** @param {Element | null} el @returns {T} */
  const resolve = (el) => {
    if (!el) return otherwise;
    if (!known.has(el)) known.set(el, own(el) ?? resolve(parentOf(el)));
    return /** @type {T} */ (known.get(el));
  };
  return resolve;
}

/** @param {Items} items */
function topLayerTest(items) {
  const modals = [document, ...knownRoots].flatMap((root) => [...root.querySelectorAll("dialog:modal")]).filter(isShown);
  if (!modals.length || !items.owners.length) return null;
  // A modal's backdrop takes every hit that the modal itself does not.
  const top = nearest(elementAt(1, 1), (el) => modals.includes(el)) ?? modals.at(-1);
  return inherited((el) => el === top || undefined, false);
}

/** @param {CSSStyleDeclaration} style */
const isRaised = (style) => style.position !== "static" || style.zIndex !== "auto" || style.transform !== "none";

/** @param {Items} items @param {Element[]} covers */
function coverTest(items, covers) {
  const spots = covers.length ? [[0.5, 0.5], [0.06, 0.5], [0.94, 0.5], [0.5, 0.06], [0.5, 0.94]] : [];
  const hits = spots.map(([x, y]) => elementAt(innerWidth * x, innerHeight * y));
  const taken = hits.map((hit) => nearest(hit, (el) => covers.includes(el)));
  const cover = taken.findLast((el) => el && taken.filter((other) => other === el).length > 1);
  if (!cover) return null;

  // What is positioned, and is not around the cover, lies wholly above it or wholly below.
  const layerOf = inherited(
    (el) => (el === cover || (isRaised(getComputedStyle(el)) && !holds(el, cover)) ? el : undefined),
    /** @type {Element | null} */ (null),
  );
  /** @type {Map<Element | null, boolean>} */
  const above = new Map([[cover, true]]);
  const inCover = inherited((el) => el === cover || undefined, false);
  items.owners.forEach((owner, i) => {
    const layer = layerOf(owner);
    if (!(items.heads[i] & IN_VIEW) || above.has(layer) || inCover(owner)) return;
    const { x, y, width, height } = rectOf(nearest(owner, (el) => rectOf(el).width > 1 && rectOf(el).height > 1) ?? owner);
    const hit = elementAt(x + width / 2, y + height / 2);
    const isToast = !!layer && getComputedStyle(layer).position === "fixed" && getComputedStyle(layer).pointerEvents === "none";
    const front = isToast || (layer ? holds(layer, hit) : !!hit && !layerOf(hit));
    // Under some other layer, it tells nothing.
    if (!front && !inCover(hit)) return;
    above.set(layer, front);
  });
  // What could not be tested is behind, unless it is part of something in front.
  const isFront = inherited((el) => above.get(el) || undefined, false);
  return !above.get(null) && items.owners.some((owner, i) => items.heads[i] & IN_VIEW && !isFront(owner)) ? isFront : null;
}
