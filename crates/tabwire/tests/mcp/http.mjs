import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { after, test } from "node:test";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { connect, eventually, page } from "./support.mjs";

const server = spawn(process.env.TABWIRE, ["mcp", "--http", "--port", "0", "--idle", "8"]);
after(() => server.kill());
let printed = "";
server.stderr.on("data", (text) => (printed += text));
await eventually(() => /Bearer \w+\n/.test(printed));
const [url, authorization] = [/http:\S+/, /Bearer \w+/].map((pattern) => pattern.exec(printed)[0]);

test("the token, Origin and Host are checked", async () => {
  const status = async (headers) => {
    const body = { jsonrpc: "2.0", id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } } };
    const usual = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const [response] = await once(request(url, { method: "POST", headers: { ...usual, ...headers } }).end(JSON.stringify(body)), "response");
    response.destroy();
    return response.statusCode;
  };
  const attempts = [{}, { authorization: "Bearer wrong" }, { authorization, origin: "http://other.example" }, { authorization, host: "other.example" }, { authorization }];
  assert.deepEqual(await Promise.all(attempts.map(status)), [401, 401, 403, 403, 200]);
});

test("sessions go by their ids, are isolated, reach no files and expire", async (context) => {
  const { client, call, json, fails } = await connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization } } }));
  context.after(() => client.close());
  const cookies = [];
  for (const name of ["first", "second"]) {
    const { sessionId } = await json("start");
    await call("navigate", { sessionId, url: page(`<script>document.cookie = "${name}=1"</script>Hi`) });
    cookies.push(await call("evaluate", { sessionId, script: "document.cookie" }));
    assert.match(await fails("navigate", { sessionId, url: `file://${process.cwd()}` }), /none is allowed/);
  }
  assert.deepEqual(cookies, ["first=1", "second=1"]);
  assert.match(await fails("get_info"), /No active session.*sessionId/);
  assert.match(await fails("get_info", { sessionId: "guess" }), /No active session/);
  await eventually(() => !JSON.parse(execFileSync(process.env.TABWIRE, ["--json", "status"])).alive);
});
