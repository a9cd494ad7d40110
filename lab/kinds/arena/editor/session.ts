/** How scenes come into the editor and leave it: to and from the run, and as files. */
import { batch, computed, signal, untracked } from "@preact/signals";
import { hashJson, sceneOfFile } from "#lab-support";
import { withOpenModel, writtenSource } from "../../../state/model-files.js";
import { backToLive } from "../../../state/playback.js";
import { active, pause, play } from "../../../state/run.js";
import { fileNameOf } from "../../../state/scene-link.js";
import { mode } from "../../../state/shell.js";
import { loadTask, openTask } from "../../../state/tasks.js";
import { download, pickFile, readText } from "../../../ui/files.js";
import { report } from "../../../ui/notices.js";
import { blankArena } from "./model/additions.js";
import { type Draft, draftOf } from "./model/draft.js";
import { fitPlan } from "./plan/camera.js";
import { draft, replaceDraft, text, wantedView } from "./state.js";
import { chooseTool } from "./tools.js";

const runningScene = computed(() => active.value?.scene);
const runningSource = computed(() => active.value && writtenSource(active.value));
const runningHash = computed(() => runningSource.value && hashJson(runningSource.value));
/** The running scene's hash when the user last copied it, replaced it or chose to keep the draft. */
const acknowledged = signal<string | undefined>(undefined);
/** The draft as it was last opened or run. Leaving the editor applies only one that differs. */
let settled: Draft | undefined;
let isBuilding = false;

/** The name of the running scene, while the draft holds work on another. */
export const otherScene = computed(() =>
  acknowledged.value === runningHash.value ? undefined : runningScene.value?.name,
);

export function keepDraft(): void {
  acknowledged.value = runningHash.peek();
}

function open(next: Draft): void {
  batch(() => {
    replaceDraft(next);
    keepDraft();
    chooseTool("select");
    fitPlan();
  });
}

export function editRunningScene(): void {
  const source = runningSource.peek();
  if (source) open({ source, isCopy: true });
  settled = draft.peek();
}

export function startBlank(): void {
  open({ source: blankArena(), isCopy: true });
  wantedView.value = "plan";
  chooseTool("vehicle");
  settled = draft.peek();
}

/** Opens the editor on the work that it holds, or else on a blank arena. */
export function startBuilding(): void {
  if (draft.peek().isCopy) startBlank();
  isBuilding = mode.peek() !== "edit";
  mode.value = "edit";
}

function isRunning({ source }: Draft): boolean {
  return source !== undefined && hashJson(source) === runningHash.peek();
}

/** Whether a bare model is running, and the draft holds work on a task for it. */
function isForRunningModel({ source, isCopy }: Draft): boolean {
  const isBare = sceneOfFile(active.peek()?.task.file ?? "") !== undefined;
  return isBare && !isCopy && source !== undefined && withOpenModel(source) !== source;
}

/** A faulty draft throws before the run is touched. */
async function apply(): Promise<boolean> {
  const { source } = draft.peek();
  try {
    if (!source) throw new Error("The draft's JSON cannot be read.");
    await openTask(await loadTask(withOpenModel(source), { file: fileNameOf(source) }));
    keepDraft();
    return true;
  } catch (error) {
    report("The draft has not replaced the running scene", error);
    return false;
  }
}

export const isStarting = signal(false);

export async function runDraft(): Promise<void> {
  if (isStarting.peek()) return;
  isStarting.value = true;
  if (await apply()) {
    settled = draft.peek();
    mode.value = "inspect";
    play();
  }
  isStarting.value = false;
}

/** Returns the function that leaves, which puts an edited draft in the run's place. */
export function enter(): () => void {
  pause();
  backToLive();
  settled = draft.peek();
  let isFirst = true;
  const stop = computed(() => active.value?.task).subscribe((task) =>
    untracked(() => {
      if (!task || isStarting.peek()) return;
      // A task that is chosen from within the editor is meant for it, but a recording is not.
      if (!isFirst && active.peek()?.opened) mode.value = "inspect";
      else if (isRunning(draft.peek()) || (!isFirst && isForRunningModel(draft.peek())))
        keepDraft();
      else if (!isFirst || (draft.peek().isCopy && !isBuilding)) editRunningScene();
      else if (isBuilding) keepDraft();
      isFirst = isBuilding = false;
    }),
  );
  return () => {
    stop();
    const now = draft.peek();
    if (now !== settled && !isRunning(now) && !active.peek()?.opened) void apply();
  };
}

/** Takes a faulty file too, so that it can be fixed here. */
export async function importFile(): Promise<void> {
  const file = await pickFile(".json,.jsonc");
  if (!file) return;
  try {
    const contents = await readText(file);
    if (contents.includes("\0")) throw new Error("It is not a text file.");
    open(draftOf(contents));
  } catch (error) {
    report(`Cannot import ${file.name}`, error);
  }
}

export const exportFile = (): void => download(fileNameOf(draft.peek().source), text.peek());
