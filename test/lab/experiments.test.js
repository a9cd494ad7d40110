import { readFileSync, writeFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { listPresets, loadScene, openRecording, presetSource, verifyRecording } from "worldfork";
import { TASK, TASK_PLUGIN, withoutTimings } from "../experiments/support.js";
import { describeInChromium } from "../support/chromium.js";
import { ROOT } from "../support/project.js";
import { downloadTo, openFile, saveFile, seek, useFolder } from "./files.js";
import { eventually, runCli, useLab } from "./support.js";

const path = useFolder();
const PLUGIN = ["--plugin", TASK_PLUGIN];
const QUERY = "?preset=racing&planner=cem&set.walkers=16&set.horizon=8&threads=1&seconds=2";
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
const region = (lab, name) => lab.page.getByRole("region", { name, exact: true });

/** Types into the fields of one card. */
async function fill(lab, card, values) {
  for (const [label, value] of Object.entries(values)) {
    const field = region(lab, card).getByLabel(label, { exact: true });
    if (await field.evaluate((element) => "options" in element)) await field.selectOption(value);
    else await field.fill(String(value));
  }
}

const verdict = (lab) => lab.page.getByRole("status", { name: "Verdict" }).textContent();
const valueIn = (lab, card, label) =>
  region(lab, card).getByLabel(label, { exact: true }).inputValue();
/** Whether the browser would ask before the page is left. */
const asksToStay = (lab) =>
  lab.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

async function exportReport(lab) {
  await region(lab, "Results").waitFor();
  return readJson(await downloadTo(path("lab.json"), lab, "report.json"));
}

describeInChromium("the Lab's experiments", () => {
  const openLab = useLab(PLUGIN, { webgl: false });

  test("a user's own task runs, records, verifies and compares as on the command line", async () => {
    const lab = await openLab(QUERY);
    await openFile(lab, TASK);
    await lab.runToEnd();
    const run = "--planner cem --set walkers=16 --set horizon=8 --seconds 2".split(" ");
    expect(await lab.figure("Hash")).toBe((await runCli(["run", TASK, ...run, ...PLUGIN])).hash);
    const recording = await saveFile(lab, "recording", path("own.wfr"));
    expect(await runCli(["verify", recording, ...PLUGIN])).toMatchObject({ verified: true });

    await lab.click("Experiments");
    await fill(lab, "Trials", { Seeds: "1-2, 9", Frames: 150, "Equal work": 200 });
    await fill(lab, "Variant B", { Algorithm: "spline", Horizon: 8 });
    await lab.click("Run experiment");
    const report = await exportReport(lab);
    expect(report.results.map(({ seed }) => seed)).toEqual([1, 2, 9, 1, 2, 9]);
    expect(report.plugins).toMatchObject([{ name: "speed-limit" }]);
    const spec = await downloadTo(path("spec.json"), lab, "Save specification");
    await runCli(["experiment", spec, ...PLUGIN, "--jobs", "2", "--out", path("cli")]);
    expect(withoutTimings(report)).toEqual(withoutTimings(readJson(path("cli/report.json"))));
    const svg = await downloadTo(path("plot.svg"), lab, "Reward against work as SVG");
    expect(readFileSync(path("cli/plots/scene-0-reward-work.svg"), "utf8")).toBe(
      `${readFileSync(svg, "utf8")}\n`,
    );
  });

  test("a faulty field is named, a long experiment starts once and cancels, and all presets run", async () => {
    const lab = await openLab(QUERY);
    await lab.click("Experiments");
    await fill(lab, "Trials", { Seeds: "5-x" });
    await lab.click("Run experiment");
    await eventually(() => lab.alerts()).toContain('Seeds: Found "5-x"');

    await fill(lab, "Trials", { Seeds: "1-1000", Frames: 60 });
    const idle = lab.page.workers().length;
    const started = [];
    lab.page.on("worker", (worker) => started.push(worker));
    await lab.button("Run experiment").dblclick({ force: true });
    await lab.page.getByText(/^[1-9]\d* of 2000 trials/).waitFor();
    // A click too slow to count as double, and Enter, land on the same button.
    await lab.button("Run experiment").click({ force: true });
    await lab.page.keyboard.press("Enter");
    await lab.page.getByText(/^[1-9]\d* of 2000 trials/).waitFor();
    expect(lab.page.workers()).toEqual(expect.arrayContaining(started));
    expect(await asksToStay(lab)).toBe(true);
    await lab.click("Cancel");
    await eventually(() => lab.page.workers().length).toBeLessThanOrEqual(idle);
    expect(await asksToStay(lab)).toBe(false);

    await fill(lab, "Trials", { Scenes: "all", Seeds: 1, Frames: 2 });
    await fill(lab, "Variant A", { Algorithm: "none" });
    await fill(lab, "Variant B", { Algorithm: "random" });
    await lab.click("Run experiment");
    const { results } = await exportReport(lab);
    const isWhole = ({ frames, dead }) => frames === 2 || dead;
    const planned = [];
    for (const { name } of listPresets()) {
      if ((await loadScene(name)).planner.id !== "none") planned.push(name);
    }
    expect(results.map(isWhole)).toEqual(planned.flatMap(() => [true, true]));
  });

  test("the defaults pit the scene's planner against another, and the verdict outlives a reload", async () => {
    const lab = await openLab("?preset=cartpole&threads=2");
    await lab.click("Experiments");
    await fill(lab, "Trials", { Seeds: "1-2" });
    await lab.click("Run experiment");
    const report = await exportReport(lab);
    expect(report.results.map(({ settings, success }) => [settings.algorithm, success])).toEqual(
      ["spline", "spline", "icem", "icem"].map((id) => [id, true]),
    );
    for (const { work } of report.summary) expect(work / (64 * 20 * 16)).toBeCloseTo(1, 1);
    const sentence = await verdict(lab);
    expect(sentence).toMatch(
      /^2 seeds cannot tell (Spline sampling|Improved cross-entropy method) from .* s sooner/,
    );
    const page = readFileSync(await downloadTo(path("page.html"), lab, "report.html"), "utf8");
    expect(page).toContain(sentence);
    expect(await lab.page.locator("dialog").innerText()).not.toMatch(/\bicem|\bspline/);
    const inView = async (locator) => {
      const { y, height } = await locator.boundingBox();
      return y >= 0 && y + height <= lab.page.viewportSize().height;
    };
    expect(await inView(lab.page.getByText(sentence))).toBe(true);
    expect(await inView(lab.button("Close"))).toBe(true);

    await eventually(() => asksToStay(lab)).toBe(false);
    await lab.page.reload();
    await lab.ready();
    await lab.click("Experiments");
    expect(await exportReport(lab)).toEqual(report);
    await eventually(() => valueIn(lab, "Trials", "Seeds")).toBe("1-2");
  });

  test("a result that cannot be stored says so, and holds the page", async () => {
    const refuse = () => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (value, key) {
        if (key === "experiments.report") throw new DOMException("Full", "QuotaExceededError");
        return put.call(this, value, key);
      };
    };
    const lab = await openLab(QUERY, { prepare: (context) => context.addInitScript(refuse) });
    await lab.dropFile("report.json", readJson(`${ROOT}/test/fixtures/experiments/report.v1.json`));
    await lab.page.getByText("This browser cannot store the result").waitFor();
    expect(await asksToStay(lab)).toBe(true);
  });

  test("a goal or a planner stays with its task, and a scene with no goal has no successes", async () => {
    const lab = await openLab("?preset=ladder&threads=1");
    await lab.click("Experiments");
    await fill(lab, "Trials", { Goal: "distance" });
    await fill(lab, "Variant B", { Algorithm: "plodder" });
    await lab.click("Close");
    const { evaluation, ...aimless } = presetSource("racing");
    // Under one name, the second scene inherits the form of the first.
    await lab.dropFile("mine.json", { ...presetSource("ladder"), name: "Mine" });
    await lab.page.getByTitle("Choose a task").getByText("Mine").waitFor();
    await lab.click("Experiments");
    expect(await valueIn(lab, "Variant B", "Algorithm")).toBe("spline");
    await fill(lab, "Trials", { Goal: "distance", Seeds: "1-3", Frames: 30 });
    await fill(lab, "Variant B", { Algorithm: "none" });
    await lab.dropFile("mine.json", { ...aimless, name: "Mine" });
    await lab.page.locator("dialog").waitFor({ state: "detached" });
    await lab.click("Experiments");
    await lab.click("Run experiment");
    expect(await verdict(lab)).toMatch(/^Warm FMC is better than None: it earns/);
    expect(await lab.page.locator("dialog").innerText()).not.toMatch(/Success|at success|to goal/);
    expect(await lab.alerts()).toBe("");

    await lab.click("Close");
    await lab.chooseTask(presetSource("ladder").name);
    await lab.click("Experiments");
    await eventually(() => valueIn(lab, "Variant B", "Algorithm")).toBe("plodder");
  });

  test("long names and large figures neither collide nor leave their plots", async () => {
    const stored = readJson(`${ROOT}/test/fixtures/experiments/report.v1.json`);
    const names = [
      "A long name of many words, ".repeat(6),
      `${"W".repeat(50)} ${"世界".repeat(30)}`,
    ];
    stored.variants = stored.variants.map((one, at) => ({
      ...one,
      label: names[at],
      series: names[at],
    }));
    for (const [at, trial] of stored.results.entries()) trial.reward = -1e9 * (1 + at * at);
    const lab = await openLab(QUERY);
    await lab.dropFile("report.json", stored);
    await region(lab, "Results").waitFor();
    const plots = await lab.page.locator("figure svg[role=img]").evaluateAll((all) =>
      all.map((svg) => {
        const frame = svg.getBoundingClientRect();
        const labels = [...svg.querySelectorAll("text")];
        const boxes = labels.map((label) => label.getBoundingClientRect());
        const meets = (a, b) =>
          a !== b &&
          a.left < b.right &&
          b.left < a.right &&
          a.top + 2 < b.bottom &&
          b.top + 2 < a.bottom;
        const isFaulty = (box) =>
          box.left < frame.left - 1 ||
          box.right > frame.right + 1 ||
          boxes.some((other) => meets(box, other));
        const faults = labels
          .filter((_, at) => isFaulty(boxes[at]))
          .map((label) => label.textContent);
        return { faults, text: labels.map((label) => label.textContent).join("") };
      }),
    );
    expect(plots.length).toBeGreaterThan(2);
    expect(plots).toEqual(
      plots.map(() => ({ faults: [], text: expect.stringContaining(names[1]) })),
    );
  });

  test("a dropped report shows its labels as text, and a damaged one leaves it in place", async () => {
    const stored = readJson(`${ROOT}/test/fixtures/experiments/report.v1.json`);
    const label = "</text><image href=x><b>bold</b>";
    stored.variants[0].label = label;
    const lab = await openLab(QUERY);
    await lab.dropFile("report.json", stored);
    const { collisions: contacts, simulatorFrames: simulatedFrames } = stored.summary[0];
    const summary = { ...stored.summary[0], contacts, simulatedFrames, variant: label };
    expect((await exportReport(lab)).summary[0]).toEqual(summary);
    expect(await region(lab, "Results").locator("b, image").count()).toBe(0);

    writeFileSync(path("cut.json"), JSON.stringify({ ...stored, results: [] }));
    const [picker] = await Promise.all([lab.page.waitForEvent("filechooser"), lab.click("Import")]);
    await picker.setFiles(path("cut.json"));
    await eventually(() => lab.alerts()).toContain("it has 0 of its 6 trials");
    expect(await region(lab, "Means per trial").textContent()).toContain(label);
  });

  test("a dropped specification is tuned as on the command line, and its report opens again", async () => {
    const spec = {
      scenes: ["racing"],
      variants: [{ algorithm: "spline", walkers: 8, horizon: 4, tune: { frames: [2, 4] } }],
      tuning: { seeds: [1] },
      seeds: [2, 3],
      maxFrames: 24,
    };
    const lab = await openLab(QUERY);
    await lab.dropFile("tuned.json", spec);
    const report = await exportReport(lab);
    writeFileSync(path("tuned.json"), JSON.stringify(spec));
    await runCli(["experiment", path("tuned.json"), ...PLUGIN, "--out", path("tuned")]);
    expect(withoutTimings(report)).toEqual(withoutTimings(readJson(path("tuned/report.json"))));

    report.variants[0].label = "<b>renamed</b>";
    await lab.dropFile("report.json", report);
    await lab.page.getByText("Tuning, on 1 other seed").click();
    const table = () => region(lab, "Tuning, on 1 other seed").textContent();
    await eventually(table).toContain("<b>renamed</b>frames=2");
  });

  test("a fork and the probe start from the frame on show, and leave the run alone", async () => {
    const lab = await openLab(QUERY);
    await lab.runToEnd();
    const live = await lab.figure("Hash");
    await seek(lab, 50);
    const root = await lab.figure("Hash");
    await lab.click("Experiments");
    await lab.click("Fork and compare");
    await fill(lab, "Trials", { Frames: 30 });
    await fill(lab, "Variant A", { Walkers: 8 });
    await region(lab, "Variant A").getByRole("button", { name: "Copy to the other" }).click();
    await lab.click("Fork frame 50");
    const finalWorlds = () => lab.page.locator("tr", { hasText: "Final world" }).textContent();
    expect(await finalWorlds()).toMatch(/same$/);

    await fill(lab, "Variant B", { Horizon: 4 });
    await lab.page.getByText("Horizon: 24 against 4", { exact: true }).waitFor();
    await lab.click("Fork frame 50");
    await eventually(finalWorlds).toMatch(/differs$/);
    await lab.field("Time since the fork").fill("20");
    await eventually(() => lab.page.locator(".twin", { hasText: "Frame 70 " }).count()).toBe(2);
    const captions = () => lab.page.locator(".twin strong").allTextContents();
    const names = ["Warm FMC, horizon 24", "Warm FMC, horizon 4"];
    expect(await captions()).toEqual(names);
    const files = unzipSync(readFileSync(await downloadTo(path("fork.zip"), lab, "Export")));
    const { branches } = JSON.parse(Buffer.from(files["fork.json"]));
    expect(branches.map(({ settings }) => settings.horizon)).toEqual([24, 4]);
    for (const { recording: name, hash } of branches) {
      const recording = await openRecording(files[name]);
      expect((await recording.frame(0)).hash).toBe(root);
      expect((await recording.frame(30)).hash).toBe(hash);
      const check = await verifyRecording(recording, { plugins: [TASK_PLUGIN] });
      expect(check).toMatchObject({ verified: true });
    }

    await lab.click("Probe");
    await fill(lab, "Batch", { Worlds: 8 });
    await lab.click("Measure");
    for (const rate of ["Physics", "Fork (gather)", "Get states", "Set states"]) {
      expect(await lab.number(rate)).toBeGreaterThan(0);
    }
    expect(await lab.figure("Worlds × threads in use")).toBe("8 × 1");
    await lab.click("Close");
    await lab.click("Back to live");
    expect(await lab.figure("Hash")).toBe(live);

    await lab.page.reload();
    await lab.ready();
    await lab.click("Experiments");
    await lab.click("Fork and compare");
    await eventually(captions).toEqual(names);
  });

  test("a forked view leaves a trail", async () => {
    const lab = await openLab(QUERY, { webgl: true, deviceScaleFactor: 1 });
    await lab.click("Experiments");
    await lab.click("Fork and compare");
    await fill(lab, "Trials", { Frames: 240, "Equal work": 400 });
    await lab.click("Fork frame 0");
    const picture = lab.page.locator(".twin canvas").first();
    // Nothing else on a circuit gains white as the kart goes on.
    async function whitePixels(frame) {
      await lab.field("Time since the fork").fill(String(frame));
      await lab.page
        .locator(".twin", { hasText: `Frame ${frame} ` })
        .first()
        .waitFor();
      const png = (await picture.screenshot()).toString("base64");
      return lab.page.evaluate(async (encoded) => {
        const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
        const image = await createImageBitmap(new Blob([bytes]));
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
        pen.drawImage(image, 0, 0);
        const { data } = pen.getImageData(0, 0, image.width, image.height);
        return data.filter((_, at) => at % 4 === 0 && Math.min(...data.subarray(at, at + 3)) > 180)
          .length;
      }, png);
    }
    await picture.waitFor();
    const before = await whitePixels(1);
    await eventually(() => whitePixels(240)).toBeGreaterThan(before + 100);
  });
});
