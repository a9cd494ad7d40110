/** When the live run's recording goes to the device, and what happens if it cannot. */
import { signal } from "@preact/signals";
import { MEMORY_BUDGET } from "#lab-support";
import { describeError } from "../../ui/errors.js";
import { preference } from "../../ui/preferences.js";
import type { RecordingFile } from "./recording-file.js";

export type Choice = "retry" | "cancel" | "continue";

export const storesRuns = preference<boolean>("storeRuns", true);
export const keepsAllTrees = preference<boolean>("keepAllTrees", false);
/** Whether the live recording holds as much memory as it may. */
export const isMemoryFull = signal(false);
/** A failure to store, which waits for the user's choice. */
export const storageFailure = signal<
  { file: RecordingFile; message: string; choose(choice: Choice): void } | undefined
>(undefined);

/** Whether the device has been at one piece for seconds. */
export const isStoringBehind = signal(false);

/** Ticks are counted, not timed, so a page that was frozen or asleep raises no alarm. */
const TICK_MS = 500;
const MAX_TICKS = 5;

let asking: Promise<Choice> | undefined;

function ask(file: RecordingFile, error: unknown): Promise<Choice> {
  asking ??= new Promise<Choice>((choose) => {
    storageFailure.value = { file, message: describeError(error), choose };
  }).finally(() => {
    storageFailure.value = asking = undefined;
  });
  return asking;
}

async function storeWatched(file: RecordingFile): Promise<void> {
  let ticks = 0;
  const timer = setInterval(() => {
    if (++ticks >= MAX_TICKS) isStoringBehind.value = true;
  }, TICK_MS);
  try {
    await file.store();
  } finally {
    clearInterval(timer);
    if (ticks >= MAX_TICKS) isStoringBehind.value = false;
  }
}

/** Stores a run that has moved at all. Returns false if that failed and the user cancelled. */
export async function autosave(file: RecordingFile): Promise<boolean> {
  while (storesRuns.peek() && !file.isAbandoned && file.needsStoring) {
    const choice = await storeWatched(file).catch((error) => ask(file, error));
    if (choice === "cancel") return false;
    if (choice === "continue") file.isAbandoned = true;
  }
  return true;
}

/** Stores what it can of the live recording, and checks memory. */
export async function storeWithinBudget(file: RecordingFile): Promise<void> {
  const checkBudget = (): void => {
    isMemoryFull.value = file.bytesInMemory >= MEMORY_BUDGET;
  };
  checkBudget();
  await autosave(file);
  checkBudget();
}
