/** Pictures per second while the pointer drags shapes in the scene editor. */
import { EditorPage } from "../../test/editor/page.js";
import { LabPage, startServer } from "../../test/lab/page.js";
import { launchChromium } from "../../test/support/chromium.js";
import { ofRates, row } from "../measure.js";
import { circles } from "../workload.js";

/** The browser hands a page one pointer move per picture, so each of these takes at least one. */
const MOVES = 60;

async function dragRate(editor, count, selectsAll, samples) {
  const scene = { ...circles(count), name: `${count} circles` };
  await editor.import("circles.json", JSON.stringify(scene));
  await editor.page.getByRole("button", { name: `Vehicle ${count}`, exact: true }).waitFor();
  await editor.survey(scene.size);
  await editor.clickAt([7, 7]);
  if (selectsAll) await editor.press("Control+a");
  const { mouse } = editor.page;
  const rates = [];
  await mouse.move(...editor.pixelOf([7, 7]));
  await mouse.down();
  for (let sample = 0; sample < samples; sample++) {
    const start = performance.now();
    await mouse.move(...editor.pixelOf(sample % 2 ? [7, 7] : scene.size), { steps: MOVES });
    rates.push((1000 * MOVES) / (performance.now() - start));
  }
  await mouse.up();
  return ofRates(rates);
}

export default async function* ({ timing }) {
  const [server, browser] = await Promise.all([startServer(), launchChromium(["--disable-webgl"])]);
  try {
    const lab = new LabPage(await browser.newPage());
    await lab.page.goto(`${server.address}?preset=harvest`);
    await lab.click("Edit");
    const editor = new EditorPage(lab);
    const samples = Math.min(3, timing.samples);
    const few = { name: "one of 4", ...(await dragRate(editor, 4, false, samples)) };
    for (const [work, count, selectsAll] of [
      ["dragging one of 500 bodies", 500, false],
      ["dragging all 500", 500, true],
    ]) {
      const ours = await dragRate(editor, count, selectsAll, samples);
      yield row(work, "pictures/s", ours, few, { atLeast: 0.8 });
    }
  } finally {
    await browser.close();
    server.stop();
  }
}
