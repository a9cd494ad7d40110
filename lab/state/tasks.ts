/** Opens presets and scenes. */
import { effect } from "@preact/signals";
import { type LoadOptions, loadScene, presetSource } from "worldfork";
import { type Changes, pick, readField } from "../ui/field.js";
import { report, warn, whileBusy } from "../ui/notices.js";
import { familyOf, fieldsOf, type Task } from "./config.js";
import { changesScene, type Json } from "./fields.js";
import { loadKind } from "./kind.js";
import { readNoFile } from "./model-files.js";
import { pluginAddresses } from "./plugins.js";
import { active, openRun } from "./run.js";

/** As many as a notice shows without scrolling. The editor lists them all. */
const MAX_LISTED = 3;

export async function loadTask(
  source: Json,
  origin: Pick<Task, "preset" | "file">,
  readFile: LoadOptions["readFile"] = readNoFile,
): Promise<Task> {
  const scene = await loadScene(source, { plugins: await pluginAddresses(), readFile });
  return { ...origin, scene, kind: await loadKind(scene.kind) };
}

/** This tab's changes to each family of presets. */
const remembered = new Map<string, Changes>();

effect(() => {
  const run = active.value;
  const family = run && familyOf(run.task);
  if (family) remembered.set(family, pick(run.changes, changesScene));
});

/** Another scene may lack the quantities that these scale. */
const isOfModels = (key: string): boolean => key.startsWith("set.model_");

/** A user's planner settings go along to the next task; changes to a scene stay with its family. */
function carriedChanges(task: Task): Changes {
  const changes = {
    ...pick(active.peek()?.changes ?? {}, (key) => !changesScene(key) && !isOfModels(key)),
    ...remembered.get(familyOf(task) ?? ""),
  };
  const valid = fieldsOf(task, changes).filter((field) => !readField(field, changes).error);
  return pick(changes, (key) => valid.some((field) => field.key === key));
}

export async function openTask(task: Task, changes = carriedChanges(task)): Promise<void> {
  await openRun(task, changes);
  const { warnings } = task.scene;
  if (warnings.length === 0) return;
  const lines = warnings.slice(0, MAX_LISTED).map(String);
  if (warnings.length > MAX_LISTED) lines.push(`… and ${warnings.length - MAX_LISTED} more`);
  warn("The scene runs, with warnings", lines.join("\n"));
}

/** It says that it is at work, since a model with large meshes takes seconds to compile. */
export function openScene(
  source: Json,
  file: string,
  readFile?: LoadOptions["readFile"],
  changes?: Changes,
) {
  return whileBusy(`Opening ${file}…`, async () =>
    openTask(await loadTask(source, { file }, readFile), changes),
  );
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
