/** Hands a file to whichever part of the Lab reads it. */
import { readJson } from "worldfork";
import { openRunFile } from "../state/run-files.js";
import { asScene } from "../state/scene-link.js";
import { dialog, sheet } from "../state/shell.js";
import { loadTask, openTask } from "../state/tasks.js";
import { pickFile, readText } from "../ui/files.js";
import { report } from "../ui/notices.js";

export async function openFile(file: File): Promise<void> {
  try {
    if (await openRunFile(file)) return;
    const source = asScene(readJson(await readText(file)).value);
    if ("variants" in source) {
      return await (await import("../features/experiments/dialog.js")).openInExperiments(file);
    }
    await openTask(await loadTask(source, { file: file.name }));
    dialog.value = sheet.value = undefined;
  } catch (error) {
    report(`Cannot open ${file.name}`, error);
  }
}

export async function chooseFile(): Promise<void> {
  const file = await pickFile(".json,.jsonc,.wfr,.wfs,.wfc");
  if (file) await openFile(file);
}
