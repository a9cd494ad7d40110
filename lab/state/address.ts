/** The address holds the preset or the scene, and every change to it, so a link reproduces a run. */
import { computed, effect } from "@preact/signals";
import { presetSource } from "worldfork";
import { show } from "#lab-support";
import { type Changes, changedKeys } from "../ui/field.js";
import { report, warn } from "../ui/notices.js";
import { effectiveChanges, type Task } from "./config.js";
import { withFields } from "./draft.js";
import { type ActiveRun, active } from "./run.js";
import { openLinkedRecording } from "./run-files.js";
import { asScene, fileNameOf, fragmentOf, holdsScene, sceneIn } from "./scene-link.js";
import { mode } from "./shell.js";
import { findLargeScene, keepLargeScene } from "./storage/large-scene.js";
import { loadTask, openScene, openTask } from "./tasks.js";

/** A run whose scene is too large for the address. */
interface LargeRun {
  id: string;
  file?: string;
  changes: Changes;
}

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

async function loadLinkedTask(preset: string | undefined, fragment: string): Promise<Task> {
  if (preset !== undefined) return loadTask(presetSource(preset), { preset });
  const source = await sceneIn(fragment);
  return loadTask(source, { file: fileNameOf(source) });
}

/** `history.state` holds what a reload returns to and a link does not: the editor, and a large scene. */
function keepAddress(): void {
  if (history.state?.isEditing) mode.value = "edit";
  const address = computed(() => active.value && addressOf(active.value));
  const unlinked = computed(() => {
    const run = active.value;
    return run && !run.opened && !/[?#]/.test(address.value ?? "") ? run.task : undefined;
  });
  const id = computed(() => unlinked.value && keepLargeScene(unlinked.value.scene.source));
  effect(() => {
    const run = active.value;
    const large = run
      ? id.value && { id: id.value, file: run.task.file, changes: run.changes }
      : history.state?.large;
    history.replaceState({ isEditing: mode.value === "edit", large }, "", address.value);
  });
  // A pasted link that differs only in its scene loads no page by itself.
  addEventListener("hashchange", () => holdsScene(location.hash) && location.reload());
}

async function reopen({ id, file = "the scene", changes }: LargeRun): Promise<boolean> {
  try {
    const source = await findLargeScene(id);
    if (source === undefined) throw new Error("This browser has not kept it. Open it again.");
    await openScene(asScene(source), file, undefined, changes);
    return true;
  } catch (error) {
    report(`Cannot return to ${file}`, error);
    return false;
  }
}

/** Opens what the address names. Returns false if it names nothing that could be opened. */
export async function openAddress(): Promise<boolean> {
  const { preset, ...given } = Object.fromEntries(new URLSearchParams(location.search));
  const { hash } = location;
  keepAddress();
  if (given.recording !== undefined) return openLinkedRecording(given.recording, given.frame);
  if (preset === undefined && !holdsScene(hash)) {
    const large: LargeRun | undefined = history.state?.large;
    return large !== undefined && reopen(large);
  }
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
