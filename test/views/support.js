import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { serveViewPage } from "./serve.js";

/** Call inside `describeInChromium`. `page` serves the whole suite; a console error fails a test. */
export function useViewPage() {
  const suite = { errors: [] };
  let server;
  let browser;
  beforeAll(async () => {
    [server, browser] = await Promise.all([
      serveViewPage(),
      launchChromium(["--enable-unsafe-swiftshader"]),
    ]);
    // Few pixels, since WebGL may run in software.
    const viewport = { width: 480, height: 320 };
    const page = await browser.newPage({ viewport, deviceScaleFactor: 0.25, hasTouch: true });
    page.on("pageerror", (error) => suite.errors.push(error.message));
    page.on("console", (entry) => entry.type() === "error" && suite.errors.push(entry.text()));
    await page.goto(server.url);
    await page.waitForFunction(() => window.openView);
    suite.page = page;
  });
  afterEach(() => expect(suite.errors.splice(0)).toEqual([]));
  afterAll(async () => {
    await browser?.close();
    await server?.close();
  });
  return suite;
}
