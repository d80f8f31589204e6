// What holds for both back ends. The main tests run in Firefox too.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, describe, test } from "node:test";
import axe from "axe-core";

import { SINGLE_FILE, jump, launchBrowser, launchFirefox, openPage, pick, picked, query, settled, shows, startService } from "./harness.js";

let browser, firefox, service;
before(async () => {
  [browser, firefox, service] = await Promise.all([launchBrowser(), launchFirefox(), startService()]);
});
after(async () => {
  await Promise.all([browser?.close(), firefox?.close()]);
  await service?.stop();
});

const reading = async (page, x, y) => {
  await page.mouse.move(x, y);
  return (await page.innerText("#readout")).match(/M = (\d+), T = (\d+)/).slice(1).map(Number);
};
const isInSight = (page, selector) =>
  page.locator(selector).evaluate((it) => it.getBoundingClientRect().top >= 0 && it.getBoundingClientRect().bottom <= innerHeight + 1);
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true };

for (const [form, url] of Object.entries({ served: () => service.url, "as one file": () => SINGLE_FILE })) {
  const opener = (browser) => (t, link, options) => openPage(browser(), t, url(), link, options);
  describe(`${form}, in Firefox`, () => mainTests(opener(() => firefox)));
  describe(`${form}, in Chromium`, () => {
    mainTests(opener(() => browser));
    furtherTests(opener(() => browser), url);
  });
}

function mainTests(open) {
  test("on a laptop the game and the grid are both on the first screen, and nothing moves", async (t) => {
    const page = await open(t, "", { viewport: { width: 1366, height: 657 } });
    assert.match(await page.innerText("#rules"), /the computer .* 1 to 10 .* 35 or more/);
    const layout = () => page.evaluate(() => [scrollY, ...["now", "pool", "actions", "plot"].map((id) => JSON.stringify(document.getElementById(id).getBoundingClientRect()))]);
    const before = await layout();
    for (const id of ["#jump", "#status", "#pool", "#actions", "#plot"]) assert.ok(await isInSight(page, id), id);
    // The driver's own click may scroll.
    await page.locator('[data-pick="10"]').evaluate((it) => it.click());
    await shows(page, "#status", /The computer picked \d+. Your move/);
    assert.deepEqual(await layout(), before);
    assert.ok(await isInSight(await open(t, "?m=34&t=60", { viewport: { width: 1366, height: 657 } }), "#actions"));
  });

  test("the switch shows the wide table, and a view that it lacks is given up aloud", async (t) => {
    const page = await open(t, "?m=100&t=260&value=plies");
    await shows(page, "#legend", "not known");
    await page.check("[name=table][value=wide]");
    await shows(page, "#grid-message", "no value “plies”");
    await shows(page, "#legend", "First player wins");
    await page.press("#plot", "ArrowRight");
    await shows(page, "#readout", "M = 100, T = 261");
    assert.deepEqual([query(page, "table"), query(page, "value")], ["wide", null]);
  });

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
    await shows(page, "#status", "Picking 4 threw the win away: 1 would have won.");
    assert.match(await page.innerText("#history li:first-child"), /1 would have won/);
    await page.click("#undo");
    await shows(page, "#total", "Total 0");
    await page.click("#best-line");
    await shows(page, "#status", "Your side wins.");
    assert.doesNotMatch(await page.innerText("#history"), /You/);
    assert.equal(picked(page), "1,2,3");
  });

  test("a link holds the position, and Back returns to it", async (t) => {
    const page = await open(t, "?m=10&t=40&picked=3,7&side=both&hints=off&value=plies");
    assert.doesNotMatch(await page.innerText("#now") + await page.innerText("#pool"), /win|loss/);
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
    await page.focus("#plot");
    await page.keyboard.press("ArrowLeft");
    assert.match(await page.innerText("#readout"), /M = 4, T = 5: the first player loses. The slowest loss takes 2 picks/);
    await page.keyboard.press("Enter");
    await shows(page, "#total", "Total 1 of 5");
    await page.focus('[data-pick="3"]');
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Space");
    await shows(page, "#status", "You win.");
  });

  test("a press counts though the pool is drawn again before it ends", async (t) => {
    const page = await open(t, "?m=10&t=40&side=both");
    await page.hover('[data-pick="3"] b', { force: true });
    await page.mouse.down();
    await page.evaluate(() => document.getElementById("hints").click());
    await page.mouse.up();
    await shows(page, "#total", "Total 3 ");
  });

  test("quick picks for both sides are all played", async (t) => {
    const page = await open(t, "?m=30&t=300&side=both");
    await page.evaluate(() => [1, 2, 3, 4, 5].forEach((pick) => document.querySelector(`[data-pick="${pick}"]`).click()));
    await shows(page, "#status", /The first player picked 5.*can force a win/);
    assert.equal(picked(page), "1,2,3,4,5");
  });
}

function furtherTests(open, url) {
  test("hovering tells a cell's values, and each view recolours the grid", async (t) => {
    const page = await open(t, "");
    await page.hover("#cells", { position: { x: 42.5, y: 10 } });
    assert.match(await page.innerText("#readout"), /M = \d\d, T = [01]: the /);
    const pictures = new Set();
    for (const value of ["advantage", "plies", "random_win", "laws"]) {
      const before = await page.innerText("#meaning");
      await page.check(`[name=value][value=${value}]`);
      await page.locator("#meaning", { hasNotText: before }).waitFor();
      await page.locator("#legend li").first().waitFor();
      pictures.add(await page.evaluate(() => document.getElementById("cells").toDataURL()));
    }
    assert.equal(pictures.size, 4);
  });

  test("without hints every legal pick can be pressed, though a law knows only some", async (t) => {
    const page = await open(t, "?m=60&t=305&side=second&hints=off");
    await shows(page, "#status", "Your move");
    await settled(page);
    assert.equal(await page.locator("#pool button[aria-disabled=false]").count(), 59);
  });

  test("the end says who has won and why", async (t) => {
    await shows(await open(t, "?m=4&t=0&side=second"), "#status", /The computer wins.*by convention/);
    await shows(await open(t, "?m=4&t=5&picked=1,4&shown=0&side=first"), "#status", "The computer wins.");
  });

  test("with hints off nothing gives the answer away, even after Back", async (t) => {
    const page = await open(t, "?m=16&t=68&side=both");
    await shows(page, "#law", "Mirror");
    await pick(page, 1);
    await shows(page, "#total", "Total 1 ");
    await page.uncheck("#hints");
    await page.goBack();
    await shows(page, "#total", "Total 0 ");
    assert.doesNotMatch((await page.innerText("#readout")) + (await page.innerText("#law")) + (await page.innerText("#now")), /win|los|Mirror/);
    assert.equal(query(page, "hints"), "off");
  });

  test("the buttons stay under the pointer as the history shrinks", async (t) => {
    for (const options of [{}, PHONE]) {
      const page = await open(t, "?m=16&t=70&picked=1,2,3,4,5,6,7,8&side=both", options);
      await page.evaluate(() => scrollTo(0, 60));
      const before = await page.locator("#restart").boundingBox();
      await page.mouse.dblclick(before.x + 9, before.y + 9, { delay: 100 });
      await shows(page, "#total", "Total 0 ");
      assert.deepEqual([await page.locator("#restart").boundingBox(), picked(page)], [before, null]);
    }
  });

  test("choosing a side starts a new game, and arrows across the sides choose none", async (t) => {
    const page = await open(t, "?m=4&t=6&picked=4,2&side=first");
    await shows(page, "#status", "The computer wins.");
    assert.equal(await page.locator("#pool .dead").count(), 2);
    await page.press("[name=side][value=first]", "ArrowRight");
    assert.ok(await page.isChecked("[name=side][value=first]"));
    await page.keyboard.press("Space");
    await shows(page, "#total", "Total 1 ");
    assert.equal(query(page, "side"), "second");
  });

  test("the colour, the reading and the click are of one cell, and the axes are of none", async (t) => {
    for (const deviceScaleFactor of [1, 2]) {
      const page = await open(t, "?m=4&t=6", { deviceScaleFactor, viewport: { width: 1600, height: 800 } });
      const box = await page.locator("#cells").boundingBox();
      const colours = { wins: new Set(), loses: new Set() };
      // This stretch of the top row has both wins and losses.
      for (let x = 440; x < 480; x += 1 / deviceScaleFactor) {
        await page.mouse.move(Math.round(box.x * deviceScaleFactor) / deviceScaleFactor + x, box.y + 13);
        const colour = await page.locator("#cells").evaluate((it, at) => `${it.getContext("2d").getImageData(...at, 1, 1).data}`, [x, 13].map((it) => it * deviceScaleFactor));
        colours[(await page.innerText("#readout")).match(/wins|loses/)[0]].add(colour);
      }
      assert.ok(colours.wins.size > 0 && colours.loses.size === 1 && !colours.wins.has([...colours.loses][0]));
      for (const [x, y] of [[20, 100], [box.width / 2, box.height - 10]]) await page.mouse.click(box.x + x, box.y + y);
      assert.equal(await page.textContent("#game-title"), "M = 4, T = 6");
      const [m, target] = await reading(page, box.x + 80.5, box.y + box.height / 2);
      await page.mouse.click(box.x + 80.5, box.y + box.height / 2);
      await shows(page, "#game-title", `M = ${m}, T = ${target}`);
    }
  });

  test("a link is read as it was meant, or is called damaged", async (t) => {
    for (const link of ["?m=15&amp;t=100", "?M=15&T=100"]) await shows(await open(t, link), "#game-title", "M = 15, T = 100");
    for (const [link, words] of Object.entries({
      "?m=10&t=4o": "This link is damaged: T is “4o”",
      "?m=4&t=6&picked=<b>9</b>": "<b>9</b>",
      "?m=0&t=5": "There is no such game",
      "?m=4&t=6&picked=1,1": "Here is the game from its start",
    })) {
      const page = await open(t, link);
      await shows(page, "#game-message", words);
      await jump(page, 5, 9);
      assert.ok(await page.isHidden("#game-message"));
    }
    await shows(await open(t, "?value=luck&x=y&rows=z"), "#grid-message", /“y”.*“z”.*“luck”/);
  });

  test("a game outside the grid is read from its answer, and one that is too large says so first", async (t) => {
    const outside = await open(t, "?m=100&t=101");
    await shows(outside, "#readout", "M = 100, T = 101: the first player loses");
    await shows(outside, "#law", "The winner answers any pick");
    const page = await open(t, "?m=60&t=900");
    await shows(page, "#status", "too large to play here. Every game up to M = 40 can be");
    assert.equal(await page.locator("#pool.waiting button[aria-disabled=true]").count(), 60);
    assert.ok(await page.isHidden("#game-message"));
  });

  test("the largest games are played from the book, with every hint", async (t) => {
    const page = await open(t, "?m=40&t=421&side=second");
    if (url() === SINGLE_FILE) {
      await shows(page, "#status", /needs about \d{3} MiB/);
      assert.equal(picked(page), null);
      await page.click("#consent");
    }
    await shows(page, "#status", /Your move.*can force a win/);
    await pick(page, 40);
    await shows(page, "#history li:nth-child(3)", "The computer picked");
    await settled(page);
    assert.equal(await page.locator("#pool .loss").count(), 37);
  });

  test("beyond the book, a pick that no law follows is taken back, and the computer keeps to the law", async (t) => {
    const page = await open(t, "?m=1000&t=100100&side=both&picked=5&hints=off");
    await shows(page, "#status", "a pick that no law covers is taken back");
    const steps = await page.evaluate(() => history.length);
    await pick(page, 7);
    await shows(page, "#game-message", "Picking 7 leads to a position that is too large to follow");
    assert.deepEqual([picked(page), await page.evaluate(() => history.length)], ["5", steps]);
    await shows(page, '[data-pick="996"]', "by law");
    const against = await open(t, "?m=1000&t=100100&side=first");
    await pick(against, 5);
    await shows(against, "#status", "The computer picked 996. Your move");
  });

  test("every control of the game first applies what was typed, or says what is wrong with it", async (t) => {
    for (const control of ["#hints", "[name=side][value=both]", "[name=side][value=first]", "#restart", "#best-line"]) {
      const page = await open(t, "?m=4&t=6&side=both&picked=1");
      await page.fill("#jump-m", "1001");
      await page.click(control);
      await shows(page, "#game-message", "M must be a whole number from 1 to 1000");
      assert.deepEqual([picked(page), query(page, "side")], ["1", "both"]);
      await page.fill("#jump-m", "12");
      await page.click(control);
      await shows(page, "#game-title", "M = 12, T = 6");
    }
    const narrow = await open(t, "?m=1000&t=1001", { viewport: { width: 320, height: 640 } });
    for (const id of ["#jump-m", "#jump-t", "html"]) assert.ok(await narrow.locator(id).evaluate((it) => it.scrollWidth <= it.clientWidth), id);
  });

  test("a losing computer sets a trap, and a link with its plainer pick still opens against it", async (t) => {
    const page = await open(t, "?m=16&t=117&side=second");
    await shows(page, "#status", /The computer picked.*can force a win/);
    assert.ok((await page.locator("#pool .win").count()) <= 2);
    const older = await open(t, "?m=16&t=117&side=second&picked=1");
    await older.waitForLoadState("networkidle");
    await shows(older, "#status", "The computer picked 1. Your move");
  });

  test("a length is given only where every pick has one", async (t) => {
    const page = await open(t, "?m=35&t=420");
    if (await page.isVisible("#consent")) await page.click("#consent");
    await shows(page, "#status", "can force a win");
    assert.doesNotMatch(await page.innerText("#game"), /within|best line/);
    await shows(await open(t, "?m=4&t=6"), "#status", "within 3 picks");
  });

  test("a game that starts by a law never asks for memory", async (t) => {
    const page = await open(t, "?m=44&t=450&side=first&picked=1,44,2,43,3,42");
    await shows(page, "#status", "Your move");
    assert.ok(await page.isHidden("#consent"));
  });

  test("side by side the page never scrolls, and a double click on a cell starts one game", async (t) => {
    const page = await open(t, "?m=40&t=765&x=slack&rows=even&zoom=6,720,20", { viewport: { width: 1366, height: 650 } });
    const box = await page.locator("#cells").boundingBox();
    const [x, y] = [box.x + 60, box.y + box.height / 2];
    const [m, target] = await reading(page, x, y);
    await page.mouse.dblclick(x, y, { delay: 150 });
    await settled(page);
    assert.equal(await page.textContent("#game-title"), `M = ${m}, T = ${target}`);
    assert.deepEqual([await page.locator("#cells").boundingBox(), await page.evaluate(() => document.documentElement.scrollHeight)], [box, 650]);
    assert.ok((await isInSight(page, "#law")) && (await page.isHidden("#keys")));
  });

  test("on a phone a message is in sight, and moves nothing", async (t) => {
    const page = await open(t, "?m=1000&t=100100&side=both&picked=5&hints=off", PHONE);
    await page.evaluate(() => scrollTo(0, 290));
    const before = await page.locator("#pool").boundingBox();
    await page.locator('[data-pick="7"]').evaluate((it) => it.click());
    await shows(page, "#game-message", "taken back");
    assert.deepEqual([await page.locator("#pool").boundingBox(), await isInSight(page, "#game-message")], [before, true]);
  });

  test("the pointer, the keys, a tap and a typed game all set the cell that is read and played", async (t) => {
    const page = await open(t, "?m=4&t=6");
    const box = await page.locator("#cells").boundingBox();
    await page.press("#plot", "ArrowRight");
    const [m, target] = await reading(page, box.x + 90, box.y + 30);
    await page.keyboard.press("Enter");
    await shows(page, "#game-title", `M = ${m}, T = ${target}`);
    const phone = await open(t, "?m=4&t=6", PHONE);
    await phone.tap("#cells", { position: { x: 60, y: 60 } });
    await jump(phone, 10, 11);
    await shows(phone, "#readout", "M = 10, T = 11");
  });

  test("a tour of the axes and the rows comes back to the same games", async (t) => {
    for (const link of ["?m=40&t=400&zoom=20,400,36", "?m=4&t=6&zoom=20,400,38"]) {
      const page = await open(t, link);
      const picture = () => page.evaluate(() => document.getElementById("cells").toDataURL());
      const before = await picture();
      for (const choice of ["slack", "rounds", "t", "even", "odd", "all"]) await page.check(`[value=${choice}]`);
      assert.ok((await picture()) === before, link);
    }
    assert.ok(await (await open(t, "?table=wide")).isDisabled("[value=slack]"));
  });

  test("the status names a winning pick, and the pool is one tab stop that keeps the focus", async (t) => {
    const page = await open(t, "?m=4&t=6&side=both");
    await jump(page, 200, 350);
    await shows(page, "#status", "by picking 149");
    await page.press('[data-pick="1"]', "End");
    assert.equal(await page.locator("#pool [tabindex='0']").getAttribute("data-pick"), "200");
    await page.goBack();
    await shows(page, "#game-title", "M = 4");
    assert.deepEqual(await page.evaluate(() => [document.activeElement.dataset.pick, document.getElementById("pool").scrollTop]), ["4", 0]);
  });

  test("a link's picks are not put down to the computer, and its words may be in any case", async (t) => {
    const page = await open(t, "?m=10&t=40&picked=3,%207&hints=%20OFF&value=Random%20Win");
    await shows(page, "#game-message", "you play both sides");
    assert.deepEqual(["side", "hints", "value"].map((name) => query(page, name)), ["both", "off", "random_win"]);
    await shows(await open(t, "?side=third&zoom=2"), "#game-message", /side is “third”.*zoom is not/);
  });

  test("on a phone a tap reads a cell, and a button plays it", async (t) => {
    const page = await open(t, "?m=4&t=6&picked=1&side=both", PHONE);
    await page.tap("#cells", { position: { x: 60, y: 60 } });
    const [game] = (await page.innerText("#readout")).match(/M = \d\d, T = \d+/);
    assert.equal(picked(page), "1");
    await page.tap("#play-cell");
    await shows(page, "#game-title", game);
    assert.ok(await isInSight(page, "#status"));
  });

  test("the grid stays put while laws come and go, and a click moves the reading", async (t) => {
    const page = await open(t, "?m=24&t=277", { viewport: { width: 900, height: 700 } });
    await shows(page, "#law", "The winner");
    await page.evaluate(() => scrollTo(0, 9999));
    const box = await page.locator("#cells").boundingBox();
    await page.press("#plot", "ArrowUp");
    await page.evaluate(() => scrollTo(0, 9999));
    for (let x = 200; x < 230; x += 3) await reading(page, box.x + x, box.y + 40);
    assert.deepEqual(await page.locator("#cells").boundingBox(), box);
    await page.keyboard.press("ArrowUp");
    await page.mouse.down();
    await page.mouse.up();
    await shows(page, "#readout", `${await page.textContent("#game-title")}:`);
    assert.ok(await isInSight(page, "#status"));
  });

  test("another axis shows the same games, even if the middle of the picture is a draw", async (t) => {
    for (const axis of ["rounds", "slack"]) {
      const page = await open(t, "?m=4&t=6&zoom=6,400,21");
      await page.check(`[name=x][value=${axis}]`);
      const box = await page.locator("#cells").boundingBox();
      const [m, target] = await reading(page, box.x + box.width / 2, box.y + 0.17 * box.height);
      assert.ok(m >= 32 && m <= 36 && Math.abs(target - 400) < 70, `${axis}: ${m}, ${target}`);
    }
  });

  test("a shared zoom keeps its rows, and a table says why it lacks a view", async (t) => {
    const page = await open(t, "?m=70&t=200&table=wide&zoom=6.04,191.29,118.23");
    const box = await page.locator("#cells").boundingBox();
    assert.ok(Math.abs((await reading(page, box.x + box.width / 2, box.y + box.height / 2 - 17))[0] - 118) <= 1);
    await shows(page, "#meaning", "no Plies view, as this table does not hold those values");
  });

  test("on a phone a shared game is in sight, and a pinch zooms the grid", async (t) => {
    const page = await open(t, "?m=12&t=40", PHONE);
    assert.ok((await isInSight(page, "#status")) && (await isInSight(page, "#pool")));
    assert.equal(await page.evaluate(() => scrollY), 0);
    await page.locator("#plot").scrollIntoViewIfNeeded();
    const [{ y }, touch] = [await page.locator("#cells").boundingBox(), await page.context().newCDPSession(page)];
    for (const [type, reach] of [["touchStart", 20], ["touchMove", 40], ["touchMove", 80]]) {
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [-reach, reach].map((x) => ({ x: 200 + x, y: y + 99 })) });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.waitForURL(/zoom=[34]/);
    assert.equal(query(page, "m"), "12");
  });

  test("on a phone a pixel blends its cells, so a lone loss is not lost", async (t) => {
    const page = await open(t, "?m=4&t=6&value=reuse", PHONE);
    const topRow = (it) => new Set(new Uint32Array(it.getContext("2d").getImageData(45, 10, 300, 1).data.buffer)).size;
    assert.ok((await page.locator("#cells").evaluate(topRow)) > (await page.locator("#legend li").count()));
  });

  test("zooming keeps the cell under the pointer, and the region outlives a change of view and a reload", async (t) => {
    const page = await open(t, "?m=4&t=6");
    const box = await page.locator("#cells").boundingBox();
    const [x, y] = [box.x + 42 + (box.width - 54) / 2, box.y + 20];
    const before = await reading(page, x, y);
    await page.mouse.wheel(0, -1400);
    await page.waitForURL(/zoom=/);
    assert.deepEqual(await reading(page, x, y), before);
    await page.check("[name=value][value=laws]");
    await page.reload();
    await shows(page, "#legend", "Proved");
    assert.deepEqual(await reading(page, x, y), before);
    await page.check("[name=x][value=slack]");
    const [, middleT, middleM] = query(page, "zoom").split(",").map(Number);
    const rowsByTheMiddle = [await reading(page, x, box.y + box.height / 2 - 22), await reading(page, x, box.y + box.height / 2 - 12)];
    assert.ok(rowsByTheMiddle.some(([m, target]) => m === Math.floor(middleM) && Math.abs(target - middleT) <= 1));
    await page.click("#zoom-reset");
    await page.waitForURL((url) => !url.searchParams.has("zoom"));
  });

  test("the best line can be stopped", async (t) => {
    const page = await open(t, "?m=16&t=120&side=both");
    await page.click("#best-line");
    await page.click("#best-line:text('Stop')");
    await shows(page, "#best-line", "Play the best line");
    const stopped = picked(page);
    await page.waitForTimeout(1000);
    assert.equal(picked(page), stopped);
  });

  test("axe finds nothing wrong with either page, by day or by night", async (t) => {
    for (const colorScheme of ["light", "dark"]) {
      const page = await open(t, "?m=10&t=40&picked=1,2&value=plies", { colorScheme });
      for (const path of url() === SINGLE_FILE ? [null] : [null, "docs"]) {
        if (path) await page.goto(url() + path);
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate("axe.run()");
        assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
      }
    }
  });

  test("a game that only a law settles is played to its end, and says what is not known", async (t) => {
    await shows(await open(t, "?m=101&t=2601"), "#readout", "Other picks may win too");
    const page = await open(t, "?m=100&t=303");
    await shows(page, "#status", "Your move");
    await pick(page, 50);
    await shows(page, "#history li:nth-child(2)", "The computer picked");
  });

  test("the reading gives the value of the view and of the axis, and no text is cut off", async (t) => {
    await shows(await open(t, "?m=4&t=6&value=advantage&x=slack"), "#readout", /slack 4.*Advantage 25%/);
    await shows(await open(t, "?m=30&t=62&value=plies&x=rounds"), "#readout", "2.00 rounds");
    for (const width of [1280, 1024, 320]) {
      const page = await open(t, "?m=24&t=277&value=advantage&x=rounds", { viewport: { width, height: 800 } });
      await shows(page, "#law", "The winner");
      for (const id of ["#rules", "#readout"]) assert.ok(await page.locator(id).evaluate((it) => it.scrollHeight <= it.clientHeight + 1), `${id} at ${width}`);
    }
  });

  test("the chosen cell and the status are kept in sight", async (t) => {
    const zoomed = await open(t, "?m=4&t=6&zoom=20,10,4");
    await jump(zoomed, 19, 150);
    await zoomed.waitForURL((url) => Number(url.searchParams.get("zoom").split(",")[1]) > 100);
    const phone = await open(t, "?m=100&t=250", PHONE);
    await pick(phone, 100);
    await shows(phone, "#status", "The computer picked");
    assert.ok(await isInSight(phone, "#status"));
  });

  test("in one column a plain wheel scrolls the page, and does not zoom", async (t) => {
    const page = await open(t, "?m=4&t=6", { viewport: { width: 800, height: 560 } });
    await page.hover("#cells");
    await page.mouse.wheel(0, -2000);
    await page.waitForFunction(() => scrollY === 0);
    await page.waitForTimeout(300);
    assert.equal(query(page, "zoom"), null);
  });

  test("the downloads are of the grid on screen", async (t) => {
    const page = await open(t, "");
    const download = async (id) => {
      const [file] = await Promise.all([page.waitForEvent("download"), page.click(id)]);
      return readFile(await file.path());
    };
    for (const table of ["frontier", "wide"]) {
      await page.check(`[name=table][value=${table}]`);
      assert.ok((await download("#parquet")).equals(await readFile(new URL(`../../output/${table}/grid.parquet`, import.meta.url))));
      assert.ok(`${await download("#csv")}` === (await (await fetch(`${service.url}v1/${table}.csv`)).text()));
    }
  });
}
