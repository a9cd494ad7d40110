/** Opens recordings, states and checkpoints: from a file, this device or a link. */
import { type ByteSource, WorldforkError } from "worldfork";
import {
  loadStoredScene,
  MAX_SAVED_BYTES,
  NO_PLANNER,
  RECORDING,
  type RunSetup,
  readSaved,
  type SavedRun,
  storedSettings,
  toSource,
  typeOfFile,
} from "#lab-support";
import { type Changes, pick } from "../ui/field.js";
import { report, warn } from "../ui/notices.js";
import { effectiveChanges, offeredPlanners, type Task } from "./config.js";
import { changesScene, type Json } from "./fields.js";
import { seek } from "./playback.js";
import { active, openRun } from "./run.js";
import { compact, dialog, sheet } from "./shell.js";
import type { StoredRun } from "./storage/database.js";
import { RecordingFile } from "./storage/recording-file.js";
import { unstored } from "./storage/unstored.js";
import { loadTask } from "./tasks.js";
import { type OpenedRecording, openForTimeline } from "./timeline-source.js";

async function taskOf(setup: RunSetup, name: string): Promise<Task> {
  const file = `${name.replace(/\.\w+$/, "")}.json`;
  return loadStoredScene(setup, setup.scene, (source) => loadTask(source as Json, { file }));
}

/** The file's planner, settings and seed as the forms hold them. A planner that is not here is left out. */
function changesOf(
  task: Task,
  {
    planner,
    settings,
    seed,
    conditions,
  }: NonNullable<SavedRun["driver"]> & Pick<RunSetup, "conditions">,
): Changes {
  const isKnown =
    planner === NO_PLANNER || offeredPlanners(task.scene).some(({ id }) => id === planner);
  const all = storedSettings(task.scene, planner, settings);
  const asChanges = (values: object = {}): Changes =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [`set.${key}`, String(value)]));
  return effectiveChanges(task, {
    ...asChanges(conditions),
    ...(isKnown && { planner, ...asChanges(all) }),
    ...(seed !== undefined && { seed: String(seed) }),
  });
}

/** The run takes over `source`, and closes it. */
async function openRecorded(
  source: ByteSource,
  name: string,
  origin: Pick<OpenedRecording, "link" | "file"> = {},
): Promise<void> {
  try {
    const opened = await openForTimeline(source, name, origin);
    const { setup, loss } = opened.recording;
    const task = await taskOf(setup, name);
    await openRun(task, changesOf(task, setup), { opened });
    dialog.value = undefined;
    sheet.value = compact.peek() ? "replay" : undefined;
    if (loss) warn("Part of this recording is missing", loss.message);
  } catch (error) {
    source.close?.();
    throw error;
  }
}

/** A run of the list: from this tab's memory, if not all of it is on the device. */
export function fileOf(run: StoredRun): RecordingFile {
  return unstored.peek().find(({ stored }) => stored.id === run.id) ?? new RecordingFile(run);
}

export const openStored = (run: StoredRun): Promise<void> => openRecorded(fileOf(run), run.name);

/** A file with its scene starts a run of its own. A bare one is for the scene that is open. */
export async function openSavedRun(file: Uint8Array, name: string, fresh = false): Promise<void> {
  const { setup, driver } = readSaved(file);
  const present = active.peek();
  if (setup) {
    const task = await taskOf(setup, name);
    await openRun(task, changesOf(task, setup), { file, fresh });
  } else if (!present) {
    throw new WorldforkError(
      "INVALID_ARGUMENT",
      "This file does not hold its scene. Open that first.",
    );
  } else {
    const { task, changes } = present;
    await openRun(
      task,
      driver ? { ...pick(changes, changesScene), ...changesOf(task, driver) } : changes,
      { file },
    );
  }
  dialog.value = sheet.value = undefined;
}

/** Returns false for a file that may be a scene. */
export async function openRunFile(file: File): Promise<boolean> {
  const start = new Uint8Array(await file.slice(0, 16).arrayBuffer());
  const type = typeOfFile(start);
  if (type === RECORDING.type) await openRecorded(toSource(file), file.name, { file });
  // It has one of our endings but not our header: `readSaved` throws the error that says why.
  else if (!type && /\.(wf[rsc]|fgc\w*)$/i.test(file.name)) readSaved(start);
  else if (!type) return false;
  else if (file.size > MAX_SAVED_BYTES)
    throw new WorldforkError("LIMIT_EXCEEDED", "It is too large for a state or a checkpoint.");
  else await openSavedRun(new Uint8Array(await file.arrayBuffer()), file.name);
  return true;
}

async function fetchFromThisSite(link: string): Promise<Blob> {
  const address = new URL(link, location.href);
  if (address.origin !== location.origin) {
    throw new WorldforkError("INVALID_ARGUMENT", "A link can open only a recording on this site.", {
      hint: "Download the file, and drop it on this page.",
    });
  }
  const response = await fetch(address);
  if (response.ok) return response.blob();
  throw new WorldforkError("NOT_FOUND", `The server answers ${response.status} for ${link}.`);
}

/** Reports its own failure, and returns whether the recording is open. */
export async function openLinkedRecording(link: string, frame = ""): Promise<boolean> {
  try {
    await openRecorded(toSource(await fetchFromThisSite(link)), link.replace(/.*\//, ""), { link });
    if (/^\d+$/.test(frame)) await seek(Number(frame));
    return true;
  } catch (error) {
    report("Cannot open that link", error);
    return false;
  }
}
