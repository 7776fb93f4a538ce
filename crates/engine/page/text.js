// Adds a page's words to a walk's items.
import { contentRect } from "./dom.js";
import { CELL, IN_VIEW, LINE, SPACE, TICKING } from "./items.js";
import { isTicking } from "./watch.js";

/** @import { Items } from "./items.js" */
/** @import { Setting } from "./setting.js" */

const WORDLY = /[\p{L}\p{N}$€£%]/u;
/** One indented line. Where a cell holds a line of code, the line's end may be in it too. */
const INDENTED = /^( {2}|\t)([^\n]*|[ \t]*\S[^\n]*\n)$/;
/** @type {Node | null} */
let lastNode = null;

/** @param {CSSStyleDeclaration} style */
export const keepsLines = (style) => style.getPropertyValue("white-space-collapse") !== "collapse";

/** @param {CSSStyleDeclaration} style @param {Setting} setting */
export function isLegible(style, setting) {
  if (setting.muted || !setting.isSeen() || style.visibility !== "visible" || style.fontSize === "0px") return false;
  // Clear letters still show where a gradient or an outline paints them.
  const isClear = setting.flags & IN_VIEW && /^rgba.*, 0\)$/.test(style.color);
  return !isClear || style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px" || style.backgroundClip === "text";
}

/** Whether it begins a line or a cell with spaces that are kept, as a line of code does. @param {Items} items @param {string} data @param {CSSStyleDeclaration} style */
export const isIndent = (items, data, style) => items.gap >= CELL && INDENTED.test(data) && style.getPropertyValue("white-space-collapse") === "preserve";

/** What parts two runs of letters that touch in the markup, and not on the screen. @param {Node} before @param {Node} after */
function seam(before, after) {
  const [a, b] = [contentRect(before), contentRect(after)];
  if (b.bottom < a.bottom - 2 && b.top > a.top - a.height && /\d$/.test(before.textContent ?? "")) return "^";
  return b.left - a.right > 2 || a.left - b.right > 2 ? " " : "";
}

/**
 * @param {Items} items @param {string} data @param {Node | null} node the text node, unless CSS made the text
 * @param {Element} owner @param {CSSStyleDeclaration} style @param {number} depth @param {Setting} setting
 */
export function addWords(items, data, node, owner, style, depth, setting) {
  const flags = isTicking(owner) ? setting.flags | TICKING : setting.flags;
  const touches = items.open && !items.gap && node && lastNode && lastNode.parentNode !== node.parentNode && !setting.inCode;
  if (touches && lastNode && WORDLY.test(data[0]) && WORDLY.test(items.lastCharacter)) data = seam(lastNode, node) + data;
  lastNode = node;
  const preformatted = data.includes("\n") && !setting.inCell && keepsLines(style);
  let first = true;
  for (const line of preformatted ? data.split("\n") : [data]) {
    if (!first) items.separate(LINE);
    first = false;
    const spaced = /\s\s|[^\S ]/.test(line) ? line.replace(/\s+/g, " ") : line;
    const text = spaced.trim();
    const indent = (preformatted ? items.gap === LINE : isIndent(items, line, style)) ? line.replaceAll("\t", "    ").match(/^ */)?.[0] : "";
    if (spaced.startsWith(" ")) items.separate(SPACE);
    if (text || indent) items.addText(flags, indent + (setting.struck && text ? `~~${text}~~` : text), owner, depth);
    if (text && spaced.endsWith(" ")) items.separate(SPACE);
  }
}

/** An item's number in an ordered list. @param {HTMLLIElement} item @param {WeakMap<Element, number>} counts the last number in each list */
export function listNumber(item, counts) {
  const list = item.parentElement;
  if (!(list instanceof HTMLOListElement) || getComputedStyle(item).listStyleType !== "decimal") return "";
  const last = counts.get(list);
  const next = last === undefined ? (list.reversed && !list.hasAttribute("start") ? list.childElementCount : list.start) : last + (list.reversed ? -1 : 1);
  counts.set(list, item.value || next);
  return `${item.value || next}.`;
}
