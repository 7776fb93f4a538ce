// Runs the loop and the MCP server of an installed tabwire. The arguments are the words that start it.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...words] = process.argv.slice(2);
const shop = readFileSync(new URL("../../../../examples/shop.html", import.meta.url));
const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(shop));
await new Promise((listening) => server.listen(0, "127.0.0.1", listening).unref());
const url = `http://127.0.0.1:${server.address().port}/`;
const run = async (...more) => (await promisify(execFile)(command, [...words, ...more])).stdout;

try {
  assert.match(await run("nav", url), /Fig jam \| \$6 \| \[r2 button "Add"\]/);
  assert.match(await run("click", "r2"), /\+ Total: \$6/);
  await assert.rejects(run("click", "r99"), { code: 1 });
} finally {
  await run("stop");
}

const client = new Client({ name: "installed", version: "1" });
await client.connect(new StdioClientTransport({ command, args: [...words, "mcp"], env: process.env }));
const call = async (name, given) => JSON.stringify(await client.callTool({ name, arguments: given }));
try {
  await call("browser_start");
  assert.match(await call("browser_navigate", { url }), /Corner Shop/);
  assert.match(await call("browser_click", { selector: "r1" }), /Total: \$4/);
  await call("browser_end");
} finally {
  await client.close();
}
console.log("The loop and the MCP server work.");
