/** For tests that use the built Lab as a person would: through `worldfork lab` and Chromium. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium } from "../support/chromium.js";

export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
/** The smallest that has both sidebars, since WebGL may run in software. */
export const DESKTOP = { viewport: { width: 1120, height: 560 }, deviceScaleFactor: 0.5 };
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** `expect.poll`, with the patience that a busy machine needs. */
export const eventually = (read) => expect.poll(read, { timeout: 60_000 });

export async function startServer(args = ["--port", "0"]) {
  const child = spawn(process.execPath, [CLI, "lab", "--no-open", ...args]);
  const [first] = await Promise.race([once(child.stdout, "data"), once(child.stderr, "data")]);
  const [address] = /http:\S+/.exec(first) ?? [];
  if (!address) throw new Error(`worldfork lab did not start: ${first}`);
  return { address, stop: () => child.kill() };
}

/** What `worldfork ARGS --json` prints. */
export async function runCli(args, options) {
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, ...args, "--json"], options);
  return JSON.parse(stdout);
}

/** A page of the Lab, by the names that a person sees. */
export class LabPage {
  /** Console errors and uncaught exceptions. Any that are left fail the test. */
  errors = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (entry) => entry.type() === "error" && this.errors.push(entry.text()));
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  click(name) {
    return this.button(name).click();
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  field(name) {
    return this.page.getByLabel(name, { exact: true });
  }

  /** The text of a labelled figure, anywhere on the page. */
  figure(label) {
    return this.page.locator(`dt:text-is("${label}") + dd`).first().textContent();
  }

  async number(label) {
    return Number.parseFloat((await this.figure(label)).replaceAll(",", "").replace("−", "-"));
  }

  /** The text of all notices and errors on show. */
  async alerts() {
    return (
      await this.page.locator("[role=alert]:not(.viewport-message), .notice").allTextContents()
    ).join("\n");
  }

  /** Until a run stands paused and ready. */
  ready() {
    return this.page.locator(".transport .primary:enabled", { hasNotText: "Pause" }).waitFor();
  }

  /** Runs at full speed until the run pauses by itself, as it does at `seconds` in the address. */
  async runToEnd() {
    await this.field("Speed").selectOption("Max");
    await this.advance("Run");
  }

  /** Presses Run or Step, and waits until the world has moved and stands still again. */
  async advance(button = "Step") {
    const before = await this.figure("Frame");
    await this.click(button);
    await eventually(() => this.figure("Frame")).not.toBe(before);
    await this.ready();
  }

  async chooseTask(title) {
    await this.page.getByTitle("Choose a task").click();
    await this.page.locator(`dialog .card-title:text-is("${title}")`).click();
    await this.page.locator("dialog").waitFor({ state: "detached" });
  }

  /** `contents` is text, or an object to send as JSON. */
  async dropFile(name, contents) {
    const text = typeof contents === "string" ? contents : JSON.stringify(contents);
    await this.page.evaluate(
      ([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [name, text],
    );
  }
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
