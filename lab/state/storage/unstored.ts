/** Earlier runs that are not on the device. This tab keeps them, so that no new run destroys one. */
import { signal } from "@preact/signals";
import { MEMORY_BUDGET } from "#lab-support";
import type { RecordingFile } from "./recording-file.js";

const UNSTORED_BUDGET = 4 * MEMORY_BUDGET;

/** The latest first. */
export const unstored = signal<readonly RecordingFile[]>([]);

/** Throws if there is no room, since the user must then choose what goes. */
export function checkRoomFor(file: RecordingFile): void {
  const bytes = [file, ...unstored.peek()].reduce((sum, kept) => sum + kept.bytesInMemory, 0);
  if (!file.needsStoring || bytes <= UNSTORED_BUDGET) return;
  throw new Error(
    `The runs that are not stored fill their ${UNSTORED_BUDGET / 2 ** 20} MiB of memory.\nDelete some under Save / Open, or store runs on this device.`,
  );
}

export function keepIfUnstored(file: RecordingFile): void {
  if (file.needsStoring) unstored.value = [file, ...unstored.peek()];
}

export function dropUnstored(id: string): void {
  unstored.value = unstored.peek().filter(({ stored }) => stored.id !== id);
}
