import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import sirv from "sirv";
import { describe, expect, onTestFinished, test } from "vitest";
import { describeInChromium } from "../support/chromium.js";
import { CLI, eventually, runCli, startServer, useLab } from "./support.js";

const BUILT = fileURLToPath(new URL("../../dist/lab/", import.meta.url));
const PLUGIN = fileURLToPath(new URL("troubles.js", import.meta.url));
const SUB_PATH = "/some/where/";

async function serveLab(args) {
  const server = await startServer(args);
  onTestFinished(server.stop);
  return server.address;
}

/** Unlike `fetch`, this sends the path and the host as they are given. */
async function statusOf(address, options) {
  const [response] = await once(request(address, options).end(), "response");
  return response.resume().statusCode;
}

/** A plain file server with no special headers. It notes what is asked of it. */
async function staticHost() {
  const files = sirv(BUILT);
  const paths = [];
  const server = createServer((request, response) => {
    if (!request.url.startsWith(SUB_PATH)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    paths.push(request.url.slice(1).replace(/\?.*/, "") || "index.html");
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { address: `http://127.0.0.1:${server.address().port}${SUB_PATH}`, paths, stop };
}

describe("worldfork lab", () => {
  test("serves its own files and the user's plugins, isolated, and nothing else", async () => {
    const address = await serveLab(["--port", "0", "--plugin", PLUGIN]);
    expect(new URL(address).hostname).toBe("127.0.0.1");
    const { headers } = await fetch(address);
    expect(headers.get("cross-origin-opener-policy")).toBe("same-origin");
    expect(headers.get("cross-origin-embedder-policy")).toBe("require-corp");
    const [plugin] = await (await fetch(`${address}plugins.json`)).json();
    expect(await (await fetch(address + plugin)).text()).toBe(readFileSync(PLUGIN, "utf8"));

    const outside = [
      "/../index.js",
      "/%2e%2e/index.js",
      "/..%2findex.js",
      "/plugins/0/support.js",
      "/%00",
      "/%",
    ];
    for (const path of outside) expect(await statusOf(address, { path }), path).toBe(404);
    expect(await statusOf(address, { method: "POST" })).toBe(405);
    expect(await statusOf(address, { headers: { host: "elsewhere.test" } })).toBe(403);
  });

  test("takes another port when the default is in use, but not when one was named", async () => {
    const first = await serveLab([]);
    const second = await serveLab([]);
    expect(second).not.toBe(first);
    expect(await statusOf(second)).toBe(200);
    const { port } = new URL(first);
    await expect(serveLab(["--port", port])).rejects.toThrow(`port ${port}: it is in use`);
  });

  test.each([
    [["--plugin", "missing.js"], "There is no plugin file missing.js"],
    [["--port", "70000"], "from 0 to 65535"],
  ])("refuses %j", (args, message) => {
    const { status, stderr } = spawnSync(process.execPath, [CLI, "lab", "--no-open", ...args], {
      timeout: 60_000,
    });
    expect([status, String(stderr)]).toEqual([2, expect.stringContaining(message)]);
  });
});

describeInChromium("the Lab on a static host", () => {
  const openLab = useLab();
  const query = "?preset=racing&threads=2&seconds=0.5";
  const cliHash = async () => (await runCli(["run", "racing", "--seconds=0.5"])).hash;

  test("with no service worker it runs on one thread, and loads under 600 kB from its origin", async () => {
    const { address, paths } = await staticHost();
    const urls = [];
    const prepare = (context) => context.on("request", (sent) => urls.push(sent.url()));
    const lab = await openLab(query, { address, prepare });
    await lab.runToEnd();
    expect([await lab.figure("Threads"), await lab.figure("Hash")]).toEqual(["1", await cliHash()]);
    await lab.chooseTask("Ore Hoist");
    await lab.page.getByRole("img", { name: "The world: Ore Hoist" }).waitFor();

    expect(urls.filter((url) => !url.startsWith(address))).toEqual([]);
    const sizes = [...new Set(paths)].map((path) => gzipSync(readFileSync(BUILT + path)).length);
    expect(sizes.reduce((a, b) => a + b)).toBeLessThan(600_000);
  });

  test("the service worker gives it threads, and keeps it and the guide for offline use", async () => {
    const { address, stop } = await staticHost();
    const lab = await openLab(query, { address, serviceWorkers: "allow", webgl: false });
    const { page } = lab;
    expect(await lab.figure("Threads")).toBe("2");

    const { files } = JSON.parse(/\{.*\}/.exec(readFileSync(`${BUILT}service-worker.js`, "utf8")));
    const stored = async () => (await (await caches.open((await caches.keys())[0])).keys()).length;
    await eventually(() => page.evaluate(stored)).toBe(files.length);
    stop();

    await page.reload();
    await lab.ready();
    await lab.runToEnd();
    expect([await lab.figure("Threads"), await lab.figure("Hash")]).toEqual(["2", await cliHash()]);
    const [guide] = await Promise.all([page.context().waitForEvent("page"), lab.click("Guide")]);
    await guide.getByRole("link", { name: "its flags" }).click();
    await guide.locator("h2:target", { hasText: "worldfork lab" }).waitFor();
  });
});
