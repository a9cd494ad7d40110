import { expect, test } from "vitest";
import { presetSource } from "worldfork";
import { describeInChromium } from "../support/chromium.js";
import { eventually, runCli, useLab } from "./support.js";

describeInChromium("input to the Lab", () => {
  const openLab = useLab([], { webgl: false });

  /** A run that has moved, and a check that it is still the same one. */
  async function openMoved(query = "?preset=racing&set.walkers=16") {
    const lab = await openLab(query);
    await lab.advance();
    const state = async () => [lab.page.url(), await lab.figure("Hash")];
    const before = await state();
    return { lab, expectUnchanged: async () => expect(await state()).toEqual(before) };
  }

  test("a faulty field says what it expects, and cannot be applied", async () => {
    const { lab, expectUnchanged } = await openMoved();
    const field = lab.field("Vehicle count");
    const faults = { NaN: '"NaN"', "": "nothing", 129: '"129"', 1.5: '"1.5"', "1e999": '"1e999"' };
    for (const [text, found] of Object.entries(faults)) {
      await field.fill(text);
      await field.press("Enter");
      expect(await lab.alerts()).toBe(`Found ${found}; expected a whole number from 1 to 128.`);
      expect(await field.getAttribute("aria-invalid")).toBe("true");
      expect(await lab.button("Apply and restart").isDisabled()).toBe(true);
    }
    await lab.click("Discard");
    expect([await field.inputValue(), await lab.alerts()]).toEqual(["1", ""]);
    await expectUnchanged();
  });

  test("a draft that cannot start keeps both the draft and the run", async () => {
    const { lab, expectUnchanged } = await openMoved("?preset=racing&planner=fmc&set.walkers=16");
    await lab.tab("Controller");
    await lab.field("Elites").fill("17");
    await lab.field("Elites").press("Enter");
    await eventually(() => lab.alerts()).toContain("expected at most walkers, which is 16");
    expect(await lab.field("Elites").inputValue()).toBe("17");
    await expectUnchanged();
    await lab.advance();
    expect(await lab.number("Frame")).toBe(12);
  });

  test("a broken scene file is refused by name", async () => {
    const { lab, expectUnchanged } = await openMoved();
    const files = [
      ["cut.json", '{ "bodies": [', /Cannot open cut.json.*line 1, column 14/s],
      ["empty.json", "", /Cannot open empty.json.*the file is empty/s],
      ["word.json", '"harvest"', /Cannot open word.json.*expected an object/s],
      [
        "mass.json",
        { bodies: [{ position: [5, 5], mass: -1 }] },
        /mass.json.*bodies\[0\].mass: found -1/s,
      ],
      [
        "advice.json",
        { ...presetSource("racing"), controller_defaults: { algorithm: "x" } },
        /advice.json.*"x"/s,
      ],
      ["large.json", " ".repeat(9 * 2 ** 20), /large.json.*8 MiB/s],
    ];
    for (const [name, contents, message] of files) {
      await lab.dropFile(name, contents);
      await eventually(() => lab.alerts()).toMatch(message);
    }
    await expectUnchanged();
  });

  test("a picked file opens as people save it, and its text stays text", async () => {
    const markup = '<img src="x" onerror="document.title = 1"><b>bold</b>';
    const scene = presetSource("racing");
    Object.assign(scene, { name: markup, description: markup, [markup]: 1 });
    scene.presentation = { task_label: markup, score: { metric: "gates", label: markup } };
    scene.circuit = { name: markup, sources: [{ url: "javascript:alert(1)" }] };
    scene.agent_types.kart.label = markup;
    const buffer = Buffer.from(`\uFEFF// mine\r\n${JSON.stringify(scene)}`, "utf16le");

    const lab = await openLab("?preset=harvest");
    await lab.click("Save / Open");
    const [picker] = await Promise.all([
      lab.page.waitForEvent("filechooser"),
      lab.click("Open a file"),
    ]);
    await picker.setFiles({ name: "it's $mine.json", mimeType: "application/json", buffer });
    await eventually(() => lab.page.locator(".task strong").textContent()).toBe(markup);
    expect(await lab.page.locator(".intro").textContent()).toBe(markup);
    expect(await lab.alerts()).toMatch(/with warnings.*unknown key/s);
    await lab.advance();
    await lab.click("Share");
    expect(await lab.page.locator(".copyable code").last().textContent()).toContain(
      "'./it'\\''s $mine.json'",
    );
    expect(await lab.page.locator('b, img[src="x"], a[href^="javascript"]').count()).toBe(0);
  });

  test.each([
    ["?preset=raceing", /Cannot open that link.*nearest is "racing"/s, "Meadow Ring"],
    ["?preset=harvest&set.walkers=0", /settings were left out.*Walkers: Found "0"/s, "Ore Hoist"],
    [
      "?preset=harvest&planner=nope",
      /settings were left out.*Algorithm: Found "nope"/s,
      "Ore Hoist",
    ],
    ["?preset=harvest&plugin=icon.svg", /link was ignored.*"plugin"/s, "Ore Hoist"],
  ])("the link %s gives a message and a run", async (query, message, title) => {
    const lab = await openLab(query);
    await eventually(() => lab.alerts()).toMatch(message);
    expect(await lab.page.locator(".task strong").textContent()).toBe(title);
  });

  test("planner settings go along to the next task, and scene changes stay with their own", async () => {
    const lab = await openLab("?preset=racing&set.walkers=24&scene.vehicleCount=2");
    const changes = () =>
      Object.keys(Object.fromEntries(new URL(lab.page.url()).searchParams)).slice(3);
    await lab.chooseTask("Ore Hoist");
    expect(changes()).toEqual(["set.walkers"]);
    await lab.chooseTask("Delta Speedway");
    await lab.click("Harbour Loop");
    await lab.page.waitForURL(/racing-harbour/);
    expect(changes()).toEqual(["set.walkers", "scene.vehicleCount"]);
  });

  test("without WebGL the Lab says so, and the run still works", async () => {
    const lab = await openLab("?preset=racing&seconds=0.2");
    expect(await lab.page.getByRole("alert").textContent()).toMatch(/cannot be drawn.*WebGL/s);
    await lab.runToEnd();
    expect(await lab.figure("Hash")).toBe((await runCli(["run", "racing", "--seconds=0.2"])).hash);
  });
});
