// Accessible names, after the rules that Chrome follows, and clues for what has none.
import { childrenOf, closest, plain, rootOf, squeeze } from "./dom.js";
import { ICON_FONT, forgetWorded, generatedText, mayHaveWords } from "./generated.js";
import { isSecret } from "./roles.js";

const NAMED_BY_CONTENT = new Set(
  "link button checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem gridcell".split(" "),
);
/** @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelIndexes = new Map();

/** What is learnt for naming holds for one call into the page. `labels` would search the document for every field. */
export function forgetNaming() {
  labelIndexes.clear();
  forgetWorded();
}

/** @param {Element} el */
export function labelsOf(el) {
  const root = rootOf(el);
  let index = labelIndexes.get(root);
  if (!index) {
    labelIndexes.set(root, (index = new Map()));
    for (const label of root.querySelectorAll("label")) {
      if (label.control) index.set(label.control, [...(index.get(label.control) ?? []), label]);
    }
  }
  return index.get(el) ?? [];
}

/**
 * @param {Element} el
 * @param {Element} named the control that is being named, which adds nothing to its own name
 * @param {{hidden?: boolean, generated?: boolean}} take whether undisplayed text and CSS text count
 * @returns {string}
 */
function contentOf(el, named, take) {
  let text = "";
  for (const node of childrenOf(el)) {
    if (node instanceof Text) text += node.data;
    else if (node instanceof Element && node !== named) text += contribution(node, named, take);
  }
  return take.generated ? generatedText(el, "::before") + text + generatedText(el, "::after") : text;
}

/** @param {Element} node @param {Element} named @param {{hidden?: boolean, generated?: boolean}} take */
function contribution(node, named, take) {
  const el = plain(node);
  const tag = el.localName;
  if (tag === "script" || tag === "style" || tag === "noscript") return "";
  // The items of a subtree or a submenu have names of their own.
  if (/^(group|menu)$/.test(el.role ?? "") && /^(tree|menu)item/.test(plain(named).role ?? "")) return "";
  const style = getComputedStyle(node);
  const { display } = style;
  if (!take.hidden && (display === "none" || el.ariaHidden === "true" || style.visibility !== "visible")) return "";
  if (node instanceof HTMLSelectElement) return ` ${node.selectedOptions[0]?.label ?? ""} `;
  if (node instanceof HTMLInputElement && !/checkbox|radio|file/.test(node.type)) {
    return isSecret(node) ? " " : ` ${node.value} `;
  }
  const given = tag === "img" ? (el.ariaLabel ?? el.getAttribute("alt") ?? el.getAttribute("title")) : el.ariaLabel;
  if (given?.trim()) return ` ${given} `;
  if (tag === "svg") return ` ${el.querySelector("title,text")?.textContent ?? ""} `;
  const text = contentOf(node, named, take);
  return tag === "br" || (display !== "inline" && display !== "contents") ? ` ${text} ` : text;
}

/** A name that the author gave outright. @param {Element} node */
export function givenName(node) {
  const el = plain(node);
  if (el.hasAttribute("aria-labelledby")) {
    const parts = (el.ariaLabelledByElements ?? []).map(
      (source) => source.ariaLabel ?? contentOf(source, node, { hidden: !plain(source).checkVisibility() }),
    );
    const name = squeeze(parts.join(" "));
    if (name) return name;
  }
  const given = el.getAttribute("aria-label") ?? (el.localName === "img" ? el.getAttribute("alt") : null);
  return given ? squeeze(given) : "";
}

/** The name that its labels, or its own content, give it. @param {Element} el @param {string} role */
export function naturalName(el, role) {
  const isField = el instanceof HTMLInputElement || el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement;
  if (isField || el instanceof HTMLButtonElement) {
    const name = squeeze(labelsOf(el).map((label) => contentOf(label, el, {})).join(" "));
    if (name) return name;
  }
  if (el instanceof HTMLInputElement && role === "button") {
    return squeeze(el.alt || el.value || { submit: "Submit", image: "Submit", reset: "Reset" }[el.type] || "");
  }
  if (isField || !NAMED_BY_CONTENT.has(role)) return "";
  const only = el.firstChild;
  const quick = role === "link" && !mayHaveWords(el) && (only instanceof Text && !only.nextSibling ? only.data : contentOf(el, el, {}));
  return squeeze((quick && quick.trim()) || contentOf(el, el, { generated: true }).replace(ICON_FONT, ""));
}

/** The name of last resort. @param {Element} node */
export function hintedName(node) {
  for (const attribute of ["title", "placeholder", "aria-placeholder", "data-placeholder", "alt"]) {
    const hint = plain(node).getAttribute(attribute)?.trim();
    if (hint) return squeeze(hint);
  }
  return "";
}

/** @param {Element} el @param {string} role */
export const nameOf = (el, role) => givenName(el) || naturalName(el, role) || hintedName(el);

/** Its last class that is no passing state; or its wrapper's, where that says the same and more. @param {Element} el */
function classClue(el) {
  /** @param {Element | null} one */
  const last = (one) => [...(one ? plain(one).classList : [])].findLast((name) => !/hover|mouse(over|out)|focus|active|selected|dragging/i.test(name)) ?? "";
  const [own, outer] = [last(el), last(el.parentElement)];
  return own && outer.startsWith(own) ? outer : own;
}

/** The best word for an icon: a tooltip, its picture's name, its class, or where it leads. @param {Element} el */
export function iconClue(el) {
  const parts = [el, ...plain(el).querySelectorAll("*")].slice(0, 8).map(plain);
  /** @param {...string} attributes */
  const values = (...attributes) => parts.flatMap((part) => attributes.map((name) => part.getAttribute(name) ?? ""));
  /** @param {string[]} texts @param {RegExp} pattern */
  const picked = (texts, pattern) => texts.flatMap((text) => text.split(/\s+/)).map((text) => pattern.exec(text)?.[1]);
  const [titled, words] = [closest(el, "[title]"), squeeze(plain(el).textContent?.replace(ICON_FONT, "") ?? "")];
  const clues = [
    ...values("aria-label", "title", "alt", "data-tooltip", "data-title", "data-original-title", "data-icon", "icon"),
    titled && !plain(titled).textContent?.trim() ? titled.getAttribute("title") : "",
    // Longer words are those of a closed menu.
    words.length <= 40 ? words : "",
    ...picked(values("class"), /(?:icon|^fa|^bi|^mdi|^lucide|^ti)[-_]+(?!solid|regular|light|fw|lg|sm|only|b(?:utto|t)n)(.+)/i),
    ...picked(values("xlink:href", "href").slice(2), /#(.+)/),
    ...picked(values("src"), /^(?!data:).*?([^/]+)\.\w+(?:\?.*)?$/),
    ...values("data-testid", "data-action", "name", "id"),
    titled?.getAttribute("title"),
    ...picked(values("href"), /([^/#?]+)\/?(?:[?#].*)?$/),
    ...parts.map(classClue),
  ];
  return squeeze(clues.find((clue) => clue?.trim()) ?? "").slice(0, 40);
}

/** A few words by which an error can name any element. @param {Element} node */
export function sketch(node) {
  const el = /** @type {HTMLElement} */ (plain(node));
  const words = givenName(node) || squeeze(el.innerText ?? "") || hintedName(node);
  const mark = el.id ? `#${el.id}` : el.classList[0] ? `.${el.classList[0]}` : "";
  return `<${el.localName}${mark}>${words && ` "${words.slice(0, 80)}"`}`;
}
