/** For tests that move files between the Lab and the command line. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { eventually } from "./support.js";

/** Returns a function from a name to a path in a folder that lasts for the test file. */
export function useFolder() {
  const folder = mkdtempSync(join(tmpdir(), "worldfork-lab-files-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name = "") => join(folder, name);
}

/** Presses a button that downloads something, and keeps that at `path`. */
export async function downloadTo(path, lab, button) {
  const [download] = await Promise.all([lab.page.waitForEvent("download"), lab.click(button)]);
  await download.saveAs(path);
  return path;
}

/** `what` is "recording", "state" or "checkpoint". */
export async function saveFile(lab, what, path) {
  await lab.click("Save / Open");
  await downloadTo(path, lab, `Save ${what}`);
  await lab.click("Close");
  return path;
}

/** Waits until the file is open, unless it is to be refused. */
export async function openFile(lab, path, { isRefused = false } = {}) {
  await lab.click("Save / Open");
  const [picker] = await Promise.all([
    lab.page.waitForEvent("filechooser"),
    lab.click("Open a file"),
  ]);
  await picker.setFiles(path);
  if (!isRefused) await lab.page.locator("dialog").waitFor({ state: "detached" });
}

export const verdictOf = (lab) => lab.page.locator(".verdict:not(.busy)").textContent();

export async function seek(lab, frame) {
  await lab.field("Recorded frame").fill(String(frame));
  await eventually(() =>
    lab.page.getByText(`Recorded frame ${frame}`, { exact: true }).count(),
  ).toBe(1);
}

/** The frames of each run that the database holds. */
export function storedFrames(lab) {
  return lab.page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    if (!(await indexedDB.databases()).some(({ name }) => name === "worldfork")) return [];
    const database = await result(indexedDB.open("worldfork"));
    const runs = await result(database.transaction("runs").objectStore("runs").getAll());
    database.close();
    return runs.map(({ frames }) => frames);
  });
}
