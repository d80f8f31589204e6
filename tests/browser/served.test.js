// What takes a server: other tables, and replies that are slow or fail.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { jump, launchBrowser, openPage, pick, picked, shows, startService } from "./harness.js";

let browser, service;
before(async () => {
  [browser, service] = await Promise.all([launchBrowser(), startService()]);
});
after(async () => {
  await browser?.close();
  await service?.stop();
});

const open = (t, link, { url = service.url, ...options } = {}) => openPage(browser, t, url, link, options);
/** Whether the middle of the grid has a colour. */
const hasPicture = (page) => page.locator("#cells").evaluate((it) => it.getContext("2d").getImageData(200, 60, 1, 1).data[3] > 0);

test("fast clicks and a late reply never show a wrong board", async (t) => {
  const page = await open(t, "?m=10&t=40&side=both");
  const held = [];
  await page.route(/games.*picked=/, (route) => held.push(route));
  const asked = page.waitForRequest(/picked=1$/);
  await pick(page, 1);
  await page.click('[data-pick="2"]', { force: true });
  await asked;
  await page.fill("#jump-t", "41");
  await page.press("#jump-t", "Enter");
  await shows(page, "#game-title", "T = 41");
  assert.equal(held.length, 1);
  await held[0].continue().catch(() => {});
  await page.waitForTimeout(200);
  assert.deepEqual([await page.innerText("#game-title"), picked(page)], ["M = 10, T = 41", null]);
});

test("a failed request keeps the board, and can be tried again", async (t) => {
  const page = await open(t, "?m=10&t=40&side=both");
  await page.route(/games.*picked=/, (route) => route.abort(), { times: 1 });
  await pick(page, 5);
  await shows(page, "#game-message", "cannot be reached");
  assert.equal(picked(page), "5");
  await page.click("#game-message >> text=Try again");
  await shows(page, "#status", "The second player is to move");
  assert.ok(await page.isHidden("#game-message"));
});

test("the frontier table fits a phone, in the dark", async (t) => {
  const frontier = await startService("--table", "@frontier");
  t.after(frontier.stop);
  const page = await open(t, "?m=36&t=37", { url: frontier.url, viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.equal(await page.locator("#pool .loss").count(), 36);
  assert.ok(await page.isHidden("[value=plies]"));
});

test("a table under other rules is played by them", async (t) => {
  const other = await startService("--table", "tests/fixtures/format-1/other-rules.csv");
  t.after(other.stop);
  const page = await open(t, "?m=3&t=8&picked=2,2&side=both", { url: other.url });
  const labels = await page.locator("#pool button").evaluateAll((buttons) => buttons.map((button) => button.ariaLabel));
  assert.deepEqual(labels, ["5, 2 left, too large", "2, taken", "3, 2 left, ✓ win in 1"]);
});

test("what is typed while the grid loads is kept", async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  const asked = new Promise((resolve) => page.route(/cells/, resolve));
  await page.goto(service.url);
  await page.fill("#jump-m", "17");
  await (await asked).continue();
  await shows(page, "#game-title", "M = 10");
  assert.equal(await page.inputValue("#jump-m"), "17");
});

test("a pick shows before its answer comes, and Undo takes back just that", async (t) => {
  const page = await open(t, "?m=10&t=40&picked=3,7");
  await page.route(/picked=3,7,1$/, () => {});
  await pick(page, 1);
  await page.locator("#working").waitFor();
  await shows(page, "#history", "You picked 1");
  assert.equal(picked(page), "3,7,1");
  await page.click("#undo");
  await page.locator("#working").waitFor({ state: "hidden" });
  assert.equal(picked(page), "3,7");
});

test("behind a prefix without its slash, the page finds its files", async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.route("**/*", async (route) => {
    const url = route.request().url();
    if (!url.includes("/ciw")) return route.abort();
    await route.fulfill({ response: await route.fetch({ url: url.replace(/\/ciw\/?/, "/") }) }).catch(() => {});
  });
  await page.goto(`${service.url}ciw?m=4&t=6`, { waitUntil: "commit" });
  await shows(page, "#game-title", "M = 4, T = 6");
  await page.click("text=API");
  await shows(page, ".command", `${service.url}ciw/v1/games/4/6`);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a view that fails shows no old picture, and catches up on a retry or the next answer", async (t) => {
  const page = await open(t, "?m=10&t=40");
  for (const [value, recover] of [["plies", () => page.click("#grid-message button")], ["reuse", () => jump(page, 9, 30)]]) {
    await page.route(/views/, (route) => route.abort(), { times: 1 });
    await page.check(`[name=value][value=${value}]`);
    await shows(page, "#grid-message", "cannot be reached");
    assert.ok(!(await hasPicture(page)));
    await recover();
    await page.locator("#legend li").first().waitFor();
    assert.ok((await page.isHidden("#grid-message")) && (await hasPicture(page)));
    assert.notEqual(await page.evaluate(() => document.activeElement.tagName), "BODY");
  }
});

test("a slow view shows a sign of work, and nothing else", async (t) => {
  let held;
  const page = await open(t, "", { before: (page) => page.route(/views/, (route) => (held = route)) });
  await shows(page, "#game-title", "M = 10");
  await page.locator("#loading").waitFor();
  assert.ok(!(await hasPicture(page)));
  await held.continue();
  await page.locator("#loading").waitFor({ state: "hidden" });
  assert.ok(await hasPicture(page));
});

test("the computer moves after another game has failed, and offers a retry after its own failure", async (t) => {
  const page = await open(t, "?m=10&t=40&side=both");
  await page.check("[name=side][value=second]");
  await jump(page, 50, 1000);
  await shows(page, "#game-message", "too large");
  await shows(page, "#history", "The computer picked");
  await page.route(/picked=\d+,\d+,\d+$/, (route) => route.abort(), { times: 1 });
  await page.click('#pool button:not([aria-disabled="true"])');
  await shows(page, "#game-message", "cannot be reached");
  await page.click("#game-message >> text=Close");
  await page.click("#resume");
  await shows(page, "#status", "Your move");
});

test("a solve that took too long can be tried again", async (t) => {
  const page = await open(t, "?m=10&t=40&side=both");
  await page.route(/picked=5$/, (route) => route.fulfill({ status: 422, json: { error: "too slow", kind: "too_slow" } }), { times: 1 });
  await pick(page, 5);
  await shows(page, "#game-message", "took too long");
  await page.click("#game-message >> text=Try again");
  await shows(page, "#status", "is to move");
});

test("the page reloads when the service comes back with another table", async (t) => {
  const first = await startService();
  const page = await open(t, "?m=3&t=4", { url: first.url });
  await first.stop();
  const second = await startService("--listen", new URL(first.url).host, "--table", "tests/fixtures/format-1/other-rules.csv");
  t.after(second.stop);
  await pick(page, 2);
  await shows(page, "#rules", "Whoever reaches T wins. Nobody may pass it");
  await page.locator("#csv[href='v1/grid.csv']").waitFor();
});
