// What is timed: each command in tabwire's words and, where it has one, in agent-browser's.

/**
 * `see` adds the snapshot that the peer needs to show what an action did. `before` and `after` are not timed.
 * @typedef {{ours: string, theirs?: string, see?: boolean, before?: [string, string?], after?: [string, string?]}} Step
 */

/** @param {string} url @param {number} n the number of the run @returns {Record<string, Step>} */
export const steps = (url, n) => ({
  nav: { ours: `nav ${url}?${n}`, theirs: `open ${url}?${n}`, see: true },
  back: { ours: "back", theirs: "back", see: true, after: ["forward", "forward"] },
  forward: { before: ["back", "back"], ours: "forward", theirs: "forward", see: true },
  reload: { ours: "reload", theirs: "reload", see: true },
  state: { ours: "state", theirs: "get url" },
  wait: { ours: "wait #out", theirs: "wait #out" },
  snapshot: { ours: "snapshot --all", theirs: "snapshot" },
  find: { ours: "find ready" },
  read: { ours: "read" },
  content: { ours: "content", theirs: "get text body" },
  screenshot: { ours: "screenshot shot.png", theirs: "screenshot ./shot.png" },
  pdf: { ours: "pdf page.pdf", theirs: "pdf ./page.pdf" },
  save: { ours: "save page.html" },
  console: { ours: "console", theirs: "console" },
  network: { ours: "network", theirs: "network requests" },
  click: { ours: "click #go", theirs: "click #go", see: true },
  fill: { ours: `fill #name Ada${n}`, theirs: `fill #name Ada${n}`, see: true },
  type: { ours: `type #name Bo${n}`, theirs: `type #name Bo${n}`, see: true },
  press: { ours: "press x", theirs: "press x", see: true },
  select: { ours: `select #size ${"ab"[n % 2]}`, theirs: `select #size ${"ab"[n % 2]}`, see: true },
  check: { ours: "check #tick", theirs: "check #tick", see: true, after: ["uncheck #tick", "uncheck #tick"] },
  uncheck: { before: ["check #tick", "check #tick"], ours: "uncheck #tick", theirs: "uncheck #tick", see: true },
  hover: { ours: `hover #h${n % 2}`, theirs: `hover #h${n % 2}`, see: true },
  drag: { ours: "drag #h0 #h1", theirs: "drag #h0 #h1", see: true },
  upload: { ours: `upload #file ${"ab"[n % 2]}.txt`, theirs: `upload #file ${"ab"[n % 2]}.txt`, see: true },
  dialog: { before: ["click #ask"], ours: "dialog accept" },
  scroll: { ours: `scroll ${n % 2 ? "up" : "down"} 300`, theirs: `scroll ${n % 2 ? "up" : "down"} 300`, see: true },
  eval: { ours: `eval ${n}+1`, theirs: `eval ${n}+1` },
  tabs: { ours: "tabs", theirs: "tab" },
  emulate: { ours: `emulate --scheme ${n % 2 ? "dark" : "light"}` },
  route: { ours: "route /ads/ --block", theirs: "network route **/ads/** --abort" },
  cookies: { ours: "cookies", theirs: "cookies" },
  storage: { ours: "storage", theirs: "storage local" },
  shaders: { ours: "shaders off", after: ["shaders on"] },
  "new-tab": { ours: "new-tab", after: ["close-tab"] },
  "switch-tab": { ours: "switch-tab 0", theirs: "tab t1", see: true },
  "close-tab": { before: ["new-tab"], ours: "close-tab" },
  cleanup: { before: ["new-tab"], ours: "cleanup" },
  history: { ours: "history" },
  watch: { ours: "watch" },
  handoff: { ours: "handoff Help" },
});

/** Those that only the command line has. */
export const COMMAND_LINE_ONLY = ["start", "status", "sessions", "profiles", "doctor", "skill", "run -c state"];
