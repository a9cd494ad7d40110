/** The arena kernel in Chromium against Node, and what a first visit to the Lab downloads. */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import sirv from "sirv";
import { launchChromium } from "../../test/support/chromium.js";
import { sum } from "../../test/support/numbers.js";
import { serve } from "../../test/support/server.js";
import { serveSite } from "../../test/support/site.js";
import { alone, row } from "../measure.js";
import { raceRollouts } from "../workload.js";

const LAB = new URL("../../dist/lab/", import.meta.url);

/** Every file that is asked for until a task has run for a while. */
async function firstLoad(browser) {
  const files = new Set();
  const send = sirv(fileURLToPath(LAB));
  const server = await serve((request, response) => {
    response.on("finish", () => {
      const { pathname } = new URL(request.url, "http://localhost");
      if (response.statusCode === 200) files.add(pathname.slice(1) || "index.html");
    });
    send(request, response);
  });
  // The service worker fetches the rest in the background, for use offline.
  const context = await browser.newContext({ serviceWorkers: "block" });
  const page = await context.newPage();
  await page.goto(server.url, { waitUntil: "networkidle" });
  await page.locator(".card").first().click();
  await page.waitForTimeout(5000);
  await context.close();
  server.close();
  return sum([...files].map((file) => gzipSync(readFileSync(new URL(file, LAB))).length));
}

export default async function* ({ task, timing }) {
  const site = await serveSite(new URL("../page", import.meta.url));
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    for (const name of ["racing", "mining"]) {
      const scene = await task(name);
      const ours = await page.evaluate(
        (args) => globalThis.measure(...args),
        [scene.source, timing],
      );
      const [inNode] = await raceRollouts([[scene]], timing);
      const beside = { name: "Node", ...inNode };
      yield row(`${name} in Chromium`, "world-frames/s", ours, beside, { atLeast: 0.75 });
    }
    yield alone("the Lab's first load", "kB, gzip", (await firstLoad(browser)) / 1000, {
      atMost: 600,
    });
  } finally {
    await browser.close();
    await site.close();
  }
}
