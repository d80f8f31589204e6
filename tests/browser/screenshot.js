// Takes the README's picture of the explorer: node tests/browser/screenshot.js

import { fileURLToPath } from "node:url";

import { launchBrowser, startService } from "./harness.js";

const [browser, service] = await Promise.all([launchBrowser(), startService()]);
// The whole page must be in sight, or its sticky bars cover a part of it.
const page = await browser.newPage({ viewport: { width: 1280, height: 1440 } });
await page.goto(`${service.url}?m=16&t=70&picked=2,9,12&side=both`);
await page.waitForSelector("#history li");
await page.waitForSelector("#legend li");
await page.screenshot({ path: fileURLToPath(new URL("../../docs/explorer.png", import.meta.url)) });
await browser.close();
service.stop();
