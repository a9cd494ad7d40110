/** The arena kernel in Chromium against Node, and what a first visit to the Lab downloads. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import sirv from "sirv";
import { launchChromium } from "../../test/support/chromium.js";
import { serveSite } from "../../test/support/site.js";
import { row } from "../measure.js";
import { raceRollouts } from "../workload.js";

const LAB = new URL("../../dist/lab/", import.meta.url);

/** Every file that is asked for until a task has run for a while. */
async function firstLoad(browser) {
  const files = new Set();
  const serve = sirv(fileURLToPath(LAB));
  const server = createServer((request, response) => {
    response.on("finish", () => {
      const { pathname } = new URL(request.url, "http://localhost");
      if (response.statusCode === 200) files.add(pathname.slice(1) || "index.html");
    });
    serve(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  // The service worker fetches the rest in the background, for use offline.
  const context = await browser.newContext({ serviceWorkers: "block" });
  const page = await context.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`, { waitUntil: "networkidle" });
  await page.locator(".card").first().click();
  await page.waitForTimeout(5000);
  await context.close();
  server.close();
  return [...files].reduce(
    (sum, file) => sum + gzipSync(readFileSync(new URL(file, LAB))).length,
    0,
  );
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
      yield row(
        `${name} in Chromium`,
        "world-frames/s",
        ours,
        { name: "Node", ...inNode },
        { atLeast: 0.75 },
      );
    }
    const size = { best: (await firstLoad(browser)) / 1000 };
    yield row("the Lab's first load", "kB, gzip", size, undefined, { atMost: 600 });
  } finally {
    await browser.close();
    await site.close();
  }
}
