// Takes the README's picture of the explorer: node tests/browser/screenshot.js

import { fileURLToPath } from "node:url";

import { launchBrowser, startService } from "./harness.js";

const [browser, service] = await Promise.all([launchBrowser(), startService()]);
const page = await browser.newPage({ viewport: { width: 1366, height: 720 } });
await page.goto(`${service.url}?m=16&t=70&picked=2,1&side=first`);
await page.waitForSelector("#history li");
await page.waitForSelector("#legend li");
await page.screenshot({ path: fileURLToPath(new URL("../../docs/explorer.png", import.meta.url)) });
await browser.close();
service.stop();
