import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { standIn } from "../locomotion/stand-in.js";
import { describeInChromium } from "../support/chromium.js";
import { seek } from "./files.js";
import { showDrawFigures } from "./layout.js";
import { eventually, runCli, useLab } from "./support.js";

const orders = ({ page }) => page.locator(".order-feed li").allTextContents();

describeInChromium("locomotion in the Lab", () => {
  const openLab = useLab([], { webgl: false });

  test("the trotter plays the command line's game, with its cards and its orders", async () => {
    const lab = await openLab("?preset=ladder&seconds=24");
    await lab.runToEnd();
    const { hash, stages, score } = await runCli(["run", "ladder", "--seconds", "24"]);
    expect(await lab.figure("Hash")).toBe(hash);
    expect(await lab.number("Return")).toBeCloseTo(score, 0);
    const cards = await lab.page.locator(".stage-cards li").allTextContents();
    expect(cards[1]).toContain(`Cheetah${stages[1].distance.toFixed(1)} m`);
    await eventually(() => orders(lab)).toHaveLength(16);
    expect((await orders(lab)).at(-1)).toMatch(/Crouch.*power 40/);
  });

  test("a person plays turn by turn", async () => {
    const lab = await openLab("?preset=bipeds");
    await lab.field("Speed").selectOption("Max");
    await lab.click("Drive");
    await lab.click("Crouch");
    await lab.field("Power").fill("35");
    await lab.advance("Play a turn");
    expect(await lab.number("Frame")).toBe(36);
    await eventually(() => orders(lab)).toEqual([expect.stringMatching(/Crouch.*You.*power 35/)]);
  });

  test("a planner's futures are drawn as the torso's paths", async () => {
    const lab = await openLab("?preset=walker&set.search_iterations=1", { webgl: true });
    await lab.advance("Step");
    await showDrawFigures(lab);
    await eventually(() => lab.number("Segments")).toBe(24 * 12);
    expect(await lab.page.locator(".stage-sign:visible").allTextContents()).toContain("0 m");
  });

  test("a model's recording verifies, and what the model said stays text", async () => {
    const folder = mkdtempSync(join(tmpdir(), "worldfork-lab-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const { url } = await standIn('{"gait": "crouch", "say": "<b>Steady</b>"}');
    const settings = [`url=${url}`, "model=small", "key=none", "prompt=Go.", "spacing=0"];
    const file = join(folder, "game.wfr");
    const flags = ["--planner", "llm", "--seconds", "3", "--record", file];
    await runCli(["run", "ladder", ...flags, ...settings.flatMap((setting) => ["--set", setting])]);

    const lab = await openLab("?preset=hopper");
    await lab.page.evaluate(
      (bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], "game.wfr"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [...readFileSync(file)],
    );
    await lab.page.getByText("Verified", { exact: true }).first().waitFor();
    await seek(lab, 1);
    await eventually(() => orders(lab)).toEqual([expect.stringMatching(/Model.*<b>Steady<\/b>/)]);
  });
});
