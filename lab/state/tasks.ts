/** Opens presets and scene files. */
import { effect } from "@preact/signals";
import { loadScene, presetSource, readJson } from "worldfork";
import { openRunFile } from "../files/open.js";
import { loadKind } from "../kinds/index.js";
import { asScene } from "../share/scene-link.js";
import { pickFile, readText } from "../ui/files.js";
import { fieldsOf, type Task } from "./config.js";
import { type Changes, changesScene, type Json, pick, readField } from "./fields.js";
import { notify, report } from "./notices.js";
import { pluginAddresses } from "./plugins.js";
import { active, openRun } from "./run.js";
import { dialog, sheet } from "./shell.js";

const MAX_LISTED = 8;

export async function loadTask(source: Json, origin: Pick<Task, "preset" | "file">): Promise<Task> {
  const scene = await loadScene(source, { plugins: await pluginAddresses() });
  return { ...origin, scene, kind: await loadKind(scene.kind) };
}

/** This tab's changes to each family of presets. */
const remembered = new Map<string, Changes>();

function familyOf({ preset, kind, scene }: Task): string | undefined {
  return preset && (kind.family?.(scene.source) ?? preset);
}

effect(() => {
  const run = active.value;
  const family = run && familyOf(run.task);
  if (family) remembered.set(family, pick(run.changes, changesScene));
});

/** A user's planner settings go along to the next task; changes to a scene stay with its family. */
function carriedChanges(task: Task): Changes {
  const changes = {
    ...pick(active.peek()?.changes ?? {}, (key) => !changesScene(key)),
    ...remembered.get(familyOf(task) ?? ""),
  };
  const sound = fieldsOf(task, changes).filter((field) => !readField(field, changes).error);
  return pick(changes, (key) => sound.some((field) => field.key === key));
}

export async function openTask(task: Task, changes = carriedChanges(task)): Promise<void> {
  await openRun(task, changes);
  const { warnings } = task.scene;
  if (warnings.length === 0) return;
  const lines = warnings.slice(0, MAX_LISTED).map(String);
  if (warnings.length > MAX_LISTED) lines.push(`… and ${warnings.length - MAX_LISTED} more`);
  notify({ title: "The scene runs, with warnings", text: lines.join("\n"), tone: "warning" });
}

/** Reports its own failure, and returns whether the task is open. */
export async function openPreset(preset: string): Promise<boolean> {
  try {
    await openTask(await loadTask(presetSource(preset), { preset }));
    return true;
  } catch (error) {
    report("Cannot open that task", error);
    return false;
  }
}

export async function openFile(file: File): Promise<void> {
  try {
    if (await openRunFile(file)) return;
    const source = asScene(readJson(await readText(file)).value);
    if ("variants" in source) {
      return await (await import("../experiments/dialog.js")).openInExperiments(file);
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
