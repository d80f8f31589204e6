// A real service and a real headless Chromium. CAN_I_WIN and CHROMIUM override their paths.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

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

export function launchBrowser() {
  const found = () => execSync("command -v chromium || command -v chromium-browser", { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? found(), args: ["--disable-quic"] });
}

/** Opens a page that must throw nothing, and ask nothing of any other address. */
export async function openPage(browser, t, url, query, { before, ...options } = {}) {
  const page = await browser.newPage(options);
  const problems = [];
  const isOwn = (asked) => asked.startsWith("blob:") || asked.startsWith(url);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => isOwn(request.url()) || problems.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await before?.(page);
  await page.goto(url + query);
  if (before) return page;
  await page.locator("#game:not([hidden]), .message:not([hidden])").first().waitFor();
  if (!query.includes("view=game")) await page.locator("#legend li").first().waitFor();
  return page;
}

export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();
export const pick = (page, number) => page.click(`[data-pick="${number}"]:not([aria-disabled="true"])`);
export const query = (page, name) => new URL(page.url()).searchParams.get(name);
export const picked = (page) => query(page, "picked");

export async function jump(page, m, target) {
  await page.fill("#jump-m", String(m));
  await page.fill("#jump-t", String(target));
  await page.press("#jump-t", "Enter");
}
