// Closed shadow roots are invisible from here. This lists likely hosts for the daemon to ask Chrome about.
import { closedRoots, plain } from "./dom.js";

const HOSTS = new Set("div span p section article aside main nav header footer blockquote body h1 h2 h3 h4 h5 h6".split(" "));
/** How many unremarkable elements are asked about in one walk. */
const ROUTINE_CHECKS = 60;
/** @type {WeakSet<Element>} */
const asked = new WeakSet();
/** @type {Element[]} */
let likely = [];
/** @type {Element[]} */
let routine = [];

/** @param {Element} el @param {string} tag @param {boolean} hollow whether it takes up room and holds nothing */
export function suspect(el, tag, hollow) {
  if (HOSTS.has(tag)) {
    if (hollow && !asked.has(el)) likely.push(el);
    else if (routine.length <= ROUTINE_CHECKS && !asked.has(el) && hidesContent(el)) routine.push(el);
  } else if (tag.includes("-") && !asked.has(el) && plain(el).matches(":defined")) likely.push(el);
}

/** A script that attaches a root to a standard element mostly finds it by an id or a class. @param {Element} el */
const hidesContent = (el) => el.hasAttribute("id") || (!el.firstChild && el.hasAttributes());

export const suspectCount = () => likely.length + routine.length;

export function takeSuspects() {
  const hosts = [...likely, ...routine];
  for (const host of hosts) asked.add(host);
  likely = [];
  routine = [];
  return hosts;
}

/** Records the closed roots that `node` is, or is in. Returns whether any was new. @param {Node} node */
export function noteRoots(node) {
  let found = false;
  for (let root = plain(node).getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    if (root.mode === "open" || closedRoots.has(root.host)) continue;
    closedRoots.set(root.host, root);
    found = true;
  }
  return found;
}
