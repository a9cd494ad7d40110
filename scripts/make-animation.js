// Renders the animation at the top of the README from real runs, frame by frame.
// Needs a build, Chromium and img2webp (on Debian: apt-get install webp).
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../test/support/chromium.js";
import { scratchFolder } from "../test/support/scratch.js";
import { serveViewPage } from "../test/views/serve.js";

const OUT = fileURLToPath(new URL("../docs/images/worldfork.webp", import.meta.url));
const SIZE = { width: 830, height: 360 };
const FRAMES_PER_PICTURE = 3;

/** `start` and `seconds` are simulated time; `orbit` is in degrees from the scene's first view. */
const SHOTS = [
  {
    preset: "racing",
    style: "futuristic",
    start: 0.4,
    seconds: 2.1,
    zoom: 1.47,
    orbit: [-35, -26],
  },
  { preset: "mining", style: "futuristic", start: 2.7, seconds: 2.1, zoom: 1, orbit: [-10, 6] },
  { preset: "rally", style: "futuristic", start: 1, seconds: 1.2, zoom: 1.2, orbit: [0, 0] },
  { preset: "cheetah", style: "futuristic", start: 1.5, seconds: 1.2, zoom: 1, orbit: [0, 0] },
  { preset: "ants", style: "steampunk", start: 4.5, seconds: 1.5, zoom: 1.75, orbit: [-25, -24] },
];

/** Runs in the page. */
async function startShot({ preset, style, start, zoom, orbit }) {
  await openView(preset, { appearance: { style } });
  view.camera({ type: "follow", on: true });
  view.camera({ type: "zoom", factor: zoom });
  view.stage.rig.orbit(...orbit);
  view.setAppearance({ animations: true });
  // Only the pictures that are asked for.
  view.stage.pacer.allows = () => false;
  window.run = await worldfork.createRun(scene, { futures: true });
  while (run.totals.frames * scene.dt < start) run.step();
}

/** Runs in the page. */
function nextPicture(frames) {
  let action;
  for (let i = 0; i < frames; i++) ({ action } = run.step());
  view.show({ world: run.world.inspect(0), action });
  view.showFutures(run.planner.futures());
  view.stage.draw(0);
  return view.stage.canvas.toDataURL().split(",")[1];
}

const folder = scratchFolder();
const server = await serveViewPage();
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: SIZE });
  await page.goto(server.url);
  await page.waitForFunction(() => window.openView);
  const files = [];
  for (const shot of SHOTS) {
    await page.evaluate(startShot, shot);
    for (let frame = 0; frame < 60 * shot.seconds; frame += FRAMES_PER_PICTURE) {
      files.push(join(folder, `${files.length}.png`));
      writeFileSync(files.at(-1), await page.evaluate(nextPicture, FRAMES_PER_PICTURE), "base64");
    }
  }
  const delay = String((1000 * FRAMES_PER_PICTURE) / 60);
  execFileSync("img2webp", ["-lossy", "-q", "42", "-m", "6", "-d", delay, ...files, "-o", OUT]);
} finally {
  await browser.close();
  await server.close();
}
