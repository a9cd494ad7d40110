/** Sees a design through to its report, wherever the trials run and wherever they are kept. */

import { messageOf } from "../core/errors.js";
import type { Scene } from "../core/scene.js";
import { cellsOf, type Design } from "./design.js";
import { createReport, type Ending, type Report, resultOf } from "./report/report.js";
import type { TrialResult } from "./report/summary.js";
import { jobOf, type Outcome, runTrial, type Trial, type TrialJob } from "./trial.js";
import { asItWasRun } from "./variants.js";

export type Answer = Trial | { error: string };

export interface Work {
  /** The trials still to run, by their number in the design. */
  jobs: ReadonlyMap<number, TrialJob>;
  /** Once for each of them. When it returns, the answer is safe. */
  finish(index: number, answer: Answer): void;
  signal?: AbortSignal;
}

export type Runner = (work: Work) => Promise<void>;

export interface Store {
  /** What earlier runs of the same experiment have finished. */
  readonly finished: ReadonlyMap<number, Outcome>;
  add(index: number, trial: Trial): void;
  complete(report: Report): void;
}

export interface Progress {
  /** Failed trials and those of earlier runs included. */
  done: number;
  total: number;
  /** The one that has just ended. Missing in the first call, which comes before any has begun. */
  trial?: TrialResult;
}

export interface ConductOptions {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export async function conduct(
  design: Design,
  scenes: readonly Scene[],
  runner: Runner,
  store: Store | undefined,
  { signal, onProgress }: ConductOptions,
): Promise<Report> {
  const cells = cellsOf(design);
  const endings: Ending[] = [];
  const jobs = new Map<number, TrialJob>();
  const variants = scenes.map(() => [...design.variants]);
  for (const [index, { sceneIndex, variantIndex }] of cells.entries()) {
    const outcome = store?.finished.get(index);
    if (!outcome) continue;
    endings[index] = outcome;
    const variant = variants[sceneIndex][variantIndex];
    if (variant !== design.variants[variantIndex]) continue;
    variants[sceneIndex][variantIndex] = asItWasRun(scenes[sceneIndex], variant, outcome.settings);
  }
  for (const [index, cell] of cells.entries()) {
    const variant = variants[cell.sceneIndex][cell.variantIndex];
    if (!endings[index]) jobs.set(index, { ...jobOf(design, cell), variant });
  }
  const total = cells.length;
  let done = total - jobs.size;
  function finish(index: number, answer: Answer): void {
    // A failure is not stored, so the next run tries again.
    if ("outcome" in answer) store?.add(index, answer);
    endings[index] = "outcome" in answer ? answer.outcome : answer;
    done++;
    onProgress?.({ done, total, trial: resultOf(design, cells[index], index, endings[index]) });
  }
  signal?.throwIfAborted();
  onProgress?.({ done, total });
  if (jobs.size > 0) await runner({ jobs, finish, signal });
  const report = createReport(design, endings);
  store?.complete(report);
  return report;
}

/** Runs one trial after the other on this thread, and lets its events through now and then. */
export function runHere(sceneOf: (job: TrialJob) => Scene): Runner {
  return async ({ jobs, finish, signal }) => {
    const rest = async (): Promise<void> => {
      await new Promise((resolve) => setTimeout(resolve));
      signal?.throwIfAborted();
    };
    for (const [index, job] of jobs) {
      const answer = await runTrial(sceneOf(job), job, { rest }).catch(failure);
      await rest();
      finish(index, answer);
    }
  };
}

export const failure = (error: unknown): Answer => ({ error: messageOf(error) });
