/** What a reload returns to. All that a link cannot hold goes into `history.state`. */
import { computed, effect, type Signal, signal } from "@preact/signals";
import type { Changes } from "../ui/field.js";
import { notify, report } from "../ui/notices.js";
import { addressOf, isBare, openAddress } from "./address.js";
import { draft } from "./draft.js";
import type { Json } from "./fields.js";
import { active, feed, openRun } from "./run.js";
import { openRunFile, openStored } from "./run-files.js";
import { holds } from "./scene-link.js";
import { mode } from "./shell.js";
import { storesRuns } from "./storage/autosave.js";
import { listRuns } from "./storage/database.js";
import { findForTab, keepForTab } from "./storage/kept.js";
import { RecordingFile } from "./storage/recording-file.js";
import { openScene } from "./tasks.js";
import type { Start } from "./worker/protocol.js";

const REST_MS = 200;

/** Each id finds a thing that the browser keeps. */
interface Place {
  isEditing?: boolean;
  /** A scene that is too large for the address. */
  large?: { id: string; file?: string; changes: Changes };
  /** The state or checkpoint that the run started from. */
  start?: string;
  /** The recording on show: a saved run, or a file. */
  saved?: string;
  file?: string;
  /** The live run, among the saved ones. */
  run?: string;
  /** The forms, with what has not been applied. */
  draft?: Changes;
}

/** Keeps each new value of `read` on the device, and gives its key. */
function keptId(name: string, former: string | undefined, read: () => unknown) {
  const thing = computed(read);
  return computed(() => {
    if (thing.value === undefined) return undefined;
    former = keepForTab(name, thing.value, former);
    return former;
  });
}

/** Browsers ignore a page that changes its history as often as a dragged slider changes the draft. */
function restedDraft(): Signal<Changes> {
  const rested = signal(draft.peek());
  effect(() => {
    const now = draft.value;
    const timer = setTimeout(() => (rested.value = now), REST_MS);
    return () => clearTimeout(timer);
  });
  active.subscribe(() => (rested.value = draft.peek()));
  return rested;
}

function keepPlace(before: Place): void {
  const rested = restedDraft();
  const address = computed(() => active.value && addressOf(active.value));
  const large = keptId("scene", before.large?.id, () => {
    const run = active.value;
    return run && !run.opened && isBare(address.value ?? "") ? run.task.scene.source : undefined;
  });
  const start = keptId("start", before.start, () => active.value?.from);
  const file = keptId(
    "recording",
    before.file,
    () => (storesRuns.value && active.value?.opened?.file) || undefined,
  );
  effect(() => {
    const run = active.value;
    const source = run?.opened?.source;
    const place: Place = run
      ? {
          large: large.value
            ? { id: large.value, file: run.task.file, changes: run.changes }
            : undefined,
          start: start.value,
          saved: source instanceof RecordingFile ? source.stored.id : undefined,
          file: file.value,
          run: feed.value?.file.stored.id,
          draft: rested.value,
        }
      : before;
    history.replaceState({ ...place, isEditing: mode.value === "edit" }, "", address.value);
  });
}

async function findSaved(id: string) {
  return (await listRuns()).find((run) => run.id === id);
}

/** Returns false if it is for the address to say what to open. */
async function openUnlinked({ large, saved, file }: Place): Promise<boolean> {
  if (large) {
    const source = await findForTab<Json>(large.id);
    await openScene(source, large.file ?? "the scene", undefined, large.changes);
  } else if (saved) {
    const run = await findSaved(saved);
    if (!run) throw new Error("That run is not among the saved ones.");
    await openStored(run);
  } else if (file) await openRunFile(await findForTab<File>(file));
  return Boolean(large ?? saved ?? file);
}

async function resume(place: Place): Promise<void> {
  const run = active.peek();
  if (run && place.start)
    await openRun(run.task, run.changes, await findForTab<Start>(place.start));
  if (place.draft) draft.value = place.draft;
  const last = place.run && (await findSaved(place.run).catch(() => undefined));
  if (!last) return;
  const watch = () => openStored(last).catch((error) => report("Cannot open that run", error));
  const actions = [{ label: "Open it", run: watch }];
  notify({ title: "Your last run is among the saved runs", tone: "info", actions });
}

/** Opens what this tab last showed, or what its address names. Returns false if there is nothing. */
export async function openPlace(): Promise<boolean> {
  const place: Place = history.state ?? {};
  const fail = (error: unknown) => void report("Cannot return to what was open", error);
  if (place.isEditing) mode.value = "edit";
  keepPlace(place);
  // A pasted link that differs only in its fragment loads no page by itself.
  addEventListener("hashchange", () => {
    if (holds("scene", location.hash) || holds("state", location.hash)) location.reload();
  });
  const isOpen = (await openUnlinked(place).catch(fail)) || (await openAddress());
  if (isOpen) await resume(place).catch(fail);
  return isOpen;
}
