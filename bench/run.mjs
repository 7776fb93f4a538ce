// Times every command beside agent-browser, and writes the figures and the chart in docs/.
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { COMMAND_LINE_ONLY, steps } from "./commands.mjs";
import { serve } from "./pages.mjs";
import { mcp, peer, tabwire, usage } from "./tools.mjs";

/** @import { Tool } from "./tools.mjs" */

const PEER_EVERYWHERE = ["nav", "reload", "state", "snapshot", "content", "screenshot", "click", "fill", "select", "eval"];
const SLOW = ["pdf", "drag"];
const site = await serve();
/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
/** @param {number | undefined} value */
const shown = (value) => (value === undefined || Number.isNaN(value) ? "–" : value.toFixed(value < 20 ? 1 : 0));
/** @param {string[]} head @param {(string | number | undefined)[][]} rows */
const table = (head, rows) => [head, head.map((_, at) => (at ? "--:" : "---")), ...rows].map((row) => `| ${row.map((cell) => (typeof cell === "string" ? cell : shown(cell))).join(" | ")} |`).join("\n");

/** The median time of each named command, after one run that warms up. @param {Tool} tool @param {boolean} isPeer @param {string} page @param {string[]} names @param {number} runs */
async function timeCommands(tool, isPeer, page, names, runs) {
  /** @type {Record<string, number>} */
  const medians = {};
  /** @param {string | undefined} line */
  const run = async (line) => (line ? (await tool.run(line.split(" "))).ms : 0);
  for (const name of names) {
    const times = [];
    for (let n = 0; n <= (SLOW.includes(name) && page !== "small" ? 1 : runs) && !(isPeer && !steps("", 0)[name].theirs); n++) {
      const { ours, theirs, see, before, after } = steps(`${site}/${page}`, n)[name];
      await run(before?.[Number(isPeer)]);
      times.push(isPeer ? (await run(theirs)) + (await run(see ? "snapshot" : "")) : await run(ours));
      await run(after?.[Number(isPeer)]);
    }
    medians[name] = median(times.slice(1));
    console.error(`  ${name} ${shown(medians[name])}`);
  }
  return medians;
}

/** @template T @param {Tool} tool @param {(tool: Tool) => Promise<T>} work */
const using = (tool, work) => work(tool).finally(() => tool.end());

/** @param {string} page @param {string[]} names @param {number} runs @param {boolean} withPeer */
async function compare(page, names, runs, withPeer) {
  console.error(`Timing on the page "${page}"`);
  const results = [];
  for (const start of withPeer ? [tabwire, mcp, peer] : [tabwire, mcp]) {
    const timed = start === peer && page !== "small" ? names.filter((name) => PEER_EVERYWHERE.includes(name)) : names;
    results.push(await using(await start(), (tool) => timeCommands(tool, start === peer, page, timed, runs)));
  }
  return results;
}

/** Each session clicks ten times, all at once. @param {number} count @param {boolean} isPeer */
const sideBySide = (count, isPeer) =>
  using(isPeer ? peer() : tabwire(), async (tool) => {
    const sessions = Array.from({ length: count }, (_, at) => ["--session", `s${at}`]);
    for (const session of sessions) await tool.run([...session, isPeer ? "open" : "nav", `${site}/small`]);
    await pause(2000);
    const { megabytes } = usage(tool);
    const began = performance.now();
    /** @param {string[]} session */
    const work = async (session) => {
      for (let n = 0; n < 10; n++) for (const words of isPeer ? [["click", "#go"], ["snapshot"]] : [["click", "#go"]]) await tool.run([...session, ...words]);
    };
    await Promise.all(sessions.map(work));
    return [(count * 10_000) / (performance.now() - began), megabytes];
  });

/** How much of a core the heavy page takes. @param {string} shaders */
const load = (shaders) =>
  using(tabwire(), async (tool) => {
    await tool.run(["run", "-c", `shaders ${shaders}`, "-c", `nav ${site}/shaded`]);
    await pause(1000);
    const before = usage(tool).seconds;
    await pause(4000);
    return `${(((usage(tool).seconds - before) / 4) * 100).toFixed(0)}%`;
  });

/** @param {[string, number, number][]} rows a label, our time and the peer's */
function chart(rows) {
  /** @param {number} y @param {number} ms @param {number} longest @param {string} kind */
  const bar = (y, ms, longest, kind) => `<rect class="${kind}" x="190" y="${y}" width="${((ms / longest) * 420).toFixed(1)}" height="13" rx="2"/><text x="${(196 + (ms / longest) * 420).toFixed(1)}" y="${y + 11}">${shown(ms)} ms</text>`;
  const bars = rows.map(([label, ours, theirs], at) => `<text x="180" y="${60 + at * 40}" text-anchor="end">${label}</text>${bar(42 + at * 40, ours, Math.max(ours, theirs), "a")}${bar(57 + at * 40, theirs, Math.max(ours, theirs), "b")}`);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="690" height="${46 + rows.length * 40}" font-family="system-ui, sans-serif" font-size="13">
<style>text{fill:#333}.a{fill:#2f56d9}.b{fill:#b4bac8}</style><rect width="100%" height="100%" rx="8" fill="#fff"/>
<rect class="a" x="190" y="14" width="12" height="12"/><text x="207" y="25">tabwire</text><rect class="b" x="280" y="14" width="12" height="12"/><text x="297" y="25">agent-browser (shorter is faster; each row has its own scale)</text>
${bars.join("\n")}\n</svg>\n`;
}

const names = Object.keys(steps("", 0));
const [small, large] = [await compare("small", names, 7, true), await compare("large", names, 3, true)];
const hard = [];
for (const [page, label] of [["app", "React, 1,500 cards"], ["frames", "20 frames"], ["tenth", "5,000 rows"], ["table", "50,000 rows"]]) {
  const chosen = ["nav", "snapshot", "click"];
  const results = await compare(page, chosen, page === "table" ? 1 : 3, page === "app" || page === "frames");
  hard.push(...chosen.map((name) => [`${label}: ${name}`, ...[0, 1, 2].map((at) => results[at]?.[name])]));
}
const own = await using(tabwire(), async (tool) => {
  const rows = [];
  for (const line of [...COMMAND_LINE_ONLY, "stop"]) {
    const times = [];
    for (let n = 0; n < 3; n++) times.push(await tool.run(["start"]).then(async () => (await tool.run(line.split(" "))).ms));
    rows.push(`\`${line.split(" ")[0]}\` ${shown(median(times))}`);
  }
  return rows.join(", ");
});
const sessions = [];
for (const count of [1, 8, 32]) sessions.push([String(count), ...(await sideBySide(count, false)), ...(count > 8 ? [undefined, undefined] : await sideBySide(count, true))]);

const columns = ["Command line", "MCP", "agent-browser"];
const figures = `Measured on ${cpus().length} cores of ${cpus()[0].model}. Times are in milliseconds.

${table(["Command", ...["Small", "Large"].flatMap((page) => columns.map((column) => `${page}: ${column}`))], names.map((name) => [name, ...[...small, ...large].map((result) => result[name])]))}

With the browser running, the commands that only the command line has take: ${own}.

${table(["Page", ...columns], hard)}

${table(["Sessions at once", "Clicks a second", "MB", "agent-browser: clicks a second", "agent-browser: MB"], sessions)}

A page with a WebGL canvas and 200 animations takes ${await load("on")} of a core, and ${await load("off")} with \`shaders off\`.
`;
console.log(figures);
const manual = new URL("../docs/performance.md", import.meta.url);
writeFileSync(manual, `${readFileSync(manual, "utf8").split("## Figures\n")[0]}## Figures\n\n${figures}`);
/** @param {string} label @param {Record<string, number>[]} results @param {string} name @returns {[string, number, number]} */
const row = (label, results, name) => [label, results[0][name], results[2][name]];
const rows = [row("Open and see, large page", large, "nav"), row("Snapshot, large page", large, "snapshot"), row("Click and see, large page", large, "click"), row("Click and see, small page", small, "click"), row("Fill and see, small page", small, "fill"), row("eval", small, "eval")];
writeFileSync(new URL("../docs/benchmark.svg", import.meta.url), chart(rows));
