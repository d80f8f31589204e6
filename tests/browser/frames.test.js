// The single file inside another page.

import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";

import { SINGLE_FILE, launchBrowser, launchFirefox, pick, settled, shows } from "./harness.js";

const EXPLORER = readFileSync(new URL(SINGLE_FILE), "utf8");
const DOCUMENTED = readFileSync(new URL("../../docs/explorer.md", import.meta.url), "utf8").match(/<iframe[^]*<\/iframe>/)[0];
const folder = mkdtempSync(`${tmpdir()}/frames-`);
copyFileSync(new URL(SINGLE_FILE), `${folder}/explorer.html`);
after(() => rmSync(folder, { recursive: true }));

for (const [name, launch] of Object.entries({ Chromium: launchBrowser, Firefox: launchFirefox })) {
  describe(`in ${name}`, () => {
    let browser;
    before(async () => (browser = await launch()));
    after(() => browser?.close());

    async function host(t, body, width = 800) {
      writeFileSync(`${folder}/host.html`, `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">${body}`);
      const page = await browser.newPage({ viewport: { width, height: 700 } });
      t.after(() => page.close());
      await page.goto(pathToFileURL(`${folder}/host.html`).href);
      return [page, await (await page.waitForSelector("iframe")).contentFrame()];
    }

    test("the documented frame holds a whole game, on a phone and in a wide font too", async (t) => {
      for (const [width, font] of [[800, "system-ui"], [390, "DejaVu Sans Mono, monospace"]]) {
        const [page, frame] = await host(t, DOCUMENTED.replace("t=40", "t=54&side=both&picked=1,2,3,4,5,6,7,8,9,10"), width);
        await frame.addStyleTag({ content: `:root { font-family: ${font} }` });
        await shows(frame, "#status", "The second player wins.");
        const overflows = (it) => it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1;
        for (const part of ["html", "#game", "#now", "#pool", "#history"]) assert.ok(!(await frame.locator(part).evaluate(overflows)), `${part} in ${font}`);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      }
    });

    test("the history gives way to the pool, and no text is small, in a tall frame and in a wide one", async (t) => {
      const picks = Array.from({ length: 18 }, (_, at) => at + 1);
      for (const size of ['width="420" height="640"', 'width="560" height="315"']) {
        const [, frame] = await host(t, `<iframe src="explorer.html?view=game&m=20&t=200&side=both&picked=${picks}" ${size} style="border: 0"></iframe>`);
        await shows(frame, "#status", "can force a win");
        // The history may be drawn again at any time, so it is found and measured in one step.
        const isWhollyShown = (body, part) => {
          const it = body.querySelector(part);
          const [own, box] = [it, it.parentElement].map((element) => element.getBoundingClientRect());
          return own.top >= box.top - 1 && own.bottom <= Math.min(box.bottom, innerHeight) + 1;
        };
        for (const part of ['[data-pick="20"]', "#history li:last-child", "#now"]) assert.ok(await frame.locator("body").evaluate(isWhollyShown, part), `${part} at ${size}`);
        const sizes = await frame.locator("#game").evaluate((game) => [...game.querySelectorAll("*")].map((it) => parseFloat(getComputedStyle(it).fontSize)));
        assert.ok(Math.min(...sizes) >= 11);
      }
    });

    test("a frame far down a page never scrolls its host", async (t) => {
      for (const link of ["m=0&t=900", "m=10&t=4o", "m=4&t=6&picked=4,2"]) {
        const [page, frame] = await host(t, `<div style="height: 3000px"></div><iframe src="explorer.html?view=game&${link}"></iframe>`);
        await frame.locator("#game-message:not([hidden]), #history strong").first().waitFor({ state: "attached" });
        assert.equal(await page.evaluate(() => scrollY), 0);
      }
    });

    test("the game goes on in a frame that may not change its address", async (t) => {
      const text = JSON.stringify(EXPLORER).replaceAll("<", "\\u003c");
      const frameWith = (change) => `<body><script>document.body.append(Object.assign(document.createElement("iframe"), {width: 700, height: 680, ${change}}))</script>`;
      for (const body of [
        frameWith(`srcdoc: ${text}`),
        frameWith(`src: URL.createObjectURL(new Blob([${text}], {type: "text/html"}))`),
        DOCUMENTED.replace("<iframe", '<iframe sandbox="allow-scripts allow-forms"'),
      ]) {
        const [, frame] = await host(t, body);
        await pick(frame, 1);
        await shows(frame, "#status", "The computer picked");
        assert.ok(await frame.isHidden("#game-message"));
      }
    });

    test("a content security policy that forbids the solver is named as the cause", async (t) => {
      const inline = "default-src 'unsafe-inline' data:; script-src 'unsafe-inline'";
      const policies = [inline, `${inline} 'wasm-unsafe-eval'`, `${inline} 'wasm-unsafe-eval'; worker-src blob:`];
      const server = createServer(({ url }, response) => response.writeHead(200, { "content-type": "text/html", "content-security-policy": policies[url[1]] ?? "" }).end(EXPLORER));
      await once(server.listen(0, "127.0.0.1"), "listening");
      const page = await browser.newPage();
      t.after(() => page.close().then(() => server.close().closeAllConnections()));
      for (const at of [0, 1]) {
        await page.goto(`http://127.0.0.1:${server.address().port}/${at}`);
        await shows(page, "#game-message", "content security policy");
      }
      await page.goto(`http://127.0.0.1:${server.address().port}/2`);
      await settled(page);
      await shows(page, "#status", "can force a win");
    });
  });
}
