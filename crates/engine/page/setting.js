// The state that a walk carries down the tree.
import { NOWHERE } from "./areas.js";
import { IN_VIEW } from "./items.js";

/** What an element inherits from those around it. Each element gets a copy. */
export class Setting {
  flags = 0;
  /** Where content can be seen or scrolled to; the same for absolutely positioned content. */
  area = NOWHERE;
  outerArea = NOWHERE;
  /** Outside its area; without width or height; transparent. */
  clipped = false;
  flat = false;
  ghost = false;
  /** Text that a control's name already gives. */
  muted = false;
  inControl = false;
  /** The nearest control around it. @type {{node: Element, name: string} | null} */
  control = null;
  /** Whether something around it listens to the pointer. */
  heard = false;
  pointer = false;
  inCell = false;
  inCode = false;
  struck = false;
  row = 0;
  place = 0;
  states = "";
  details = false;
  /** Of the element itself; not handed down. */
  inline = false;

  /** What is transparent out of view may be waiting to fade in. */
  isSeen() {
    return !this.clipped && !(this.ghost && this.flags & IN_VIEW);
  }

  copy() {
    const next = new Setting();
    next.flags = this.flags;
    next.area = this.area;
    next.outerArea = this.outerArea;
    next.clipped = this.clipped;
    next.flat = this.flat;
    next.ghost = this.ghost;
    next.muted = this.muted;
    next.inControl = this.inControl;
    next.control = this.control;
    next.heard = this.heard;
    next.pointer = this.pointer;
    next.inCell = this.inCell;
    next.inCode = this.inCode;
    next.struck = this.struck;
    next.row = this.row;
    next.place = this.place;
    next.states = this.states;
    next.details = this.details;
    return next;
  }
}
