// Scrolls a pane, the page, or the pane that stands in for a page that does not scroll.
import { scrollOffsets } from "./areas.js";
import { Refusal, elementAt, idOf, nearest, plain, rectOf } from "./dom.js";

/** @param {Element} el @param {boolean} sideways */
const range = (el, sideways) => (sideways ? plain(el).scrollWidth - plain(el).clientWidth : plain(el).scrollHeight - plain(el).clientHeight);

/** @param {Element} el @param {boolean} sideways */
const isPane = (el, sideways) => range(el, sideways) > 1 && /auto|scroll/.test(getComputedStyle(el)[sideways ? "overflowX" : "overflowY"]);

/** @param {Element} el */
const isFrame = (el) => plain(el).matches("iframe,frame");

const pageScroller = () => document.scrollingElement ?? document.documentElement;

/** @param {boolean} sideways */
function mainScroller(sideways) {
  const page = pageScroller();
  const locked = [page, document.body].some((el) => el && /hidden|clip/.test(getComputedStyle(el).overflowY));
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const overlaid = nearest(middle, (el) => getComputedStyle(el).position === "fixed");
  if (range(page, sideways) > 1 && !locked && !overlaid) return page;
  /** @param {Element} el */
  const size = (el) => rectOf(el).width * rectOf(el).height;
  const hits = [0.5, 0.15, 0.85].flatMap((x) => [0.5, 0.15, 0.85].map((y) => elementAt(innerWidth * x, innerHeight * y)));
  const panes = hits.map((hit) => nearest(hit, (el) => el !== page && (isPane(el, sideways) || isFrame(el)))).filter((pane) => !!pane);
  return panes.sort((a, b) => size(b) - size(a))[0] ?? page;
}

/** @param {HTMLElement} el @param {boolean} sideways */
function scrollerFor(el, sideways) {
  if (el === document.body || el === document.documentElement) return mainScroller(sideways);
  const inner = () => [...plain(el).querySelectorAll("*")].find((one) => isPane(one, sideways));
  const pane = isPane(el, sideways) || isFrame(el) ? el : (inner() ?? nearest(el, (up) => isPane(up, sideways)));
  if (!pane && range(el, sideways) <= 1) throw new Refusal("wrong_element", `does not scroll ${sideways ? "sideways" : "up or down"}`);
  return pane ?? el;
}

/** @param {HTMLElement | null} within @param {{sideways: boolean, pixels: number | null, sign: number}} move null pixels: most of a screen */
export function scrollPane(within, { sideways, pixels, sign }) {
  const el = plain(within ? scrollerFor(within, sideways) : mainScroller(sideways));
  if (isFrame(el)) return { frame: idOf(el) };
  const axis = sideways ? "left" : "top";
  const from = scrollOffsets(el)[axis];
  const distance = sign * (pixels ?? Math.round((sideways ? el.clientWidth : el.clientHeight) * 0.8));
  el.scrollBy({ [axis]: distance, behavior: "instant" });
  const now = scrollOffsets(el);
  return { from, to: now[axis], range: range(el, sideways), top: now.top };
}
