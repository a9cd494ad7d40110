import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { listPresets, presetSource, readJson } from "worldfork";
import { downloadTo, useFolder } from "../lab/files.js";
import { eventually, PHONE, runCli, useLab } from "../lab/support.js";
import { describeInChromium } from "../support/chromium.js";
import { buildDeliveryCourse, EditorPage } from "./page.js";

const fixture = (name) =>
  readFileSync(new URL(`../fixtures/editor/${name}`, import.meta.url), "utf8");

describeInChromium("the scene editor", () => {
  const openLab = useLab([], { webgl: false });
  const inFolder = useFolder();

  async function openEditor(query = "?preset=harvest", options = {}) {
    const lab = await openLab(query, options);
    const editor = new EditorPage(lab);
    return { lab, page: lab.page, editor, scene: () => editor.scene() };
  }

  test("the tutorial ends in a delivery, and the command line in the same hash", async () => {
    const { lab, page, editor } = await openEditor();
    await buildDeliveryCourse(editor);
    await downloadTo(inFolder("delivery-course.json"), lab, "Export");
    await lab.click("Run");
    await page
      .locator(".scoreboard")
      .getByText(/reached/i)
      .waitFor();
    await lab.click("Pause");
    await lab.ready();
    await lab.click("Share");
    const hash = () => page.locator(".share .note code").textContent();
    const command = () => lab.field("Command").locator("code").textContent();
    // The pause may still be on its way to the worker.
    await eventually(async () => {
      const words = (await command()).split(" ");
      const result = await runCli(words.slice(words.indexOf("run")), { cwd: inFolder() });
      return [result.hash === (await hash()), result.success, result.metrics.deliveries > 0];
    }).toEqual([true, true, true]);

    const link = new URL(await lab.field("Link").locator("code").textContent());
    link.searchParams.set("seconds", (await lab.number("Frame")) / 60);
    const other = await openLab(link.search + link.hash);
    await other.runToEnd();
    expect(await other.figure("Hash")).toBe(await hash());
  });

  test("the pointer selects, drags, turns and reshapes, and the keys undo and redo it all", async () => {
    const { page, editor, scene } = await openEditor();
    await editor.startBlank();
    await editor.clickAt([10, 10], [16, 10], [40, 10]);
    await editor.use("Pair", [10, 10], [16, 10]);
    await editor.use("Obstacle", [20, 20], [30, 20], [30, 28]);
    await editor.press("Enter");
    const before = await scene();

    await editor.drag([25, 20], [25, 17]);
    await editor.clickAt([30, 28]);
    await editor.press("Delete");
    await editor.drag([6, 6], [19, 13]);
    await editor.press("Control+d");
    await editor.drag([12, 8], [12.1, 4.1]);
    await editor.clickAt([10, 10]);
    await page.keyboard.down("Shift");
    await editor.clickAt([16, 10]);
    await page.keyboard.up("Shift");
    await editor.press("Delete");
    await editor.clickAt([40, 10]);
    await editor.drag([40.65 + 22 / editor.scale, 10], [40.2, 16]);
    const after = await scene();
    expect(after).toMatchObject({
      bodies: [{ position: [40, 10], angle: 1.5708 }, { position: [12, 4] }, { position: [18, 4] }],
      formation_pairs: [{ a: 1, b: 2, distance: 6 }],
      holes: [
        [
          [20, 20],
          [25, 17],
          [30, 20],
        ],
      ],
    });

    await editor.press(...Array(6).fill("Control+z"));
    expect(await scene()).toEqual(before);
    await editor.press(...Array(6).fill("Control+Shift+Z"));
    expect(await scene()).toEqual(after);
  });

  test("the keyboard alone builds a scene", async () => {
    const { lab, page, editor, scene } = await openEditor();
    await editor.startBlank();
    await editor.plan.focus();
    await editor.press("Space", "g", "Shift+ArrowRight", "Space", "Shift+ArrowUp", "Space");
    await lab.button("Earlier").press("Enter");
    await lab.field("Vehicles").getByRole("button", { name: "Drone 1" }).press("Enter");
    await editor.plan.focus();
    await editor.press("ArrowLeft", "q");
    await lab.field("Mass (kg)").fill("2");
    expect(await lab.field("Angle (°)").inputValue()).toBe("15");
    await page.getByText("Save as a type").press("Enter");
    await editor.press("Tab", "X", "Enter");
    expect(await scene()).toMatchObject({
      gates: [{ position: [29, 21] }, { position: [29, 16] }],
      bodies: [{ agent_type: "x", position: [23.5, 16], angle: 0.2618 }],
      agent_types: { x: { extends: "drone", physics: { mass: 2 } } },
    });
  });

  test("editing pauses the run, and a faulty draft leaves it in place and survives a reload", async () => {
    const { lab, page, editor } = await openEditor("?preset=harvest&planner=none");
    await lab.click("Run");
    await lab.click("Edit");
    await editor.survey([64, 42]);
    await editor.drag([15, 19], [1, 1]);
    await eventually(() => editor.problems()).toContain("Rocket 1: Lies in an obstacle");
    expect(await lab.button("Run").isDisabled()).toBe(true);
    await lab.click("Inspect");
    await eventually(() => lab.alerts()).toContain("has not replaced the running scene");
    await lab.ready();
    expect(page.url()).toContain("preset=harvest");

    await lab.click("Edit");
    await page.reload();
    await eventually(() => editor.problems()).toContain("Rocket 1");
    await lab.click("My scenes");
    await lab.click("Edit the running scene");
    await eventually(() => editor.problems()).toBe(" Ready to run");
    await lab.click("Undo");
    await editor.survey([64, 42]);
    await editor.drag([1, 1], [20, 20]);
    await downloadTo(inFolder("moved.json"), lab, "Export");
    await lab.click("Inspect");
    await eventually(() => page.url()).toContain("#scene=1.");
    await lab.advance();
    const seconds = String((await lab.number("Frame")) / 60);
    const args = ["run", inFolder("moved.json"), "--planner", "none", "--seconds", seconds];
    expect(await lab.figure("Hash")).toBe((await runCli(args)).hash);
  });

  test("the first release's draft joins the list as it was typed, keeps unknown keys, and goes into a link", async () => {
    const stored = fixture("draft-1.txt");
    const prepare = (context) =>
      context.addInitScript((text) => localStorage.setItem("worldfork.draft.1", text), stored);
    const { lab, page, editor, scene } = await openEditor("?preset=harvest", { prepare });
    await lab.click("Edit");
    expect(await editor.ownScenes()).toEqual([readJson(stored).value.name]);
    expect(await page.evaluate(() => localStorage.getItem("worldfork.draft.1"))).toBeNull();
    await editor.openOwn(readJson(stored).value.name);
    expect(await editor.exported()).toBe(stored);
    await lab.field("Name").fill("Shared");
    expect((await scene()).notes).toEqual({ kept: true });
    await lab.click("Share");
    await page.goto(await lab.field("Link").locator("code").textContent());
    await eventually(() => page.title()).toContain("Shared");
    await page.goto(page.url().slice(0, -10));
    await eventually(() => lab.alerts()).toContain("cut short or damaged");
  });

  test("the JSON of every kind is completed, and its errors are marked where they are", async () => {
    const { lab, page, editor, scene } = await openEditor();
    await lab.click("Edit");
    await lab.click("JSON");
    const marked = () => page.locator(".cm-lintRange-error").allTextContents();
    for (const kind of new Set(listPresets().map(({ kind }) => kind))) {
      const { evaluation, ...source } = presetSource(
        listPresets().find((p) => p.kind === kind).name,
      );
      await editor.import(
        "scene.json",
        `\uFEFF${JSON.stringify(source, null, 2).replaceAll("\n", "\r\n")}`,
      );
      await page
        .locator(".cm-line", { hasText: `"name": "${source.name}"` })
        .first()
        .waitFor();
      await lab.field("Scene JSON").press("Control+Home");
      await editor.press("End", "Enter");
      await page.keyboard.type('"evalu');
      await page.getByRole("option", { name: /evaluation/ }).click();
      await page.keyboard.insertText('{ "metric": "reward", "target": -1 },');
      await eventually(marked).toEqual(['"target"']);
      await page.getByRole("button", { name: /evaluation\.target/ }).click();
      await editor.press("End", ...Array(4).fill("ArrowLeft"), "Backspace");
      await page.getByText("Ready to run").waitFor();
      expect(await scene()).toEqual({ ...source, evaluation: { metric: "reward", target: 1 } });
    }
    await editor.import("broken.json", '{\n  "size": [9, 9]\n  "name": "x"\n}');
    await eventually(marked).toEqual(['"name"']);
    await lab.click("Undo");
    await page.getByText("Ready to run").waitFor();
  });

  test("a refused number leaves none of its digits in the scene, and is not called ready", async () => {
    const { lab, editor, scene } = await openEditor();
    await lab.click("Edit");
    await lab.click("Rocket 1");
    await lab.field("Mass (kg)").fill("3");
    await lab.field("Angle (°)").fill("45");
    const before = await scene();
    expect(before.bodies[0]).toMatchObject({ mass: 3, angle: 0.7854 });
    for (const typed of ["99999999999", "1,5"]) {
      await lab.field("Mass (kg)").selectText();
      await lab.field("Mass (kg)").pressSequentially(typed);
      await eventually(() => editor.problems()).toBe(` Mass cannot be “${typed}”, so it stays 3.`);
      expect(await scene()).toEqual(before);
    }
    await lab.click("Undo");
    expect(await lab.field("Angle (°)").inputValue()).not.toBe("45");
    await eventually(() => editor.problems()).toBe(" Ready to run");
  });

  test("a double click places one thing, and a rock with a base is a task until its hook goes", async () => {
    const { lab, page, editor, scene } = await openEditor();
    await editor.startBlank();
    for (const [tool, at] of [
      ["Vehicle", [8, 16]],
      ["Rock", [14, 16]],
      ["Base", [38, 16]],
    ]) {
      await editor.use(tool);
      await page.mouse.dblclick(...editor.pixelOf(at));
    }
    const { bodies, bases, tethers } = await scene();
    expect([bodies.length, bases.length, tethers.length]).toEqual([2, 1, 1]);
    await lab.click("Tether 1");
    await lab.click("Delete");
    await page.getByRole("button", { name: "No vehicle can tow" }).click();
    expect(await editor.problems()).not.toContain("Ready");
    await downloadTo(inFolder("hookless.json"), lab, "Export");
    const { warnings } = await runCli(["check", inFolder("hookless.json")]);
    expect(warnings).toMatchObject([{ path: "tethers" }]);
    await editor.clickAt([8, 16], [14, 16]);
    await eventually(() => editor.problems()).toBe(" Ready to run");
    await lab.click("Run");
    await page.locator(".scoreboard").getByText("Deliveries").waitFor();
  });

  test("a road that runs off the edge says so once, and is laid once its corner is dragged in", async () => {
    const { lab, editor, scene } = await openEditor();
    await editor.startBlank();
    await editor.use("Circuit", [7, 0.5], [41, 5], [41, 25], [7, 25]);
    await editor.press("Enter");
    await eventually(() => editor.problems()).toMatch(
      /^ The road runs off the edge\. [^[]*road\.$/,
    );
    expect(await lab.alerts()).toBe("");
    await editor.drag([7, 0.5], [7, 7]);
    await editor.press("Enter");
    await eventually(() => editor.problems()).toBe(" Ready to run");
    await lab.click("Gate 3");
    await lab.click("Delete");
    const { gates, evaluation, presentation } = await scene();
    expect([evaluation.target, presentation.score.divisor]).toEqual([gates.length, gates.length]);
  });

  test("four karts that are half way round show no lap, and the leader's lap is marked", async () => {
    const { lab, page } = await openEditor("?preset=harvest&planner=none&seconds=2.5");
    const laps = { metric: "gates", label: "Laps", divisor: 4 };
    await lab.dropFile("race.json", {
      name: "Coasting",
      bodies: [9, 9.5, 10, 10.5].map((y) => {
        return { controlled: true, drag: 0, radius: 0.1, position: [5, y], velocity: [10, 0] };
      }),
      gates: [15, 25, 35, 45].map((x) => ({ position: [x, 10], radius: 2 })),
      evaluation: { metric: "gates", target: 4 },
      presentation: { score: laps },
    });
    await eventually(() => page.title()).toContain("Coasting");
    await lab.runToEnd();
    expect(await lab.figure("Laps")).toBe("0");
    expect(await page.locator(".scoreboard").textContent()).not.toMatch(/reached/);
    await lab.click("Run");
    await eventually(() => page.locator(".scoreboard").textContent()).toMatch(/reached in 3\.8 s/);
    expect(await lab.figure("Laps")).toBe("1");
    await page.locator("option", { hasText: "Lap 1" }).waitFor({ state: "attached" });
  });

  test("on a phone, taps draw a circuit that runs", async () => {
    const { lab, page, editor } = await openEditor("", PHONE);
    await lab.click("Build your own");
    await editor.survey();
    await page.getByRole("button", { name: "Circuit" }).tap();
    for (const corner of [
      [7, 7],
      [41, 7],
      [41, 25],
      [7, 25],
      [7, 7],
    ]) {
      await page.touchscreen.tap(...editor.pixelOf(corner));
    }
    await lab.click("Run");
    await page.getByText("Laps").waitFor();
  });
});
