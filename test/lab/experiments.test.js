import { readFileSync, writeFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { listPresets, openRecording, verifyRecording } from "worldfork";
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

  test("a faulty field is named, a long experiment cancels, and all presets run", async () => {
    const lab = await openLab(QUERY);
    await lab.click("Experiments");
    await fill(lab, "Trials", { Seeds: "5-x" });
    await lab.click("Run experiment");
    await eventually(() => lab.alerts()).toContain('Seeds: Found "5-x"');

    await fill(lab, "Trials", { Seeds: "1-1000" });
    await lab.click("Run experiment");
    await lab.page.getByText(/^\d+ of 2000 trials$/).waitFor();
    const workers = lab.page.workers().length;
    await lab.click("Cancel");
    await eventually(() => lab.page.workers().length).toBeLessThan(workers);

    await fill(lab, "Trials", { Scenes: "all", Seeds: 1, Frames: 2 });
    await fill(lab, "Variant A", { Algorithm: "none" });
    await fill(lab, "Variant B", { Algorithm: "random" });
    await lab.click("Run experiment");
    const { results } = await exportReport(lab);
    const isWhole = ({ frames, dead }) => frames === 2 || dead;
    expect(results.map(isWhole)).toEqual(listPresets().flatMap(() => [true, true]));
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

    report.tuning[0].variant = "<b>renamed</b>";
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
    await lab.click("Copy to B");
    await lab.click("Fork frame 50");
    const finalWorlds = () => lab.page.locator("tr", { hasText: "Final world" }).textContent();
    expect(await finalWorlds()).toMatch(/same$/);

    await fill(lab, "Variant B", { Horizon: 4 });
    await lab.page.getByText("From A to B · Horizon: 16 → 4", { exact: true }).waitFor();
    await lab.click("Fork frame 50");
    await eventually(finalWorlds).toMatch(/differs$/);
    await lab.field("Time since the fork").fill("20");
    await eventually(() => lab.page.locator(".twin", { hasText: "Frame 70 " }).count()).toBe(2);
    const files = unzipSync(readFileSync(await downloadTo(path("fork.zip"), lab, "Export")));
    const { branches } = JSON.parse(Buffer.from(files["fork.json"]));
    expect(branches.map(({ settings }) => settings.horizon)).toEqual([16, 4]);
    for (const { recording: name, hash } of branches) {
      const recording = await openRecording(files[name]);
      expect((await recording.frame(0)).hash).toBe(root);
      expect((await recording.frame(30)).hash).toBe(hash);
      const verdict = await verifyRecording(recording, { plugins: [TASK_PLUGIN] });
      expect(verdict).toMatchObject({ verified: true });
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
  });
});
