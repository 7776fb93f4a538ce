// Walks the flat tree once, in reading order, and lists what a person could see or use.
import { Area, NOWHERE, innerArea, isPaintedOut, pageArea, paneState } from "./areas.js";
import { listening, repeats } from "./controls.js";
import { markBlocked } from "./cover.js";
import { byId, closedRoots, hasArea, plain, squeeze } from "./dom.js";
import { mayHaveWords } from "./generated.js";
import { BLOCKED, CELL, HEADING_SHIFT, IN_SCOPE, IN_VIEW, LINE, PINNED, SPACE } from "./items.js";
import {
  addAreas, addBlankCells, addCanvas, addClickable, addControl, addFigure, addGenerated, addHiddenFileInputs, controlCount, delegates,
  endListing, isFace, isUsable, items, startListing, visitControl, visitEmbedded, visitLabel, wrapsOneControl,
} from "./listing.js";
import { givenName } from "./names.js";
import { ANY_CONTROL, roleOf } from "./roles.js";
import { Setting } from "./setting.js";
import { suspect } from "./shadows.js";
import { blanksBefore, forgetTables } from "./tables.js";
import { addWords, isIndent, isLegible, keepsLines, listNumber } from "./text.js";
import { startWalk, watchRoot } from "./watch.js";

const SKIPPED = new Set("script style area head template noscript defs symbol title desc metadata clipPath mask".split(" "));
const OPAQUE = new Set("input select textarea video audio img progress meter iframe frame object embed".split(" "));
const HEADINGS = new Map([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, level]));
const ROWS = new Set("li tr article dialog row listitem alertdialog".split(" "));
const TALL_CELL = 200;

let viewport = NOWHERE;
/** @type {Element | null} */
let scope = null;
/** Elements that get a ref whatever they are. @type {Set<Element>} */
let pinned = new Set();
/** Positioned elements that fill the viewport. @type {Element[]} */
let covers = [];
/** @type {WeakMap<Element, number>} */
let listCounts = new WeakMap();

/** @param {{scope: number | null, pinned: number[], details: boolean}} options */
export function walk(options) {
  const version = startWalk();
  startListing();
  viewport = new Area(0, 0, innerWidth, innerHeight);
  scope = options.scope ? byId(options.scope) : null;
  pinned = new Set(options.pinned.map(byId));
  covers = [];
  listCounts = new WeakMap();
  forgetTables();
  const setting = new Setting();
  setting.area = setting.outerArea = pageArea(viewport);
  setting.details = options.details;
  const root = document.documentElement;
  if (root) visit(root, root, root.localName, 1, setting);
  const modal = markBlocked(items, covers);
  return { items: endListing(), version, modal };
}

/** @param {HTMLElement} node @param {HTMLElement} el the same, made `plain` @param {string} tag @param {number} depth @param {Setting} outer */
function visit(node, el, tag, depth, outer) {
  if (SKIPPED.has(tag)) return;
  const style = getComputedStyle(node);
  const { display } = style;
  if (display === "none" || display === "") return addHiddenFileInputs(node, depth, outer);
  if (tag === "map") addAreas(node, depth, outer);
  if (tag === "br") return items.separate(outer.inCell ? SPACE : LINE);

  const attributed = el.hasAttributes();
  const boxed = display !== "inline" && display !== "contents";
  let role = attributed || tag.length > 4 ? roleOf(el, tag) : "";
  const given = attributed && !role ? el.getAttribute("role") : null;
  const opaque = OPAQUE.has(tag);
  const setting = outer.copy();
  setting.inline = display === "inline";
  if (node === scope) setting.flags |= IN_SCOPE;
  if (attributed && !role) {
    if (el.inert) setting.flags |= BLOCKED;
    if (el.getAttribute("hidden") === "until-found") return;
  }

  let height = 0;
  if (boxed || opaque || tag === "svg") {
    const rect = el.getBoundingClientRect();
    height = rect.height;
    if (enterBox(node, tag, style, rect, setting, !!role) && !role && !opaque) {
      const state = paneState(el);
      if (state) addControl(node, "pane", givenName(node), depth, setting, state);
    }
  }
  if (style.opacity === "0" && !el.getAnimations().length) {
    setting.ghost = true;
    // A closed menu or tooltip, unlike a section that waits to fade in, lets clicks through.
    if (style.pointerEvents === "none" && style.position !== "static") setting.flags |= IN_VIEW;
  }

  const isCell = display === "table-cell" || (!!given && /cell$|header$/.test(given)) || role === "gridcell";
  const gap = isCell ? 0 : !boxed ? 0 : display.startsWith("inline") || outer.inCell ? SPACE : LINE;
  const level = HEADINGS.get(tag) ?? (given === "heading" ? Math.min(Number(el.ariaLevel) || 2, 6) : 0);
  if (level) setting.flags |= level << HEADING_SHIFT;
  if (gap) {
    items.separate(gap);
    items.open = false;
  }
  if (isCell) {
    setting.inCell = height < TALL_CELL;
    if (node instanceof HTMLTableCellElement) addBlankCells(blanksBefore(node), node, depth, setting);
    items.separate(setting.inCell ? CELL : LINE);
  } else if (tag === "table") {
    setting.inCell = false;
    items.separate(LINE);
  }
  if (tag === "pre" || tag === "code") setting.inCode = true;
  if (tag === "del" || tag === "s" || tag === "strike" || (attributed && !role && !setting.inCode && style.textDecorationLine === "line-through")) setting.struck = true;
  if (display === "list-item" && node instanceof HTMLLIElement && !setting.muted && setting.isSeen()) {
    const number = listNumber(node, listCounts);
    if (number) items.lead = number;
  }
  const start = items.heads.length;
  if (boxed && !role) placeWithin(el, given ?? tag, depth, setting);

  let descend = !opaque;
  let candidate = false;
  if (!role && tag === "label") role = visitLabel(/** @type {HTMLLabelElement} */ (node), depth, setting);
  else if (role) descend = visitControl(node, role, style, depth, setting) && descend;
  else {
    const pointer = !outer.inControl && style.cursor === "pointer";
    const listens = listening.has(node);
    // Where a list takes its rows' clicks, what can take the focus in a row is there to be clicked.
    const delegated = outer.heard && attributed && setting.row > 0 && !outer.inControl && el.hasAttribute("tabindex") && !level && tag !== "pre";
    const opensMenu = attributed && (tag === "li" || !!given) && /^(true|menu)$/.test(el.ariaHasPopup ?? "") && !el.querySelector(ANY_CONTROL);
    candidate = (pointer && !outer.pointer) || listens || delegated || opensMenu || (attributed && el.getAttribute("draggable") === "true");
    setting.heard ||= listens && depth > 3;
    // A list hands its cursor, and its clicks, to its rows.
    const isList = pointer && /^(ul|ol|table|tbody)$/.test(tag);
    candidate &&= !isList;
    setting.pointer = pointer && !(isList && !outer.pointer);
    if (!descend || tag === "svg" || given === "img" || given === "progressbar" || given === "meter") visitEmbedded(node, tag, style, depth, setting);
  }

  const controlsBefore = controlCount;
  if (descend) visitChildren(node, el, tag, style, depth, setting, height);
  if (pinned.size && pinned.has(node) && !role) addClickable(node, tag, start, depth, setting);
  else if (candidate && !isFace(node, start, setting) && isUsable(node, style, setting)) {
    const nested = controlCount > controlsBefore;
    if (setting.pointer && !outer.pointer ? !wrapsOneControl(start) && depth > 2 : !delegates(el, tag, start, nested)) {
      addClickable(node, tag, start, depth, setting);
    }
  } else if (tag === "canvas" && items.heads.length === start && style.visibility === "visible") addCanvas(node, depth, setting);

  if (attributed && (isCell || tag === "tr" || given === "row")) {
    const mark = /^(a|de)scending$/.test(el.ariaSort ?? "") ? `sorted ${el.ariaSort}` : !role && el.ariaSelected === "true" ? "selected" : "";
    if (mark) {
      items.separate(SPACE);
      addFigure(mark, "", node, depth, setting);
    }
  }
  if (isCell && el.nextElementSibling) {
    addBlankCells((items.heads.length === start ? 1 : 0) + (attributed && node instanceof HTMLTableCellElement ? node.colSpan - 1 : 0), node, depth, setting);
  }
  if (display === "list-item") items.lead = "";
  if (isCell && !setting.inCell) items.separate(LINE);
  else if (gap) items.separate(gap);
  if (boxed) items.open = false;
}

/**
 * Settles whether a box can be seen and where its content can. Returns whether it clips that content.
 * @param {HTMLElement} node @param {string} tag @param {CSSStyleDeclaration} style @param {DOMRect} rect
 * @param {Setting} setting @param {boolean} isControl
 */
function enterBox(node, tag, style, rect, setting, isControl) {
  const { position } = style;
  const floating = position === "absolute" || position === "fixed";
  if (floating) {
    setting.area = position === "fixed" && !plain(node).offsetParent ? viewport : setting.outerArea;
    if (rect.width >= viewport.right * 0.9 && rect.height >= viewport.bottom * 0.9) covers.push(node);
  }
  const cutAway = floating && /^rect\(([01]px,? ?){4}\)/.test(style.clip);
  if (cutAway || ((floating || rect.top < viewport.bottom) && /^(inset\((50|100)%|circle\(0(px|%))/.test(style.clipPath))) setting.area = NOWHERE;
  if ((floating || (rect.top < viewport.bottom && rect.bottom > 0)) && isPaintedOut(node, style)) setting.area = NOWHERE;
  if (position === "fixed" || position === "sticky") setting.flags |= PINNED;
  setting.clipped = !setting.area.reaches(rect);
  setting.flat = rect.width <= 1 || rect.height <= 1;
  setting.flags = setting.area.shows(rect, viewport) ? setting.flags | IN_VIEW : setting.flags & ~IN_VIEW;
  const clips = (setting.flat || !isControl) && tag !== "html" && style.overflow !== "visible" && !ownsViewport(tag);
  if (clips || (setting.flat && style.contentVisibility === "hidden")) {
    setting.area = innerArea(plain(node), style, rect, setting.area);
    setting.clipped ||= setting.flat;
    setting.muted ||= parseFloat(style.textIndent) < -900;
  }
  if (position !== "static") setting.outerArea = setting.area;
  return clips && !setting.clipped && /auto|scroll/.test(style.overflow) && style.visibility === "visible";
}

/** The body's overflow is the viewport's, unless the root has its own. @param {string} tag */
const ownsViewport = (tag) => tag === "body" && getComputedStyle(document.documentElement).overflow === "visible";

/** Notes the row and the place that controls within this box are in. @param {HTMLElement} el @param {string} kind @param {number} depth @param {Setting} setting */
function placeWithin(el, kind, depth, setting) {
  if (ROWS.has(kind) || (kind === "div" && repeats(el))) setting.row = depth;
  // An id with a digit in it may be made anew at each render.
  const { id } = el;
  const label = id && !/\d/.test(id) ? id : kind === "div" ? "" : kind;
  for (let i = 0; i < label.length; i++) setting.place = (setting.place * 31 + label.charCodeAt(i)) & 0xfffff;
}

/** @param {HTMLElement} node @param {HTMLElement} el @param {string} tag @param {CSSStyleDeclaration} style @param {number} depth @param {Setting} setting @param {number} height */
function visitChildren(node, el, tag, style, depth, setting, height) {
  const shadow = el.shadowRoot ?? closedRoots.get(node);
  if (shadow) watchRoot(shadow);
  const assigned = tag === "slot" && node instanceof HTMLSlotElement ? node.assignedNodes() : null;
  const folded = tag === "details" && !el.hasAttribute("open");
  /** @type {Node | null | undefined} */
  let child = assigned?.[0] ?? (shadow ?? el).firstChild;
  if (!shadow) suspect(node, tag, !child && (height > 0 || (tag === "span" && el.offsetWidth > 0)));
  // An element that is empty, and yet has a width, is asked even if its style sheet could not be read.
  const generates = !setting.muted && (mayHaveWords(node) || (!child && tag !== "td" && el.hasAttribute("class") && el.offsetWidth > 16));
  if (generates) addGenerated(node, "::before", style, depth, setting);
  if (!child && !setting.muted && el.title && !setting.control?.name.includes(squeeze(el.title)) && el.offsetWidth > 1 && style.visibility === "visible") addFigure("img", squeeze(el.title), node, depth, setting);
  /** @type {boolean | undefined} */
  let legible;
  for (let i = 1, isForm; child; child = assigned?.length ? assigned[i++] : (isForm ? plain(child) : child).nextSibling) {
    // A form's `nodeType` may be one of its fields, and then is no number.
    const type = child.nodeType;
    isForm = false;
    if (type === 1 || typeof type !== "number") {
      const inner = /** @type {HTMLElement} */ (child);
      const name = inner.localName;
      isForm = name === "form" || typeof name !== "string";
      if (!folded || name === "summary") visit(inner, isForm ? plain(inner) : inner, isForm ? "form" : name, depth + 1, setting);
      if (items.shared > depth) items.shared = depth;
    } else if (type === 3 && !folded) {
      const { data } = /** @type {Text} */ (child);
      const blank = !/\S/.test(data);
      if (blank && setting.inCode && isIndent(items, data, style) && isLegible(style, setting)) addWords(items, data, child, node, style, depth, setting);
      else if (blank && !(data.includes("\n") && items.gap < LINE)) items.separate(data ? SPACE : 0);
      else if (blank) items.separate(keepsLines(style) && !setting.inCell ? LINE : SPACE);
      else if ((legible ??= isLegible(style, setting)) && (!setting.flat || hasArea(child))) addWords(items, data, child, node, style, depth, setting);
    }
  }
  if (generates) addGenerated(node, "::after", style, depth, setting);
}
