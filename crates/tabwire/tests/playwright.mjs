// Opens tabwire's saved logins in Playwright, prints what a page sees, and saves Playwright's own.
import { chromium } from "playwright-core";

const [executablePath, url] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext({ storageState: "ours.json" });
const page = await context.newPage();
await page.goto(url);
console.log(await page.innerText("body"));
await page.evaluate("document.cookie = 'who=bo; path=/'; localStorage.token = 'theirs'");
await context.storageState({ path: "theirs.json" });
await browser.close();
