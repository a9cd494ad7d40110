import { expect, onTestFinished, test } from "vitest";
import { describeInChromium, launchChromium } from "../support/chromium.js";
import { serveSite } from "../support/site.js";
import { showDrawFigures } from "./layout.js";
import { eventually, runCli, useLab } from "./support.js";

/** No test can plug one in, so this stands in for the browser's list of gamepads. */
function fakeGamepad() {
  const buttons = Array.from({ length: 17 }, () => ({ value: 0, pressed: false }));
  globalThis.pad = { mapping: "standard", axes: [0, 0, 0, 0], buttons };
  navigator.getGamepads = () => [null, globalThis.pad];
}

describeInChromium("3D scenes in the Lab", () => {
  const openLab = useLab([], { webgl: false });

  test("the playground is drawn, and ends as it does on the command line", async () => {
    const lab = await openLab("?preset=playground&seconds=1.5", { webgl: true });
    await lab.runToEnd();
    const { hash, metrics } = await runCli(["run", "playground", "--seconds", "1.5"]);
    expect([await lab.figure("Hash"), await lab.number("Bonds broken")]).toEqual([
      hash,
      metrics.brokenBonds,
    ]);
    await showDrawFigures(lab);
    await eventually(() => lab.number("Triangles")).toBeGreaterThan(10_000);
  });

  test("keys walk the obstacle course", async () => {
    const lab = await openLab("?preset=obstacle-course");
    const start = await lab.number("Metres to go");
    await lab.click("Drive");
    await lab.click("Start driving");
    await lab.page.keyboard.down("d");
    await eventually(() => lab.number("Metres to go")).toBeLessThan(start - 2);
  });

  test("a gamepad starts the rally, and presses the pedal part of the way", async () => {
    const prepare = (context) => context.addInitScript(fakeGamepad);
    const lab = await openLab("?preset=rally", { prepare });
    await lab.click("Drive");
    await lab.page.evaluate(() => {
      pad.buttons[7].value = 0.6;
      pad.buttons[9].pressed = true;
    });
    await eventually(() => lab.page.getByRole("slider", { name: /pedal/i }).inputValue()).toBe(
      "0.6",
    );
    await eventually(() => lab.number("Reward")).toBeGreaterThan(3);
  });
});

describeInChromium("the example game", () => {
  test("is built by Vite, and played with the keyboard", async () => {
    const site = await serveSite(new URL("../../examples/game", import.meta.url));
    const browser = await launchChromium(["--enable-unsafe-swiftshader"]);
    onTestFinished(() => Promise.all([browser.close(), site.close()]));
    const page = await browser.newPage({ viewport: { width: 320, height: 200 } });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(site.url);
    await eventually(async () => {
      await page.keyboard.down("ArrowUp");
      return Number(await page.locator("#score").textContent());
    }).toBeGreaterThan(0);
    expect(errors).toEqual([]);
  });
});
