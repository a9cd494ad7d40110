import { expect, test } from "vitest";
import { listPresets, loadScene } from "worldfork";
import { describeInChromium } from "../support/chromium.js";
import { findCovers, findCutText, findSubject, showDrawFigures, useScreen } from "./layout.js";
import { eventually, useLab } from "./support.js";

/** How long an agent is driven for, in simulated seconds. */
const DRIVEN = 1.5;

/** Counts draw calls in place of making them. In software they would take most of the time. */
function skipDrawing() {
  globalThis.drawCalls = 0;
  for (const name of ["drawArrays", "drawElements"]) {
    for (const variant of [name, `${name}Instanced`])
      WebGL2RenderingContext.prototype[variant] = () => globalThis.drawCalls++;
  }
}

async function faultsOf({ page }) {
  const subject = await page.evaluate(findSubject);
  const covers = subject ? await page.evaluate(findCovers, subject) : ["something unknown"];
  return [
    ...covers.map((cover) => `the subject is hidden by ${cover}`),
    ...(await page.evaluate(findCutText)).map((text) => `"${text}" is cut off`),
  ];
}

/** Begins and ends on a laptop. Signs take their places with the next picture, so this waits. */
async function expectSoundOnAllScreens(lab, what) {
  for (const screen of ["phone", "tablet", "laptop"]) {
    await useScreen(lab, screen);
    await eventually(async () =>
      (await faultsOf(lab)).map((fault) => `${what}, on a ${screen}: ${fault}`),
    ).toEqual([]);
  }
}

async function drive(lab) {
  const { keyboard } = lab.page;
  await lab.click("Drive");
  for (const key of ["w", "d"]) await keyboard.down(key);
  const before = await lab.figure("Frame");
  await lab.click("Start driving");
  await lab.page.locator(`dt:text-is("Frame") + dd:not(:text-is("${before}"))`).waitFor();
  // The world may end first, and then there is nothing left to start.
  await lab.button("Start driving").waitFor();
  for (const key of ["w", "d"]) await keyboard.up(key);
}

describeInChromium("the Lab on a laptop, a tablet and a phone", () => {
  const openLab = useLab([], {
    deviceScaleFactor: 0.15,
    prepare: (context) => context.addInitScript(skipDrawing),
  });

  async function openOnLaptop(query) {
    const lab = await openLab(query);
    await useScreen(lab, "laptop");
    await lab.page.getByRole("combobox", { name: "Speed", exact: true }).selectOption("Max");
    return lab;
  }

  test("every preset is drawn and runs, with its subject uncovered and no text cut off", async () => {
    const lab = await openOnLaptop(`?preset=racing&seconds=${DRIVEN}&threads=1`);
    for (const { name, title } of listPresets()) {
      await lab.chooseTask(title);
      await lab.page.getByRole("img", { name: `The world: ${title}` }).waitFor();
      await lab.page.evaluate(() => (globalThis.drawCalls = 0));
      await expectSoundOnAllScreens(lab, name);
      await lab.page.waitForFunction(() => drawCalls > 0);
      if ((await loadScene(name)).channels.length > 0) {
        await drive(lab);
        await expectSoundOnAllScreens(lab, `${name}, driven`);
        await lab.click("Inspect");
      } else await lab.advance();
      expect(await lab.alerts(), name).toBe("");
    }
  }, 600_000);

  test("a stranger's scene fits too, and the camera goes after an agent that leaves", async () => {
    const lab = await openOnLaptop("?preset=racing&seconds=3");
    const name = "The long way down from the old mill";
    await lab.dropFile("fall.json", {
      kind: "spatial",
      name,
      bodies: [
        {
          name: "ball",
          position: [0, 2, 0],
          colliders: [{ shape: { kind: "sphere", radius: 0.5 } }],
        },
      ],
      agents: [{ body: "ball" }],
      measures: [{ name: "height", kind: "position", body: "ball" }],
      endings: [{ measure: "height", below: -20 }],
      presentation: {
        score: {
          metric: "height",
          label: "Metres above the wheel of the old mill, at the last count",
        },
      },
    });
    await lab.page.getByRole("img", { name: `The world: ${name}` }).waitFor();
    await expectSoundOnAllScreens(lab, "at the start");
    expect(await lab.button("Follow").getAttribute("aria-pressed")).toBe("false");
    await lab.click("Run");
    await lab.page.getByText(/The world has ended. Height is −20.*below −20/).waitFor();
    await eventually(() => lab.button("Follow").getAttribute("aria-pressed")).toBe("true");
    await expectSoundOnAllScreens(lab, "at the end");
  });

  test("a small agent is followed once it moves, until the user asks for the whole scene", async () => {
    const lab = await openOnLaptop("?preset=harvest&set.walkers=8");
    const across = async () => 2 * (await lab.page.evaluate(findSubject)).radius;
    await lab.page.getByRole("img", { name: "The world: Ore Hoist" }).waitFor();
    const whole = await across();
    await lab.advance();
    await eventually(across).toBeGreaterThan(1.5 * whole);
    await lab.click("Reset view");
    await lab.advance();
    expect(await across()).toBeCloseTo(whole, 0);

    await lab.click("Drive");
    await lab.page.getByRole("list", { name: "Keys" }).getByText("W Thrust").waitFor();
    expect(await lab.button("Thrust").count()).toBe(0);
    expect(await across()).toBeGreaterThan(1.5 * whole);
    await useScreen(lab, "tablet");
    await lab.button("Thrust").waitFor();
  });

  test("in a crowd, one agent has futures and a sign until all are asked for", async () => {
    const lab = await openOnLaptop(
      "?preset=ants&scene.vehicleCount=12&set.walkers=8&set.horizon=4",
    );
    const signs = lab.page.locator(".stage-sign:visible");
    await showDrawFigures(lab);
    await lab.advance();
    // Its own futures, and the best path of each of the others.
    await eventually(() => lab.figure("Segments")).toBe(`${8 * 4 + 11 * 4} of ${12 * 8 * 4}`);
    expect(await signs.count()).toBe(1);
    await lab.tab("View");
    await lab.field("Details of every agent").check();
    await eventually(() => lab.figure("Segments")).toBe(`${12 * 8 * 4}`);
    expect(await signs.count()).toBeGreaterThan(1);
    const legend = await lab.page.getByRole("list", { name: "Legend" }).textContent();
    expect(legend).toMatch(/^Best.*Alternative$/);
  });
});
