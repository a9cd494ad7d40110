import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { listPresets, presetSource } from "worldfork";
import { describeInChromium } from "../support/chromium.js";
import { eventually, useLab } from "./support.js";

test("every preset has a picture for its card", () => {
  const pictureOf = ({ name }) => new URL(`../../lab/public/presets/${name}.avif`, import.meta.url);
  expect(listPresets().filter((preset) => !existsSync(pictureOf(preset)))).toEqual([]);
});

describeInChromium("what the Lab says", () => {
  const openLab = useLab([], { webgl: false });
  const texts = (lab, selector) => lab.page.locator(selector).allTextContents();
  const options = (lab, label) => lab.field(label).locator("option").allTextContents();

  test("the chooser begins with the range, and fetches only the pictures in view", async () => {
    const lab = await openLab();
    await lab.page.locator(".card img").first().waitFor();
    expect((await texts(lab, ".card-title")).slice(0, 5)).toEqual([
      "Meadow Ring Racing",
      "Heavy Lift Hauling",
      "Labyrinth Exploring",
      "Quadruped Robot",
      "Wrecking ball 3D physics",
    ]);
    expect(await lab.page.locator(".card").count()).toBe(listPresets().length);
    expect(await lab.page.locator(".card img").count()).toBeLessThanOrEqual(10);
    await lab.page.locator(".card").last().scrollIntoViewIfNeeded();
    await lab.page.locator(".card").last().locator("img").waitFor();
    expect((await lab.button("Close").boundingBox()).y).toBeGreaterThan(0);
  });

  test("a scene has only the panels and figures that apply to it", async () => {
    const lab = await openLab("?preset=flag");
    expect(await texts(lab, ".readouts h2")).toEqual(["Inspector"]);
    expect(await texts(lab, ".scoreboard dt")).toEqual(["Flag's stretch (mm per m)", "Time"]);
    expect(await texts(lab, ".status-bar dt")).toEqual(["Clock", "Threads", "Frame", "Hash"]);

    await lab.dropFile("unscored.json", { ...presetSource("crane"), presentation: {} });
    await eventually(() => texts(lab, ".readouts h2")).toEqual(["Planner", "Reward", "Inspector"]);
    expect(await texts(lab, ".scoreboard dt")).toEqual(["Time", "Reward"]);
  });

  test("bodies have people's names", async () => {
    const lab = await openLab("?preset=playground");
    const names = await options(lab, "Selected body");
    expect(names).toEqual(
      expect.arrayContaining(["Car", "Crate 1", "Chain, part 1", "Dummy, right hand"]),
    );
    expect(names.filter((name) => /[._[]/.test(name))).toEqual([]);
    await lab.chooseTask("Cheetah");
    expect(await options(lab, "Selected body")).toContain("Back thigh");
  });

  test("a vehicle that turns gravity on says so, unless flight mode is set", async () => {
    const lab = await openLab("?preset=ants");
    expect(await options(lab, "Vehicle type")).toEqual([
      "Rocket (turns gravity on)",
      "Drone (turns gravity on)",
      "Kart",
      "Harvester",
      "Tug (turns gravity on)",
    ]);
    await lab.field("Flight mode").selectOption("off");
    expect(await options(lab, "Vehicle type")).toContain("Drone");
  });

  test.each([
    ["hopper&planner=random", /The hopper (tipped over|sank too low)/],
    ["caves&planner=random", /wall/],
  ])("it says what ended %s", async (query, reason) => {
    const lab = await openLab(`?preset=${query}`);
    await lab.page.getByRole("combobox", { name: "Speed", exact: true }).selectOption("Max");
    await lab.click("Run");
    expect(await lab.page.getByText("The world has ended.").textContent()).toMatch(reason);
  });
});
