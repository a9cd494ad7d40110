/**
 * A pin changes only with a kind's physics or hash version, or a planner's algorithm. To pin
 * afresh: npx vitest run test/browser --update
 */
import { json } from "node:stream/consumers";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { describeInChromium, launchChromium } from "../support/chromium.js";
import { launch, useFolder } from "../support/processes.js";
import { systemProgram } from "../support/programs.js";
import { serveSite } from "../support/site.js";
import { runCases } from "./cases.js";

const EXAMPLES = new URL("../../examples/plugins", import.meta.url).href;

const { path, save } = useFolder();
const inNode = await runCases(1, EXAMPLES);

let site;
let visit;
afterAll(() => site?.close());

function receive(request, response) {
  if (visit.isolated) {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
  }
  if (request.method !== "POST") return false;
  json(request).then((result) => response.end(() => visit.resolve(result)));
  return true;
}

/** What the page posts once `open` has sent a browser there. */
async function resultOf(open, { where, isolated }) {
  site ??= await serveSite(new URL("page", import.meta.url), receive);
  return new Promise((resolve, reject) => {
    visit = { isolated, resolve };
    open(`${site.url}?${where}`).catch(reject);
  });
}

test("Node gives the pinned outcomes", async () => {
  await expect(`${JSON.stringify(inNode.outcomes, null, 2)}\n`).toMatchFileSnapshot("pinned.json");
});

test("Node gives the same on three threads", { tags: "slow" }, async () => {
  expect(await runCases(3, EXAMPLES)).toEqual({ ...inNode, threads: 3 });
});

describeInChromium("Chromium gives the same", () => {
  test.each([
    { where: "page", isolated: true, threads: 1 },
    { where: "worker", isolated: false, threads: 1 },
    { where: "worker", isolated: true, threads: 3 },
  ])("in a $where, isolated: $isolated, on $threads threads", async ({ threads, ...place }) => {
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    expect(await resultOf((url) => page.goto(url), place)).toEqual({ ...inNode, threads });
  });
});

const firefox = systemProgram({
  title: "Firefox",
  names: ["firefox-esr", "firefox", "firefox.exe"],
  debian: "firefox-esr",
});

/** Playwright drives only its own build of Firefox, so this starts the system's by hand. */
async function openInFirefox(url) {
  // Offline, Firefox calls none of its own services, and still reaches loopback.
  save("user.js", 'user_pref("network.manage-offline-status", false);');
  const args = ["--headless", "--offline", "--no-remote", "--profile", path(), url];
  const { ended, kill } = launch(firefox.path, args);
  // Asked politely, it takes its child processes with it.
  onTestFinished(() => kill("SIGTERM"));
  throw new Error(`Firefox ended with ${(await ended).status}.`);
}

firefox.describe("Firefox gives the same", () => {
  test("in an isolated worker, on 3 threads", async () => {
    const result = await resultOf(openInFirefox, { where: "worker", isolated: true });
    expect(result).toEqual({ ...inNode, threads: 3 });
  });
});
