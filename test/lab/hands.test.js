import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createBatch, loadScene, openRecording, verifyRecording } from "worldfork";
import { describeInChromium } from "../support/chromium.js";
import { saveFile, useFolder } from "./files.js";
import { findSubject } from "./layout.js";
import { eventually, PHONE, useLab } from "./support.js";

/** The hash after each of `actions` has been held for `frames`. */
async function hashAfter(preset, actions, frames = 1) {
  const batch = await createBatch(await loadScene(preset));
  for (const action of actions) batch.step(action, frames);
  const hash = batch.hash(0);
  batch.dispose();
  return hash;
}

describeInChromium("hands on the Lab", () => {
  const inFolder = useFolder();
  const openLab = useLab([], { webgl: false });

  test("keys and sliders drive the selected agent", async () => {
    const lab = await openLab("?preset=tandem");
    const { keyboard } = lab.page;
    await lab.field("Selected body").selectOption("1");
    await lab.click("Drive");
    await keyboard.down("w");
    await keyboard.down("d");
    await lab.advance();
    await keyboard.up("w");
    await keyboard.up("d");
    await lab.page.getByRole("slider", { name: "Torque" }).fill("0.5");
    await lab.advance();
    const actions = [
      [0, 0, 1, -1],
      [0, 0, 0, 0.5],
    ];
    expect(await lab.figure("Hash")).toBe(await hashAfter("tandem", actions));

    await lab.click("Inspect");
    await lab.advance();
    expect(await lab.number("Decisions")).toBe(1);
  });

  test("driving goes on with no key down, and stops when the window loses the focus", async () => {
    const lab = await openLab("?preset=racing");
    await lab.click("Drive");
    await lab.click("Start driving");
    await eventually(() => lab.number("Frame")).toBeGreaterThan(5);
    await lab.page.keyboard.press("Space");
    expect(await lab.button("Pause").isVisible()).toBe(true);
    await lab.page.evaluate(() => dispatchEvent(new Event("blur")));
    await lab.button("Start driving").waitFor();
  });

  test("a drag on a lift says that it cannot be pushed, and leaves no mark", async () => {
    const lab = await openLab("?preset=racing&planner=none", { webgl: true });
    const colliders = [{ shape: { kind: "box", size: [6, 6, 6] } }];
    const bodies = [{ name: "lift", type: "kinematic", colliders }];
    const platforms = [{ body: "lift", travel: [0, 1, 0], period: 5 }];
    await lab.dropFile("lift.json", { kind: "spatial", name: "Lift", bodies, platforms });
    const canvas = lab.page.getByRole("img", { name: "The world: Lift" });
    const { x, y, width, height } = await canvas.boundingBox();
    const { mouse } = lab.page;
    await eventually(async () => {
      await mouse.click(x + width / 2, y + height / 2);
      return lab.field("Selected body").inputValue();
    }).toBe("0");
    await mouse.down();
    await mouse.move(x + width / 2 + 100, y + height / 2, { steps: 3 });
    await mouse.up();
    await lab.page.getByText("Lift cannot be pushed").waitFor();
    expect(await lab.field("Go to a marker").isDisabled()).toBe(true);
    expect(await lab.page.getByRole("tab", { name: "Rewards" }).count()).toBe(0);
  });

  test("a drag pushes a body, and a click selects it", async () => {
    const lab = await openLab("?preset=racing&planner=none", { webgl: true });
    const bodies = [{ position: [10, 10], radius: 3, controlled: true, drag: 0 }];
    await lab.dropFile("ball.json", { name: "Ball", size: [20, 20], bodies });
    const canvas = lab.page.getByRole("img", { name: "The world: Ball" });
    await canvas.waitFor();
    await lab.click("2D");
    const { x, y } = await lab.page.evaluate(findSubject);
    const { mouse } = lab.page;
    await lab.ready();
    await eventually(async () => {
      await mouse.click(x, y);
      return lab.field("Selected body").inputValue();
    }).toBe("0");
    const hash = await lab.figure("Hash");
    await mouse.down();
    await mouse.move(x + 100, y, { steps: 3 });
    await mouse.up();
    await eventually(() => lab.figure("Hash")).not.toBe(hash);
    expect(await lab.number("Frame")).toBe(0);
    const pushed = await lab.figure("Hash");
    expect(await lab.field("Go to a marker").textContent()).toContain("Vehicle 1 pushed");
    const path = await saveFile(lab, "recording", inFolder("pushed.wfr"));
    const recording = await openRecording(readFileSync(path));
    expect(await verifyRecording(recording)).toMatchObject({ verified: true, hash: pushed });
    expect((await recording.frame(1)).commands).toMatchObject([
      { command: { type: "push", body: 0 } },
    ]);
    await lab.click("Share");
    await lab.page.getByText("a seed alone may not lead there").waitFor();
  });

  test("the keyboard alone reaches every control, each with a name and a visible focus", async () => {
    const lab = await openLab("?preset=harvest", { webgl: true });
    const { page } = lab;
    await page.getByRole("img", { name: /The world/ }).waitFor();
    const total = await page.evaluate(() => {
      const all = [...document.querySelectorAll("button, input, select, summary, a")];
      const wanted = all.filter(
        (e) => e.checkVisibility() && !e.disabled && e.role !== "tab" && !e.closest(".gizmo"),
      );
      globalThis.missed = new Set(wanted);
      addEventListener("keyup", () => {
        const e = document.activeElement;
        const name = e.ariaLabel ?? e.labels?.[0]?.textContent ?? e.textContent;
        if (name && getComputedStyle(e).outlineStyle !== "none") missed.delete(e);
      });
      return all.length;
    });
    for (let i = 0; i < total; i++) await page.keyboard.press("Tab");
    expect(await page.evaluate(() => [...missed].map((e) => e.outerHTML))).toEqual([]);

    await page.getByRole("tab", { name: "Setup" }).press("ArrowLeft");
    await page.getByRole("tabpanel", { name: "View" }).waitFor();
    await lab.field("Drawing figures").press("Space");
    await page.getByRole("tab", { name: "View" }).focus();
    await page.keyboard.press(".");
    await eventually(() => lab.number("Segments")).toBeGreaterThan(0);
    await page.keyboard.press("c");
    await eventually(() => lab.number("Segments")).toBe(0);
    await page.keyboard.press("r");
    await eventually(() => lab.number("Frame")).toBe(0);
  });

  test("on a phone, panels lie over the world and a thumb drives", async () => {
    const lab = await openLab("?preset=racing&seconds=0.2", PHONE);
    const { page } = lab;
    const world = () => page.getByRole("main").boundingBox();
    const size = await world();
    expect(size.width * size.height).toBeGreaterThan(0.7 * 360 * 640);
    await lab.click("Menu");
    await lab.click("Settings");
    await lab.field("Vehicle type").waitFor();
    expect(await world()).toEqual(size);
    await lab.button("Restart").click({ trial: true });
    await page.keyboard.press("Escape");
    await lab.field("Vehicle type").waitFor({ state: "detached" });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

    await lab.click("Tools");
    await lab.click("Drive");
    await lab.click("Close");
    const { x, y } = await lab.button("Forward").boundingBox();
    const touch = await page.context().newCDPSession(page);
    await touch.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: [{ x: x + 9, y: y + 9 }],
    });
    await page.locator(".pad [aria-pressed=true]").waitFor();
    await page.keyboard.press("p");
    // The clock rounds, and reads 0.2 s three frames early. The thumb stays until the run has stopped.
    await eventually(() => lab.figure("Time")).toBe("0.2 s");
    await lab.ready();
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await lab.click("Tools");
    await lab.click("Inspector");
    expect(await lab.figure("Hash")).toBe(await hashAfter("racing", [[1, 0, 0]], 12));
  });
});
