// All that the daemon can ask of a document. Elements go by their ids.
import { aim, aimThrough, frameGeometry } from "./aim.js";
import { noteListener } from "./controls.js";
import { Refusal, byId, elementAt, focused, idOf, isShown, plain, rectOf } from "./dom.js";
import { clipboardEvent, commitField, controlWithin, enterField, fieldOf, fileInputOf, pickValue, readField, showsParts, takeFocus, toggleOf } from "./fields.js";
import { armGuard, disarmGuard } from "./guard.js";
import { forgetNaming, nameOf, sketch } from "./names.js";
import { chosenLabels, dialogAround, enterSearch, findOption, leaveList, listState, optionsFor, selectNative, showsChoice } from "./options.js";
import { byRole, bySelector } from "./query.js";
import { markup, readableHtml, tableRows } from "./reading.js";
import { checkedState, controlRole, isDisabled, passwordFields } from "./roles.js";
import { scrollPane } from "./scrolling.js";
import { beginAction, changeSinceSettling, isBusy, nextChange, nextFrame, settle } from "./settle.js";
import { noteRoots, suspectCount, takeSuspects } from "./shadows.js";
import { walk } from "./walk.js";
import { hasAlerts, takeMissedAlerts, takeRedrawn, version, walkedVersion, watchEvents, watchRoot } from "./watch.js";

/** @import { Choice } from "./options.js" */

function facts() {
  const root = document.documentElement;
  const size = { width: Math.max(root?.scrollWidth ?? 0, innerWidth), height: Math.max(root?.scrollHeight ?? 0, document.body?.scrollHeight ?? 0, innerHeight) };
  return { url: location.href, title: document.title, type: document.contentType, scroll: Math.round(scrollY), size, viewport: { width: innerWidth, height: innerHeight } };
}

/** @param {Parameters<typeof walk>[0]} options */
const look = (options) => ({ ...walk(options), facts: facts(), suspects: suspectCount(), alerts: takeMissedAlerts(), redrawn: takeRedrawn() });

/** What an action works on, given what it was aimed at. @type {Record<string, (el: HTMLElement) => HTMLElement>} */
const SUBJECTS = {
  itself: (el) => el,
  field: fieldOf,
  toggle: toggleOf,
  list: (el) => controlWithin(el, "select,[role=combobox],[role=listbox]"),
  file: (el) => fileInputOf(el) ?? el,
};

/** @param {HTMLElement} el */
function identify(el) {
  const role = controlRole(el);
  return { id: idOf(el), role, name: role ? nameOf(el, role) : sketch(el), version: version() };
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const operations = {
  facts,
  bySelector,
  byRole,
  nextChange,
  nextFrame,
  changeSinceSettling,
  isBusy,
  clipboardEvent,
  showsParts,

  walk: look,

  /** With `thenWalk`, a page that had nothing left to do is walked in the same call. @param {Parameters<typeof settle>[0] & {commit: number | null, thenWalk: boolean}} options */
  async settle(options) {
    const landing = disarmGuard();
    if (landing?.cover) return { landing };
    const field = focused();
    const commits = !!field && idOf(field) === options.commit;
    if (commits) commitField(field);
    const before = version();
    const settled = await settle(options);
    forgetNaming();
    const walked = options.thenWalk && !settled.timers && version() === before && !hasAlerts() ? look({ scope: null, pinned: [], details: false }) : null;
    return { landing, ...settled, field: commits && field.isConnected ? readField(field) : null, walked };
  },

  /**
   * Readies an element for an action, and marks the action's beginning.
   * @param {number | string} which its id, or a selector; null comes back unless that has one visible match
   * @param {Parameters<typeof aim>[1] & {subject: string, guard: boolean, pointed: boolean, enter: boolean}} needs
   */
  async prepare(which, needs) {
    const ids = typeof which === "string" ? bySelector(which).shown : [which];
    if (ids.length !== 1) return null;
    const el = SUBJECTS[needs.subject](byId(ids[0]));
    const unseen = needs.subject === "file" ? fileInputOf(el) : needs.subject === "list" && el instanceof HTMLSelectElement && !isShown(el) && el.nextElementSibling?.querySelector("[role=combobox]");
    if (unseen && isDisabled(el)) throw new Refusal("disabled", "is disabled");
    const point = unseen || !needs.pointed ? null : await aim(el, needs);
    if (needs.guard && point) armGuard(el);
    beginAction();
    const identity = identify(el);
    const isCertain = window === top && (typeof which === "string" || identity.version === walkedVersion);
    return { ...identity, target: ids[0], point, entered: needs.enter && isCertain ? enterField(el, false) : null };
  },

  /** @param {number} id */
  isShown: (id) => isShown(byId(id)),
  /** @param {number} id @param {number} x @param {number} y */
  aimThrough: (id, x, y) => aimThrough(byId(id), x, y),
  /** @param {number} id */
  frameGeometry: (id) => frameGeometry(byId(id)),
  /** Marks the beginning of an action on a bare point, and names what is there. @param {number} x @param {number} y */
  prepareAt(x, y) {
    const el = elementAt(x, y);
    if (!el) throw new Refusal("bad_target", "is outside the viewport");
    beginAction();
    return sketch(el);
  },

  /** Scrolls it into view, and gives its box. @param {number} id */
  async reveal(id) {
    const el = byId(id);
    if (!isShown(el)) throw new Refusal("not_visible", "is not visible");
    const before = rectOf(el).y;
    plain(el).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    if (rectOf(el).y !== before) await nextFrame();
    const { x, y, width, height } = rectOf(el);
    return { x, y, width, height };
  },
  screen: () => ({ x: scrollX, y: scrollY, width: innerWidth, height: innerHeight, density: devicePixelRatio }),

  /** @param {number} id */
  focus: (id) => takeFocus(byId(id)),
  /** Marks the beginning of an action on the element with the focus, which may be a frame. */
  prepareFocused() {
    const el = focused();
    beginAction();
    return el && { id: idOf(el), frame: plain(el).matches("iframe,frame") };
  },
  /** @param {number} id @param {boolean} append */
  enterField: (id, append) => enterField(byId(id), append),
  /** Treats a field as a password field from now on, and tells whose it is. @param {number} id */
  concealField(id) {
    passwordFields.add(byId(id));
    return origin;
  },
  /** @param {number} id */
  readField: (id) => readField(byId(id)),
  readFocused() {
    const el = focused();
    return el && controlRole(el) ? readField(el) : null;
  },
  /** @param {number} id @param {string} value */
  pickValue: (id, value) => pickValue(/** @type {HTMLInputElement} */ (byId(id)), value),
  /** @param {number} id */
  checkedState: (id) => checkedState(byId(id)),

  /** @param {number} id */
  listState: (id) => listState(byId(id)),
  /** @param {number} id */
  leaveList: (id) => leaveList(byId(id)),
  /** @param {number} id */
  isInDialog: (id) => !!dialogAround(byId(id)),
  /** @param {number} id @param {Choice} choice */
  selectNative: (id, choice) => selectNative(/** @type {HTMLSelectElement} */ (byId(id)), choice),
  /** @param {number} id @param {Choice} choice */
  checkChoice: (id, choice) => void optionsFor(/** @type {HTMLSelectElement} */ (byId(id)), choice),
  /** @param {number} id @param {string[]} wanted */
  chosenLabels: (id, wanted) => chosenLabels(/** @type {HTMLSelectElement} */ (byId(id)), wanted),
  enterSearch,
  /** @param {number} id @param {Choice} choice */
  findOption: (id, choice) => findOption(byId(id), choice),
  /** @param {number} id @param {string} label @param {number} option */
  showsChoice: (id, label, option) => showsChoice(byId(id), label, option),

  /** @param {number} id */
  takesManyFiles: (id) => /** @type {HTMLInputElement} */ (byId(id)).multiple,

  /** @param {number | null} id @param {Parameters<typeof scrollPane>[1]} move */
  scroll(id, move) {
    beginAction();
    return scrollPane(id ? byId(id) : null, move);
  },

  /** @param {string | null} locale @param {string | null} timeZone */
  checkPlace(locale, timeZone) {
    try {
      Intl.DateTimeFormat(locale ?? undefined, { timeZone: timeZone ?? undefined });
    } catch (error) {
      throw new Refusal("bad_value", `Chrome refused it: ${error}`);
    }
  },

  /** @param {boolean} forTab @param {{name: string, value: string}[]} set @param {string[]} remove */
  storage(forTab, set, remove) {
    try {
      const store = forTab ? sessionStorage : localStorage;
      for (const { name, value } of set) store.setItem(name, value);
      for (const name of remove) store.removeItem(name);
      const names = Array.from({ length: store.length }, (_, at) => store.key(at) ?? "");
      return names.sort().map((name) => ({ name, value: store.getItem(name) }));
    } catch (error) {
      throw new Refusal("forbidden", `this page's storage cannot be used: ${error}`);
    }
  },

  /** @param {number | null} id */
  html: (id) => (id ? markup(byId(id)) : `${document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : ""}${markup(document.documentElement)}`),
  /** @param {number | null} id */
  text(id) {
    const el = plain(id ? byId(id) : (document.body ?? document.documentElement));
    return el.innerText ?? el.textContent;
  },
  /** @param {number | null} id */
  readableHtml: (id) => readableHtml(id ? byId(id) : null),
  /** @param {number | null} id */
  tableRows: (id) => tableRows(id ? byId(id) : document.body),
};

watchRoot(document);
watchEvents();

export const agent = {
  /** @param {string} operation @param {unknown[]} args */
  async run(operation, args) {
    forgetNaming();
    try {
      return { value: (await operations[operation](...args)) ?? null };
    } catch (error) {
      if (error instanceof Refusal) return { refusal: error };
      throw error;
    }
  },
  element: byId,
  takeSuspects,

  /**
   * Takes in nodes that only Chrome could find: closed shadow roots, and elements with listeners.
   * Returns whether a walk would now list more.
   * @param {...Node} nodes
   */
  adopt(...nodes) {
    const own = nodes.filter((node) => plain(node).ownerDocument === document);
    const roots = own.filter(noteRoots);
    const elements = own.filter((node) => node instanceof Element);
    elements.forEach(noteListener);
    return roots.length > 0 || elements.some((el) => !controlRole(el));
  },
};
