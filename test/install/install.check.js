/** Installs the package in an empty folder, from a tarball and from git, and uses it as a stranger would. */
import { exec, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify, stripVTControlCharacters } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { describeInChromium, launchChromium } from "../support/chromium.js";
import { jsonOf, ROOT } from "../support/project.js";
import { describeWorlds, PENDULUM } from "./project/worlds.js";

const { devDependencies } = jsonOf("package.json");
const { typescript, vite } = devDependencies;
// Vitest's own would put a user's tools into test mode.
const { NODE_ENV, ...env } = process.env;

const SOURCES = {
  async tarball(folder, shell) {
    const printed = await shell(`npm pack --silent --pack-destination "${folder}"`, ROOT);
    return `file:${printed.split("\n").at(-1)}`;
  },
  git: () => `git+${pathToFileURL(ROOT)}`,
};

describe.each(Object.keys(SOURCES))("installed from %s", (source) => {
  const folder = mkdtempSync(join(tmpdir(), "worldfork install "));
  const shell = async (command, cwd = folder) =>
    (await promisify(exec)(command, { cwd, env })).stdout.trim();

  /** Starts one of the project's programs, and returns the address that it prints. */
  async function serve(program, ...args) {
    const child = spawn(process.execPath, [join("node_modules", program), ...args], {
      cwd: folder,
      env,
    });
    onTestFinished(async () => child.kill() && (await once(child, "exit")));
    for await (const chunk of child.stdout.iterator({ destroyOnReturn: false })) {
      const [address] = /http:\S+/.exec(stripVTControlCharacters(String(chunk))) ?? [];
      if (address) return address;
    }
    throw new Error(`${program} printed no address.`);
  }

  async function visit(address) {
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    await page.goto(address);
    return page;
  }

  beforeAll(async () => {
    cpSync(new URL("project", import.meta.url), folder, { recursive: true });
    const dependencies = { worldfork: await SOURCES[source](folder, shell), typescript, vite };
    writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module", dependencies }));
    writeFileSync(join(folder, "pendulum.urdf"), PENDULUM);
    await shell("npm install --no-audit --no-fund --prefer-offline");
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each(["racing", "cheetah", "crane", "pendulum.urdf --planner mppi"])(
    "the command line plans %s on two threads",
    async (name) => {
      const printed = await shell(
        `npx --no worldfork run ${name} --seconds 0.2 --threads 2 --json`,
      );
      expect(JSON.parse(printed)).toMatchObject({ threads: 2, terminal: false });
    },
  );

  test("the library gives the checkout's hashes", async () => {
    writeFileSync(
      join(folder, "main.js"),
      'console.log(await (await import("./worlds.js")).describeWorlds());',
    );
    expect(await shell("node main.js")).toBe(await describeWorlds());
  });

  test("the type declarations check", async () => {
    const flags = "--noEmit --strict --module nodenext --target es2023";
    expect(await shell(`npx --no -- tsc ${flags} typed.ts`).catch(({ stdout }) => stdout)).toBe("");
  });

  describeInChromium("in a browser", () => {
    test("the Lab starts a run", async () => {
      const address = await serve("worldfork/dist/cli/main.js", "lab", "--no-open", "--port", "0");
      const page = await visit(`${address}?preset=racing`);
      await expect(page.locator(".transport .primary:enabled").waitFor()).resolves.toBeUndefined();
    });

    test.each(["dev", "preview"])(
      "a Vite project runs on threads under `vite %s`",
      async (command) => {
        if (command === "preview") await shell("npx --no vite build");
        const page = await visit(
          await serve("vite/bin/vite.js", command, "--host", "127.0.0.1", "--port", "0"),
        );
        expect(await page.locator("output").textContent()).toBe(await describeWorlds());
      },
    );
  });
});
