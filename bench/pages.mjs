// The pages that the benchmark times, made here and served on loopback.
import { buildSync } from "esbuild";
import { createServer } from "node:http";

/** @param {number} count @param {(at: number) => string} make */
const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");

/** Every page begins with the controls that the commands work on. Each of them changes the page. */
const CONTROLS = `<!doctype html><meta charset=utf-8><title>Bench</title><script>let n = 0; const tell = () => (out.textContent = "Step " + ++n)</script>
  <p><input id=name aria-label=Name> <button id=go onclick=tell()>Go</button> <input id=tick type=checkbox aria-label=Tick>
  <select id=size aria-label=Size><option>a<option>b</select> <input id=file type=file aria-label=File onchange=tell()>
  <button id=h0 onmouseenter=tell()>Left</button> <button id=h1 onmouseenter=tell() onmouseup="out.after('+')">Right</button>
  <button id=ask onclick="confirm('Sure?'); tell()">Ask</button></p><p id=out>Ready</p><table id=sums><tr><td>1<td>2</table>`;

/** @param {number} at */
const section = (at) => `<section><h2>Section ${at}</h2>${repeat(5, (line) => `<p>Paragraph ${line} of section ${at} has <b>some</b> words, <i>more</i> words and <a href=/to/${at}/${line}>a link to topic ${at}.${line}</a> in it.</p>`)}<ul>${repeat(4, (item) => `<li><a href=/item/${item}>Item ${at}.${item}</a>`)}</ul></section>`;

const APP = `<div id=root></div><script src=/react></script><script>
  const h = React.createElement;
  const Card = ({ at }) => {
    const [likes, like] = React.useState(0);
    return h("div", { className: "card", onClick() {} }, h("h3", null, "Card " + at), h("span", null, likes + " likes"), h("button", { onClick: () => like(likes + 1) }, "Like"));
  };
  ReactDOM.flushSync(() => ReactDOM.createRoot(root).render(Array.from({ length: 1500 }, (_, at) => h(Card, { at, key: at }))));
</script>`;

const contents = 'window.React = require("react"); window.ReactDOM = { ...require("react-dom"), ...require("react-dom/client") };';
const [REACT] = buildSync({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, minify: true, write: false }).outputFiles;

export async function serve() {
  /** @type {Record<string, () => string>} */
  const pages = {
    small: () => CONTROLS + "<p style=height:2000px>",
    large: () => CONTROLS + repeat(150, section),
    app: () => CONTROLS + APP,
    table: () => `${CONTROLS}<table>${repeat(50_000, (at) => `<tr><td>Order ${at}<td>${at % 97}<td><button>Open</button>`)}</table>`,
    tenth: () => `${CONTROLS}<table>${repeat(5_000, (at) => `<tr><td>Order ${at}<td>${at % 97}<td><button>Open</button>`)}</table>`,
    frames: () => CONTROLS + repeat(20, (at) => `<iframe src=//${at % 2 ? "localhost" : "127.0.0.1"}:${port}/frame></iframe>`),
    frame: () => `<!doctype html>${section(0)}`,
    shaded: () => `${CONTROLS}<style>@keyframes s{to{rotate:1turn}}i{display:inline-block;animation:s 1s infinite}</style>${repeat(200, () => "<i>*</i>")}
      <canvas id=c width=900 height=500></canvas><script>const gl = c.getContext("webgl");
      (function draw(t) { gl?.clearColor(Math.sin(t / 300), 0, 0, 1); gl?.clear(gl.COLOR_BUFFER_BIT); requestAnimationFrame(draw) })(0)</script>`,
    react: () => REACT.text,
  };
  const server = createServer((request, response) => {
    const name = /^\/([\w-]*)/.exec(request.url ?? "")?.[1] ?? "";
    response.setHeader("content-type", name === "react" ? "text/javascript" : "text/html");
    response.end(pages[name]?.() ?? "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(0)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  server.unref();
  return `http://127.0.0.1:${port}`;
}
