/** For tests that use the built Lab as a person would: through `worldfork lab` and Chromium. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { CLI, LabPage, PATIENCE, startServer } from "./page.js";

export { CLI, LabPage, startServer };

/** The smallest that has both sidebars, since WebGL may run in software. */
const DESKTOP = { viewport: { width: 1120, height: 560 }, deviceScaleFactor: 0.5 };
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** `expect.poll`, with the patience that a busy machine needs. */
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE });

/** What `worldfork ARGS --json` prints. */
export async function runCli(args, options) {
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, ...args, "--json"], options);
  return JSON.parse(stdout);
}

function withoutWebGl() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (type, ...rest) {
    return type === "2d" ? getContext.call(this, type, ...rest) : null;
  };
}

/**
 * Call inside `describeInChromium`. One server and one browser serve the suite. The function that
 * it returns opens a fresh page at a query. Its options are those of a Playwright context, and:
 * `address` (another server's), `prepare(context)`, which runs before the page loads, and `webgl`.
 * Drawing in software is slow, so a test that needs no picture sets `webgl: false`. `defaults`
 * hold for all pages of the suite.
 */
export function useLab(serverArgs = [], defaults = {}) {
  let server;
  let browser;
  const labs = [];
  beforeAll(async () => {
    [server, browser] = await Promise.all([
      startServer(["--port", "0", ...serverArgs]),
      launchChromium([
        "--enable-unsafe-swiftshader",
        "--enable-blink-features=ForceEagerMeasureMemory",
      ]),
    ]);
  });
  afterEach(async () => {
    const errors = labs.splice(0).flatMap((lab) => [...lab.errors]);
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(errors).toEqual([]);
  });
  afterAll(async () => {
    server?.stop();
    await browser?.close();
  });
  return async (query = "", given = {}) => {
    const {
      address = server.address,
      prepare,
      webgl = true,
      ...options
    } = { ...defaults, ...given };
    const context = await browser.newContext({
      ...DESKTOP,
      reducedMotion: "reduce",
      serviceWorkers: "block",
      ...options,
    });
    if (!webgl) await context.addInitScript(withoutWebGl);
    await prepare?.(context);
    const lab = new LabPage(await context.newPage());
    labs.push(lab);
    await lab.page.goto(address + query);
    await lab.ready();
    return lab;
  };
}
