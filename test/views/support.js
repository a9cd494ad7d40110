/** A page that holds a view and nothing else, built from source and served on loopback. */
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { build } from "vite";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium } from "../support/chromium.js";

async function serveViewPage() {
  const outDir = await mkdtemp(join(tmpdir(), "worldfork-view-"));
  await build({
    root: fileURLToPath(new URL("page", import.meta.url)),
    publicDir: fileURLToPath(new URL("../../examples/plugins", import.meta.url)),
    configFile: false,
    logLevel: "error",
    worker: { format: "es" },
    build: { outDir, minify: false },
  });
  const server = createServer(sirv(outDir)).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    async close() {
      server.closeAllConnections();
      server.close();
      await rm(outDir, { recursive: true });
    },
  };
}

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
