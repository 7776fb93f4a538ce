// Runs in the page's own world, since it must replace what the page calls. Not part of the agent.

/** @param {{webgl: boolean, raf: boolean, animations: boolean}} off what to switch off; the rest is restored */
export function setShaders(off) {
  const key = Symbol.for("tabwire.shaders");
  const scope = /** @type {Record<symbol, (() => void)[] | undefined>} */ (/** @type {unknown} */ (globalThis));
  for (const restore of scope[key]?.splice(0) ?? []) restore();
  if (!off.webgl && !off.raf && !off.animations) return void delete scope[key];
  /** @type {(() => void)[]} */
  const undo = [];
  Object.defineProperty(globalThis, key, { value: undo, configurable: true });
  /** @param {any} owner @param {string} name @param {(original: any) => unknown} make */
  const replace = (owner, name, make) => {
    const original = owner?.[name];
    if (!original) return;
    owner[name] = make(original);
    undo.push(() => (owner[name] = original));
  };

  if (off.webgl) {
    for (const canvas of [globalThis.HTMLCanvasElement, globalThis.OffscreenCanvas]) {
      replace(canvas?.prototype, "getContext", (original) =>
        new Proxy(original, { apply: (call, self, args) => (/webgl/.test(args[0]) ? null : Reflect.apply(call, self, args)) }),
      );
    }
  }

  // A worker gets this script before it has timers or frames.
  if (!globalThis.document) return;

  if (off.raf) {
    /** @type {Map<number, FrameRequestCallback>} */
    const waiting = new Map();
    // Far from the browser's own numbers, so that neither kind cancels the other.
    let lastId = 1e9;
    const flush = () => {
      for (const [id, callback] of [...waiting]) {
        try {
          if (waiting.delete(id)) callback(performance.now());
        } catch (error) {
          reportError(error);
        }
      }
    };
    const timer = setInterval(flush, 1000);
    undo.push(() => (clearInterval(timer), setTimeout(flush)));
    replace(globalThis, "requestAnimationFrame", (original) => (/** @type {FrameRequestCallback} */ callback) =>
      undo.length ? (waiting.set(++lastId, callback), lastId) : original(callback),
    );
    replace(globalThis, "cancelAnimationFrame", (original) => (/** @type {number} */ id) => void (waiting.delete(id) || original(id)));
  }

  if (off.animations) {
    // Each animation jumps to its end, where pausing would leave what it reveals hidden.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`@layer tabwire { *, ::before, ::after { animation-duration: 0s !important; animation-delay: 0s !important;
      animation-iteration-count: 1 !important; transition-duration: 0s !important; transition-delay: 0s !important;
      scroll-behavior: auto !important } }`);
    /** @param {Document | ShadowRoot} root */
    const freeze = (root) => {
      root.adoptedStyleSheets.push(sheet);
      for (const el of root.querySelectorAll("*")) if (el.shadowRoot) freeze(el.shadowRoot);
    };
    freeze(document);
    replace(Element.prototype, "attachShadow", (original) =>
      new Proxy(original, {
        apply(call, self, args) {
          const root = /** @type {ShadowRoot} */ (Reflect.apply(call, self, args));
          queueMicrotask(() => root.adoptedStyleSheets.push(sheet));
          return root;
        },
      }),
    );
    undo.push(() => sheet.replaceSync(""));
  }
}
