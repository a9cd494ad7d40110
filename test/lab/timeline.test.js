import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import sirv from "sirv";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { branchPath, createBatch, loadScene, openRecording, verifyRecording } from "worldfork";
import { replay } from "../planners/support.js";
import { drive, record, startRun } from "../recording/support.js";
import { describeInChromium } from "../support/chromium.js";
import { inProject } from "../support/project.js";
import { owned } from "../support/worlds.js";
import { openFile, saveFile, seek, useFolder, verdictOf } from "./files.js";
import { eventually, PHONE, runCli, useLab } from "./support.js";

const path = useFolder();
const QUERY = "?preset=racing&planner=spline&set.walkers=16&set.horizon=8&threads=1&seconds=5";
const RUN = "run racing --planner spline --set walkers=16 --set horizon=8 --threads 1".split(" ");
const WAVE = "?preset=racing&planner=fmc&set.walkers=16&set.horizon=8&threads=1&seconds=1";
const read = (file) => openRecording(readFileSync(file));

describeInChromium("the Lab's timeline and files", () => {
  const openLab = useLab([], { webgl: false });
  /** Five seconds of the same run as QUERY's, made in Node. */
  let node;
  let hashAt;
  beforeAll(async () => {
    node = await runCli([...RUN, "--seconds", "5", "--record", path("node.wfr")]);
    const recording = await read(path("node.wfr"));
    hashAt = async (frame) => (await recording.frame(frame)).hash;
  });

  test("a run replays, takes notes and cuts, and its files work in Node", async () => {
    const lab = await openLab(QUERY);
    await lab.runToEnd();
    await seek(lab, 100);
    expect(await lab.figure("Hash")).toBe(await hashAt(100));
    await saveFile(lab, "state", path("lab.wfs"));
    expect(
      await runCli(["run", "--from", path("lab.wfs"), "--seconds", String(200 / 60)]),
    ).toMatchObject({ hash: node.hash, frames: 300 });

    await lab.click("Add a note");
    await lab.field("Note").fill("<b>here</b>");
    await lab.click("Add");
    await lab.field("Replay speed").selectOption("4×");
    await lab.click("Play the recording");
    await eventually(() => lab.figure("Hash")).toBe(node.hash);
    await lab.field("Go to a marker").selectOption("1.7 s · <b>here</b>");
    await eventually(() => lab.figure("Frame")).toBe("100");
    await lab.click("Back to live");
    expect(await lab.figure("Hash")).toBe(node.hash);

    await seek(lab, 270);
    await lab.click("Continue here");
    await eventually(() => lab.button("Back to live").isDisabled()).toBe(true);
    await eventually(() => lab.figure("Hash")).toBe(await hashAt(270));
    await lab.advance();
    const file = await saveFile(lab, "recording", path("lab.wfr"));
    const verdict = await runCli(["verify", file]);
    expect(verdict).toMatchObject({ verified: true, cuts: 1, hash: await lab.figure("Hash") });
    expect(verdict.loss).toBeUndefined();
    const saved = await read(file);
    expect(await saved.markers()).toContainEqual({
      frame: 301,
      type: "restore",
      label: "Continued from 4.5 s",
      from: 270,
      cut: true,
    });
    expect(saved.trees.length).toBeGreaterThan(32);
  });

  test("laps and notes are written along the track", async () => {
    const lab = await openLab("?preset=racing&planner=none&seconds=3");
    await lab.dropFile("loop.json", {
      ...{ name: "Loop", size: [40, 20], environment: { flight: false } },
      physics: { lethal_walls: false },
      bodies: [{ controlled: true, drag: 0, position: [5, 10], velocity: [10, 0] }],
      gates: [15, 25].map((x) => ({ position: [x, 10], radius: 1 })),
      presentation: { score: { metric: "gates", label: "Laps", divisor: 2 } },
    });
    await lab.page.getByTitle("Choose a task").getByText("Loop").waitFor();
    await lab.runToEnd();
    await lab.click("Add a note");
    await lab.field("Note").fill("Into the wall");
    await lab.click("Add");
    await eventually(() => lab.page.locator(".flags span").allTextContents()).toEqual([
      expect.stringMatching(/^Lap 1 in 1\.[89]\d s$/),
      "Into the wall",
    ]);
  });

  test("Node's recording opens read-only, verifies, and has children", async () => {
    const lab = await openLab("?preset=harvest");
    await openFile(lab, path("node.wfr"));
    expect(await verdictOf(lab)).toBe("Verified");
    expect(await lab.button("Run").isDisabled()).toBe(true);
    expect(await lab.button("Continue here").count()).toBe(0);
    await seek(lab, 123);
    await lab.click("Create run from this frame");
    await lab.ready();
    expect([await lab.figure("Frame"), await lab.figure("Hash")]).toEqual([
      "123",
      await hashAt(123),
    ]);
    await lab.advance();
    expect(
      await verifyRecording(await read(await saveFile(lab, "recording", path("child.wfr")))),
    ).toMatchObject({ verified: true, fromSeed: false, cuts: 0 });
  });

  test("a recording that differs names the frame, and a broken file leaves the run in place", async () => {
    const run = await startRun({ planner: "none" });
    const { bytes } = await record(run, () => {
      drive(run, 6);
      run.world.step([1, 0, 0]);
      drive(run, 6);
    });
    writeFileSync(path("wrong.wfr"), bytes);
    writeFileSync(path("broken.wfr"), bytes.subarray(0, 200));
    const lab = await openLab(QUERY);
    await lab.advance();
    await openFile(lab, path("broken.wfr"), { isRefused: true });
    await eventually(() => lab.alerts()).toContain("This recording is damaged");
    expect(await lab.figure("Hash")).toBe(await hashAt(await lab.number("Frame")));
    await lab.click("Close");
    await openFile(lab, path("wrong.wfr"));
    expect(await verdictOf(lab)).toBe("Differs at frame 7");
  });

  test("a released checkpoint continues with the defaults that it was made with", async () => {
    const file = inProject("test/fixtures/checkpoints/cheetah-mppi.v1.wfc");
    const lab = await openLab("?preset=harvest");
    await openFile(lab, file);
    await lab.advance();
    await lab.advance();
    const seconds = String(((await lab.number("Frame")) - 12) / 24);
    const { hash } = await runCli(["run", "--from", file, "--seconds", seconds]);
    expect(await lab.figure("Hash")).toBe(hash);
    expect(lab.page.url()).toContain("set.origin=middle");
  });

  test("checkpoints go both ways, and continue as the uninterrupted run", async () => {
    await runCli([...RUN, "--seconds", "1.05", "--checkpoint", path("node.wfc")]);
    const lab = await openLab("?preset=harvest");
    await openFile(lab, path("node.wfc"));
    await lab.advance();
    await lab.advance();
    const frame = await lab.number("Frame");
    expect(await lab.figure("Hash")).toBe(await hashAt(frame));
    const file = await saveFile(lab, "checkpoint", path("lab.wfc"));
    expect(
      (await runCli(["run", "--from", file, "--seconds", String((300 - frame) / 60)])).hash,
    ).toBe(node.hash);
  });

  test("a branch of a decision replays, and a checkpoint keeps an advanced Wave", async () => {
    const lab = await openLab(WAVE);
    await lab.runToEnd();
    const tree = await (await read(await saveFile(lab, "recording", path("wave.wfr")))).tree(3);
    const world = owned(await createBatch(await loadScene("racing")));
    replay(world, tree.root, branchPath(tree, tree.id.at(-1)));

    await lab.click("Planner decisions");
    await lab.field("Decision").fill("3");
    await lab.page.getByRole("heading", { name: "Decision 3" }).waitFor();
    await lab.field("Node").fill("999999");
    expect(await lab.button("Replay branch").isDisabled()).toBe(true);
    await lab.field("Node").fill(String(tree.id.at(-1)));
    await lab.click("Replay branch");
    await eventually(() => lab.figure("Hash")).toBe(world.hash(0));
    await lab.click("Back to live");
    expect(await lab.figure("Hash")).toBe(world.hash(0));

    for (let i = 0; i < 2; i++) await lab.click("Advance Wave");
    await openFile(lab, await saveFile(lab, "checkpoint", path("wave.wfc")));
    await lab.click("Advance Wave");
    await lab.page.getByText("after iteration 3").waitFor();
  });

  test("a link opens a recording beside a static Lab, at a frame, on a phone too", async () => {
    cpSync(new URL("../../dist/lab", import.meta.url), path("site/lab"), { recursive: true });
    cpSync(path("node.wfr"), path("site/runs/lap 1.wfr"));
    const server = createServer(sirv(path("site")));
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => server.close().closeAllConnections());
    const { port } = server.address();
    const address = `http://127.0.0.1:${port}/lab/`;
    const lab = await openLab("?preset=racing", { address, ...PHONE });
    await lab.page.goto(`${address}?recording=../runs/lap 1.wfr&frame=42`);
    expect(await verdictOf(lab)).toBe("Verified");
    await eventually(() => lab.field("Recorded frame").inputValue()).toBe("42");
    expect(new URL(lab.page.url()).searchParams.get("recording")).toBe("../runs/lap 1.wfr");

    // The same server under another name is another site.
    await lab.page.goto(`${address}?recording=http://localhost:${port}/runs/lap 1.wfr`);
    await eventually(() => lab.alerts()).toContain("only a recording on this site");
  });
});
