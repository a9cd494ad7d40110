/** When the live run's recording goes to the device, and what happens if it cannot. */
import { signal } from "@preact/signals";
import { MEMORY_BUDGET } from "#lab-support";
import { describeError } from "../../ui/errors.js";
import { preference } from "../../ui/preferences.js";
import type { Piece, RecordingFile } from "./recording-file.js";

export type Choice = "retry" | "cancel" | "continue";

export const storesRuns = preference<boolean>("storeRuns", true);
export const keepsAllTrees = preference<boolean>("keepAllTrees", false);
/** Whether the live recording holds as much memory as it may. */
export const isMemoryFull = signal(false);
/** A failure to store, which waits for the user's choice. */
export const storageFailure = signal<
  { file: RecordingFile; message: string; choose(choice: Choice): void } | undefined
>(undefined);

let asking: Promise<Choice> | undefined;

function ask(file: RecordingFile, error: unknown): Promise<Choice> {
  asking ??= new Promise<Choice>((choose) => {
    storageFailure.value = { file, message: describeError(error), choose };
  }).finally(() => {
    storageFailure.value = asking = undefined;
  });
  return asking;
}

/** Stores a run that has moved at all. Returns false if that failed and the user cancelled. */
export async function autosave(file: RecordingFile): Promise<boolean> {
  while (storesRuns.peek() && !file.isAbandoned && file.frames > 1 && file.bytesInMemory > 0) {
    const choice = await file.store().catch((error) => ask(file, error));
    if (choice === "cancel") return false;
    if (choice === "continue") file.isAbandoned = true;
  }
  return true;
}

/** Takes a piece of the live recording, if there is one; stores what it can, and checks memory. */
export async function storeWithinBudget(file: RecordingFile, piece?: Piece): Promise<void> {
  const checkBudget = (): void => {
    isMemoryFull.value = file.bytesInMemory >= MEMORY_BUDGET;
  };
  if (piece) file.add(piece);
  checkBudget();
  await autosave(file);
  checkBudget();
}
