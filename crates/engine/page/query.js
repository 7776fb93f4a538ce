// Finds elements by CSS selector or by role and name, in the document and its shadow roots.
import { Refusal, idOf, isShown, plain, sameWords, shadowOf } from "./dom.js";
import { givenName } from "./names.js";
import { knownRoots, version, walkedVersion } from "./watch.js";

/** @type {Record<string, string>} */
const IMPLICIT = {
  heading: "h1,h2,h3,h4,h5,h6", img: "img", dialog: "dialog", form: "form", table: "table", row: "tr", cell: "td",
  columnheader: "th", list: "ul,ol", listitem: "li", navigation: "nav", main: "main", region: "section",
  article: "article", group: "fieldset,details", frame: "iframe,frame",
};

/** @param {Document | ShadowRoot} root @param {(Document | ShadowRoot)[]} found */
function rootsUnder(root, found) {
  found.push(root);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let el; (el = walker.nextNode()); ) {
    const shadow = shadowOf(/** @type {Element} */ (el));
    if (shadow) rootsUnder(shadow, found);
  }
  return found;
}

/** @param {string} selector */
function matching(selector) {
  /** @param {(Document | ShadowRoot)[]} roots */
  const search = (roots) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  try {
    // An unchanged page has no visible shadow root that the last walk did not meet.
    const known = version() === walkedVersion ? search([document, ...knownRoots]) : [];
    const found = known.length ? known : search(rootsUnder(document, []));
    return found.length ? found : acrossRoots(selector);
  } catch {
    throw new Refusal("bad_target", "is not a ref, a CSS selector or role \"name\"");
  }
}

/** `host-element button`: a descendant step may enter a shadow root. @param {string} selector */
function acrossRoots(selector) {
  const steps = selector.match(/(?:\[[^\]]*\]|\([^)]*\)|\s*[>+~,]\s*|\S)+/g) ?? [];
  if (steps.length < 2 || selector.includes(",")) return [];
  const roots = rootsUnder(document, []);
  if (roots.length < 2) return [];
  /** @param {Set<Element>} outer @param {Node | null} node @returns {boolean} */
  const under = (outer, node) => {
    const parent = node instanceof ShadowRoot ? node.host : node && plain(node).parentNode;
    return !!parent && (outer.has(/** @type {Element} */ (parent)) || under(outer, parent));
  };
  const found = steps.map((step) => roots.flatMap((root) => [...root.querySelectorAll(step)]));
  return found.reduce((outer, inner) => inner.filter(under.bind(null, new Set(outer))));
}

/** @param {Element[]} found */
const split = (found) => ({ shown: found.filter(isShown).map(idOf), all: found.slice(0, 2).map(idOf) });

/** @param {string} selector */
export const bySelector = (selector) => split(matching(selector));

/** Parts of the page that are no controls: `dialog "Sign in"`, `heading "Prices"`. @param {string} role @param {string} name */
export function byRole(role, name) {
  const selector = [`[role="${CSS.escape(role)}"]`, IMPLICIT[role]].filter(Boolean).join();
  return split(
    matching(selector).filter((el) => {
      const title = plain(el).querySelector("caption,legend,summary,h1,h2,h3,h4,h5,h6");
      const names = [givenName(el), plain(el).getAttribute("title"), title?.textContent, plain(el).textContent];
      return names.some((text) => sameWords(text ?? "", name));
    }),
  );
}
