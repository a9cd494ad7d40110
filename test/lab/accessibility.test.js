import axe from "axe-core";
import { expect, test } from "vitest";
import { describeInChromium } from "../support/chromium.js";
import { findCutText, findSmallTargets, useScreen } from "./layout.js";
import { useLab } from "./support.js";

/** Runs in the page. */
async function findViolations() {
  const { violations } = await globalThis.axe.run({ resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}

describeInChromium("the Lab's screens and dialogs", () => {
  const openLab = useLab([], {
    webgl: false,
    prepare: (context) => context.addInitScript(axe.source),
  });

  async function expectUsable({ page }, what, { byTouch = false } = {}) {
    const faults = [
      ...(await page.evaluate(findViolations)),
      ...(await page.evaluate(findCutText)).map((text) => `cut off: ${text}`),
      ...(byTouch ? await page.evaluate(findSmallTargets) : []).map((name) => `small: ${name}`),
    ];
    expect.soft(faults, what).toEqual([]);
  }

  async function visitDialog(lab, name, options) {
    await lab.page.locator(".dialog-body button").first().waitFor();
    await expectUsable(lab, name, options);
    await lab.page.keyboard.press("Escape");
  }

  test("on a laptop, axe finds nothing serious and no text is cut off", async () => {
    const lab = await openLab("", { webgl: true, deviceScaleFactor: 0.15 });
    await useScreen(lab, "laptop");
    await lab.page.locator("dialog .card img").first().waitFor();
    await visitDialog(lab, "the chooser");
    await lab.advance();
    for (const tab of ["Setup", "Controller", "Rewards", "View"]) {
      await lab.tab(tab);
      await expectUsable(lab, tab);
    }
    for (const name of ["Experiments", "Save / Open", "Share"]) {
      await lab.click(name);
      await visitDialog(lab, name);
    }
    await lab.click("Drive");
    await expectUsable(lab, "Drive");
    await lab.click("Edit");
    await lab.page.locator(".editor canvas").waitFor();
    await expectUsable(lab, "the editor");
  });

  test("so too on a tablet, where every control suits a finger", async () => {
    const lab = await openLab("?preset=ladder");
    await useScreen(lab, "tablet");
    await lab.advance();
    await expectUsable(lab, "ladder", { byTouch: true });
    for (const title of ["Quadruped", "Flag"]) {
      await lab.chooseTask(title);
      await expectUsable(lab, title, { byTouch: true });
    }
  });

  test("and on a phone", async () => {
    const lab = await openLab("?preset=racing&set.walkers=8");
    const options = { byTouch: true };
    await lab.advance();
    await useScreen(lab, "phone");
    for (const path of [["Replay"], ["Menu", "Settings"], ["Tools", "Drive"], ["Inspector"]]) {
      for (const name of path) await lab.click(name);
      await expectUsable(lab, path.join(", "), options);
    }
    for (const name of ["Tasks", "Experiments", "Save / Open", "Share"]) {
      await lab.click("Menu");
      await lab.click(name);
      await visitDialog(lab, name, options);
    }
  });
});
