// Takes the pictures of docs/editor.md while it follows that page's steps.
// Needs a build, Chromium and cwebp (on Debian: apt-get install webp).
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { buildDeliveryCourse, EditorPage } from "../test/editor/page.js";
import { LabPage, startServer } from "../test/lab/page.js";
import { launchChromium } from "../test/support/chromium.js";

const server = await startServer();
const browser = await launchChromium(["--enable-unsafe-swiftshader"]);
try {
  const page = await browser.newPage({
    viewport: { width: 1200, height: 680 },
    reducedMotion: "reduce",
  });
  const lab = new LabPage(page);
  async function look(name) {
    await page.waitForTimeout(1500);
    const out = fileURLToPath(new URL(`../docs/images/editor-${name}.webp`, import.meta.url));
    execFileSync("cwebp", ["-quiet", "-q", "80", "-o", out, "--", "-"], {
      input: await page.screenshot(),
    });
  }
  await page.goto(`${server.address}?preset=harvest&seconds=2`);
  await lab.ready();
  await buildDeliveryCourse(new EditorPage(lab), look);
  await lab.click("Run");
  await page.locator(".scoreboard").waitFor();
  await lab.ready();
  await look("run");
} finally {
  await browser.close();
  server.stop();
}
