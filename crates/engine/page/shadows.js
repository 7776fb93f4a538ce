// Closed shadow roots are invisible from here. This lists likely hosts for the daemon to ask Chrome about.
import { closedRoots, plain } from "./dom.js";

const HOSTS = new Set("div span p section article aside main nav header footer blockquote body h1 h2 h3 h4 h5 h6".split(" "));
/** Standard elements seldom have a root. They are all asked about only when this few are new. */
const FEW = 60;
/** @type {WeakSet<Element>} */
const considered = new WeakSet();
/** @type {Element[]} */
let likely = [];
/** Those that a script can find by an id. @type {Element[]} */
let named = [];
/** @type {Element[]} */
let others = [];

/** @param {Element} el @param {string} tag @param {boolean} hollow whether it holds nothing, and yet takes up room */
export function suspect(el, tag, hollow) {
  const standard = HOSTS.has(tag);
  if (!(standard || tag.includes("-")) || considered.has(el) || (!standard && !plain(el).matches(":defined"))) return;
  // An empty element may be given its root later, and will then take up room.
  if (hollow || !standard || plain(el).firstChild) considered.add(el);
  else return;
  const list = hollow || !standard ? likely : named.length < FEW && el.id ? named : others;
  if (list !== others || others.length <= FEW) list.push(el);
}

export function suspectCount() {
  if (others.length > FEW) others = [];
  return likely.length + named.length + others.length;
}

export function takeSuspects() {
  const hosts = [...likely, ...named, ...others];
  [likely, named, others] = [[], [], []];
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
