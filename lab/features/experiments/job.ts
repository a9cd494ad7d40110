import { Job } from "../../state/job.js";
import { warnBeforeLeaving } from "../../state/unsaved.js";
import type { Tasks } from "./worker.js";
import workerUrl from "./worker.ts?entry";

/** Leaving the page would lose its work so far, or a `result` that is not stored. */
export function createJob(failure: string, result?: { isUnsaved: boolean }): Job<Tasks> {
  const job = new Job<Tasks>(workerUrl, failure);
  if (result) warnBeforeLeaving(() => job.progress.peek() !== undefined || result.isUnsaved);
  return job;
}
