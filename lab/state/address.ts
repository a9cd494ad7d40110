/** The address holds the preset or the scene, and every change to it, so a link reproduces a run. */
import { presetSource } from "worldfork";
import { show } from "#lab-support";
import { changedKeys } from "../ui/field.js";
import { report, warn } from "../ui/notices.js";
import { effectiveChanges, type Task } from "./config.js";
import { withFields } from "./draft.js";
import type { ActiveRun } from "./run.js";
import { openLinkedRecording, openSavedRun } from "./run-files.js";
import { fileNameOf, fragmentOf, holds, sceneIn, stateIn } from "./scene-link.js";
import { loadTask, openTask } from "./tasks.js";

/** The planner and the seed are always spelt out, so a link outlives a change of defaults. */
export function addressOf({ task, changes, spec, opened }: ActiveRun): string {
  const address = new URL(location.pathname, location.href);
  if (opened?.link) address.searchParams.set("recording", opened.link);
  const { preset, scene } = task;
  if (!preset && !opened) address.hash = fragmentOf(scene.source) ?? "";
  if (!preset && !address.hash) return address.href;
  const run = { planner: spec.planner, seed: String(spec.seed), ...changes };
  address.search = String(new URLSearchParams(preset ? { preset, ...run } : run));
  return address.href;
}

export const isBare = (address: string): boolean => !/[?#]/.test(address);

async function loadLinkedTask(preset: string | undefined, fragment: string): Promise<Task> {
  if (preset !== undefined) return loadTask(presetSource(preset), { preset });
  const source = await sceneIn(fragment);
  return loadTask(source, { file: fileNameOf(source) });
}

async function openLinkedState(fragment: string): Promise<boolean> {
  try {
    await openSavedRun(await stateIn(fragment), "scene");
    return true;
  } catch (error) {
    report("Cannot open that link", error);
    return false;
  }
}

/** Opens what the address names. Returns false if it names nothing that could be opened. */
export async function openAddress(): Promise<boolean> {
  const { preset, ...given } = Object.fromEntries(new URLSearchParams(location.search));
  const { hash } = location;
  if (given.recording !== undefined) return openLinkedRecording(given.recording, given.frame);
  if (holds("state", hash)) return openLinkedState(hash);
  if (preset === undefined && !holds("scene", hash)) return false;
  let task: Task | undefined;
  try {
    task = await loadLinkedTask(preset, hash);
    await openTask(task, effectiveChanges(task, given));
    const ignored = changedKeys(given, withFields(task, given)).map(show).join(", ");
    if (ignored) warn("Part of the link was ignored", ignored);
    return true;
  } catch (error) {
    const opened =
      task !== undefined &&
      (await openTask(task).then(
        () => true,
        () => false,
      ));
    report(opened ? "The link's settings were left out" : "Cannot open that link", error);
    return opened;
  }
}
