/** The system's Chromium, for the suites that need a real browser. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { describe, test } from "vitest";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];
const MISSING = `Chromium was not found. Install it (on Debian: apt-get install chromium), or set CHROMIUM to its path.`;

const executablePath = [
  process.env.CHROMIUM ?? "",
  ...(process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name))),
].find(existsSync);

/** Like `describe`. Without a browser it says how to get one, and under CI it fails. */
export function describeInChromium(title, suite) {
  if (executablePath) return describe(title, suite);
  if (process.env.CI === "true") {
    return test(title, () => {
      throw new Error(MISSING);
    });
  }
  console.warn(`Skipping "${title}". ${MISSING}`);
  return describe.skip(title, suite);
}

export function launchChromium(args = []) {
  return chromium.launch({ executablePath, args: ["--disable-quic", ...args] });
}
