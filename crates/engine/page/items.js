// The list that a walk produces, and its wire format, which `view/item.rs` reads.
//
// One item to a line: a header number, then tab-separated fields. From its lowest bit the header holds
// the kind (2 bits), the gap before the item (2), four flags, the heading level (3), one more flag,
// and the depth of the deepest element that holds both this item and the one before. In a text, a carriage
// return stands where one text node ends and the next begins.

export const TEXT = 0, CONTROL = 1, FRAME = 2, FIGURE = 3, KIND = 3;
export const SPACE = 4, CELL = 8, LINE = 12, GAP = 12;
export const IN_VIEW = 16, TICKING = 32, BLOCKED = 64, PINNED = 128, HEADING_SHIFT = 8, IN_SCOPE = 2048;
export const DEPTH_SHIFT = 12;

export class Items {
  /** @type {number[]} */ heads = [];
  /** @type {string[]} */ bodies = [];
  /** The element that each item is, or is in. @type {Element[]} */ owners = [];
  gap = LINE;
  shared = 0;
  /** Whether the next text may join the last item. */
  open = false;
  lastCharacter = "";
  /** A list item's number, which goes before the first thing that the item shows. */
  lead = "";

  /** @param {number} head @param {string} body @param {Element} owner @param {number} depth */
  add(head, body, owner, depth) {
    const { lead } = this;
    if (lead) {
      this.lead = "";
      this.add(head & ~KIND, lead, owner, depth);
      this.gap = SPACE;
    }
    this.heads.push(head | this.gap | (this.shared << DEPTH_SHIFT));
    this.bodies.push(body);
    this.owners.push(owner);
    this.gap = 0;
    this.shared = depth;
    this.open = false;
  }

  /** @param {number} flags @param {string} text @param {Element} owner @param {number} depth */
  addText(flags, text, owner, depth) {
    const last = this.heads.length - 1;
    if (this.open && this.gap <= SPACE && (this.heads[last] & ((1 << DEPTH_SHIFT) - 1) & ~GAP) === flags) {
      this.bodies[last] += this.gap ? ` \r${text}` : `\r${text}`;
      this.gap = 0;
      this.shared = depth;
    } else {
      this.add(flags, text, owner, depth);
      this.open = true;
    }
    this.lastCharacter = text[text.length - 1];
  }

  /** @param {number} gap */
  separate(gap) {
    if (gap > this.gap) this.gap = gap;
  }

  /** @param {number} from @param {number} count */
  remove(from, count) {
    for (const list of [this.heads, this.bodies, this.owners]) list.splice(from, count);
    this.open = false;
  }

  /** @param {number} at @param {number} head @param {string} body @param {Element} owner */
  insert(at, head, body, owner) {
    this.heads.splice(at, 0, head);
    this.bodies.splice(at, 0, body);
    this.owners.splice(at, 0, owner);
    this.open = false;
  }

  encode() {
    const { heads, bodies } = this;
    let wire = "";
    for (let i = 0; i < heads.length; i++) wire += `${heads[i]}\t${bodies[i]}\n`;
    return wire;
  }
}
