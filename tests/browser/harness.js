// A real service and real headless browsers. CAN_I_WIN, CHROMIUM and FIREFOX override their paths.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The single file. EXPLORER names another build of it. */
export const COMMITTED_FILE = pathToFileURL(`${ROOT}/output/explorer.html`).href;
export const SINGLE_FILE = process.env.EXPLORER ? pathToFileURL(process.env.EXPLORER).href : COMMITTED_FILE;

export async function startService(...options) {
  const binary = process.env.CAN_I_WIN ?? "target/debug/can-i-win";
  const child = spawn(binary, ["serve", ...(options.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"]), ...options], { cwd: ROOT });
  const [line] = await once(createInterface(child.stderr), "line");
  if (!line.startsWith("Listening on ")) throw new Error(line);
  return { url: `${line.replace("Listening on ", "")}/`, stop: () => child.kill("SIGKILL") && once(child, "exit") };
}

const onPath = (...names) => execSync(names.map((name) => `command -v ${name}`).join(" || "), { encoding: "utf8" }).trim();

export function launchBrowser() {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium", "chromium-browser"), args: ["--disable-quic"] });
}

/** An ordinary Firefox, through WebDriver BiDi. Playwright 1.65 and later need a newer one than Debian has. */
export function launchFirefox() {
  return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox") });
}

/** Opens a page that must throw nothing, and ask nothing of any other address. */
export async function openPage(browser, t, url, query, { before, ...options } = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(Number(process.env.TIMEOUT_MS ?? 60_000));
  const problems = [];
  const isOwn = (asked) => /^(blob|data):/.test(asked) || asked.startsWith(url);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => isOwn(request.url()) || problems.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await before?.(page);
  await page.goto(url + query);
  if (before) return page;
  await settled(page);
  if (!query.includes("view=game")) await page.locator("#legend li").first().waitFor();
  return page;
}

export const settled = (page) => page.waitForFunction(() => ["starting", "working"].every((id) => document.getElementById(id).hidden));
export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();
export const pick = (page, number) => page.click(`[data-pick="${number}"]:not([aria-disabled="true"])`);
export const query = (page, name) => new URL(page.url()).searchParams.get(name);
export const picked = (page) => query(page, "picked");

export async function jump(page, m, target) {
  await page.fill("#jump-m", String(m));
  await page.fill("#jump-t", String(target));
  await page.press("#jump-t", "Enter");
}
