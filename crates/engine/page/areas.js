// The part of the plane in which content can be seen, now or after scrolling.
import { parentOf, plain } from "./dom.js";

const FAR = 1e9;

export class Area {
  /** @param {number} left @param {number} top @param {number} right @param {number} bottom */
  constructor(left, top, right, bottom) {
    this.left = left;
    this.top = top;
    this.right = right;
    this.bottom = bottom;
    /** The band that is on show without scrolling a pane. */
    this.shownTop = -FAR;
    this.shownBottom = FAR;
  }

  /** @param {DOMRect} rect */
  reaches(rect) {
    const { left, top, width, height } = rect;
    const across = left + (width || 1) > this.left && left < this.right;
    return across && top + (height || 1) > this.top && top <= this.bottom && this.bottom > this.top;
  }

  /** @param {DOMRect} rect @param {Area} viewport */
  shows(rect, viewport) {
    return rect.bottom >= Math.max(this.shownTop, 0) && rect.top < Math.min(this.shownBottom, viewport.bottom);
  }
}

export const NOWHERE = new Area(0, 0, 0, 0);

/** @param {Area} viewport */
export function pageArea(viewport) {
  const root = document.scrollingElement ?? document.documentElement;
  if (!root) return viewport;
  const width = Math.max(root.scrollWidth, viewport.right);
  const left = getComputedStyle(document.body ?? root).direction === "rtl" ? viewport.right - width - scrollX : -scrollX;
  return new Area(left, -scrollY, left + width, FAR);
}

/**
 * The area inside a box that clips. What it hides below itself is kept: a script may scroll it.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} rect @param {Area} outer
 */
export function innerArea(el, style, rect, outer) {
  const flatX = rect.width <= 1 && style.overflowX !== "visible";
  const flatY = rect.height <= 1 && (style.overflowY !== "visible" || style.contentVisibility === "hidden");
  if (flatX || flatY || !outer.reaches(rect)) return NOWHERE;
  const area = new Area(outer.left, outer.top, outer.right, FAR);
  if (/auto|scroll/.test(style.overflowX) || el.scrollLeft) {
    const hidden = el.scrollWidth - el.clientWidth;
    area.left = rect.left - hidden;
    area.right = rect.right + hidden;
  } else if (style.overflowX !== "visible") {
    area.left = Math.max(outer.left, rect.left);
    area.right = Math.min(outer.right, rect.right);
  }
  if (style.overflowY !== "visible") area.top = rect.top - Math.max(el.scrollHeight - el.clientHeight, 0);
  area.shownTop = Math.max(outer.shownTop, rect.top);
  area.shownBottom = Math.min(outer.shownBottom, rect.bottom);
  return area;
}

/** How far it is scrolled from its top and its left. A reversed list counts from its other end. @param {Element} el */
export function scrollOffsets(el) {
  const { flexDirection, direction } = getComputedStyle(el === document.documentElement ? (document.body ?? el) : el);
  const [tall, wide] = [el.scrollHeight - el.clientHeight, el.scrollWidth - el.clientWidth];
  const fromBottom = el.scrollTop < 0 || (flexDirection === "column-reverse" && !el.scrollTop);
  const fromRight = el.scrollLeft < 0 || ((direction === "rtl" || flexDirection === "row-reverse") && !el.scrollLeft);
  return { top: Math.round(el.scrollTop + (fromBottom ? tall : 0)), left: Math.round(el.scrollLeft + (fromRight ? wide : 0)), tall, wide };
}

/** The ways in which a pane has more to show, or "" if it does not scroll. @param {Element} el */
export function paneState(el) {
  if (el.scrollHeight - el.clientHeight <= 4 && el.scrollWidth - el.clientWidth <= 4) return "";
  const { top, left, tall, wide } = scrollOffsets(el);
  return ` scrolls ${[top > 2 && "up", tall - top > 2 && "down", left > 2 && "left", wide - left > 2 && "right"].filter(Boolean)}`;
}

/** Whether a filter makes it transparent, or it is the side of a card that faces away. @param {Element} el @param {CSSStyleDeclaration} style */
export function isPaintedOut(el, style) {
  if (style.backfaceVisibility !== "hidden") return style.filter.includes("opacity(0)") && !plain(el).getAnimations().length;
  const turn = new DOMMatrix(style.transform);
  for (let up = parentOf(el); up && getComputedStyle(up).transformStyle === "preserve-3d"; up = parentOf(up)) {
    turn.preMultiplySelf(new DOMMatrix(getComputedStyle(up).transform));
  }
  return turn.m33 < 0;
}
