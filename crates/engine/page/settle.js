// Waits for what an action started, for only as long as there is evidence of more to come.
//
// Timers, frame callbacks and idle callbacks are numbered per document, across worlds. So the number
// that one of ours gets reveals whether the page has asked for any, without touching the page.
import { focused, plain, rectOf, rootOf } from "./dom.js";
import { added, changeListeners, changes, complain, complaints, flagHolds, knownRoots, made, stillSays, version, watchRoot, working } from "./watch.js";

const { scheduler } = /** @type {{scheduler: {postTask(task: () => void): Promise<void>}}} */ (/** @type {unknown} */ (globalThis));
const COSMETIC = /color|background|shadow|outline|fill|stroke|filter|border|decoration/;
const LONGEST_TRANSITION_MS = 1500;
const FRAME_LIMIT_MS = 100;
/** How often a page that puts work off until it is idle is waited for. Some never stop. */
const IDLE_SPELLS = 3;
const ours = { timers: 0, frames: 0, idles: 0 };
/** The page's counts when the action began. For a new document, that was before all of them. */
const mark = { timers: 0, frames: 0, idles: 0, animations: /** @type {Set<Animation>} */ (new Set()), settled: -1, focus: focused(), url: location.href, busy: 0 };
/** The mark as the latest action set it. */
let actionMark = { ...mark };
/** Counts calls of `settle`. One that the daemon gave up on goes on running, and must yield to the next. */
let turn = 0;

/** @param {() => void} then @param {number} ms */
export function later(then, ms) {
  ours.timers++;
  return setTimeout(then, ms);
}

function pageTimers() {
  const id = later(() => {}, 0);
  clearTimeout(id);
  return id - ours.timers;
}

function pageFrames() {
  const id = requestAnimationFrame(() => {});
  cancelAnimationFrame(id);
  return id - ++ours.frames;
}

function pageIdles() {
  const id = requestIdleCallback(() => {});
  cancelIdleCallback(id);
  return id - ++ours.idles;
}

/** Resolves after the idle callbacks that are queued now. @returns {Promise<unknown>} */
function nextIdle() {
  ours.idles++;
  return new Promise((done) => requestIdleCallback(done, { timeout: FRAME_LIMIT_MS }));
}

const pageCounts = () => ({ timers: pageTimers(), frames: pageFrames(), idles: pageIdles() });

/** Resolves after the tasks that are queued now. @returns {Promise<unknown>} */
const nextTask = () => scheduler.postTask(() => {});

/** Resolves after the next frame. A frame that is off screen may never get one. @returns {Promise<void>} */
export function nextFrame() {
  return new Promise((done) => {
    const timer = later(done, FRAME_LIMIT_MS);
    ours.frames++;
    requestAnimationFrame(() => {
      clearTimeout(timer);
      nextTask().then(() => done());
    });
  });
}

/** Resolves at the next change that is no clock's, or after `ms`. @param {number} ms @returns {Promise<boolean>} */
export function nextChange(ms) {
  return new Promise((done) => {
    /** @param {boolean} changed */
    const finish = (changed) => {
      changeListeners.delete(listener);
      clearTimeout(timer);
      done(changed);
    };
    const listener = () => finish(true);
    const timer = later(() => finish(false), ms);
    changeListeners.add(listener);
  });
}

/** Waits for a change that the last `settle` did not see. @param {number} ms */
export const changeSinceSettling = (ms) => changes.count !== mark.settled || nextChange(ms);

export const allAnimations = () => [document, ...knownRoots].flatMap((root) => root.getAnimations());

/** Whether it is running, will end, and may move or reveal something. @param {Animation} animation */
export function isTransition(animation) {
  const cosmetic = animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty);
  return animation.playState === "running" && !cosmetic && animation.timeline === document.timeline && timeLeft(animation) < Infinity;
}

/** @param {Animation} animation */
const timeLeft = (animation) => Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);

const busyParts = () => document.querySelectorAll("[aria-busy=true]").length;

/** Whether it is the endless pulse of a blank bar that stands in for content. @param {Animation} animation */
function isSkeleton(animation) {
  const el = animation.effect instanceof KeyframeEffect && timeLeft(animation) === Infinity ? animation.effect.target : null;
  if (!el || el.textContent?.trim() || rectOf(el).width < 60 || getComputedStyle(el).position === "absolute") return false;
  return /skeleton|shimmer|placeholder|animate-pulse/i.test(`${el.getAttribute("class")} ${el.getAttribute("data-testid")}`);
}

const showsSkeleton = () => allAnimations().some((one) => !mark.animations.has(one) && isSkeleton(one));

const isFlagged = () => !!working.flag && flagHolds(working.flag);

/** Whether the page has said, since the action began, that it is at work. */
const saysWorking = () => isFlagged() || showsSkeleton() || (changes.inputs > 0 && (busyParts() > mark.busy || (!!working.sign && stillSays(working.sign.el, working.sign.text))));

/** Marks the moment before input is sent. */
export function beginAction() {
  watchRoot(document);
  version();
  changes.acting = true;
  changes.inputs++;
  changes.inputAt = performance.now();
  complaints.length = added.length = 0;
  working.sign = working.flag = null;
  Object.assign(mark, pageCounts(), { animations: new Set(allAnimations()), focus: focused(), url: location.href, busy: busyParts() });
  actionMark = { ...mark, animations: new Set(mark.animations) };
}

/**
 * @param {{quiet: number, debounce: number, limit: number, frames: number, again: boolean, resumed: boolean}} options how
 *   long a timer that the page set is given to change something, how long if options are yet to appear, how long all may
 *   take, how many frames are owed in any case, whether this goes on from an earlier call, and whether a dialog cut that off
 */
export async function settle({ quiet, debounce, limit, frames, again, resumed }) {
  const mine = ++turn;
  if (resumed) Object.assign(mark, actionMark);
  if (!again) made.element = null;
  watchRoot(document);
  changes.acting = true;
  const began = performance.now();
  // A page that has just loaded set its timers by the end of its parsing, at the latest.
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (mark.settled < 0 && !changes.inputs ? performance.getEntriesByType("navigation") : []);
  const since = load?.domContentLoadedEventEnd || began;
  const left = () => began + limit - performance.now();
  // A jump to a fragment may scroll smoothly, which begins only with a later frame.
  const glides = location.href !== mark.url && getComputedStyle(document.documentElement).scrollBehavior === "smooth";
  for (let owed = glides ? 4 : frames; owed > 0; owed--) await nextFrame();
  for (let idleFrames = 0, idleSpells = 0, calm = 0; calm < 2 && left() > 0; ) {
    const before = changes.count;
    await nextTask();
    if (mine !== turn) break;
    const asked = pageFrames();
    const transitions = allAnimations().filter((one) => !mark.animations.has(one) && isTransition(one) && timeLeft(one) < LONGEST_TRANSITION_MS);
    if (asked > mark.frames && idleFrames++ < 2) {
      mark.frames = asked;
      await nextFrame();
      calm = 0;
    } else if (changes.scrolledAt > Math.max(began, performance.now() - 40) && changes.scrolledAt - began < 1200 && (glides || !frames)) {
      await nextFrame();
      calm = 0;
    } else if (transitions.length) {
      for (const one of transitions) mark.animations.add(one);
      await Promise.race([Promise.allSettled(transitions.map((one) => one.finished)), new Promise((done) => later(() => done(0), left()))]);
      await nextFrame();
      calm = 0;
    } else if (isFlagged()) {
      await nextChange(Math.min(left(), FRAME_LIMIT_MS));
      calm = 0;
    } else if (pageIdles() > mark.idles && idleSpells++ < IDLE_SPELLS) {
      mark.idles = pageIdles();
      await nextIdle();
      calm = 0;
    } else if (++calm === 2 && pageTimers() > mark.timers) {
      const until = Math.max(Math.max(since, changes.at) + quiet, !debounce || (made.element && plain(made.element).checkVisibility()) ? 0 : began + debounce);
      await nextChange(saysWorking() ? left() : Math.min(until - performance.now(), left()));
    }
    if (changes.count !== before) idleFrames = calm = 0;
  }
  if (mine !== turn) return { timers: false, working: false, complaints: [] };
  // The `invalid` event does not leave a shadow root, but the browser focuses the field that it refuses.
  const field = focused();
  if (field !== mark.focus && field instanceof HTMLInputElement && rootOf(field) !== document && field.matches(":user-invalid")) complain(field);
  const timers = pageTimers() > mark.timers;
  Object.assign(mark, pageCounts(), { settled: changes.count, focus: field, url: location.href });
  changes.acting = false;
  return { timers, working: left() <= 0 && saysWorking(), complaints: complaints.splice(0) };
}

/** Whether it is running where it can be seen, and is more than a caret's blink. @param {Animation} animation */
function isAstir(animation) {
  const el = animation.playState === "running" && animation.effect instanceof KeyframeEffect ? animation.effect.target : null;
  return !!el && plain(el).checkVisibility({ visibilityProperty: true }) && rectOf(el).width > 3;
}

/** Whether the page shows that it is at work. */
export function isBusy() {
  /** @param {Element} el */
  const isAtRest = (el) => ["0", el.ariaValueMax ?? "100"].includes(el.ariaValueNow ?? "");
  const flagged = [...document.querySelectorAll("[aria-busy=true],[role=progressbar],progress")].some((el) => el.checkVisibility() && !isAtRest(el));
  return flagged || allAnimations().some(isAstir) || performance.now() - changes.at < 500;
}
