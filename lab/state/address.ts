/** The address holds the preset or the scene, and every change to it, so a link reproduces a run. */
import { computed, effect } from "@preact/signals";
import { presetSource } from "worldfork";
import { show } from "#lab-support";
import { changedKeys } from "../ui/field.js";
import { report, warn } from "../ui/notices.js";
import { effectiveChanges, type Task } from "./config.js";
import { withFields } from "./draft.js";
import { type ActiveRun, active } from "./run.js";
import { openLinkedRecording } from "./run-files.js";
import { fileNameOf, fragmentOf, holdsScene, sceneIn } from "./scene-link.js";
import { mode } from "./shell.js";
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

async function loadLinkedTask(preset: string | undefined, fragment: string): Promise<Task> {
  if (preset !== undefined) return loadTask(presetSource(preset), { preset });
  const source = await sceneIn(fragment);
  return loadTask(source, { file: fileNameOf(source) });
}

/** The editor's mode is kept in `history.state`, so a reload returns to it and a shared link does not. */
function keepAddress(): void {
  if (history.state?.isEditing) mode.value = "edit";
  const address = computed(() => active.value && addressOf(active.value));
  effect(() => history.replaceState({ isEditing: mode.value === "edit" }, "", address.value));
  // A pasted link that differs only in its scene loads no page by itself.
  addEventListener("hashchange", () => holdsScene(location.hash) && location.reload());
}

/** Opens what the address names. Returns false if it names nothing that could be opened. */
export async function openAddress(): Promise<boolean> {
  const { preset, ...given } = Object.fromEntries(new URLSearchParams(location.search));
  const { hash } = location;
  keepAddress();
  if (given.recording !== undefined) return openLinkedRecording(given.recording, given.frame);
  if (preset === undefined && !holdsScene(hash)) return false;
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
