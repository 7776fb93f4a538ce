// The page as a document to read: its main content as plain HTML, and a table as rows.
import { Refusal, childrenOf, closest, isShown, plain, squeeze } from "./dom.js";
import { checkedState, controlRole, isSecret, isToggle, valueOf } from "./roles.js";

const KEPT = /^(h[1-6]|p|ul|ol|li|a|img|pre|code|blockquote|table|thead|tbody|tr|th|td|caption|b|strong|i|em|br|hr)$/;
const FURNITURE = "nav,aside,footer,dialog,[role=navigation],[role=banner],[role=contentinfo],[role=complementary],[role=search]";
const UNREAD = "script,style,noscript,template,svg,input,select,textarea,iframe";
const MOST_CELLS = 5e6;

/** @param {string} text */
const asHtml = (text) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** @param {Element} el */
const textLength = (el) => /** @type {HTMLElement} */ (plain(el)).innerText?.length ?? 0;

function mainContent() {
  const body = document.body ?? document.documentElement;
  const marked = [...document.querySelectorAll("main,[role=main],article")].filter(isShown).map((el) => ({ el, length: textLength(el) }));
  const longest = Math.max(0, ...marked.map(({ length }) => length));
  // The innermost part that still has nearly all of the text.
  return (longest > textLength(body) / 4 && marked.findLast(({ length }) => length >= longest * 0.9)?.el) || body;
}

/** @param {Element} node @param {Element} root @param {boolean} whole whether menus and side bars count @returns {string} */
function simplify(node, root, whole) {
  const el = plain(node);
  const style = getComputedStyle(node);
  const isFurniture = el.matches(FURNITURE) || (el.localName === "header" && root === document.body && !el.closest("article,section"));
  const isCut = style.position === "absolute" && (el.getBoundingClientRect().width <= 1 || el.getBoundingClientRect().right + scrollX < 0);
  if (node !== root && (el.matches(UNREAD) || style.display === "none" || isCut || (isFurniture && !whole))) return "";
  const legible = style.visibility === "visible" && style.fontSize !== "0px";
  let inner = "";
  for (const child of childrenOf(node)) inner += child instanceof Element ? simplify(child, root, whole) : child instanceof Text && legible ? asHtml(child.data) : "";
  if (node instanceof HTMLImageElement) return node.alt && legible ? `<img alt="${asHtml(node.alt)}" src="${node.src.startsWith("data:") ? "" : asHtml(node.src)}">` : "";
  if (node instanceof HTMLAnchorElement) return /^(https?|mailto|file):/.test(node.href) && inner.trim() ? `<a href="${asHtml(node.href)}">${inner}</a>` : inner;
  if (node instanceof HTMLPreElement) return `<pre><code>${asHtml(node.innerText)}</code></pre>`;
  const tag = KEPT.test(el.localName) ? el.localName : /^(inline|contents)/.test(style.display) ? "" : "div";
  return tag ? `<${tag}>${inner}${tag === "br" || tag === "hr" ? "" : `</${tag}>`}` : inner;
}

/** @param {Element | null} part */
export function readableHtml(part) {
  const root = part ?? mainContent();
  return simplify(root, root, !!part);
}

/** Its HTML, without the passwords that some frameworks copy into an attribute. @param {Element} el */
export function markup(el) {
  const fields = [el, ...plain(el).querySelectorAll("input[value]")].filter((field) => field instanceof HTMLInputElement && isSecret(field));
  return fields.reduce((html, { outerHTML }) => html.replaceAll(outerHTML, () => outerHTML.replace(/ value="[^"]*"/, "")), plain(el).outerHTML);
}

/** @param {HTMLElement} cell */
function cellText(cell) {
  const fields = [.../** @type {NodeListOf<HTMLElement>} */ (cell.querySelectorAll("input,select,textarea"))].filter(isShown);
  const values = fields.map((field) => (isToggle(field) ? checkedState(field) : valueOf(field, controlRole(field))));
  const words = fields.some((field) => field.localName === "select") ? "" : cell.innerText.trim();
  return [words, ...values].filter(Boolean).join(" ") || squeeze(cell.querySelector("img")?.alt ?? "");
}

/** A merged cell's text stands in each of the places that it covers. @param {HTMLElement} target */
export function tableRows(target) {
  const tables = "table,[role=table],[role=grid],[role=treegrid]";
  const table = plain(target).matches(tables) ? target : (plain(target).querySelector(tables) ?? closest(target, tables));
  if (!table) throw new Refusal("wrong_element", "is not a table");
  const rows = [...table.querySelectorAll("tr,[role=row]")].filter((row) => row.parentElement?.closest(tables) === table && isShown(row));
  /** @type {string[][]} */
  const grid = rows.map(() => []);
  let cells = 0;
  rows.forEach((row, top) => {
    const own = row instanceof HTMLTableRowElement ? row.cells : row.querySelectorAll("[role$=cell],[role$=header]");
    let column = 0;
    for (const cell of /** @type {HTMLElement[]} */ ([...own]).filter((one) => one.checkVisibility())) {
      while (grid[top][column] !== undefined) column++;
      const [wide, tall] = cell instanceof HTMLTableCellElement ? [cell.colSpan, cell.rowSpan || Infinity] : [Number(cell.ariaColSpan) || 1, Number(cell.ariaRowSpan) || 1];
      const text = cellText(cell);
      for (let at = top; at < top + tall && rows[at]?.parentElement === row.parentElement; at++) {
        if ((cells += wide) > MOST_CELLS) throw new Refusal("limit", `the table has over ${MOST_CELLS} cells`);
        for (let across = 0; across < wide; across++) grid[at][column + across] = text;
      }
    }
  });
  const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
  return grid.map((row) => Array.from({ length: width }, (_, at) => row[at] ?? ""));
}
