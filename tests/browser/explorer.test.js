import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launchBrowser, startService } from "./harness.js";

let browser, service;
before(async () => {
  [browser, service] = await Promise.all([launchBrowser(), startService()]);
});
after(async () => {
  await browser?.close();
  service?.stop();
});

async function open(t, query, { url = service.url, ...options } = {}) {
  const page = await browser.newPage(options);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(`${url}/${query}`);
  await page.locator("#game:not([hidden]), #error:not([hidden])").waitFor();
  return page;
}

const shows = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();
const pick = (page, number) => page.click(`[data-pick="${number}"]:not([aria-disabled="true"])`);
const picked = (page) => new URL(page.url()).searchParams.get("picked");

test("following the hints wins a game against the computer", async (t) => {
  const page = await open(t, "?m=10&t=35");
  const next = page.locator("#pool .win").or(page.locator("#status", { hasText: "You win." })).first();
  while (!(await next.innerText()).includes("You win.")) {
    await next.click();
    await page.locator("#pool .win").first().waitFor({ state: "detached" });
  }
  assert.equal(picked(page).split(",").length % 2, 1);
  assert.equal(await page.locator("#history strong").count(), 0);
});

test("the move that threw the win away is pointed out, and can be undone", async (t) => {
  const page = await open(t, "?m=4&t=6");
  await pick(page, 4);
  await shows(page, "#status", "The computer wins.");
  assert.match(await page.innerText("#history li:first-child"), /threw the win away: 1 would have won/);
  await page.click("#undo");
  await shows(page, "#total", "Total 0");
  await page.click("#best-line");
  await shows(page, "#status", "You win.");
  assert.equal(picked(page), "1,2,3");
});

test("a link holds the position, and Back returns to it", async (t) => {
  const page = await open(t, "?m=10&t=40&picked=3,7&side=both&hints=off&value=plies");
  assert.doesNotMatch(await page.innerText("#table"), /win|loss/);
  assert.ok(await page.isChecked("[value=plies]"));
  await pick(page, 1);
  await shows(page, "#total", "Total 11");
  await page.click("#restart");
  await shows(page, "#total", "Total 0");
  await page.goBack();
  await page.goBack();
  await shows(page, "#total", "Total 10");
  assert.equal(picked(page), "3,7");
});

test("the keyboard alone chooses a cell and plays it, on the second side", async (t) => {
  const page = await open(t, "?m=4&t=6&side=second");
  await shows(page, "#total", "Total 1");
  await page.focus("#scroller");
  await page.keyboard.press("ArrowLeft");
  assert.match(await page.innerText("#readout"), /M = 4, T = 5: the first player loses in 2 picks/);
  await page.keyboard.press("Enter");
  await shows(page, "#total", "Total 1 of 5");
  await page.focus('[data-pick="3"]');
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await shows(page, "#status", "You win.");
});

test("hovering tells a cell's values, and each view recolours the grid", async (t) => {
  const page = await open(t, "");
  await page.hover("#cells", { position: { x: 8, y: 10 } });
  assert.match(await page.innerText("#readout"), /M = 20, T = 0: .*random win 100.0%/);
  const pictures = new Set();
  for (const value of ["advantage", "plies", "random_win", "outcome"]) {
    await page.check(`[name=value][value=${value}]`);
    pictures.add(await page.evaluate(() => document.getElementById("cells").toDataURL()));
  }
  assert.equal(pictures.size, 4);
});

test("fast clicks and a late reply never show a wrong board", async (t) => {
  const page = await open(t, "?m=10&t=40&side=both");
  const held = [];
  await page.route(/picked=/, (route) => held.push(route));
  const asked = page.waitForRequest(/picked=1$/);
  for (const number of [1, 2, 3]) await pick(page, number);
  await asked;
  await page.fill("#jump-t", "41");
  await page.press("#jump-t", "Enter");
  await shows(page, "#game-title", "T = 41");
  assert.equal(held.length, 1);
  await Promise.all([page.waitForEvent("requestfinished"), held[0].continue()]);
  await page.waitForTimeout(200);
  assert.deepEqual([await page.innerText("#game-title"), picked(page)], ["M = 10, T = 41", null]);
});

test("a failed request keeps the board, and can be tried again", async (t) => {
  const page = await open(t, "?m=10&t=40&side=both");
  await page.route(/picked=/, (route) => route.abort(), { times: 1 });
  await pick(page, 5);
  await shows(page, "#error", "cannot be reached");
  assert.match(await page.innerText("#total"), /Total 0/);
  assert.equal(picked(page), null);
  await page.click("#retry");
  await shows(page, "#total", "Total 5");
});

test("a bad link shows its error as text, and no board", async (t) => {
  const page = await open(t, "?m=4&t=6&picked=<b>9</b>");
  assert.match(await page.innerText("#error"), /<b>9<\/b>/);
  assert.ok(await page.isHidden("#game"));
});

test("the frontier table fits a phone, in the dark", async (t) => {
  const frontier = await startService("--table", "output/frontier/grid.parquet");
  t.after(frontier.stop);
  const page = await open(t, "?m=36&t=37", { url: frontier.url, viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.equal(await page.locator("#pool .loss").count(), 36);
  assert.ok(await page.isDisabled("[value=plies]"));
});

test("a table under other rules is played by them", async (t) => {
  const other = await startService("--table", "tests/fixtures/format-1/other-rules.csv");
  t.after(other.stop);
  const page = await open(t, "?m=3&t=8&picked=2,2&side=both", { url: other.url });
  const labels = await page.locator("#pool button").evaluateAll((buttons) => buttons.map((button) => button.ariaLabel));
  assert.deepEqual(labels, ["5, 2 left, too large", "2, taken", "3, 2 left, ✓ win in 1"]);
});
