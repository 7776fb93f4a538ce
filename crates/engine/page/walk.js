// Walks the flat tree once, in reading order, and lists what a person could see or use.
import { aboveListener, describeControl, isInputProxy, listening, repeats } from "./controls.js";
import { markBlocked } from "./cover.js";
import { byId, closedRoots, elementAt, hasArea, holds, idOf, imageOf, isShown, plain, squeeze } from "./dom.js";
import { CELL, CONTROL, DEPTH_SHIFT, FRAME, GAP, HEADING_SHIFT, FIGURE, IN_SCOPE, IN_VIEW, PINNED, Items, KIND, LINE, SPACE, TEXT, TICKING, BLOCKED } from "./items.js";
import { generatedWords, mayHaveWords } from "./generated.js";
import { givenName, hintedName, iconClue, labelsOf, naturalName } from "./names.js";
import { ANY_CONTROL, isToggle, roleOf } from "./roles.js";
import { Area, NOWHERE, innerArea, pageArea, paneState } from "./areas.js";
import { Setting } from "./setting.js";
import { blanksBefore, forgetTables } from "./tables.js";
import { addWords, isLegible, keepsLines, listNumber } from "./text.js";
import { suspect } from "./shadows.js";
import { isTicking, startWalk, watchRoot } from "./watch.js";

const SKIPPED = new Set("script style area head template noscript defs symbol title desc metadata clipPath mask".split(" "));
const OPAQUE = new Set("input select textarea video audio img progress meter iframe frame object embed".split(" "));
const HEADINGS = new Map([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, level]));
const ROWS = new Set("li tr article dialog row listitem alertdialog".split(" "));
const LISTS = /^(html|body|main|ul|ol|table|tbody|form|nav|label)$/;
const TALL_CELL = 200;

let items = new Items();
let viewport = NOWHERE;
let controlCount = 0;
/** @type {Element | null} */
let scope = null;
/** Elements that get a ref whatever they are. @type {Set<Element>} */
let pinned = new Set();
/** Positioned elements that fill the viewport. @type {Element[]} */
let covers = [];
/** @type {WeakMap<Element, number>} */
let listCounts = new WeakMap();
/** @type {HTMLInputElement[]} */
let fileInputs = [];

/** @param {{scope: number | null, pinned: number[], details: boolean}} options */
export function walk(options) {
  const version = startWalk();
  items = new Items();
  viewport = new Area(0, 0, innerWidth, innerHeight);
  scope = options.scope ? byId(options.scope) : null;
  pinned = new Set(options.pinned.map(byId));
  covers = [];
  listCounts = new WeakMap();
  forgetTables();
  fileInputs = [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("input[type=file]"))];
  const setting = new Setting();
  setting.area = setting.outerArea = pageArea(viewport);
  setting.details = options.details;
  const root = document.documentElement;
  if (root) visit(root, root, root.localName, 1, setting);
  const modal = markBlocked(items, covers);
  const wire = items.encode();
  items = new Items();
  return { items: wire, version, modal };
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
    candidate = (pointer && !outer.pointer) || listening.has(node) || (attributed && el.getAttribute("draggable") === "true");
    // A list hands its cursor, and its clicks, to its rows.
    const isList = pointer && /^(ul|ol|table|tbody)$/.test(tag);
    candidate &&= !isList;
    setting.pointer = pointer && !(isList && !outer.pointer);
    if (!descend || tag === "svg" || given === "img" || given === "progressbar" || given === "meter") visitEmbedded(node, tag, style, depth, setting);
  }

  const controlsBefore = controlCount;
  if (descend) visitChildren(node, el, tag, style, depth, setting, height);
  if (pinned.size && pinned.has(node) && !role) addClickable(node, tag, start, depth, setting);
  else if (candidate && isUsable(node, style, setting)) {
    const nested = controlCount > controlsBefore;
    if (setting.pointer && !outer.pointer ? !wrapsOneControl(start) && depth > 2 : !delegates(el, tag, start, nested)) {
      addClickable(node, tag, start, depth, setting);
    }
  }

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
  if (!child && !setting.muted && el.title && el.offsetWidth > 1 && style.visibility === "visible") addFigure("img", squeeze(el.title), node, depth, setting);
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
      if (blank && !(data.includes("\n") && items.gap < LINE)) items.separate(data ? SPACE : 0);
      else if (blank) items.separate(keepsLines(style) && !setting.inCell ? LINE : SPACE);
      else if ((legible ??= isLegible(style, setting)) && (!setting.flat || hasArea(child))) addWords(items, data, child, node, style, depth, setting);
    }
  }
  if (generates) addGenerated(node, "::after", style, depth, setting);
}

/** @param {HTMLElement} node @param {string} which @param {CSSStyleDeclaration} style @param {number} depth @param {Setting} setting */
function addGenerated(node, which, style, depth, setting) {
  const words = generatedWords(node, which);
  if (words && isLegible(style, setting)) addWords(items, ` ${words} `, null, node, style, depth, setting);
}

/** Something that is neither text nor a control. @param {string} kind @param {string} name @param {Element} el @param {number} depth @param {Setting} setting */
function addFigure(kind, name, el, depth, setting) {
  if (setting.isSeen()) items.add(setting.flags | FIGURE, `${name}\t${kind}`, el, depth);
}

/** @param {number} count @param {Element} cell @param {number} depth @param {Setting} setting */
function addBlankCells(count, cell, depth, setting) {
  for (let left = setting.inCell && !setting.clipped ? Math.min(count, 50) : 0; left > 0; left--) {
    items.separate(CELL);
    items.add(setting.flags, "", cell, depth);
  }
}

/** Frames, pictures and gauges. @param {HTMLElement} el @param {string} tag @param {CSSStyleDeclaration} style @param {number} depth @param {Setting} setting */
function visitEmbedded(el, tag, style, depth, setting) {
  if (!setting.isSeen() || setting.flat || style.visibility !== "visible") return;
  if (tag === "iframe" || tag === "frame" || tag === "object" || tag === "embed") {
    items.separate(LINE);
    items.add(setting.flags | FRAME, `${givenName(el) || hintedName(el)}\t${idOf(el)}`, el, depth);
    items.separate(LINE);
    controlCount++;
  } else if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) {
    addFigure("progress", `${givenName(el)} ${el.value} of ${el.max}`.trim(), el, depth, setting);
  } else if (el.role === "progressbar" || el.role === "meter") {
    const amount = el.ariaValueText ?? (el.ariaValueNow ? `${el.ariaValueNow} of ${el.ariaValueMax ?? 100}` : "");
    addFigure("progress", squeeze(`${givenName(el)} ${amount}`), el, depth, setting);
  } else if (!setting.muted) {
    const name = givenName(el) || (tag === "svg" ? squeeze(el.querySelector(":scope>title")?.textContent ?? "") : "");
    if (name) addFigure("img", name, el, depth, setting);
  }
}

/** Whether a person could point at it. @param {HTMLElement} node @param {CSSStyleDeclaration} style @param {Setting} setting */
function isUsable(node, style, setting) {
  if (setting.clipped || style.visibility !== "visible") return false;
  // Measuring an inline element is slow, and one that begins with legible text has a size.
  const { firstChild } = node;
  if (setting.inline && !setting.flat && !setting.ghost && firstChild instanceof Text && style.fontSize !== "0px" && /\S/.test(firstChild.data)) return true;
  const { x, y, width, height } = plain(node).getBoundingClientRect();
  if (width <= 1 || height <= 1) return isShown(node) && hasArea(node);
  return setting.isSeen() || holds(node, elementAt(x + width / 2, y + height / 2));
}

/**
 * A label speaks through its control's name, and stands in for a checkbox that is hidden.
 * @param {HTMLLabelElement} label @param {number} depth @param {Setting} setting
 */
function visitLabel(label, depth, setting) {
  const { control } = label;
  if (!control) return "";
  const standsIn = isToggle(control) && (labelsOf(control).find(isShown) ?? null) === label;
  if (standsIn && setting.isSeen() && !isDrawn(control)) {
    addControl(control, roleOf(control, "input"), givenName(control) || naturalName(control, "") || iconClue(label), depth, setting, "");
  }
  setting.muted ||= (standsIn || control.checkVisibility({ visibilityProperty: true })) && !givenName(control);
  setting.inControl = true;
  return "label";
}

/** @param {HTMLElement} el */
function isDrawn(el) {
  const { width, height, right } = el.getBoundingClientRect();
  const style = getComputedStyle(el);
  const cut = style.clip !== "auto" || style.clipPath !== "none";
  return width > 1 && height > 1 && right + scrollX > 0 && !cut && style.opacity !== "0" && style.visibility === "visible";
}

/**
 * Lists a control. Returns whether what it holds has more to show.
 * @param {HTMLElement} node @param {string} role @param {CSSStyleDeclaration} style @param {number} depth @param {Setting} setting
 */
function visitControl(node, role, style, depth, setting) {
  const el = plain(node);
  if (role !== "link" && isToggle(node) && !isDrawn(node) && labelsOf(node).some(isShown)) return false;
  const typed = role === "textbox" || role === "combobox" || role === "searchbox";
  const usable = role === "file" || isUsable(node, style, setting) || (typed && style.visibility === "visible" && isInputProxy(node));
  if (!usable) return true;
  const given = givenName(node);
  const natural = given ? "" : naturalName(node, role);
  const nameless = !given && !natural;
  const clued = nameless && !typed && !(node instanceof HTMLInputElement && role !== "button") && role !== "listbox";
  addControl(node, role, given || natural || hintedName(node) || (clued ? iconClue(node) : ""), depth, setting, "");
  const nests = !!el.firstElementChild && (aboveListener.has(node) || !!el.querySelector(ANY_CONTROL));
  if (typed && (el.isContentEditable || !nests)) return false;
  setting.inControl = role !== "listbox";
  setting.muted = !!natural || (!!given && given.toLowerCase().includes(squeeze(el.textContent ?? "").toLowerCase()));
  if (role === "treeitem") setting.row = depth;
  return nests || !setting.muted || role === "listbox" || !!el.shadowRoot;
}

/** @param {HTMLElement} node @param {string} role @param {string} name @param {number} depth @param {Setting} setting @param {string} state */
function addControl(node, role, name, depth, setting, state) {
  setting.states = state;
  const flags = isTicking(node) ? setting.flags | TICKING : setting.flags;
  if (role === "pane") items.separate(LINE);
  items.add(flags | CONTROL, describeControl(node, role, name, setting), node, depth);
  setting.states = "";
  if (role !== "pane") controlCount++;
}

/** @param {HTMLElement} node @param {number} depth @param {Setting} setting */
function addHiddenFileInputs(node, depth, setting) {
  const hidden = node instanceof HTMLInputElement && node.type === "file" ? [node] : fileInputs.filter((input) => plain(node).contains(input));
  for (const input of hidden) {
    if (input !== node && plain(node).textContent?.trim() && !labelsOf(input).some(isShown)) continue;
    addControl(input, "file", givenName(input) || naturalName(input, "file") || hintedName(input) || input.name, depth, setting, " hidden");
  }
}

/** The links of an image map. @param {HTMLElement} map @param {number} depth @param {Setting} setting */
function addAreas(map, depth, setting) {
  if (!imageOf(map) || !setting.isSeen()) return;
  for (const area of /** @type {NodeListOf<HTMLElement>} */ (map.querySelectorAll("area[href]"))) {
    addControl(area, "link", givenName(area) || hintedName(area) || iconClue(area), depth, setting, "");
  }
}

/** @param {number} start */
const wrapsOneControl = (start) => items.heads.length === start + 1 && (items.heads[start] & KIND) === CONTROL;

/**
 * Whether its listener is there for what it holds, and not for itself.
 * @param {HTMLElement} el @param {string} tag @param {number} start @param {boolean} nested
 */
function delegates(el, tag, start, nested) {
  if (tag === "canvas") return false;
  if (LISTS.test(tag) || wrapsOneControl(start)) return true;
  const peer = [el.nextElementSibling, el.previousElementSibling].some((other) => other?.localName === tag && listening.has(other));
  if (peer || el.draggable) return items.heads.length - start > 40;
  const first = el.firstElementChild;
  const list = !!first && (/^(ul|ol|table)$/.test(first.localName) || (el.childElementCount > 2 && repeats(plain(first))));
  return nested || list || items.heads.length - start > 4 || el.offsetHeight * el.offsetWidth > (viewport.right * viewport.bottom) / 2;
}

/**
 * Turns what was listed from `start` into a control, named by its first words.
 * @param {HTMLElement} node @param {string} tag @param {number} start @param {number} depth @param {Setting} setting
 */
function addClickable(node, tag, start, depth, setting) {
  const { heads, bodies } = items;
  const given = givenName(node);
  let end = start;
  /** @param {number} at */
  const isWords = (at) => at < heads.length && [TEXT, FIGURE].includes(heads[at] & KIND) && (at === start || (heads[at] & GAP) <= SPACE);
  while (isWords(end)) end++;
  const words = squeeze(bodies.slice(start, end).map((body) => body.split("\t")[0].replaceAll("\r", "")).join(" "));
  const role = tag === "canvas" ? tag : plain(node).getAttribute("draggable") === "true" ? "draggable" : "clickable";
  const name = given || words || hintedName(node) || (heads.length > start ? "" : iconClue(node));
  const body = describeControl(node, role, name, setting);
  if (heads.length === start) items.add(setting.flags | CONTROL, body, node, depth);
  else {
    const head = (heads[start] & ~KIND) | CONTROL;
    if (name.includes(words) && end > start) items.remove(start, end - start);
    else heads[start] = (heads[start] & ((1 << DEPTH_SHIFT) - 1) & ~GAP) | SPACE | (depth << DEPTH_SHIFT);
    items.insert(start, head, body, node);
  }
  controlCount++;
}
