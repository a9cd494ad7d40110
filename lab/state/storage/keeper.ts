/** When the live run's recording goes to the device, and what happens if it cannot. */
import { signal } from "@preact/signals";
import { MEMORY_BUDGET } from "#lab-support";
import { describeError } from "../../ui/errors.js";
import { preference } from "../../ui/preferences.js";
import type { Piece, Tape } from "./tape.js";

export type Choice = "retry" | "cancel" | "continue";

export const storesRuns = preference<boolean>("storeRuns", true);
export const keepsAllTrees = preference<boolean>("keepAllTrees", false);
/** Whether the live recording holds as much memory as it may. */
export const isMemoryFull = signal(false);
/** A failure to store, which waits for the user's choice. */
export const trouble = signal<
  { tape: Tape; message: string; choose(choice: Choice): void } | undefined
>(undefined);

let asking: Promise<Choice> | undefined;

function ask(tape: Tape, error: unknown): Promise<Choice> {
  asking ??= new Promise<Choice>((choose) => {
    trouble.value = { tape, message: describeError(error), choose };
  }).finally(() => {
    trouble.value = asking = undefined;
  });
  return asking;
}

/** Stores a run that has moved at all. Returns false if that failed and the user cancelled. */
export async function keep(tape: Tape): Promise<boolean> {
  while (storesRuns.peek() && !tape.isAbandoned && tape.frames > 1 && tape.bytesInMemory > 0) {
    const choice = await tape.store().catch((error) => ask(tape, error));
    if (choice === "cancel") return false;
    if (choice === "continue") tape.isAbandoned = true;
  }
  return true;
}

/** Takes a piece of the live recording, if there is one, and sees to storage and the budget. */
export async function tend(tape: Tape, piece?: Piece): Promise<void> {
  const checkBudget = (): void => {
    isMemoryFull.value = tape.bytesInMemory >= MEMORY_BUDGET;
  };
  if (piece) tape.add(piece);
  checkBudget();
  await keep(tape);
  checkBudget();
}
