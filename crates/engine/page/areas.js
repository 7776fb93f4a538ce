// The part of the plane in which content can be seen, now or after scrolling.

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
  if (flatX || flatY || !outer.reaches(rect)) return new Area(0, 0, 0, 0);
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

/** The ways in which a pane has more to show, or "" if it does not scroll. @param {Element} el */
export function paneState(el) {
  const { scrollTop, scrollLeft } = el;
  const below = el.scrollHeight - el.clientHeight - Math.abs(scrollTop);
  const beside = el.scrollWidth - el.clientWidth - Math.abs(scrollLeft);
  const ways = [scrollTop > 4 && "up", below > 4 && "down", scrollLeft > 4 && "left", beside > 4 && "right"].filter(Boolean);
  return ways.length ? ` scrolls ${ways.join(",")}` : "";
}
