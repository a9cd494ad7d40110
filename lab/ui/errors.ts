import { WorldforkError } from "worldfork";
import { messageOf } from "#lab-support";

/** What went wrong and, on a line of its own, what to do about it. */
export function describeError(error: unknown): string {
  const hint = error instanceof WorldforkError ? error.hint : undefined;
  return hint ? `${messageOf(error)}\n${hint}` : messageOf(error);
}
