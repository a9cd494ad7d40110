import { expect, test } from "vitest";
import { eventually, LabPage, useLab } from "../lab/support.js";
import { describeInChromium } from "../support/chromium.js";
import { EditorPage } from "./page.js";

describeInChromium("the user's scenes", () => {
  const openLab = useLab([], { webgl: false });

  /** The editor, on a copy of a preset that has been given a name. */
  async function editAs(name, options) {
    const lab = await openLab("?preset=harvest&planner=none", options);
    await lab.click("Edit");
    await lab.field("Name").fill(name);
    return { lab, page: lab.page, editor: new EditorPage(lab) };
  }

  async function otherTab(page, query) {
    const lab = new LabPage(await page.context().newPage());
    await lab.page.goto(new URL(query, page.url()).href);
    return new EditorPage(lab);
  }

  test("outlast New, another task and another tab, and a deleted one can be brought back", async () => {
    const { lab, page, editor } = await editAs("First");
    await lab.click("New");
    await lab.field("Name").fill("Second");
    await lab.chooseTask("Slingshot");
    await eventually(() => lab.field("Name").inputValue()).toBe("Slingshot");

    const other = await otherTab(page, "/");
    await other.lab.click("Build your own");
    await other.lab.click("Edit the running scene");
    expect(await other.ownScenes()).toEqual(["Second", "First"]);
    await other.lab.click("Delete Second");
    await eventually(() => editor.ownScenes()).toEqual(["First"]);
    await other.lab.click("Bring it back");
    await eventually(() => editor.ownScenes()).toEqual(["Second", "First"]);
    await editor.openOwn("First");
    expect(await editor.scene()).toMatchObject({ name: "First", task: "harvest" });
  });

  test("keep both versions when two tabs edit one", async () => {
    const { lab, page, editor } = await editAs("Shared");
    const other = await otherTab(page, "?preset=harvest");
    await other.lab.click("Edit");
    await other.openOwn("Shared");
    await other.lab.field("Name").fill("Theirs");
    await eventually(() => editor.ownScenes()).toEqual(["Theirs"]);
    await lab.click("Close");
    await lab.field("Name").fill("Mine");
    await lab.field("Name").fill("Mine too");
    expect(await editor.ownScenes()).toEqual(["Mine too", "Theirs"]);
  });

  test("stay in the list where storage is full, and the page asks before it closes", async () => {
    const prepare = (context) =>
      context.addInitScript(() => {
        Storage.prototype.setItem = () => {
          throw new DOMException("Full", "QuotaExceededError");
        };
      });
    const { lab, page, editor } = await editAs("Homeless", { prepare });
    expect(await lab.alerts()).toContain("could not be stored");
    await lab.click("New");
    expect(await editor.ownScenes()).toEqual(["Homeless"]);
    const asked = page.waitForEvent("dialog");
    await page.close({ runBeforeUnload: true });
    const question = await asked;
    expect(question.type()).toBe("beforeunload");
    await question.accept();
  });

  test("keep the reward weights that were applied to them, through every edit", async () => {
    const { lab, page, editor } = await editAs("Weighted");
    await lab.click("Inspect");
    await eventually(() => page.url()).toContain("#scene=");
    for (const weight of ["7", "8"]) {
      await lab.tab("Rewards");
      await lab.field("Catch").fill(weight);
      await lab.click("Apply to current run");
      await eventually(() => page.url()).toContain(`reward.catch=${weight}`);
      await lab.click("Edit");
      await lab.click(weight === "7" ? "Inspect" : "JSON");
    }
    await lab.click("Plan");
    await lab.field("Name").fill("Edited again");
    expect((await editor.scene()).rewards.catch).toBe(8);
    expect(await editor.ownScenes()).toEqual(["Edited again"]);
  });

  test("keep applied weights without a visit to the editor, and keep an unfinished drawing", async () => {
    const { lab, page, editor } = await editAs("Weighted");
    await lab.click("Inspect");
    await eventually(() => page.url()).toContain("#scene=");
    await lab.tab("Rewards");
    for (const weight of ["7", "8"]) {
      await lab.field("Catch").fill(weight);
      await lab.click("Apply to current run");
      await eventually(() => page.url()).toContain(`reward.catch=${weight}`);
    }
    await lab.chooseTask("Slingshot");
    await lab.click("Edit");
    await editor.openOwn("Weighted");
    expect((await editor.scene()).rewards.catch).toBe(8);

    await lab.click("New");
    await lab.click("Circuit");
    await page.locator(".plan").click();
    await lab.click("Inspect");
    await lab.click("Edit");
    expect(await lab.field("Name").inputValue()).toBe("New scene");
    expect(await lab.button("Undo").isEnabled()).toBe(true);
  });

  test("replace the preset on leaving after a reload, and before Experiments or Save / Open", async () => {
    const { lab, page } = await editAs("Reloaded");
    await page.reload();
    await eventually(() => lab.field("Name").inputValue()).toBe("Reloaded");
    await eventually(() => page.title()).toContain("Ore Hoist");
    await lab.click("Inspect");
    await eventually(() => page.title()).toContain("Reloaded");

    await lab.click("Edit");
    for (const dialog of ["Experiments", "Save / Open"]) {
      await lab.field("Name").fill(`For ${dialog}`);
      await lab.click(dialog);
      await page.locator("dialog").waitFor();
      expect(await page.title()).toContain(`For ${dialog}`);
      await lab.click("Close");
    }
    await lab.field("Width (m)").fill("10");
    await lab.click("Experiments");
    await eventually(() => lab.alerts()).toContain("Boundary: Reaches past the edge");
    expect(await page.locator("dialog").count()).toBe(0);
  });
});
