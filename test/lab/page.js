/** The built Lab as a person sees it. It needs no test runner, so scripts use it too. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
/** What a busy machine needs, ms. Lower it to see a failure sooner. */
export const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

export async function startServer(args = ["--port", "0"]) {
  const child = spawn(process.execPath, [CLI, "lab", "--no-open", ...args]);
  const [first] = await Promise.race([once(child.stdout, "data"), once(child.stderr, "data")]);
  const [address] = /http:\S+/.exec(first) ?? [];
  if (!address) throw new Error(`worldfork lab did not start: ${first}`);
  return { address, stop: () => child.kill() };
}

/** A page of the Lab, by the names that a person sees. */
export class LabPage {
  /** Console errors and uncaught exceptions. Any that are left fail the test. */
  errors = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (entry) => entry.type() === "error" && this.errors.push(entry.text()));
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  click(name) {
    return this.button(name).click();
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  field(name) {
    return this.page.getByLabel(name, { exact: true });
  }

  /** The text of a labelled figure, anywhere on the page. */
  figure(label) {
    return this.page.locator(`dt:text-is("${label}") + dd`).first().textContent();
  }

  async number(label) {
    return Number.parseFloat((await this.figure(label)).replaceAll(",", "").replace("−", "-"));
  }

  /** The text of all notices and errors on show. */
  async alerts() {
    return (
      await this.page.locator("[role=alert]:not(.viewport-message), .notice").allTextContents()
    ).join("\n");
  }

  /** Until a run stands paused and ready. */
  ready() {
    return this.page.locator(".transport .primary:enabled", { hasNotText: "Pause" }).waitFor();
  }

  /** Runs at full speed until the run pauses by itself, as it does at `seconds` in the address. */
  async runToEnd() {
    await this.page.getByRole("combobox", { name: "Speed", exact: true }).selectOption("Max");
    await this.advance("Run");
  }

  /** Presses Run or Step, and waits until the world has moved and stands still again. */
  async advance(button = "Step") {
    const before = await this.figure("Frame");
    await this.click(button);
    await this.page
      .locator(`dt:text-is("Frame") + dd:not(:text-is("${before}"))`)
      .first()
      .waitFor();
    await this.ready();
  }

  async chooseTask(title) {
    await this.page.getByTitle("Choose a task").click();
    await this.page.locator(`dialog .card-title:text-is("${title}")`).click();
    await this.page.locator("dialog").waitFor({ state: "detached" });
  }

  /** `contents` is text, bytes, or an object to send as JSON. */
  async dropFile(name, contents) {
    const isJson = typeof contents !== "string" && !(contents instanceof Uint8Array);
    await this.page.evaluate(
      ([name, data]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([data], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [name, isJson ? JSON.stringify(contents) : contents],
    );
  }
}
