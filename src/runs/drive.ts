/** The one loop that drives a run: on the command line, from Python, in trials and in the Lab. */
import { Clock } from "./clocks.js";
import type { Run } from "./run.js";

export interface DriveOptions {
  /** The count of `run.totals.frames` to stop at. It also stops when the world ends. */
  until?: number;
  /** Asked before each piece of work. */
  isDone?(): boolean;
  /** Does the next piece of work, and returns the milliseconds until there is more. Default: no waiting. */
  clock?: Pick<Clock, "tick">;
  /** Awaited before a decision begins. */
  beforeDecision?(): Promise<void>;
  /** The longest time between two calls of `rest`, unless one piece of work takes longer. */
  sliceMs?: number;
  /**
   * The host's turn: to hear events, show progress or save. It must wait `ms` if the clock asks
   * for that. What it throws ends the drive.
   */
  rest?(ms: number): unknown;
}

export async function driveRun(run: Run, options: DriveOptions = {}): Promise<void> {
  const { until = Infinity, isDone, beforeDecision, sliceMs = 20, rest } = options;
  const clock = options.clock ?? Object.assign(new Clock(run), { speed: Infinity });
  let sliceEnd = performance.now() + sliceMs;
  while (run.totals.frames < until && !run.terminal && !isDone?.()) {
    if (beforeDecision && run.needsPlan && !run.isThinking) await beforeDecision();
    const wait = clock.tick();
    if (run.pendingAnswer) await atMost(sliceMs, run.pendingAnswer);
    if (wait === 0 && performance.now() < sliceEnd) continue;
    await rest?.(wait);
    sliceEnd = performance.now() + sliceMs;
  }
}

/** Drives for about `sliceMs`. True once there is no more to do before the frame `until`. */
export async function driveSlice(run: Run, until: number, sliceMs: number): Promise<boolean> {
  let isSliceOver = false;
  const rest = () => (isSliceOver = true);
  await driveRun(run, { until, isDone: () => isSliceOver, sliceMs, rest });
  return !isSliceOver;
}

function atMost(ms: number, event: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    void event.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
