/** The address holds the preset and every change to it, so a link reproduces a run. */
import { effect } from "@preact/signals";
import { presetSource } from "worldfork";
import { show } from "#lib/core/problems.js";
import { openLinkedRecording } from "../files/open.js";
import { fieldsOf } from "./config.js";
import { withFields } from "./draft.js";
import { changedKeys, pick } from "./fields.js";
import { notify, report } from "./notices.js";
import { type ActiveRun, active } from "./run.js";
import { loadTask, openPreset, openTask } from "./tasks.js";

/** The planner and the seed are always spelt out, so a link outlives a change of defaults. */
export function addressOf({ task, changes, spec, opened }: ActiveRun): string {
  const address = new URL(location.pathname, location.href);
  if (opened?.link) address.searchParams.set("recording", opened.link);
  if (!task.preset) return address.href;
  const { preset } = task;
  const seed = String(spec.seed);
  address.search = String(new URLSearchParams({ preset, planner: spec.planner, seed, ...changes }));
  return address.href;
}

/** Opens what the address names. Returns false if it names nothing that could be opened. */
export async function openAddress(): Promise<boolean> {
  const { preset, ...given } = Object.fromEntries(new URLSearchParams(location.search));
  effect(() => active.value && history.replaceState(null, "", addressOf(active.value)));
  if (given.recording !== undefined) return openLinkedRecording(given.recording, given.frame);
  if (preset === undefined) return false;
  try {
    const task = await loadTask(presetSource(preset), { preset });
    const known = withFields(task, given);
    const defaults = new Map(fieldsOf(task, known).map((f) => [f.key, String(f.default)]));
    await openTask(
      task,
      pick(known, (key, text) => text !== defaults.get(key)),
    );
    const ignored = changedKeys(given, known).map(show).join(", ");
    if (ignored) notify({ title: "Part of the link was ignored", text: ignored, tone: "warning" });
    return true;
  } catch (error) {
    const isPreset = (error as { code?: string }).code !== "NOT_FOUND";
    const opened = isPreset && (await openPreset(preset));
    report(opened ? "The link's settings were left out" : "Cannot open that link", error);
    return opened;
  }
}
