// A real service and a real headless Chromium. CAN_I_WIN and CHROMIUM override their paths.

import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export async function startService(...options) {
  const binary = process.env.CAN_I_WIN ?? "target/debug/can-i-win";
  const child = spawn(binary, ["serve", "--listen", "127.0.0.1:0", ...options], { cwd: ROOT });
  const [line] = await once(createInterface(child.stderr), "line");
  if (!line.startsWith("Listening on ")) throw new Error(line);
  return { url: line.replace("Listening on ", ""), stop: () => child.kill() };
}

export function launchBrowser() {
  const found = () => execSync("command -v chromium || command -v chromium-browser", { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? found(), args: ["--disable-quic"] });
}
