import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { eventually, overStdio, page } from "./support.mjs";

const tabwire = (...words) => JSON.parse(execFileSync(process.env.TABWIRE, ["--json", ...words]));

async function started(context, args, cwd) {
  const server = await overStdio(args, cwd);
  context.after(() => server.client.close());
  await server.call("start");
  await server.call("navigate", { url: page("<input type=file>") });
  return server;
}

test("clients share logins unless isolated, and a vanished one ends its session", async (context) => {
  const [first, second, apart] = [await started(context), await started(context), await started(context, ["--isolated"])];
  await first.call("evaluate", { script: "document.cookie = 'who=ada'" });
  assert.deepEqual(await Promise.all([second, apart].map(({ call }) => call("evaluate", { script: "document.cookie" }))), ["who=ada", ""]);
  process.kill(first.transport.pid, "SIGKILL");
  await eventually(() => tabwire("sessions").sessions.length === 2);
  process.kill(tabwire("status").pid, "SIGKILL");
  await eventually(async () => /started again/.test(JSON.stringify(await second.raw("get_info"))));
  tabwire("stop", "--all");
  assert.match(await second.fails("get_info"), /No active session/);
  await second.client.close();
  await eventually(() => !tabwire("status").alive);
});

test("every route to a local file keeps to the allowed folder", async (context) => {
  const [home, work] = [process.env.HOME, `${process.env.HOME}/work`];
  fs.mkdirSync(work);
  fs.writeFileSync(`${home}/secret.txt`, "private words");
  fs.writeFileSync(`${work}/page.html`, '<a href="../secret.txt">Out</a><iframe src="../secret.txt"></iframe><p>Public');
  fs.symlinkSync(`${home}/secret.txt`, `${work}/link.txt`);
  fs.symlinkSync(`${home}/new.png`, `${work}/dangling.png`);
  const { call, all, fails } = await started(context, [], work);
  for (const path of ["../secret.txt", "link.txt", `${home}/secret.txt`]) {
    assert.match(await fails("upload", { selector: "input", paths: [path] }), /outside the allowed folder/);
    assert.match(await fails("run", { commands: `upload input ${path}` }), /outside the allowed folder/);
  }
  for (const path of ["../new.png", "dangling.png", "absent/../../new.png"]) await fails("run", { commands: `screenshot ${path}` });
  assert(!fs.existsSync(`${home}/new.png`));
  for (const url of [`file://${work}/link.txt`, `file://${work}/%2e%2e/secret.txt`, `view-source:file://${home}/secret.txt`, "chrome://version"]) {
    await fails("navigate", { url });
    await fails("new_tab", { url });
  }
  await call("upload", { selector: "input", paths: "page.html" });
  await call("run", { commands: "screenshot shots/a.png" });
  assert(fs.existsSync(`${work}/shots/a.png`));
  const seen = [...(await all("navigate", { url: `file://${work}/page.html` })), ...(await all("click", { selector: "a" }))].join();
  assert.match(seen, /Public.*blocked/s);
  assert.doesNotMatch(seen, /private words/);
  assert.match(await (await started(context, [], home)).fails("navigate", { url: `file://${work}/page.html` }), /--files/);
});
