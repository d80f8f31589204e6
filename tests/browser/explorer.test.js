// What holds for both back ends.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, describe, test } from "node:test";
import axe from "axe-core";

import { SINGLE_FILE, jump, launchBrowser, openPage, pick, picked, query, shows, startService } from "./harness.js";

let browser, service;
before(async () => {
  [browser, service] = await Promise.all([launchBrowser(), startService()]);
});
after(async () => {
  await browser?.close();
  await service?.stop();
});

const reading = async (page, x, y) => {
  await page.mouse.move(x, y);
  return (await page.innerText("#readout")).match(/M = (\d+), T = (\d+)/).slice(1).map(Number);
};
const isInSight = (page, selector) =>
  page.locator(selector).evaluate((it) => it.getBoundingClientRect().top >= 0 && it.getBoundingClientRect().bottom <= innerHeight + 1);
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true };

describe("served", () => explorerTests(() => service.url));
describe("as one file", () => explorerTests(() => SINGLE_FILE));

function explorerTests(url) {
  const open = (t, link, options) => openPage(browser, t, url(), link, options);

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
    await shows(page, "#status", "The first player wins.");
    assert.doesNotMatch(await page.innerText("#history"), /You/);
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
    await page.focus("#plot");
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
    await page.hover("#cells", { position: { x: 42.5, y: 10 } });
    assert.match(await page.innerText("#readout"), /M = \d\d, T = 0: the game is over before any pick/);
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

  test("a bad link shows its error as text, and no board", async (t) => {
    const page = await open(t, "?m=4&t=6&picked=<b>9</b>");
    assert.match(await page.innerText("#link-message"), /<b>9<\/b>/);
    assert.ok(await page.isHidden("#game"));
  });

  test("with hints off nothing gives the answer away, even after Back", async (t) => {
    const page = await open(t, "?m=16&t=68&side=both");
    await shows(page, "#law", "Mirror");
    await pick(page, 1);
    await shows(page, "#total", "Total 1 ");
    await page.uncheck("#hints");
    await page.goBack();
    await shows(page, "#total", "Total 0 ");
    assert.doesNotMatch((await page.innerText("#readout")) + (await page.innerText("#law")) + (await page.innerText("#table")), /win|los|Mirror/);
    assert.equal(query(page, "hints"), "off");
  });

  test("the buttons stay under the pointer as the history shrinks", async (t) => {
    for (const options of [{}, PHONE]) {
      const page = await open(t, "?m=16&t=70&picked=1,2,3,4,5,6,7,8&side=both", options);
      await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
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
      const page = await open(t, "?m=4&t=6", { deviceScaleFactor });
      const box = await page.locator("#cells").boundingBox();
      const colours = { wins: new Set(), loses: new Set() };
      // This stretch of the top row has both wins and losses.
      for (let x = 650; x < 670; x += 1 / deviceScaleFactor) {
        await page.mouse.move(box.x + x, box.y + 13);
        const colour = await page.locator("#cells").evaluate((it, at) => `${it.getContext("2d").getImageData(...at, 1, 1).data}`, [x, 13].map((it) => it * deviceScaleFactor));
        colours[(await page.innerText("#readout")).match(/wins|loses/)[0]].add(colour);
      }
      assert.ok(colours.wins.size > 0 && colours.loses.size === 1 && !colours.wins.has([...colours.loses][0]));
      for (const [x, y] of [[20, 100], [box.width / 2, box.height - 10]]) await page.mouse.click(box.x + x, box.y + y);
      assert.equal(await page.innerText("#game-title"), "M = 4, T = 6");
      const [m, target] = await reading(page, box.x + 80.5, box.y + box.height / 2);
      await page.mouse.click(box.x + 80.5, box.y + box.height / 2);
      await shows(page, "#game-title", `M = ${m}, T = ${target}`);
    }
  });

  test("a link is read as it was meant, or is called damaged", async (t) => {
    for (const link of ["?m=15&amp;t=100", "?M=15&T=100"]) await shows(await open(t, link), "#game-title", "M = 15, T = 100");
    for (const link of ["?m=15&t=", "?m=4&t=-3", "?m=0&t=5", "?m=4&t=6&picked=1,1&side=second"]) {
      const page = await open(t, link);
      await shows(page, "#link-message", "This link is damaged");
      assert.deepEqual(await page.locator("#link-message button").allInnerTexts(), ["Close"]);
      if (link.includes("picked")) await shows(page, "#total", "Total 1 of 6");
      await page.click("#link-message button");
      assert.ok(await page.isHidden("#link-message"));
      assert.notEqual(await page.evaluate(() => document.activeElement.tagName), "BODY");
    }
  });

  test("a game outside the grid is read from its answer, and one that is too large says so first", async (t) => {
    await shows(await open(t, "?m=100&t=101"), "#readout", "M = 100, T = 101: the first player loses");
    const page = await open(t, "?m=38&t=400");
    await shows(page, "#status", "too large to play here");
    assert.equal(await page.locator("#pool button:not([aria-disabled=true])").count(), 0);
    await page.fill("#jump-m", "60");
    await page.press("#jump-m", "Enter");
    await shows(page, "#game-message", /too large to work out here. Every game up to M = 3[47] can be played/);
    assert.deepEqual(await page.locator("#game-message button").allInnerTexts(), ["Close"]);
  });

  test("on a phone a shared game is in sight, and a pinch zooms the grid", async (t) => {
    const page = await open(t, "?m=12&t=40", PHONE);
    assert.ok((await isInSight(page, "#status")) && (await isInSight(page, "#pool")));
    await page.locator("#plot").scrollIntoViewIfNeeded();
    const [{ y }, touch] = [await page.locator("#cells").boundingBox(), await page.context().newCDPSession(page)];
    for (const [type, reach] of [["touchStart", 20], ["touchMove", 40], ["touchMove", 80]]) {
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [-reach, reach].map((x) => ({ x: 200 + x, y: y + 99 })) });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.waitForURL(/zoom=[34]/);
    assert.equal(query(page, "m"), "12");
  });

  test("zooming keeps the cell under the pointer, and the region outlives a change of view and a reload", async (t) => {
    const page = await open(t, "?m=4&t=6");
    const box = await page.locator("#cells").boundingBox();
    const [x, y] = [box.x + 42 + (box.width - 54) / 2, box.y + 60];
    const before = await reading(page, x, y);
    await page.mouse.wheel(0, -1400);
    await page.waitForURL(/zoom=/);
    assert.deepEqual(await reading(page, x, y), before);
    await page.check("[name=value][value=laws]");
    await page.reload();
    await shows(page, "#legend", "Proved");
    assert.deepEqual(await reading(page, x, y), before);
    await page.check("[name=x][value=slack]");
    assert.ok(Math.abs((await reading(page, x, box.y + box.height / 2 - 17))[1] - before[1]) <= 1);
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
    for (const width of [1280, 320]) {
      const page = await open(t, "?m=24&t=277", { viewport: { width, height: 800 } });
      await shows(page, "#law", "The winner");
      for (const id of ["#law", "#readout"]) assert.ok(await page.locator(id).evaluate((it) => it.scrollHeight <= it.clientHeight + 1));
    }
  });

  test("the chosen cell, the status and the end of the history are kept in sight", async (t) => {
    const zoomed = await open(t, "?m=4&t=6&zoom=20,10,4");
    await jump(zoomed, 19, 150);
    await zoomed.waitForURL((url) => Number(url.searchParams.get("zoom").split(",")[1]) > 100);
    const shared = await open(t, "?m=16&t=70&picked=1,10,14,15,13,16,12&hints=off", { viewport: { width: 1280, height: 800 } });
    await shows(shared, "#history", "threw the win away");
    await shows(shared, "#history li:nth-child(3)", "threw the win away");
    assert.ok((await isInSight(shared, "#status")) && (await isInSight(shared, "#history li:last-child")));
    assert.ok(await shared.locator("#record").evaluate((it) => it.scrollHeight <= it.clientHeight + 1));
    const phone = await open(t, "?m=100&t=250", PHONE);
    await pick(phone, 100);
    await shows(phone, "#ticker", "The computer picked");
  });

  test("the wheel scrolls the page back up before it zooms", async (t) => {
    const page = await open(t, "?m=4&t=6");
    await page.evaluate(() => scrollTo(0, 120));
    await page.mouse.move(600, 250);
    await page.mouse.wheel(0, -200);
    await page.waitForFunction(() => scrollY === 0);
    await page.waitForTimeout(300);
    assert.equal(query(page, "zoom"), null);
  });

  test("the downloads are of the grid on screen", async (t) => {
    const page = await open(t, "");
    const download = async (id) => {
      await page.locator(`${id}[href^="${url() === SINGLE_FILE ? "blob:" : "v1/"}"]`).waitFor();
      const [file] = await Promise.all([page.waitForEvent("download"), page.click(id)]);
      return readFile(await file.path());
    };
    assert.ok((await download("#parquet")).equals(await readFile(new URL("../../output/frontier/grid.parquet", import.meta.url))));
    assert.equal(`${await download("#csv")}`, await (await fetch(`${service.url}v1/frontier.csv`)).text());
  });

  test("view=game shows the game alone, and stays in the link", async (t) => {
    const page = await open(t, "?view=game", { viewport: { width: 600, height: 560 } });
    await pick(page, 1);
    await shows(page, "#history", "The computer picked");
    assert.ok((await page.isHidden("#grid")) && query(page, "view") === "game");
    assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
  });
}
