// Text that CSS writes before or after an element. Asking an element for it is slow, so the style
// sheets say which elements to ask.

export const ICON_FONT = /[\ue000-\uf8ff]/g;
const PSEUDO = /::?(before|after)\b/g;
/** @type {WeakMap<CSSStyleSheet, {count: number, selectors: string[]}>} */
const scanned = new WeakMap();
/** @type {Set<Element> | null} */
let worded = null;

/** @param {Element} el @param {string} which */
export function generatedText(el, which) {
  const style = getComputedStyle(el, which);
  const { content } = style;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  const strings = content.replace(/^.*["')] \/ (?=")|url\(".*?"\)/g, "").match(/"(?:\\.|[^"\\])*"/g) ?? [];
  const text = strings.map((quoted) => quoted.slice(1, -1)).join("");
  return text.replace(/\\[\da-f]+ ?/g, " ").replace(/\\(.)/g, "$1").replace(ICON_FONT, "");
}

/** The same, if it has words and can be seen. @param {Element} el @param {string} which */
export function generatedWords(el, which) {
  const text = generatedText(el, which);
  // The sign of a line in a diff is in an attribute; that of a fold is only a picture.
  if (/^[+−-]$/.test(text)) return [...el.attributes].some(({ value }) => value === text) ? text : "";
  return /[\p{L}\p{N}].*[\p{L}\p{N}]|\p{N}/u.test(text) && getComputedStyle(el, which).opacity !== "0" ? text : "";
}

/** @param {CSSRuleList} rules @param {string[]} selectors */
function scan(rules, selectors) {
  for (let at = 0; at < rules.length; at++) {
    const rule = rules[at];
    if (rule instanceof CSSStyleRule) {
      if (/attr\(|"[^"]*[\p{L}\p{N}]/u.test(rule.style.content)) selectors.push(rule.selectorText.replace(PSEUDO, ":is(*)"));
    } else if (rule instanceof CSSGroupingRule) scan(rule.cssRules, selectors);
    else if (rule instanceof CSSImportRule && rule.styleSheet) selectors.push(...selectorsOf(rule.styleSheet));
  }
  return selectors;
}

/** @param {CSSStyleSheet} sheet */
function selectorsOf(sheet) {
  try {
    const count = sheet.cssRules.length;
    if (scanned.get(sheet)?.count !== count) scanned.set(sheet, { count, selectors: scan(sheet.cssRules, []) });
  } catch {
    // Another origin's sheet cannot be read.
    scanned.set(sheet, { count: -1, selectors: [] });
  }
  return scanned.get(sheet)?.selectors ?? [];
}

export const forgetWorded = () => void (worded = null);

/** Whether a rule of the document gives it words. @param {Element} el */
export function mayHaveWords(el) {
  if (!worded) {
    const selectors = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(selectorsOf);
    worded = new Set(selectors.length ? document.querySelectorAll(`:is(${selectors})`) : []);
  }
  return worded.size > 0 && worded.has(el);
}
