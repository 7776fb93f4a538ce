// Scrolls a pane, the page, or the pane that stands in for a page that does not scroll.
import { Refusal, elementAt, nearest, plain, rectOf } from "./dom.js";

/** @param {Element} el @param {boolean} sideways */
const range = (el, sideways) => (sideways ? plain(el).scrollWidth - plain(el).clientWidth : plain(el).scrollHeight - plain(el).clientHeight);

/** @param {Element} el @param {boolean} sideways */
const isPane = (el, sideways) => range(el, sideways) > 1 && /auto|scroll/.test(getComputedStyle(el)[sideways ? "overflowX" : "overflowY"]);

const pageScroller = () => document.scrollingElement ?? document.documentElement;

/** @param {boolean} sideways */
function mainScroller(sideways) {
  const page = pageScroller();
  const locked = [page, document.body].some((el) => el && /hidden|clip/.test(getComputedStyle(el).overflowY));
  if (range(page, sideways) > 1 && !locked) return page;
  /** @param {Element} el */
  const size = (el) => rectOf(el).width * rectOf(el).height;
  const hits = [0.5, 0.15, 0.85].flatMap((x) => [0.5, 0.15, 0.85].map((y) => elementAt(innerWidth * x, innerHeight * y)));
  const panes = hits.map((hit) => nearest(hit, (el) => el !== page && isPane(el, sideways))).filter((pane) => !!pane);
  return panes.sort((a, b) => size(b) - size(a))[0] ?? page;
}

/** @param {HTMLElement} el @param {boolean} sideways */
function scrollerFor(el, sideways) {
  if (el === document.body || el === document.documentElement) return mainScroller(sideways);
  const inner = () => [...plain(el).querySelectorAll("*")].find((one) => isPane(one, sideways));
  const pane = isPane(el, sideways) ? el : (inner() ?? nearest(el, (up) => isPane(up, sideways)));
  if (!pane && range(el, sideways) <= 1) throw new Refusal("wrong_element", `does not scroll ${sideways ? "sideways" : "up or down"}`);
  return pane ?? el;
}

/** @param {HTMLElement | null} within @param {{sideways: boolean, pixels: number | null, sign: number}} move null pixels: most of a screen */
export function scrollPane(within, { sideways, pixels, sign }) {
  const el = plain(within ? scrollerFor(within, sideways) : mainScroller(sideways));
  const offset = () => Math.round(sideways ? el.scrollLeft : el.scrollTop);
  const from = offset();
  const distance = sign * (pixels ?? Math.round((sideways ? el.clientWidth : el.clientHeight) * 0.8));
  el.scrollBy({ [sideways ? "left" : "top"]: distance, behavior: "instant" });
  return { from, to: offset(), range: range(el, sideways), top: Math.round(el.scrollTop) };
}
