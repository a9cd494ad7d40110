/** The editor as a person uses it: by the names on screen, and with the mouse at places in metres. */
import { readFileSync } from "node:fs";

export class EditorPage {
  constructor(lab) {
    this.lab = lab;
    this.page = lab.page;
    this.plan = lab.page.locator("canvas[aria-label=Plan]");
  }

  /** Finds where the plan of a scene of this size lies, which is in the middle of its canvas. */
  async survey([width, height] = [48, 32]) {
    const box = await this.plan.boundingBox();
    const scale = Math.min((box.width - 48) / width, (box.height - 112) / height);
    this.scale = scale;
    this.pixelOf = ([x, y]) => [
      box.x + box.width / 2 + (x - width / 2) * scale,
      box.y + box.height / 2 - (y - height / 2) * scale,
    ];
  }

  async startBlank() {
    await this.lab.click("Edit");
    await this.lab.click("New");
    await this.survey();
  }

  async clickAt(...places) {
    for (const place of places) await this.page.mouse.click(...this.pixelOf(place));
  }

  async use(tool, ...places) {
    await this.page.locator(".palette").getByRole("button", { name: tool }).click();
    await this.clickAt(...places);
  }

  async drag(from, to) {
    const { mouse } = this.page;
    await mouse.move(...this.pixelOf(from));
    await mouse.down();
    await mouse.move(...this.pixelOf(to), { steps: 3 });
    await mouse.up();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  problems() {
    return this.lab.field("Problems").textContent();
  }

  async exported() {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.lab.click("Export"),
    ]);
    return readFileSync(await download.path(), "utf8");
  }

  async scene() {
    return JSON.parse(await this.exported());
  }

  /** The names under My scenes, in their order. It leaves the list open. */
  async ownScenes() {
    if (!(await this.page.locator("dialog").isVisible())) await this.lab.click("My scenes");
    await this.page.locator(".my-scenes").waitFor();
    return this.page.locator(".own-scene strong").allTextContents();
  }

  async openOwn(name) {
    await this.ownScenes();
    await this.page.locator(".own-scene", { hasText: name }).first().click();
  }

  async import(name, contents) {
    const [picker] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.lab.click("Import"),
    ]);
    await picker.setFiles({ name, mimeType: "application/json", buffer: Buffer.from(contents) });
  }
}

/** The steps of docs/editor.md, up to its run. `look` is called where that page has a picture. */
export async function buildDeliveryCourse(editor, look = async () => {}) {
  const { lab } = editor;
  await editor.startBlank();
  await lab.field("Place a").selectOption("Drone");
  await editor.clickAt([8, 16]);
  await editor.use("Rock", [12, 16]);
  await editor.use("Base", [38, 16]);
  await look("place");

  await editor.use("Obstacle", [24, 13], [29, 12], [30, 19], [25, 20], [24, 13]);
  await editor.drag([12, 16], [27, 16]);
  await editor.page.getByRole("button", { name: /Rock 1.*in an obstacle/ }).waitFor();
  await look("error");
  await editor.press("Control+z");
  await editor.drag([25, 20], [24, 24]);

  await lab.click("Scene");
  await lab.field("Name").fill("Delivery course");
  await editor.page.getByText("Ready to run").waitFor();
  await look("goal");
}
