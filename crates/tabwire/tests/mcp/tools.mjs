import assert from "node:assert/strict";
import { after, test } from "node:test";
import { overStdio, page } from "./support.mjs";

const { client, raw, all, call, fails, json } = await overStdio();
after(() => client.close());
const url = page(`<!doctype html><title>Home</title><body style=background:red><header style="width:200px;height:40px"></header><main><h1>Hi</h1><a href=/a>A</a></main>
  <p class=loading hidden></p><button type=submit onclick="this.after('Sent')">Send</button><input id=email><input id=message value=">"><input id=pw type=password>
  <select id=country><option>-<option value=us>USA</select><p class=menu-item>Menu</p><input id=up oninput="value=value.toUpperCase()">
  <div id=sidebar style="height:50px;overflow:auto"><p style=height:500px></div><p style=height:5000px>`);

test("the list has 25 tools with hints", async () => {
  const { tools } = await client.listTools();
  assert.equal(tools.length, 25);
  assert(tools.every(({ annotations }) => "readOnlyHint" in annotations && "destructiveHint" in annotations));
  assert.match(tools.at(-1).description, / find .* drag /);
});

test("a session begins once", async () => {
  assert.equal(await fails("get_info"), "No active session. Call browser_start first.");
  assert.equal(await call("end"), "No active session to close.");
  const started = await json("start");
  assert.equal(started.message, "Browser launched");
  assert.deepEqual(await json("start"), started);
});

test("going and waiting", async () => {
  const [first, seen] = await all("navigate", { url });
  assert.deepEqual(JSON.parse(first), { url: new URL(url).href, title: "Home" });
  assert.match(seen, /^# Hi\n\[r1 A\]/);
  assert.deepEqual((await json("get_info")).viewport, { width: 1280, height: 720 });
  assert.equal(await call("wait_for", { selector: ".loading", state: "hidden", timeout: "5000" }), ".loading is now hidden.");
  assert.match(await fails("wait_for", { selector: ".loading", timeout: 50 }), /Timeout.*browser_snapshot/s);
});

test("acting", async () => {
  const [clicked, changes] = await all("click", { selector: 'button[type="submit"]' });
  assert.equal(clicked, 'Clicked: button[type="submit"]');
  assert.match(changes, /^\+ .*Sent/m);
  assert.equal(await call("fill", { selector: "#email", value: "user@example.com" }), "Filled #email with: user@example.com");
  assert.equal(await call("type", { selector: "#message", text: "Hello World", delay: 100 }), 'Typed "Hello World" into #message');
  assert.equal(await call("select", { selector: "#country", value: "us" }), 'Selected "us" in #country');
  assert.equal(await call("hover", { selector: ".menu-item" }), "Hovered over .menu-item");
  assert.equal(await call("scroll", { direction: "down", amount: 300 }), "Scrolled down by 300px");
  assert.equal(await call("evaluate", { script: "scrollY" }), "300");
  assert.equal(await call("scroll", { direction: "top" }), "Scrolled to top");
  assert.equal(await call("scroll", { direction: "bottom", selector: "#sidebar" }), "Scrolled to bottom");
  await call("press", { selector: "#message", key: "backspace" });
  assert.deepEqual(await json("evaluate", { script: "[message.value, country.value, scrollY, sidebar.scrollTop > 400]" }), [">Hello Worl", "us", 0, true]);
  assert.match((await all("fill", { selector: "#up", value: "--json" }))[1], /="--JSON"/);
  const secret = [...(await all("fill", { selector: "#pw", value: "hunter" })), ...(await all("type", { selector: "#pw", text: "hunter", delay: 0 }))];
  assert.doesNotMatch(secret.join(), /hunter/);
});

test("pictures fit a model", async () => {
  const sizes = async (args) => (await raw("screenshot", args)).content.map(({ data }) => [16, 20].map((at) => Buffer.from(data, "base64").readUInt32BE(at)));
  assert.deepEqual(await sizes(), [[1280, 720]]);
  assert.deepEqual(await sizes({ selector: "header" }), [[200, 40]]);
  assert.deepEqual((await sizes({ fullPage: "true" })).map(([, height]) => height === 2000), [true, true, false]);
});

test("reading", async () => {
  assert.match(await call("get_content", { type: "text" }), /^Hi\nA/);
  assert.equal(await call("get_content", { type: "html", selector: "main" }), '<main><h1>Hi</h1><a href="/a">A</a></main>');
  assert.equal(await call("get_content", { selector: "h1" }), "Hi");
  assert.match(await fails("get_content", { selector: "h2" }), /Element not found/);
  assert.equal(await call("evaluate", { script: "document.title" }), "Home");
  const script = "Array.from(document.querySelectorAll('a')).map(a=>({text:a.innerText,href:a.href}))";
  assert.deepEqual(await json("evaluate", { script }), [{ text: "A", href: `${process.env.SITE}/a` }]);
  assert.equal(await call("evaluate", { script: "getComputedStyle(document.body).backgroundColor" }), "rgb(255, 0, 0)");
  assert.match(await call("evaluate", { script: "'é'.repeat(100001)" }), /^é{100000}\n\[cut at 100000 characters; 1 more/);
  assert.match(await call("snapshot", { selector: "main", interactive: true }), /\n# Hi\n\[r1 A\]\n$/);
});

test("tabs, dialogs and scripts", async () => {
  const other = page("<title>Other</title><button onclick=\"textContent=confirm('Sure?')\">Ask</button>");
  assert.equal((await json("new_tab", { url: other })).tabsCount, 2);
  assert.match((await all("click", { selector: "button" }))[1], /Sure\?.*browser_dialog action=accept/);
  assert.match(await call("dialog", { action: "accept" }), /"true"/);
  assert.deepEqual((await json("list_tabs")).map(({ index, title, isActive }) => [index, title, isActive]), [[0, "Home", false], [1, "Other", true]]);
  assert.equal((await json("switch_tab", { index: "0" })).index, 0);
  assert.match(await fails("switch_tab", { index: 2 }), /^Tab index 2 out of range \(0-1\)/);
  await call("close_tab", { index: 1 });
  assert.match(await call("run", { commands: "find menu\nhelp drag" }), /matching line.*drag FROM TO/s);
  for (const commands of ["stop", "skill install", "state --profile other"]) await fails("run", { commands });
});

test("shaders", async () => {
  assert.deepEqual(await json("disable_shaders", { webgl: true, animations: true, raf: true }), {
    message: "Shader killer injected: WebGL blocked, requestAnimationFrame throttled, CSS animations frozen",
    disabled: ["WebGL blocked", "requestAnimationFrame throttled to ~1 FPS", "CSS animations/transitions frozen"],
  });
  assert.deepEqual((await json("disable_shaders", { raf: "false", animations: false })).disabled, ["WebGL blocked"]);
  assert.deepEqual(Object.keys(await json("restore_shaders")), ["message", "note"]);
});

test("a wrong argument is named", async () => {
  assert.match(await fails("click"), /selector is missing/);
  assert.match(await fails("scroll", { direction: "around" }), /direction must be one of up/);
  assert.match(await fails("type", { selector: "#email", text: "a", delay: "slow" }), /delay must be a number/);
  assert.match(await fails("screenshot", { full_page: true }), /no argument full_page.*fullPage/);
});

test("a cancelled call stops its command and keeps the session", async () => {
  await assert.rejects(raw("wait_for", { selector: "#never", timeout: 600000 }, { timeout: 300 }));
  assert.equal(await call("evaluate", { script: "document.title" }), "Home");
  assert.match(await call("end"), /^Session \w+ closed\.$/);
});
