/** Ordinary clicks and keys, in orders that a script would not choose. */

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openRecording } from "worldfork";
import { describeInChromium } from "../support/chromium.js";
import { inProject } from "../support/project.js";
import { openFile, saveFile, seek, storedFrames, useFolder } from "./files.js";
import { eventually, useLab } from "./support.js";

const path = useFolder();
const RACE = "?preset=racing&planner=fmc&set.walkers=16&set.horizon=8&threads=1";
const isRunning = async (lab) => (await lab.button("Pause").count()) === 1;
const read = async (lab) =>
  openRecording(readFileSync(await saveFile(lab, "recording", path("run.wfr"))));
const savedRuns = async (lab) => (await storedFrames(lab)).length;

describeInChromium("clicks and keys in the Lab", () => {
  const openLab = useLab([], { webgl: false });

  test("the keys stay with the run after a click, and go to a control that was tabbed to", async () => {
    const lab = await openLab(RACE);
    const { keyboard } = lab.page;
    await lab.click("Run");
    await eventually(() => lab.number("Frame")).toBeGreaterThan(30);
    await lab.click("Restart");
    await eventually(() => savedRuns(lab)).toBe(2);
    await eventually(() => isRunning(lab)).toBe(true);
    await keyboard.press("Space");
    await lab.ready();
    expect(await savedRuns(lab)).toBe(2);
    await lab.advance();

    await keyboard.press("Tab");
    await keyboard.press("Space");
    await eventually(() => lab.figure("Frame")).toBe("0");

    await lab.click("Drive");
    await lab.click("Start driving");
    const speed = lab.page.getByRole("combobox", { name: "Speed", exact: true });
    const throttle = lab.page.getByRole("slider", { name: "Throttle" });
    await speed.click();
    await keyboard.press("ArrowDown");
    await keyboard.press("Enter");
    for (const key of ["w", "ArrowUp"]) {
      await keyboard.down(key);
      await eventually(() => throttle.inputValue()).toBe("1");
      await keyboard.up(key);
      await eventually(() => throttle.inputValue()).toBe("0");
    }
    expect(await speed.inputValue()).toBe("2");

    await lab.field("Vehicle count").fill("2");
    await keyboard.press("Enter");
    await lab.page.locator(".draft-bar").waitFor({ state: "detached" });
    await eventually(async () => {
      await keyboard.down("w");
      return throttle.inputValue();
    }).toBe("1");
    expect(await lab.field("Vehicle count").inputValue()).toBe("2");
  });

  test("a double click is one press", async () => {
    const lab = await openLab(`${RACE}&seconds=1`);
    await lab.runToEnd();
    await lab.button("Share").dblclick();
    await lab.page.getByText("They end on the world").waitFor();
    await lab.click("Close");
    await seek(lab, 30);
    await lab.button("Continue here").dblclick();
    await eventually(() => lab.button("Back to live").isDisabled()).toBe(true);
    await lab.click("Planner decisions");
    await lab.field("Decision").fill("2");
    await lab.page.getByRole("heading", { name: "Decision 2" }).waitFor();
    await lab.page.getByText("Click a branch in the picture").waitFor();
    await lab.field("Node").fill("999999");
    await lab.field("Node").press("Enter");
    await lab.page.getByText("no such node").waitFor();
    const { id } = await (await read(lab)).tree(2);
    await lab.field("Node").fill(String(id.at(-1)));
    await lab.button("Replay branch").dblclick();
    await lab.field("Recorded frame").waitFor();
    const cuts = (await (await read(lab)).markers()).filter(({ cut }) => cut);
    expect(cuts.map(({ type }) => type)).toEqual(["restore", "branch"]);

    await seek(lab, 10);
    await lab.click("Save / Open");
    await lab.page.getByText("Off while an earlier frame is on show").waitFor();
  });

  test("edits that are not applied outlast a change of track and a reload, and Apply keeps running", async () => {
    const lab = await openLab(RACE);
    const tracks = lab.page.locator(".tracks button");
    await lab.field("Vehicle count").fill("2");
    await lab.tab("Controller");
    await lab.field("Seed").fill("5");
    await lab.tab("Setup");
    await tracks.and(lab.page.locator("[aria-pressed=false]")).first().click();
    await eventually(() => lab.page.url()).not.toContain("preset=racing&");
    await lab.page.reload();
    await lab.page.getByText("2 changes not yet applied").waitFor();
    expect(await lab.field("Vehicle count").inputValue()).toBe("2");
    await lab.click("Run");
    await lab.click("Apply and restart");
    await eventually(() => lab.page.url()).toContain("seed=5");
    await eventually(() => isRunning(lab)).toBe(true);
  });

  test("a released checkpoint's reward adds up, and a reload returns to it", async () => {
    const lab = await openLab(RACE);
    await openFile(lab, inProject("test/fixtures/files/checkpoint.v1.wfc"));
    await lab.page.getByText("Before the file was saved").waitFor();
    const hash = await lab.figure("Hash");
    await lab.page.reload();
    await eventually(() => lab.figure("Hash")).toBe(hash);
    expect(await lab.page.locator(".place").textContent()).toBe("5.0 / 5.0 s");
  });

  test("a rewind takes orders back, and an order between stages waits for the next", async () => {
    const lab = await openLab("?preset=ladder&scene.stage_ticks=36");
    const orders = () => lab.page.locator(".order-feed strong").allTextContents();
    await lab.click("Drive");
    await lab.page.getByRole("combobox", { name: "Speed", exact: true }).selectOption("Max");
    await lab.page.getByText("Taken next").waitFor();
    await lab.click("Stand");
    await lab.advance("Play a turn");
    // The first stage has ended on frame 36, so the turn that starts there would read nothing.
    expect(await lab.number("Frame")).toBe(72);
    await lab.click("Walk");
    await lab.advance("Play a turn");
    await eventually(orders).toEqual(["Walk", "Stand"]);

    await seek(lab, 36);
    await lab.click("Continue here");
    await lab.page.getByText("Taken in 1.5 s").waitFor();
    await eventually(orders).toEqual(["Stand"]);
  });

  test("the workshop's way back leads to the run", async () => {
    const lab = await openLab(RACE);
    await lab.advance();
    const hash = await lab.figure("Hash");
    await lab.tab("View");
    const [workshop] = await Promise.all([
      lab.page.context().waitForEvent("page"),
      lab.click("Open the workshop"),
    ]);
    await workshop.locator("nav a").nth(1).click();
    await Promise.all([
      workshop.waitForEvent("close"),
      workshop
        .getByText("Back to the Lab")
        .click({ noWaitAfter: true })
        .catch(() => {}),
    ]);
    expect(await lab.figure("Hash")).toBe(hash);
  });
});
