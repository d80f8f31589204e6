// What is particular to the single file.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { gunzipSync } from "node:zlib";

import { COMMITTED_FILE, SINGLE_FILE, jump, launchBrowser, openPage, pick, picked, query, shows, startService } from "./harness.js";

let browser, service;
before(async () => {
  [browser, service] = await Promise.all([launchBrowser(), startService()]);
});
after(async () => {
  await browser?.close();
  await service?.stop();
});

const text = (url) => readFileSync(new URL(url), "utf8");
const MODULE = /(?<=id="engine-module">)[^<]*/;

test("the committed file is small, and has today's scripts and the service's data", async () => {
  const committed = text(COMMITTED_FILE);
  assert.ok(Buffer.byteLength(committed) <= 6e6);
  // Two builds of the module may differ in their bytes, so it is held to its replies.
  assert.ok(committed.replace(MODULE, "") === text(SINGLE_FILE).replace(MODULE, ""), "run scripts/build_explorer.py");
  const module = new WebAssembly.Module(gunzipSync(Buffer.from(committed.match(MODULE)[0], "base64")));
  const { memory, buffer, respond } = new WebAssembly.Instance(module).exports;
  const bytes = (length, start = buffer(length)) => Buffer.from(memory.buffer, start, length);
  const games = ["4/6", "24/150?picked=3,9", "40/700?picked=9", "100/260", "101/2601", "200/350"].flatMap((game) => [`v1/games/${game}`, `explorer/games/${game.split("?")[0]}`]);
  const { values } = await (await fetch(`${service.url}explorer/cells/frontier`)).json();
  const tables = ["frontier", "wide"].flatMap((table) => [`explorer/cells/${table}`, `v1/${table}.csv`]);
  for (const route of [...tables, ...values.map((it) => `explorer/views/frontier/${it}`), ...games]) {
    bytes(route.length).write(route);
    assert.ok(`${bytes(respond())}` === (await (await fetch(service.url + route)).text()), `${route}: run scripts/build_explorer.py`);
  }
});

test("it plays M = 34, has no link to an API, and drops a solve when the visitor moves on", async (t) => {
  const page = await openPage(browser, t, SINGLE_FILE, "?m=34&t=550&side=both");
  assert.equal(await page.locator("text=API").count(), 0);
  await pick(page, 1);
  await shows(page, "#status", "can force a win");
  await jump(page, 100, 420);
  await page.locator("#working").waitFor();
  const ended = Promise.any(page.workers().map((worker) => once(worker, "close")));
  await jump(page, 4, 6);
  await Promise.all([ended, shows(page, "#game-title", "M = 4, T = 6")]);
});

test("a double click on Start the game makes no pick", async (t) => {
  const page = await openPage(browser, t, SINGLE_FILE, "?m=40&t=421&side=both", { viewport: { width: 390, height: 800 } });
  const box = await page.locator("#consent").boundingBox();
  await page.mouse.dblclick(box.x + box.width / 2, box.y + box.height - 2, { delay: 200 });
  await shows(page, "#status", "can force a win");
  assert.equal(picked(page), null);
});

test("after a reload, the computer's picks in a large game are still its own", async (t) => {
  const page = await openPage(browser, t, SINGLE_FILE, "?m=36&t=370&side=first");
  if (await page.isVisible("#consent")) await page.click("#consent");
  for (const round of [1, 2, 3, 4]) {
    await page.locator("#pool button[aria-disabled=false]").first().click();
    await shows(page, `#history li:nth-child(${2 * round})`, "The computer picked");
  }
  const played = picked(page);
  await page.reload();
  await shows(page, "#status", "can force a win");
  // The earlier picks are checked one by one, and nothing on the page shows when that has ended.
  await page.waitForTimeout(8000);
  assert.deepEqual([picked(page), query(page, "side"), await page.isHidden("#game-message")], [played, "first", true]);
});

test("a browser without DecompressionStream is told that it is too old", async (t) => {
  const page = await openPage(browser, t, SINGLE_FILE, "", { before: (page) => page.addInitScript(() => delete window.DecompressionStream) });
  await shows(page, "#grid-message", "too old");
});

test("a browser without SIMD is told so", async (t) => {
  const refuse = () => Object.assign(WebAssembly, { compile: () => Promise.reject(new WebAssembly.CompileError()), validate: () => false });
  const page = await openPage(browser, t, SINGLE_FILE, "", { before: (page) => page.addInitScript(refuse) });
  await shows(page, "#grid-message", "lacks WebAssembly with SIMD");
});
