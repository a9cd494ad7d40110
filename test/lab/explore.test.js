import { expect, test } from "vitest";
import { describeInChromium } from "../support/chromium.js";
import { THREE_ROOMS } from "../support/levels.js";
import { showDrawFigures } from "./layout.js";
import { eventually, useLab } from "./support.js";

/** Nothing pays, and four walkers need minutes to flood it: the first search outlasts the test. */
const PLAIN = {
  name: "Plain",
  size: [4000, 4000],
  bodies: [{ ...THREE_ROOMS.bodies[0], position: [2000, 2000] }],
  physics: { substeps: 32 },
  rewards: THREE_ROOMS.rewards,
  controller_defaults: { algorithm: "explore", walkers: 4, frames: 60, flood_frames: 2e9 },
};

describeInChromium("explore in the Lab", () => {
  const openLab = useLab();

  test("the tree is drawn as it floods, before the first decision", async () => {
    const lab = await openLab("?preset=maze");
    await lab.dropFile("plain.json", PLAIN);
    await lab.page.getByTitle("Choose a task").getByText("Plain").waitFor();
    await lab.ready();
    await showDrawFigures(lab);
    await lab.click("Run");
    await eventually(() => lab.figure("Stage")).toBe("flooding");
    await eventually(() => lab.number("Segments")).toBeGreaterThan(0);
    const [cells, segments] = [await lab.number("Cells reached"), await lab.number("Segments")];
    await eventually(() => lab.number("Cells reached")).toBeGreaterThan(cells);
    await eventually(() => lab.number("Segments")).not.toBe(segments);
    expect(await lab.number("Decisions")).toBe(0);
  });

  test("the maze's first decision has a way to the exit, and its branch replays", async () => {
    const lab = await openLab("?preset=maze", { webgl: false });
    await lab.advance();
    expect(await lab.number("Cells reached")).toBeGreaterThan(100);
    expect(await lab.number("Time to prize")).toBeLessThan(20);

    await lab.click("Planner decisions");
    await lab.field("Decision").press("Home");
    // Asked for a node that it lacks, the tree names its last.
    await lab.field("Node").fill("999999999");
    await lab.field("Node").press("Enter");
    const notice = await lab.page.getByText("numbers up to").textContent();
    await lab.field("Node").fill(/\d+/.exec(notice)[0]);
    await lab.click("Replay branch");
    await lab.click("Back to live");
    await eventually(() => lab.number("Gates")).toBe(1);
  });
});
