// Runs in the page's own world, to turn what a caller's script gave into JSON. Not part of the agent.

/** @param {any} value @param {unknown[]} within @returns {unknown} */
function toData(value, within) {
  if (value === undefined) return null;
  if (["bigint", "symbol", "function"].includes(typeof value)) return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (value === globalThis) return "Window";
  if (within.includes(value)) return "(circular)";
  if (value instanceof Node) return value instanceof Element ? value.outerHTML : value.textContent;
  if (value instanceof Error || value instanceof RegExp) return String(value);
  const inner = [...within, value];
  if (Symbol.iterator in value) return [...value].map((item) => toData(item, inner));
  if (typeof value.toJSON === "function") return toData(value.toJSON(), inner);
  return Object.fromEntries(Object.entries(value).filter((entry) => entry[1] !== undefined).map(([key, item]) => [key, toData(item, inner)]));
}

/** Calls a function with the element, if any, and awaits a promise. @param {unknown} result @param {Element} [element] */
export async function finishResult(result, element) {
  const value = await (typeof result === "function" ? result(element) : result);
  return value === undefined ? undefined : toData(value, []);
}
