import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { describeInChromium } from "../support/chromium.js";
import { openFile, saveFile, useFolder } from "./files.js";
import { eventually, runCli, useLab } from "./support.js";

const TROUBLES = fileURLToPath(new URL("troubles.js", import.meta.url));
const CLIMBER = fileURLToPath(new URL("../../examples/plugins/hill-climber.js", import.meta.url));
/** For tests of many pictures, since WebGL may run in software. */
const SMALL_WINDOW = { width: 840, height: 300 };

/** Counts the WebGL objects that have been made and not deleted, and the pictures drawn. */
function countGpuObjects() {
  const gl = WebGL2RenderingContext.prototype;
  const alive = new Set();
  globalThis.gpuObjects = () => alive.size;
  globalThis.pictures = 0;
  const { clear } = gl;
  gl.clear = function (mask) {
    globalThis.pictures++;
    clear.call(this, mask);
  };
  for (const type of [
    "Buffer",
    "Texture",
    "Program",
    "VertexArray",
    "Framebuffer",
    "Renderbuffer",
  ]) {
    const [create, remove] = [gl[`create${type}`], gl[`delete${type}`]];
    gl[`create${type}`] = function () {
      const object = create.call(this);
      alive.add(object);
      return object;
    };
    gl[`delete${type}`] = function (object) {
      alive.delete(object);
      remove.call(this, object);
    };
  }
}

describeInChromium("runs in the Lab", () => {
  const inFolder = useFolder();
  const openLab = useLab(["--plugin", TROUBLES, "--plugin", CLIMBER], { webgl: false });

  test("a newcomer sees a planner at work after two clicks", async () => {
    const lab = await openLab("", { webgl: true });
    await lab.page.locator("dialog .card", { hasText: "Ore Hoist" }).click();
    await lab.click("Run");
    await eventually(() => lab.number("Decisions")).toBeGreaterThan(1);
    await lab.page.getByRole("list", { name: "Legend" }).getByText("Best").waitFor();
    expect(lab.page.url()).toContain("preset=harvest");
  });

  test.each([
    ["1", "fmc"],
    ["2", "spline"],
    ["2", "hill-climber"],
  ])("on %s threads, %s ends on the command line's hash", async (threads, planner) => {
    const query = {
      preset: "tandem",
      planner,
      seed: "3",
      "set.walkers": "32",
      seconds: "1",
      threads,
    };
    const lab = await openLab(`?${new URLSearchParams(query)}`);
    await lab.runToEnd();
    const flags = ["--planner", planner, "--seed", "3", "--set", "walkers=32", "--seconds", "1"];
    const { hash } = await runCli(["run", "tandem", "--plugin", CLIMBER, ...flags]);
    expect(await lab.figure("Hash")).toBe(hash);
    expect(await lab.figure("Threads")).toBe(threads);
  });

  test("the shared link and command reproduce a changed run", async () => {
    const lab = await openLab("?preset=harvest&seconds=0.5");
    await lab.field("Vehicle type").selectOption("drone");
    await lab.field("Rock count").fill("2");
    await lab.tab("Controller");
    await lab.field("Algorithm").selectOption("cem");
    await lab.field("Walkers").fill("24");
    await lab.field("Seed").fill("11");
    await lab.click("Apply and restart");
    await lab.page.waitForURL(/seed=11/);
    await lab.runToEnd();
    const hash = await lab.figure("Hash");

    await lab.click("Share");
    const [link, command] = await lab.page.locator(".copyable code").allTextContents();
    const [file] = await Promise.all([
      lab.page.waitForEvent("download"),
      lab.click("Download scene"),
    ]);
    const cwd = mkdtempSync(join(tmpdir(), "worldfork-lab-"));
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    await file.saveAs(join(cwd, file.suggestedFilename()));
    // The plugins' paths are from where the Lab was started.
    const words = command.split(" ").map((word) => (word.endsWith(".js") ? resolve(word) : word));
    expect(await runCli(words.slice(2), { cwd })).toMatchObject({ hash, planner: "cem", seed: 11 });

    await lab.page.goto(link);
    await lab.ready();
    expect(await lab.field("Vehicle type").inputValue()).toBe("drone");
    await lab.runToEnd();
    expect(await lab.figure("Hash")).toBe(hash);
  });

  test("noise, a delay and wrong models are set in the form, shown, and kept by a recording", async () => {
    const lab = await openLab("?preset=racing&set.walkers=8&seconds=0.5&set.model_mass=0.7..1.3");
    await lab.tab("Controller");
    await lab.page.getByText("Imperfect world").click();
    await lab.field("State noise").fill("0.1");
    await lab.field("Delay (frames)").fill("2");
    await lab.click("Apply and restart");
    await lab.page.waitForURL(/delay_frames=2/);
    await lab.runToEnd();
    const settings = ["walkers=8", "model_mass=0.7..1.3", "state_noise=0.1", "delay_frames=2"];
    const flags = [...settings.flatMap((setting) => ["--set", setting]), "--seconds", "0.5"];
    const { hash } = await runCli(["run", "racing", ...flags, "--record", inFolder("noisy.wfr")]);
    const shown = () =>
      Promise.all(["State noise", "Delay", "Model's mass"].map((name) => lab.figure(name)));
    expect([await lab.figure("Hash"), ...(await shown())]).toEqual([
      hash,
      "0.1",
      "2 frames",
      "0.7..1.3",
    ]);

    await lab.chooseTask("Ore Hoist");
    await openFile(lab, inFolder("noisy.wfr"));
    await lab.page.getByText("Read-only").first().waitFor();
    expect(await shown()).toEqual(["0.1", "2 frames", "0.7..1.3"]);
  });

  test("Advance Wave shows a growing population and leaves the run as it was", async () => {
    const lab = await openLab("?preset=racing&planner=fmc&set.walkers=32&seconds=0.5");
    await lab.advance();
    for (let i = 0; i < 3; i++) await lab.click("Advance Wave");
    await lab.page.getByText("Walker 0 after iteration 3").waitFor();
    expect(await lab.figure("Budget used")).toBe("19%");
    await lab.runToEnd();
    const cli = await runCli([
      "run",
      "racing",
      "--planner=fmc",
      "--set=walkers=32",
      "--seconds=0.5",
    ]);
    expect(await lab.figure("Hash")).toBe(cli.hash);
  });

  test("new rewards apply to the current run", async () => {
    const lab = await openLab("?preset=racing&set.walkers=16&seconds=1");
    await lab.runToEnd();
    const [hash, reward] = [await lab.figure("Hash"), await lab.number("Reward")];
    await lab.tab("Rewards");
    await lab.field("Progress").fill("1000");
    await lab.click("Apply to current run");
    await lab.page.waitForURL(/reward.progress=1000/);
    expect([await lab.figure("Hash"), await lab.number("Reward")]).toEqual([hash, reward]);
    await lab.advance();
    expect(await lab.number("Frame")).toBe(66);
    expect(await lab.number("Reward")).toBeGreaterThan(reward + 100);
  });

  test("in real time, the world does not wait for a slow planner", async () => {
    const lab = await openLab("?preset=racing&clock=real-time&planner=slow&threads=1&seconds=0.5");

    await lab.advance("Run");
    expect([await lab.figure("Clock"), await lab.number("Decisions")]).toEqual(["Real time", 5]);
    expect(await lab.figure("Missed deadlines")).toMatch(/^[0-4]$/);
    // The first decision is whole. The others would have taken 100 pieces each.
    expect(await lab.page.workers()[0].evaluate(() => globalThis.pieces)).toBeLessThan(200);
  });

  test("Pause stops a decision of a second within ten of its 10 ms pieces", async () => {
    const lab = await openLab("?preset=racing&planner=gated&threads=1");
    // The search stands at its third piece until Pause has been pressed.
    let hold;
    const gate = new Promise((resolve) => (hold = resolve));
    await lab.page.context().route("**/gate", hold);
    await lab.click("Run");
    const request = await gate;
    await lab.click("Pause");
    await lab.button("Run").waitFor();
    await request.fulfill();
    // The worker hears this after the pause, so by then it has stopped.
    await saveFile(lab, "state", inFolder("paused.wfs"));
    expect(await lab.page.workers()[0].evaluate(() => globalThis.pieces)).toBeLessThan(3 + 10);
    expect(await lab.number("Frame")).toBe(0);
    await lab.advance();
    expect([await lab.number("Frame"), await lab.number("Decisions")]).toEqual([6, 1]);
  });

  test("a planner that throws pauses the run and says why", async () => {
    const lab = await openLab("?preset=racing&planner=throwing");
    await lab.advance("Run");
    expect(await lab.alerts()).toMatch(/The run had to stop.*troubles.*out of ideas/s);
    expect(await lab.number("Frame")).toBe(6);
  });

  test("after a crash of the worker, the run goes on from its last world", async () => {
    const lab = await openLab("?preset=racing&threads=1");
    await lab.advance();
    const hash = await lab.figure("Hash");
    await lab.page
      .workers()[0]
      .evaluate(() => void setTimeout(() => reportError(new Error("boom"))));
    await eventually(() => lab.alerts()).toMatch(/worker crashed.*boom/s);
    expect(await lab.figure("Hash")).toBe(hash);
    await lab.advance();
    expect(await lab.number("Frame")).toBe(12);
    lab.errors = lab.errors.filter((error) => !error.includes("boom"));
  });

  test("a worker that is stuck can be stopped", async () => {
    const prepare = (context) => context.clock.install();
    const lab = await openLab("?preset=racing&planner=stuck&threads=1", { prepare });
    await lab.advance();
    await lab.click("Run");
    await lab.page.clock.runFor(10_000);
    await lab.click("Stop it and recover");
    await eventually(() => lab.alerts()).toMatch(/paused at its last good world/);
    await lab.advance();
    expect(await lab.number("Frame")).toBe(12);
  });

  test("all runs share one pool of threads", async () => {
    const lab = await openLab("?preset=racing&threads=3");
    await eventually(() => lab.page.workers().length).toBe(3);
    const workers = lab.page.workers();
    for (const title of ["Ore Hoist", "Wingmates"]) await lab.chooseTask(title);
    expect(lab.page.workers()).toEqual(workers);
  });

  // On one thread, since a waiting thread of the pool cannot report its memory.
  test("50 switches of scene leak no worker, GPU object or memory", async () => {
    const prepare = (context) => context.addInitScript(countGpuObjects);
    const lab = await openLab(
      "?preset=racing&threads=1&set.walkers=1024&set.horizon=2&set.search_iterations=1",
      {
        prepare,
        viewport: SMALL_WINDOW,
        webgl: true,
      },
    );
    const titles = ["Ore Hoist", "Dew Gatherers", "Wingmates", "Delta Speedway", "Meadow Ring"];
    // In the page, since a driver's round trips would take most of the time.
    const tour = (rounds) =>
      lab.page.evaluate(
        async ([titles, rounds]) => {
          async function find(selector, text = "") {
            for (;;) {
              const found = [...document.querySelectorAll(selector)].find((e) =>
                e.textContent.includes(text),
              );
              if (found) return found;
              await new Promise(requestAnimationFrame);
            }
          }
          for (const title of Array(rounds).fill(titles).flat()) {
            (await find(".app:not(:has(dialog)) .task")).click();
            (await find("dialog .card", title)).click();
            await find(`.app:not(:has(dialog)) canvas[aria-label$="${title}"]`);
            (await find(".transport button", "Step")).click();
            await find(".status-bar div", "Frame6");
            // Objects reach the GPU only when drawn, and a slow GPU skips pictures.
            const drawn = pictures;
            (await find('button[aria-label="Zoom out"]')).click();
            while (pictures === drawn) await new Promise(requestAnimationFrame);
          }
          const { bytes } = await performance.measureUserAgentSpecificMemory();
          return { bytes, gpu: gpuObjects() };
        },
        [titles, rounds],
      );
    const before = await tour(1);
    const workers = lab.page.workers();
    await workers[0].evaluate(() => {
      const { grow } = WebAssembly.Memory.prototype;
      globalThis.newPages = 0;
      WebAssembly.Memory.prototype.grow = function (pages) {
        globalThis.newPages += pages;
        return grow.call(this, pages);
      };
    });
    const after = await tour(10);
    // The heap's gaps settle within a few pages. A single run that stayed would take about 20.
    expect(await workers[0].evaluate(() => globalThis.newPages)).toBeLessThan(16);
    expect(before.gpu).toBeGreaterThan(0);
    expect(after.gpu).toBeLessThanOrEqual(before.gpu);
    expect(lab.page.workers()).toEqual(workers);
    // Compiled code still grows, so this allows 100 kB for each switch.
    expect(after.bytes - before.bytes).toBeLessThan(5e6);
  }, 300_000);
});
