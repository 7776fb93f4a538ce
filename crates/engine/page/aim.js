// Brings an element into view and finds a point at which the pointer would hit it.
import { drawnInstead, isInputProxy } from "./controls.js";
import { Refusal, closest, contentRect, elementAt, holds, imageOf, isShown, nearest, parentOf, plain, rectOf, rootOf } from "./dom.js";
import { labelsOf, sketch } from "./names.js";
import { ANY_CONTROL, controlRole, isDisabled, isToggle } from "./roles.js";
import { allAnimations, isTransition, nextFrame } from "./settle.js";
import { changes } from "./watch.js";

const SPOTS = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.2], [0.5, 0.8], [0.06, 0.5], [0.94, 0.5], [0.06, 0.1], [0.94, 0.1], [0.06, 0.9], [0.94, 0.9]];
const FIELDS = "input,select,textarea,[role=combobox],[role=textbox],[contenteditable]";

/** @param {Element} el */
const isSizeable = (el) => rectOf(el).width > 4 && rectOf(el).height > 4;

/** What a person points at to use `el`, best first. @param {HTMLElement} el @returns {Element[]} */
function surfacesOf(el) {
  if (el instanceof HTMLAreaElement) return [imageOf(el)].filter((image) => !!image);
  const labels = isToggle(el) || el.matches?.("input[type=file]") ? labelsOf(el).filter(isShown) : [];
  const drawn = drawnInstead(el);
  if (drawn) return labels.length ? labels : [drawn].filter(isShown);
  const displayed = plain(el).checkVisibility({ visibilityProperty: true });
  if (displayed && plain(el).matches(FIELDS) && isInputProxy(el) && !labels.length) {
    const host = nearest(parentOf(el), (up) => rectOf(up).width > 20 && rectOf(up).height > 8);
    if (host) return isSizeable(el) ? [el, host] : [host];
  }
  return isShown(el) && (isSizeable(el) || !labels.length) ? [el, ...labels] : labels;
}

/** Whether a hit on `hit` goes to `surface`, and not to a control within it. @param {Element} surface @param {Element | null} hit @param {Element} el */
function isDirect(surface, hit, el) {
  const taker = nearest(hit, (up) => up === surface || up === el || controlRole(up));
  return taker === surface || taker === el;
}

/** Whether `hit` is another part of the widget that `el` belongs to. @param {HTMLElement} el @param {Element} hit */
function isSameWidget(el, hit) {
  const link = closest(hit, "a[href]");
  if (link && el instanceof HTMLAnchorElement) return link.getAttribute("href") === el.getAttribute("href");
  if (labelsOf(el).some((label) => holds(label, hit)) && !link) return true;
  const root = rootOf(el);
  if (root instanceof ShadowRoot && hit === root.host && holds(el, root.querySelector("slot"))) return true;
  if (!plain(el).matches(FIELDS)) return false;
  const widget = nearest(el, (up) => holds(up, hit));
  const taker = nearest(hit, (up) => up === widget || controlRole(up));
  if (!widget || taker !== widget) return false;
  const snug = rectOf(widget).height <= Math.max(rectOf(el).height * 1.5, 64);
  return snug && plain(widget).querySelectorAll(FIELDS).length < 4 && getComputedStyle(hit).position !== "fixed";
}

/** Whether input at `hit` is input for `el`. @param {HTMLElement} el @param {Element | null} hit */
export const takesHit = (el, hit) => !!hit && (hit === el || surfacesOf(el).some((surface) => holds(surface, hit)) || isSameWidget(el, hit));

/** Names what is in the way, by the nearest part of it that has words. @param {Element} hit @param {Element} el */
export function coverName(hit, el) {
  const worded = nearest(hit, (up) => holds(up, el) || plain(up).innerText?.trim() || plain(up).matches(ANY_CONTROL));
  return sketch(worded && !holds(worded, el) ? worded : hit);
}

/** @param {Element} surface */
function pointsOn(surface) {
  const boxes = [...plain(surface).getClientRects(), contentRect(surface)].filter((box) => box.width && box.height).slice(0, 4);
  let clip = new DOMRect(0, 0, innerWidth, innerHeight);
  const pane = nearest(parentOf(surface), (up) => plain(up).scrollHeight > plain(up).clientHeight + 4 && /auto|scroll/.test(getComputedStyle(up).overflowY));
  if (pane && boxes[0] && boxes[0].height > rectOf(pane).height) clip = overlap(clip, rectOf(pane));
  const parts = boxes.map((box) => overlap(box, clip)).filter((part) => part.width >= 1 && part.height >= 1);
  return parts.flatMap((part) => SPOTS.map(([x, y]) => ({ x: part.x + part.width * x, y: part.y + part.height * y })));
}

/** From its picture's corner. @param {HTMLAreaElement} area */
function middleOf({ coords, shape }) {
  const numbers = coords.split(/[\s,]+/).map(Number).slice(0, /^circ/i.test(shape) ? 2 : undefined);
  return [0, 1].map((axis) => numbers.filter((_, i) => i % 2 === axis).reduce((sum, one, _, all) => sum + one / all.length, 0));
}

/** @param {DOMRect} a @param {DOMRect} b */
function overlap(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  return new DOMRect(x, y, Math.min(a.right, b.right) - x, Math.min(a.bottom, b.bottom) - y);
}

/** @param {HTMLElement} el @param {Element[]} surfaces @param {number[] | null} at */
function findPoint(el, surfaces, at) {
  let fallback, cover;
  if (el instanceof HTMLAreaElement) at ??= middleOf(el);
  for (const surface of surfaces) {
    for (const point of at ? [{ x: rectOf(surface).x + at[0], y: rectOf(surface).y + at[1] }] : pointsOn(surface)) {
      const hit = elementAt(point.x, point.y);
      if (isDirect(surface, hit, el)) return { point };
      if (takesHit(el, hit) && (at || !closest(hit, "a[href],button") || !holds(surface, closest(hit, "a[href],button")))) fallback ??= point;
      else cover ??= hit;
    }
  }
  return { point: fallback, cover };
}

/** @param {Element} el */
async function isMoving(el) {
  const transitions = allAnimations().filter(isTransition);
  const carries = transitions.some(({ effect }) => effect instanceof KeyframeEffect && effect.target && !effect.pseudoElement && holds(effect.target, el));
  if (!transitions.length && performance.now() - changes.restyledAt > 50) return false;
  // A transition that has only just begun has not moved anything in its first frame.
  if (carries) await nextFrame();
  const before = JSON.stringify(rectOf(el));
  await nextFrame();
  if (carries) await nextFrame();
  return JSON.stringify(rectOf(el)) !== before;
}

/**
 * One attempt. Throws the reason why the element cannot be used yet.
 * @param {HTMLElement} el
 * @param {{enabled: boolean, still: boolean, at: number[] | null}} needs
 */
export async function aim(el, needs) {
  const surfaces = surfacesOf(el);
  if (!surfaces.length) throw new Refusal("not_visible", "is not visible");
  if (needs.enabled && isDisabled(closest(el, ANY_CONTROL) ?? el)) throw new Refusal("disabled", "is disabled");
  if (needs.still && (await isMoving(surfaces[0]))) throw new Refusal("unstable", "is still moving");
  let { point, cover } = findPoint(el, surfaces, needs.at);
  const scrolled = !point;
  for (const block of /** @type {const} */ (["center", "end", "start"])) {
    if (point) break;
    const before = JSON.stringify(rectOf(surfaces[0]));
    plain(surfaces.at(-1) ?? el).scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    // Scrolling sets off sticky headers, lazy content and virtual lists.
    if (JSON.stringify(rectOf(surfaces[0])) !== before) await nextFrame().then(nextFrame);
    const found = findPoint(el, surfaces, needs.at);
    point = found.point;
    cover ??= found.cover;
  }
  if (point) return { ...point, scrolled };
  if (closest(el, "[inert]")) throw new Refusal("covered", "is in a part of the page that is inert");
  if (!cover) throw new Refusal("not_visible", "is outside the page's visible area");
  if (holds(cover, el)) throw new Refusal("covered", "does not take pointer events");
  throw new Refusal("covered", `is covered by ${coverName(cover, el)}`);
}

/** Where a frame's content starts in this document, and its scale. @param {HTMLElement} owner */
export function frameGeometry(owner) {
  const rect = rectOf(owner);
  const style = getComputedStyle(owner);
  const [scaleX, scaleY] = [rect.width / owner.offsetWidth || 1, rect.height / owner.offsetHeight || 1];
  const x = rect.x + (owner.clientLeft + parseFloat(style.paddingLeft)) * scaleX;
  return { x, y: rect.y + (owner.clientTop + parseFloat(style.paddingTop)) * scaleY, scaleX, scaleY };
}

/** Carries a point from a frame into this document, where it must hit that frame. @param {HTMLElement} owner @param {number} x @param {number} y */
export async function aimThrough(owner, x, y) {
  const rect = rectOf(owner);
  const frame = frameGeometry(owner);
  const at = [frame.x - rect.x + x * frame.scaleX, frame.y - rect.y + y * frame.scaleY];
  const top = rect.y + at[1];
  if (rect.height > innerHeight && (top < 0 || top >= innerHeight)) {
    scrollBy({ top: top - innerHeight / 2, behavior: "instant" });
    await nextFrame().then(nextFrame);
  }
  return aim(owner, { enabled: false, still: true, at });
}
