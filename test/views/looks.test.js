import { readFile } from "node:fs/promises";
import { validateBytes } from "gltf-validator";
import { expect, test } from "vitest";
import { eventually, useLab } from "../lab/support.js";
import { describeInChromium } from "../support/chromium.js";

describeInChromium("the Lab's looks", () => {
  const openLab = useLab(["--plugin", "examples/plugins/regatta.js"]);

  async function save(lab, button) {
    const [download] = await Promise.all([lab.page.waitForEvent("download"), lab.click(button)]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  test("a style keeps the run and the camera, is remembered, and changes no hash", async () => {
    const lab = await openLab("?preset=harvest&seconds=0.3", { deviceScaleFactor: 0.25 });
    await lab.runToEnd();
    const hash = await lab.figure("Hash");
    await lab.click("Overhead");
    await lab.tab("View");
    await lab.click("Steampunk");
    expect(await lab.figure("Hash")).toBe(hash);
    expect(await lab.button("Overhead").getAttribute("aria-pressed")).toBe("true");

    await lab.page.reload();
    await lab.ready();
    await lab.tab("View");
    expect(await lab.button("Steampunk").getAttribute("aria-pressed")).toBe("true");
    expect(await lab.field("Animations").isChecked()).toBe(false);
    await lab.runToEnd();
    expect(await lab.figure("Hash")).toBe(hash);
  });

  test("saves a picture, and a clip that plays", async () => {
    const lab = await openLab("?preset=harvest&planner=none", { deviceScaleFactor: 0.25 });
    const picture = await save(lab, "Save picture");
    expect(picture.name).toBe("ore-hoist-0.png");
    expect(picture.bytes.toString("latin1", 1, 4)).toBe("PNG");
    // A blank one would pack into a few hundred bytes.
    expect(picture.bytes.length).toBeGreaterThan(5000);

    await lab.click("Record clip");
    await lab.click("Run");
    await eventually(() => lab.number("Frame")).toBeGreaterThan(120);
    await lab.click("Pause");
    const clip = await save(lab, "Stop and save clip");
    const video = await lab.page.evaluate(async (base64) => {
      const video = document.createElement("video");
      video.src = `data:video/webm;base64,${base64}`;
      await new Promise((resolve) =>
        Object.assign(video, { onloadeddata: resolve, onerror: resolve }),
      );
      return { width: video.videoWidth, seconds: video.duration };
    }, clip.bytes.toString("base64"));
    expect(video.width).toBeGreaterThan(100);
    expect(video.seconds).toBeGreaterThan(0);
    expect(video.seconds).toBeLessThan(120);
  });

  test("the workshop keeps its sliders, and its GLB files pass the Khronos validator", async () => {
    const lab = await openLab("?preset=harvest", { deviceScaleFactor: 0.25 });
    const { page } = lab;
    const pick = (name) => page.getByRole("link", { name, exact: true }).click();
    await page.goto(new URL("workshop.html#kart", page.url()).href);
    await lab.click("Max");
    await lab.field("Steering").fill("-0.5");
    await lab.click("Top");
    await lab.click("Steampunk");
    await pick("Harvester");
    expect(await lab.field("Steering").inputValue()).toBe("-0.5");
    expect(await lab.field("Throttle").inputValue()).toBe("1");

    // Some hundred pictures would take long in software, and this part is about the files.
    await page.addStyleTag({ content: ".stage { display: none }" });
    const files = await page.evaluateHandle(() => {
      const files = [];
      const create = URL.createObjectURL;
      URL.createObjectURL = (blob) => files.push(blob) && create(blob);
      HTMLAnchorElement.prototype.click = () => {};
      return files;
    });
    const titles = await page.locator("nav a").allTextContents();
    expect(titles).toEqual(expect.arrayContaining(["Rocket", "Boat", "Refinery", "Circuit"]));
    for (const title of titles) {
      const counts = [];
      for (const style of ["Futuristic", "Steampunk"]) {
        for (const detail of ["Detailed", "Simplified"]) {
          const base64 = await files.evaluate(exportModel, [title, style, detail]);
          const { issues, info } = await validateBytes(
            new Uint8Array(Buffer.from(base64, "base64")),
          );
          const faults = issues.messages.filter(({ severity }) => severity <= 1);
          expect(faults, `${title}, ${style}, ${detail}`).toEqual([]);
          counts.push(info.totalTriangleCount);
        }
      }
      expect(Math.min(...counts), title).toBeGreaterThan(10);
      if (!["Rocket", "Drone", "Kart", "Harvester"].includes(title)) continue;
      expect(counts[0]).not.toBe(counts[2]);
      expect(Math.min(counts[0] / counts[1], counts[2] / counts[3])).toBeGreaterThan(2);
    }
  }, 300_000);
});

/** Runs in the workshop: presses the controls with these names, and then Download. */
async function exportModel(files, names) {
  const pause = () => new Promise((resolve) => setTimeout(resolve));
  for (const name of [...names, "Download GLB"]) {
    const control = [...document.querySelectorAll("a, button")].find((e) => e.textContent === name);
    control.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    while (control.ariaCurrent === "false" || control.ariaPressed === "false") await pause();
  }
  while (files.length === 0) await pause();
  const reader = new FileReader();
  reader.readAsDataURL(files.pop());
  await new Promise((resolve) => (reader.onload = resolve));
  return reader.result.split(",")[1];
}
