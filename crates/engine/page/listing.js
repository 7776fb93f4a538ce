// Decides what each kind of element adds to a walk's items: controls, labels, frames, figures.
import { aboveListener, describeControl, drawnInstead, isInputProxy, listening, repeats } from "./controls.js";
import { closest, elementAt, hasArea, holds, idOf, imageOf, isShown, plain, rectOf, squeeze } from "./dom.js";
import { generatedWords } from "./generated.js";
import { CELL, CONTROL, DEPTH_SHIFT, FIGURE, FRAME, GAP, Items, KIND, LINE, SPACE, TEXT, TICKING } from "./items.js";
import { givenName, hintedName, iconClue, labelsOf, naturalName } from "./names.js";
import { ANY_CONTROL, isToggle, roleOf } from "./roles.js";
import { addWords, isLegible } from "./text.js";
import { isTicking } from "./watch.js";

/** @import { Setting } from "./setting.js" */

const LISTS = /^(html|body|main|ul|ol|table|tbody|form|nav|label)$/;
const CONTAINERS = /^(toolbar|region|navigation|complementary|main|(alert)?dialog|tab(list|panel)|tree|menu(bar)?|list|grid|(radio)?group)$/;

/** Those of the walk that is under way. */
export let items = new Items();
export let controlCount = 0;
/** @type {HTMLInputElement[]} */
let fileInputs = [];

export function startListing() {
  fileInputs = [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("input[type=file]"))];
  items = new Items();
}

/** Returns the items on the wire, and lets go of their elements. */
export function endListing() {
  const wire = items.encode();
  items = new Items();
  return wire;
}

/** @param {HTMLElement} node @param {string} which @param {CSSStyleDeclaration} style @param {number} depth @param {Setting} setting */
export function addGenerated(node, which, style, depth, setting) {
  const words = generatedWords(node, which);
  if (words && isLegible(style, setting)) addWords(items, ` ${words} `, null, node, style, depth, setting);
}

/** Something that is neither text nor a control. @param {string} kind @param {string} name @param {Element} el @param {number} depth @param {Setting} setting */
export function addFigure(kind, name, el, depth, setting) {
  if (setting.isSeen()) items.add(setting.flags | FIGURE, `${name}\t${kind}`, el, depth);
}

/** @param {number} count @param {Element} cell @param {number} depth @param {Setting} setting */
export function addBlankCells(count, cell, depth, setting) {
  for (let left = setting.inCell && !setting.clipped ? Math.min(count, 50) : 0; left > 0; left--) {
    items.separate(CELL);
    items.add(setting.flags, "", cell, depth);
  }
}

/** Frames, pictures and gauges. @param {HTMLElement} el @param {string} tag @param {CSSStyleDeclaration} style @param {number} depth @param {Setting} setting */
export function visitEmbedded(el, tag, style, depth, setting) {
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
export function isUsable(node, style, setting) {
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
export function visitLabel(label, depth, setting) {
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
  return width > 1 && height > 1 && right + scrollX > 0 && !cut && style.opacity !== "0" && style.visibility === "visible" && !drawnInstead(el);
}

/** @param {HTMLElement} input */
function isSliderDrawn(input) {
  const thumb = drawnInstead(input);
  return !!thumb && isShown(thumb);
}

/**
 * Lists a control. Returns whether what it holds has more to show.
 * @param {HTMLElement} node @param {string} role @param {CSSStyleDeclaration} style @param {number} depth @param {Setting} setting
 */
export function visitControl(node, role, style, depth, setting) {
  const el = plain(node);
  if (role !== "link" && isToggle(node) && !isDrawn(node) && labelsOf(node).some(isShown)) return false;
  const typed = role === "textbox" || role === "combobox" || role === "searchbox";
  const usable = role === "file" || isUsable(node, style, setting) || (style.visibility === "visible" && (typed ? isInputProxy(node) : role === "slider" && isSliderDrawn(node)));
  if (!usable) return true;
  const given = givenName(node);
  const natural = given ? "" : naturalName(node, role);
  const nameless = !given && !natural;
  const clued = nameless && !typed && !(node instanceof HTMLInputElement && role !== "button") && role !== "listbox";
  const name = given || natural || hintedName(node) || (clued ? iconClue(node) : "");
  addControl(node, role, name, depth, setting, "");
  setting.control = { node, name };
  const nests = !!el.firstElementChild && (aboveListener.has(node) || !!el.querySelector(ANY_CONTROL));
  if (typed && (el.isContentEditable || !nests)) return false;
  setting.inControl = role !== "listbox";
  setting.muted = !!natural || (!!given && given.toLowerCase().includes(squeeze(el.textContent ?? "").toLowerCase()));
  if (role === "treeitem") setting.row = depth;
  return nests || !setting.muted || role === "listbox" || !!el.shadowRoot;
}

/** @param {HTMLElement} node @param {string} role @param {string} name @param {number} depth @param {Setting} setting @param {string} state */
export function addControl(node, role, name, depth, setting, state) {
  setting.states = state;
  const flags = isTicking(node) ? setting.flags | TICKING : setting.flags;
  if (role === "pane") items.separate(LINE);
  items.add(flags | CONTROL, describeControl(node, role, name, setting), node, depth);
  setting.states = "";
  if (role !== "pane") controlCount++;
}

/** @param {HTMLElement} node @param {number} depth @param {Setting} setting */
export function addHiddenFileInputs(node, depth, setting) {
  const hidden = node instanceof HTMLInputElement && node.type === "file" ? [node] : fileInputs.filter((input) => plain(node).contains(input));
  for (const input of hidden) {
    if (input !== node && plain(node).textContent?.trim() && !labelsOf(input).some(isShown)) continue;
    addControl(input, "file", givenName(input) || naturalName(input, "file") || hintedName(input) || input.name, depth, setting, " hidden");
  }
}

/** The links of an image map. @param {HTMLElement} map @param {number} depth @param {Setting} setting */
export function addAreas(map, depth, setting) {
  if (!imageOf(map) || !setting.isSeen()) return;
  for (const area of /** @type {NodeListOf<HTMLElement>} */ (map.querySelectorAll("area[href]"))) {
    addControl(area, "link", givenName(area) || hintedName(area) || iconClue(area), depth, setting, "");
  }
}

/** @param {number} start */
export const wrapsOneControl = (start) => items.heads.length === start + 1 && (items.heads[start] & KIND) === CONTROL;

/**
 * Whether its listener is there for what it holds, and not for itself.
 * @param {HTMLElement} el @param {string} tag @param {number} start @param {boolean} nested
 */
export function delegates(el, tag, start, nested) {
  if (tag === "canvas") return false;
  if (LISTS.test(tag) || wrapsOneControl(start) || (!el.draggable && CONTAINERS.test(el.role ?? ""))) return true;
  if (nested && !el.draggable && !givenName(el) && items.heads.slice(start).every((head) => (head & KIND) === CONTROL) && !el.matches("tr,li")) return true;
  const peer = [el.nextElementSibling, el.previousElementSibling].some((other) => other?.localName === tag && listening.has(other));
  if (peer || el.draggable) return items.heads.length - start > 40;
  const first = el.firstElementChild;
  const list = !!first && (/^(ul|ol|table)$/.test(first.localName) || (el.childElementCount > 2 && repeats(plain(first))));
  return nested || list || items.heads.length - start > 4 || el.offsetHeight * el.offsetWidth > (innerWidth * innerHeight) / 2;
}

/**
 * Whether it is only the face of a control that is listed: the inside of a button, or the tick beside a checkbox.
 * @param {HTMLElement} node @param {number} start @param {Setting} setting
 */
export function isFace(node, start, { control }) {
  if (items.heads.length > start) return false;
  const before = plain(node).previousElementSibling;
  if (before && isToggle(before) && (items.owners[start - 1] === before || labelsOf(before).some(isShown))) return true;
  const words = control && (hintedName(node) || squeeze(plain(node).innerText ?? ""));
  return !!control && ((!!words && control.name.includes(words)) || rectOf(node).width > rectOf(control.node).width * 0.6 || !!closest(node, "button"));
}

/** A drawing's content cannot be listed, but that it is there can. @param {HTMLElement} canvas @param {number} depth @param {Setting} setting */
export function addCanvas(canvas, depth, setting) {
  const isLayer = items.owners.at(-1) instanceof HTMLCanvasElement;
  if (!isLayer && canvas.offsetWidth >= 200 && canvas.offsetHeight >= 100) addFigure("canvas", givenName(canvas), canvas, depth, setting);
}

/**
 * Turns what was listed from `start` into a control, named by its first words.
 * @param {HTMLElement} node @param {string} tag @param {number} start @param {number} depth @param {Setting} setting
 */
export function addClickable(node, tag, start, depth, setting) {
  const { heads, bodies } = items;
  const given = givenName(node);
  let end = start;
  /** @param {number} at */
  const isWords = (at) => at < heads.length && [TEXT, FIGURE].includes(heads[at] & KIND) && (at === start || (heads[at] & GAP) <= SPACE);
  while (isWords(end)) end++;
  const words = squeeze(bodies.slice(start, end).map((body) => body.split("\t")[0].replaceAll("\r", "")).join(" "));
  const role = tag === "canvas" || (end === start + 1 && (heads[start] & KIND) === FIGURE && items.owners[start] instanceof HTMLCanvasElement) ? "canvas" : plain(node).getAttribute("draggable") === "true" ? "draggable" : "clickable";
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
