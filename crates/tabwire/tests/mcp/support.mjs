import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export const page = (html) => `${process.env.SITE}/say?body=${encodeURIComponent(html)}`;

export async function connect(transport) {
  const client = new Client({ name: "tests", version: "1" });
  await client.connect(transport);
  const raw = (name, args = {}, options) => client.callTool({ name: `browser_${name}`, arguments: args }, undefined, options);
  const texts = (result) => result.content.map((block) => block.text ?? "");
  const outcome = (failing) => async (name, args) => {
    const result = await raw(name, args);
    assert.equal(!!result.isError, failing, `${name}: ${texts(result)}`);
    return texts(result);
  };
  const all = outcome(false);
  const call = async (name, args) => (await all(name, args))[0];
  const fails = async (name, args) => (await outcome(true)(name, args)).join("\n");
  return { client, transport, raw, all, call, fails, json: async (name, args) => JSON.parse(await call(name, args)) };
}

export const overStdio = (args = [], cwd = undefined) =>
  connect(new StdioClientTransport({ command: process.env.TABWIRE, args: ["mcp", ...args], env: process.env, cwd }));

export async function eventually(holds) {
  for (const limit = Date.now() + 20000; !(await holds()); await pause(50)) assert(Date.now() < limit, `never: ${holds}`);
}
