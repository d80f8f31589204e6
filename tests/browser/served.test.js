// What takes a server: other tables, and replies that are slow or fail.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { jump, launchBrowser, openPage, pick, picked, query, settled, shows, startService } from "./harness.js";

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
  await asked;
  await page.fill("#jump-t", "41");
  await page.press("#jump-t", "Enter");
  await shows(page, "#game-title", "T = 41");
  assert.equal(held.length, 1);
  await held[0].continue().catch(() => {});
  await page.waitForTimeout(200);
  assert.deepEqual([await page.textContent("#game-title"), picked(page)], ["M = 10, T = 41", null]);
});

test("a failed request keeps the board, and can be tried again", async (t) => {
  const page = await open(t, "?m=10&t=40&side=both");
  await page.route(/games.*picked=/, (route) => route.abort(), { times: 1 });
  await pick(page, 5);
  await shows(page, "#game-message", "cannot be reached");
  assert.equal(picked(page), "5");
  await page.click("#game-message >> text=Try again");
  await shows(page, "#status", "can force a win");
  assert.ok(await page.isHidden("#game-message"));
});

test("the frontier table fits a phone, in the dark", async (t) => {
  const frontier = await startService("--table", "@frontier");
  t.after(frontier.stop);
  const page = await open(t, "?m=36&t=37", { url: frontier.url, viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.equal(await page.locator("#pool .loss").count(), 36);
  assert.ok(await page.isHidden("#tables"));
});

test("a table under other rules is played by them", async (t) => {
  const other = await startService("--table", "tests/fixtures/format-1/other-rules.csv");
  t.after(other.stop);
  const page = await open(t, "?m=3&t=8&picked=2,2&side=both", { url: other.url });
  const labels = await page.locator("#pool button").evaluateAll((buttons) => buttons.map((button) => button.ariaLabel));
  assert.deepEqual(labels, ["5, 2 left, too large", "2, taken", "3, 2 left, win in 1"]);
});

test("what is typed while the page loads is kept", async (t) => {
  let resolve;
  const promise = new Promise((it) => (resolve = it));
  const page = await open(t, "", { before: (page) => page.route(/about/, (route) => promise.then(() => route.continue())) });
  await page.fill("#jump-m", "17");
  resolve();
  await shows(page, "#game-title", "M = 10");
  assert.equal(await page.inputValue("#jump-m"), "17");
});

test("a side that is chosen while a game loads is of that game", async (t) => {
  const page = await open(t, "?m=10&t=40");
  await page.route(/games.300/, () => {});
  await jump(page, 300, 800);
  await page.check("[name=side][value=second]");
  assert.deepEqual(["m", "t", "side"].map((name) => query(page, name)), ["300", "800", "second"]);
});

test("a mistake that cannot be looked for is not left out in silence", async (t) => {
  const page = await open(t, "?m=4&t=6&picked=4,2", { before: (page) => page.route("**/v1/games/4/6", (route) => route.abort(), { times: 1 }) });
  await shows(page, "#game-message", "cannot be checked for mistakes");
  await page.click("#game-message button");
  await shows(page, "#status", "threw the win away");
});

test("a pick shows before its answer comes, and Undo takes back just that", async (t) => {
  const page = await open(t, "?m=10&t=40&picked=3,7&side=both");
  await page.route(/picked=3,7,1$/, () => {});
  await pick(page, 1);
  await page.locator("#working").waitFor();
  await shows(page, "#history", "The first player picked 1");
  assert.equal(picked(page), "3,7,1");
  await page.click("#undo");
  await page.locator("#working").waitFor({ state: "hidden" });
  assert.equal(picked(page), "3,7");
});

test("the page plays in the documented sandbox, and without AbortSignal.any", async (t) => {
  const frame = `<iframe sandbox="allow-scripts allow-forms" src="${service.url}?view=game&m=4&t=6" width="420" height="640"></iframe>`;
  const before = (page) => Promise.all([page.addInitScript(() => delete AbortSignal.any), page.route("**/host", (route) => route.fulfill({ contentType: "text/html", body: frame }))]);
  const page = await open(t, "host", { before });
  await shows(await (await page.waitForSelector("iframe")).contentFrame(), "#status", "You can force a win");
});

test("while a table loads, the grid takes no clicks", async (t) => {
  const page = await open(t, "?m=4&t=6");
  await page.route(/cells.wide/, () => {});
  await page.check("[name=table][value=wide]");
  await page.click("#cells", { position: { x: 60, y: 30 } });
  assert.equal(query(page, "m"), "4");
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
  await shows(page, "pre", `${service.url}ciw/v1/games/10/40`);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a view that fails shows no old picture, and catches up on a retry or the next action", async (t) => {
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

test("when the service comes back with another table, the page says so and keeps the game", async (t) => {
  const first = await startService();
  const page = await open(t, "?m=3&t=4", { url: first.url });
  await first.stop();
  const second = await startService("--listen", new URL(first.url).host, "--table", "tests/fixtures/format-1/other-rules.csv");
  t.after(second.stop);
  await jump(page, 2, 7);
  await shows(page, "#game-message", "restarted with another table");
  await shows(page, "#rules", "one of 5, 2 to one total. Each may be used 2 times. Nobody may pass 7");
  await page.locator("#csv[href='v1/grid.csv']").waitFor();
});

for (const seed of [1, 2, 3, 4, 5, 6]) {
  test(`after random actions, slow replies and failures, one good action makes the page agree (seed ${seed})`, async (t) => {
    let [state, isWell] = [seed, false];
    const below = (count) => (state = (state * 48271) % 2147483647) % count;
    const page = await open(t, ["", "?m=10&t=4o", "?m=6&t=9&picked=2,2&value=luck"][seed % 3]);
    // The fate of a request depends on its route and its count alone, and not on the timing.
    const counts = new Map();
    await page.route(/\/(v1|explorer)\//, async (route) => {
      const path = route.request().url().replace(service.url, "");
      counts.set(path, (counts.get(path) ?? 0) + 1);
      const fate = isWell ? -1 : [...path].reduce((sum, it) => sum + it.charCodeAt(0), seed + counts.get(path)) % 5;
      if (fate === 0) return route.abort();
      if (fate === 1) return route.fulfill({ status: 422, json: { error: "too slow", kind: "too_slow" } });
      if (fate === 2) await new Promise((resolve) => setTimeout(resolve, 300));
      await route.continue().catch(() => {});
    });
    const press = (selector, at = below(99)) => page.locator(selector).evaluateAll((all, at) => all[at % all.length]?.click(), at);
    const actions = [
      () => jump(page, 4 + below(9), below(50)),
      () => page.fill("#jump-t", String(below(50))),
      () => page.waitForTimeout(below(500)),
      ...["#pool button", "#pool button", "#actions button", ".message button", "[name=side]", "[name=value]", "[name=table]", "#hints"].map((it) => () => press(it)),
    ];
    for (let step = 0; step < 25; step++) await actions[below(actions.length)]();

    isWell = true;
    await page.waitForTimeout(400);
    await jump(page, query(page, "m"), query(page, "t"));
    await press("#pool button");
    await page.waitForFunction(() => !/computer is to move|goes on/.test(document.getElementById("status").textContent));
    await settled(page);
    await page.locator("#legend li").first().waitFor();
    const [m, target, picks] = [query(page, "m"), query(page, "t"), picked(page)?.split(",").map(Number) ?? []];
    assert.deepEqual([await page.inputValue("#jump-m"), await page.inputValue("#jump-t")], [m, target]);
    await shows(page, "#readout", `M = ${m}, T = ${target}:`);
    assert.deepEqual((await page.locator("#history b").allInnerTexts()).map(Number), picks);
    assert.deepEqual((await page.locator("#pool .gone b").allInnerTexts()).map(Number), picks.toSorted((a, b) => a - b));
    for (const name of ["side", "value"]) assert.equal(await page.inputValue(`[name=${name}]:checked`), query(page, name) ?? "outcome");
    assert.equal(await page.locator(".message button:visible").count(), 0);
    assert.doesNotMatch(await page.innerText("main"), /damaged|cannot|too slow/);
  });
}
