// The three ways in which the benchmark runs a command, each in a home folder of its own.
import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const TABWIRE = fileURLToPath(new URL("../target/release/tabwire", import.meta.url));
const PEER = fileURLToPath(new URL(`../target/peer/node_modules/@agent-browser/cli-linux-${process.arch}-gnu/bin/agent-browser`, import.meta.url));

/** @typedef {{run(words: string[]): Promise<{ms: number, text: string}>, end(): Promise<void>, home: string}} Tool */

function privateHome() {
  const home = mkdtempSync(`${tmpdir()}/bench`);
  writeFileSync(`${home}/a.txt`, "a");
  writeFileSync(`${home}/b.txt`, "b");
  const chrome = process.env.CHROMIUM_PATH ?? "";
  return { home, env: { PATH: process.env.PATH ?? "", HOME: home, CHROMIUM_PATH: chrome, AGENT_BROWSER_EXECUTABLE_PATH: chrome, AGENT_BROWSER_NO_VERSION_CHECK: "1" } };
}

/**
 * A shell starts and times each process, since Node takes longer to start one than tabwire takes to run.
 * @param {string} program @param {string[]} stop
 * @returns {Tool}
 */
function commandLine(program, stop) {
  const { home, env } = privateHome();
  /** @type {import("node:child_process").ChildProcessWithoutNullStreams[]} */
  const idle = [];
  let runs = 0;
  /** @param {string[]} words */
  async function run(words) {
    const [shell, file] = [idle.pop() ?? spawn("bash", { env, cwd: home }), `${home}/out${runs++ % 64}`];
    const line = [program, ...words].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
    shell.stdin.write(`a=$EPOCHREALTIME; ${line} >${file} 2>&1 </dev/null; echo $? $a $EPOCHREALTIME\n`);
    const [status, began, ended] = String(await new Promise((done) => shell.stdout.once("data", done))).split(" ").map(Number);
    idle.push(shell);
    const text = readFileSync(file, "utf8");
    if (status) throw new Error(`${words.join(" ")}: ${text.slice(0, 300)}`);
    return { ms: (ended - began) * 1000, text };
  }
  async function end() {
    await run(stop).catch(() => {});
    idle.forEach((shell) => shell.stdin.end());
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  return { run, end, home };
}

export const tabwire = () => commandLine(TABWIRE, ["stop", "--all"]);

export const peer = () => commandLine(PEER, ["close", "--all"]);

/** Every command goes through `browser_run`, which takes the same path as the other tools. @returns {Promise<Tool>} */
export async function mcp() {
  const { home, env } = privateHome();
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command: TABWIRE, args: ["mcp", "--files", home], env }));
  await client.callTool({ name: "browser_start" });
  return {
    home,
    async run(words) {
      const began = performance.now();
      const { isError, content } = await client.callTool({ name: "browser_run", arguments: { commands: words.map((word) => JSON.stringify(word)).join(" ") } });
      const ms = performance.now() - began;
      if (isError) throw new Error(JSON.stringify(content).slice(0, 300));
      return { ms, text: JSON.stringify(content) };
    },
    async end() {
      await client.callTool({ name: "browser_end" });
      await client.close();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** The private memory in MB, and the processor time in seconds, of a tool's processes and their children. @param {Tool} tool */
export function usage({ home }) {
  /** @param {string} pid @param {string} name */
  const read = (pid, name) => {
    try {
      return readFileSync(`/proc/${pid}/${name}`, "latin1");
    } catch {
      return "";
    }
  };
  const stats = new Map(readdirSync("/proc").filter(Number).map((pid) => [pid, read(pid, "stat").split(") ").pop()?.split(" ") ?? []]));
  /** @param {string} pid @returns {boolean} */
  const isOwn = (pid) => stats.has(pid) && !read(pid, "comm").startsWith("bash") && (read(pid, "environ").includes(`HOME=${home}\0`) || isOwn(stats.get(pid)?.[1] ?? ""));
  const own = [...stats.keys()].filter(isOwn);
  return {
    megabytes: own.reduce((sum, pid) => sum + Number(/Pss_Anon:\s+(\d+)/.exec(read(pid, "smaps_rollup"))?.[1] ?? 0), 0) / 1024,
    seconds: own.reduce((sum, pid) => sum + Number(stats.get(pid)?.[11]) + Number(stats.get(pid)?.[12]), 0) / 100,
  };
}
