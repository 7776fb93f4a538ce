// The live view. All that comes from a page or an agent is set as text, never as markup.

/**
 * @typedef {{number: number, command: string, reply: string, ok: boolean}} Entry
 * @typedef {{sessions: string[], session: string, tabs: {title: string, url: string, active: boolean}[], picture: string | null,
 *   width: number | null, dialog: string | null, request: string | null, entries: Entry[]}} Look
 */

const PAUSE_MS = { helping: 40, watching: 250 };
/** @param {string} selector */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const picture = /** @type {HTMLImageElement} */ (part("#screen"));
const keys = /** @type {HTMLTextAreaElement} */ (part("#keys"));
const state = { session: "", after: 0, width: 1, helping: false, ended: false };
/** @type {object[]} */
const gestures = [];
let sending = Promise.resolve();

/** @param {object} question */
async function ask(question) {
  const headers = { authorization: `Bearer ${location.hash.slice(1)}`, "content-type": "application/json" };
  const response = await fetch("/ask", { method: "POST", headers, body: JSON.stringify({ session: state.session, ...question }) });
  if (!response.ok) throw new Error("refused");
  return response.json();
}

/** @param {string} message */
function end(message) {
  if (state.ended) return;
  state.ended = true;
  part("#status").textContent = message;
  for (const selector of ["#request", "#dialog", "main"]) part(selector).hidden = true;
}

/** Gestures go in order, those that pile up meanwhile together. @param {object} gesture */
function send(gesture) {
  if (!state.helping) return;
  gestures.push(gesture);
  sending = sending.then(() => gestures.length && ask({ ask: "act", gestures: gestures.splice(0) })).catch(() => {});
}

/** @param {string} selector @param {string[]} labels @param {number} chosen @param {((at: number) => void) | null} choose */
function showButtons(selector, labels, chosen, choose) {
  const content = JSON.stringify([labels, chosen, !choose]);
  if (part(selector).dataset.content === content) return;
  part(selector).dataset.content = content;
  /** @param {string} textContent @param {number} at */
  const button = (textContent, at) => Object.assign(document.createElement("button"), { textContent, ariaPressed: String(at === chosen), disabled: !choose, onclick: () => choose?.(at) });
  part(selector).replaceChildren(...labels.map(button));
}

/** @param {string} selector @param {string | null} text */
function showBanner(selector, text) {
  part(selector).hidden = text === null;
  if (part(`${selector} p`).textContent !== (text ?? "")) part(`${selector} p`).textContent = text;
}

/** @param {Entry} entry */
function showEntry({ number, command, reply, ok }) {
  const item = Object.assign(document.createElement("li"), { className: ok ? "" : "failed" });
  item.append(Object.assign(document.createElement("b"), { textContent: command }), reply);
  const journal = part("#journal");
  const following = journal.scrollHeight - journal.scrollTop - journal.clientHeight < 40;
  journal.append(item);
  if (journal.childElementCount > 200) journal.firstElementChild?.remove();
  if (following) journal.scrollTop = journal.scrollHeight;
  state.after = number;
}

/** @param {Look} look */
function show(look) {
  Object.assign(state, { session: look.session, helping: look.request !== null, width: look.width ?? state.width });
  const active = look.tabs.findIndex((tab) => tab.active);
  showButtons("#sessions", look.sessions, look.sessions.indexOf(look.session), (at) => {
    Object.assign(state, { session: look.sessions[at], after: 0 });
    part("#journal").replaceChildren();
  });
  showButtons("#tabs", look.tabs.map((tab) => tab.title || "Untitled"), active, state.helping ? (index) => send({ kind: "tab", index }) : null);
  showBanner("#request", look.request);
  showBanner("#dialog", look.dialog);
  look.entries.forEach(showEntry);
  const status = state.helping ? "You have the page: click it, type and paste" : "Watching";
  for (const [selector, text] of [["#address", look.tabs[active]?.url ?? ""], ["#status", status]]) {
    if (part(selector).textContent !== text) part(selector).textContent = text;
  }
  part("#commands").hidden = state.helping;
  keys.hidden = part("#accept").hidden = part("#dismiss").hidden = !state.helping;
  const source = `data:image/jpeg;base64,${look.picture}`;
  if (look.picture && picture.src !== source) Object.assign(picture, { src: source, hidden: false });
}

/** @param {MouseEvent} event */
function pointOf(event) {
  const box = picture.getBoundingClientRect();
  return { x: ((event.clientX - box.x) * state.width) / box.width, y: ((event.clientY - box.y) * state.width) / box.width };
}

picture.addEventListener("pointerdown", (event) => picture.setPointerCapture(event.pointerId));
picture.addEventListener("mousemove", (event) => send({ kind: "move", ...pointOf(event), held: event.buttons === 1 }));
picture.addEventListener("mouseup", (event) => event.button || send({ kind: "up", ...pointOf(event), count: Math.min(event.detail, 3) }));
picture.addEventListener("mousedown", (event) => {
  event.preventDefault();
  keys.focus();
  if (!event.button) send({ kind: "down", ...pointOf(event), count: Math.min(event.detail, 3) });
});
picture.addEventListener("wheel", (event) => {
  event.preventDefault();
  send({ kind: "wheel", ...pointOf(event), right: event.deltaX, down: event.deltaY });
});
keys.addEventListener("keydown", (event) => {
  const shortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  // A paste, an accent or a composed character arrives as input instead.
  if (event.isComposing || (shortcut && event.key === "v") || /^(Dead|Process|Unidentified|Shift|Control|Alt|AltGraph|Meta)$/.test(event.key)) return;
  event.preventDefault();
  const held = [shortcut && "mod", event.shiftKey && (shortcut || event.key.length > 1) && "shift"];
  send({ kind: "key", chord: [...held.filter(Boolean), event.key].join("+") });
});
/** @param {Event} event */
function sendText(event) {
  if ((event instanceof InputEvent && event.isComposing) || !keys.value) return;
  send({ kind: "paste", text: keys.value });
  keys.value = "";
}
for (const type of ["input", "compositionend"]) keys.addEventListener(type, sendText);
part("#accept").onclick = () => send({ kind: "dialog", accept: true });
part("#dismiss").onclick = () => send({ kind: "dialog", accept: false });
part("#done").onclick = () => {
  end("Thank you. The agent has the page again, and you can close this tab.");
  sending.then(() => ask({ ask: "done" }));
};
onhashchange = () => location.reload();

try {
  while (!state.ended) {
    const { session } = state;
    const look = document.hidden ? null : await ask({ ask: "look", after: state.after });
    if (look && session === state.session && !state.ended) show(look);
    await new Promise((done) => setTimeout(done, PAUSE_MS[state.helping ? "helping" : "watching"]));
  }
} catch {
  end("This link is no longer valid.");
}
export {};
