// Checks where the real pointer events land, and holds back those that would go to the wrong element.
import { coverName, takesHit } from "./aim.js";
import { elementAt, isShown, plain, rectOf } from "./dom.js";
import { later } from "./settle.js";

const GUARDED = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
/** A guard whose command was cut off must not go on to swallow a person's clicks. */
const GUARD_LIFE_MS = 5000;

/** @type {{el: HTMLElement, box: DOMRect, pressed: boolean, clicked: boolean, cover: string | null, diverted: string | null, timer: number} | null} */
let guard = null;

/** @param {Event} event */
function check(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  const { el, box } = guard;
  const first = event.type === "pointerdown" && !guard.pressed;
  // A press can shift the layout, as when a field that it blurs grows an error line.
  const slipped = event.type === "pointerup" && !guard.clicked && plain(el).isConnected && hasSlipped(el, box);
  if (!guard.cover && (first || slipped)) {
    const hit = elementAt(event.clientX, event.clientY);
    if (!takesHit(el, hit)) guard.cover = hit ? coverName(hit, el) : "nothing";
    else guard.pressed = true;
  }
  if (event.type === "pointerup" && !guard.clicked && !guard.cover && event.button === 0) guard.diverted = diversion(el, elementAt(event.clientX, event.clientY));
  if (event.type === "pointerup") guard.clicked = true;
  if (guard.cover) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** A control that opens something acts on the press. Any other needs the release too. @param {HTMLElement} el @param {Element | null} hit */
function diversion(el, hit) {
  if (!plain(el).matches("a[href],button,[onclick],input[type=submit]") || plain(el).matches("[aria-haspopup],[aria-expanded],[role=option],[role=tab]")) return null;
  if (!plain(el).isConnected) return "replaced it";
  return hit && isShown(el) && !takesHit(el, hit) ? `covered it with ${coverName(hit, el)}` : null;
}

/** @param {Element} el @param {DOMRect} before */
function hasSlipped(el, before) {
  const now = rectOf(el);
  return now.width > 0 && Math.abs(now.x - before.x) + Math.abs(now.y - before.y) > 1;
}

/** @param {HTMLElement} el */
export function armGuard(el) {
  disarmGuard();
  guard = { el, box: rectOf(el), pressed: false, clicked: false, cover: null, diverted: null, timer: later(disarmGuard, GUARD_LIFE_MS) };
  for (const type of GUARDED) addEventListener(type, check, true);
}

/** Reports what the guard saw. A page that stops the events before us still shows what is hovered. */
export function disarmGuard() {
  if (!guard) return null;
  const { el, pressed, cover, diverted, timer } = guard;
  guard = null;
  clearTimeout(timer);
  for (const type of GUARDED) removeEventListener(type, check, true);
  const hovered = () => plain(el).matches(":hover") || !plain(el).isConnected;
  return { cover, diverted, pressed: pressed || (!cover && hovered()) };
}
