// Renders the pictures on the task chooser's cards, with the Lab's own views, from real runs.
// Needs a build, Chromium and ffmpeg. Name some presets to make only theirs.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { listPresets } from "worldfork";
import { launchChromium } from "../test/support/chromium.js";
import { serveViewPage } from "../test/views/serve.js";

/** Each is drawn at twice its size and shrunk. At this quality it takes 2 to 7 kB. */
const SIZE = { width: 360, height: 240 };
const ENCODER = "-c:v libaom-av1 -still-picture 1 -crf 36 -pix_fmt yuv420p".split(" ");

/**
 * `seconds` is the simulated time of the picture, and `orbit` in degrees from the scene's first view.
 * With `follow` the camera is on the agent.
 */
const SHOTS = {
  racing: { seconds: 2.2, follow: true, zoom: 2.4, orbit: [-35, -26] },
  mining: { seconds: 4.1, follow: true, zoom: 1.3, orbit: [-10, 6] },
  maze: { seconds: 0.5 },
  quadruped: { seconds: 1.2, follow: true, zoom: 2.4 },
  "wrecking-ball": { seconds: 2.6, follow: true },
  harvest: { seconds: 3.5, follow: true, zoom: 1.5 },
  rocket: { seconds: 2.5, follow: true, zoom: 1.5 },
  tandem: { seconds: 2, follow: true, zoom: 1.4, orbit: [12, 8] },
  ants: { seconds: 5, follow: true, zoom: 2.1, orbit: [-25, -24] },
  caves: { seconds: 0.5 },
  rally: { seconds: 1.5, follow: true, zoom: 1.6 },
  "obstacle-course": { seconds: 0.1, zoom: 1.5 },
  playground: { seconds: 1, zoom: 1.3 },
  "ragdoll-pile": { seconds: 0.8, zoom: 1.2 },
  acrobot: { seconds: 0.6, follow: true, zoom: 1.5 },
  arm: { seconds: 0.3, zoom: 1.3 },
  cartpole: { seconds: 0.3, zoom: 1.3 },
  "push-t": { seconds: 0.1, zoom: 1.2 },
  bipeds: { seconds: 24, orbit: [-35, 10] },
  ladder: { seconds: 24, zoom: 1.2, orbit: [35, 8] },
};
const USUAL = { seconds: 1.5 };

/** Runs in the page. */
async function takePicture([preset, { seconds, follow, zoom = 1, orbit = [0, 0] }]) {
  await openView(preset);
  // Only the picture that is asked for.
  view.stage.pacer.allows = () => false;
  const run = await worldfork.createRun(scene, { futures: true });
  let action;
  while (run.totals.frames * scene.dt < seconds) ({ action } = run.step());
  view.show({ world: run.world.inspect(0), action, cut: true });
  view.showFutures(run.planner?.futures());
  run.dispose();
  if (follow) view.camera({ type: "follow", on: true });
  view.camera({ type: "zoom", factor: zoom });
  view.stage.rig.orbit(...orbit);
  view.stage.draw(0);
  return view.stage.canvas.toDataURL().split(",")[1];
}

const named = process.argv.slice(2);
const server = await serveViewPage();
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: SIZE, deviceScaleFactor: 2 });
  await page.goto(server.url);
  await page.waitForFunction(() => window.openView);
  for (const preset of named.length > 0 ? named : listPresets().map(({ name }) => name)) {
    const png = await page.evaluate(takePicture, [preset, SHOTS[preset] ?? USUAL]);
    const out = fileURLToPath(new URL(`../lab/public/presets/${preset}.avif`, import.meta.url));
    const shrink = ["-vf", `scale=${SIZE.width}:-1`];
    execFileSync("ffmpeg", ["-v", "error", "-y", "-i", "-", ...shrink, ...ENCODER, out], {
      input: Buffer.from(png, "base64"),
    });
  }
} finally {
  await browser.close();
  await server.close();
}
