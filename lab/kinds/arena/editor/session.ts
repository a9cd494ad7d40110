/** How scenes come into the editor and leave it: to and from the run, the user's list, and files. */
import { batch, computed, signal, untracked } from "@preact/signals";
import { WorldforkError } from "worldfork";
import { hashJson, sceneOfFile } from "#lab-support";
import type { Task } from "../../../state/config.js";
import { withOpenModel, writtenSource } from "../../../state/model-files.js";
import { backToLive, hold } from "../../../state/playback.js";
import { type ActiveRun, active, play } from "../../../state/run.js";
import { fileNameOf } from "../../../state/scene-link.js";
import { mode } from "../../../state/shell.js";
import { loadTask, openTask } from "../../../state/tasks.js";
import { download, pickFile, readText } from "../../../ui/files.js";
import { report } from "../../../ui/notices.js";
import { bookmark, moveBookmark } from "./bookmark.js";
import { blankArena } from "./model/additions.js";
import { type Draft, draftOf } from "./model/draft.js";
import { remarksOn } from "./model/wording.js";
import { fitPlan } from "./plan/camera.js";
import { draft, openDraft, plan, replaceDraft, slot, text, wantedView } from "./state.js";
import { listScenes, newSlot, type OwnScene, type Slot } from "./storage.js";
import { chooseTool, sketch } from "./tools.js";

/** As many as a notice shows without scrolling. */
const MAX_REMARKS = 3;

const runningSource = computed(() => active.value && writtenSource(active.value));
const runningHash = computed(() => runningSource.value && hashJson(runningSource.value));
/** The task that the draft in this slot was last the same scene as. */
const twin = signal<{ slot: Slot; task?: Task } | undefined>(undefined);
/** Whether the user has settled on the draft before the editor has seen a run. */
let isChosen = false;

const hashOf = ({ source }: Draft): string | undefined => source && hashJson(source);
const isRunning = (): boolean => (hashOf(draft.peek()) ?? "") === runningHash.peek();

/** Whether the draft is a version of the running scene, or a task for its model. */
export const isOfRun = computed(() => {
  const { source } = draft.value;
  return twin.value?.slot === slot.value || (!!source && withOpenModel(source) !== source);
});

/** Notes that the user has this draft in mind beside the running scene. */
function keepDraft(): void {
  moveBookmark({ beside: runningHash.peek() });
  if (isRunning()) twin.value = { slot: slot.peek(), task: active.peek()?.task };
}

function open(next: Draft, into = newSlot()): void {
  batch(() => {
    openDraft(next, into);
    keepDraft();
    chooseTool("select");
    fitPlan();
  });
}

export const openOwnScene = ({ id, text }: OwnScene): void => open(draftOf(text), { id, text });

/** Opens the scene of the user's that a run began from, if there is one. */
function openOrigin(run: ActiveRun): boolean {
  const [now, { task }] = [draft.peek(), run];
  const isTwin = twin.peek()?.slot === slot.peek() && twin.peek()?.task === task;
  if (isTwin && !now.isCopy && hashOf(now) === bookmark.beside) return true;
  if (task.preset) return false;
  const hash = hashJson(writtenSource({ ...run, scene: task.scene }));
  if (!now.isCopy && hashOf(now) === hash) return true;
  const origin = listScenes().find(({ text }) => hashOf(draftOf(text)) === hash);
  if (origin) openOwnScene(origin);
  return origin !== undefined;
}

/** What Setup and Rewards have changed in one's own scene becomes an edit of it. */
export function editRunningScene(): void {
  const [run, source] = [active.peek(), runningSource.peek()];
  if (!run || !source) return;
  const isOwn = openOrigin(run);
  if (!isOwn || !isRunning()) {
    // That edit would drop its comments, so a scene with any is left as it is.
    if (isOwn && !/\/[/*]/.test(text.peek())) replaceDraft({ source });
    else open({ source, isCopy: true });
  }
  keepDraft();
}

/** Saves what Setup and Rewards have changed, if the run is of one of the user's scenes. */
export function keepChanges(): void {
  const run = active.peek();
  if (!run || mode.peek() === "edit") return;
  if (isRunning()) keepDraft();
  else if (openOrigin(run)) editRunningScene();
}

export function startBlank(): void {
  open({ source: blankArena(), isCopy: true });
  wantedView.value = "plan";
  chooseTool("vehicle");
}

/** Opens the editor on a blank arena, and not on the running scene. */
export function enterBlank(): void {
  startBlank();
  isChosen = mode.peek() !== "edit";
  mode.value = "edit";
}

/** Whether a bare model is running, and the draft holds work on a task for it. */
function isForRunningModel({ source, isCopy }: Draft): boolean {
  const isBare = sceneOfFile(active.peek()?.task.file ?? "") !== undefined;
  return isBare && !isCopy && source !== undefined && withOpenModel(source) !== source;
}

function inPlanWords(error: unknown): unknown {
  const { source } = draft.peek();
  if (!source || !plan.peek() || !(error instanceof WorldforkError)) return error;
  const remarks = remarksOn(source, error.problems, MAX_REMARKS);
  const lines = remarks.map(({ subject, text }) => (subject ? `${subject}: ${text}` : text));
  return lines.length > 0 ? new Error(lines.join("\n")) : error;
}

export const isStarting = signal(false);

/** A faulty draft is reported before the run is touched. */
async function replaceRun(): Promise<boolean> {
  if (isStarting.peek()) return false;
  isStarting.value = true;
  const { source } = draft.peek();
  try {
    if (!source) throw new Error("The draft's JSON cannot be read.");
    await openTask(await loadTask(withOpenModel(source), { file: fileNameOf(source) }));
    keepDraft();
    return true;
  } catch (error) {
    report("The draft has not replaced the running scene", inPlanWords(error));
    return false;
  } finally {
    isStarting.value = false;
  }
}

/** Makes the draft the running scene, unless it is already. Returns whether it then is. */
export const applyDraft = async (): Promise<boolean> => isRunning() || replaceRun();

export async function runDraft(): Promise<void> {
  if (!(await replaceRun())) return;
  mode.value = "inspect";
  play();
}

function followRun(isOnEntry: boolean): void {
  const now = draft.peek();
  const isAhead = !now.isCopy && bookmark.beside === runningHash.peek();
  const isKept = isOnEntry
    ? isChosen || isAhead || sketch.peek().length > 0
    : isForRunningModel(now);
  // A task that is chosen from within the editor is meant for it, but a recording is not.
  if (!isOnEntry && active.peek()?.opened) mode.value = "inspect";
  else if (isKept || isRunning()) keepDraft();
  else editRunningScene();
}

/** Returns the function that leaves, which puts an edited draft in the run's place. */
export function enter(): () => void {
  const recording = active.peek()?.opened;
  hold();
  if (!recording) backToLive();
  const found = draft.peek();
  let isOnEntry = true;
  const stop = computed(() => active.value?.task).subscribe((task) =>
    untracked(() => {
      if (!task) return;
      // The first run may take long enough for the user to begin.
      isChosen ||= draft.peek() !== found;
      if (!isStarting.peek()) followRun(isOnEntry);
      isOnEntry = isChosen = false;
    }),
  );
  return () => {
    stop();
    // A recording that has been opened meanwhile is what the user is leaving for.
    const { opened = recording } = active.peek() ?? {};
    if (!draft.peek().isCopy && opened === recording) void applyDraft();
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
