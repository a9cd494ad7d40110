/** Measures a run for the page, and holds what the page has not fetched yet. */
import type { Frame, Futures, Planner, Run } from "worldfork";
import { type Decision, MAX_SAMPLES, SAMPLE_SECONDS, type Update } from "./protocol.js";

const PACE_WINDOW_MS = 1000;

export class Telemetry {
  action: Float32Array;
  decision?: Decision;
  pace?: number;
  private futures?: Futures;
  private samples: number[][] = [];
  private hasRewound = false;
  private lastSample: { frames: number; termTotals: readonly number[] };
  private lastPace = { frames: 0, at: 0 };
  private plannedMs = 0;

  constructor({ scene, totals, termTotals }: Run) {
    this.action = new Float32Array(scene.channels.length);
    this.lastSample = { frames: totals.frames, termTotals };
    this.plannedMs = totals.planningMs;
  }

  /** Call when the run starts to move, so that a pause does not count as slowness. */
  startPace({ totals }: Run): void {
    this.lastPace = { frames: totals.frames, at: performance.now() };
  }

  /** All that it has measured is of a future that has been given up. */
  rewind({ totals, termTotals }: Run): void {
    this.lastSample = { frames: totals.frames, termTotals };
    this.samples = [];
    this.decision = this.futures = undefined;
    this.hasRewound = true;
  }

  addFrame(run: Run, { action }: Frame): void {
    const { termTotals } = run;
    const { frames } = run.totals;
    const { dt } = run.scene;
    this.action = action;

    const seconds = (frames - this.lastSample.frames) * dt;
    if (seconds > SAMPLE_SECONDS - dt / 2) {
      const before = this.lastSample.termTotals;
      const rates = termTotals.map((total, term) => (total - before[term]) / seconds);
      if (this.samples.push([frames * dt, ...rates]) > MAX_SAMPLES) this.samples.shift();
      this.lastSample = { frames, termTotals };
    }
    const elapsed = performance.now() - this.lastPace.at;
    if (elapsed >= PACE_WINDOW_MS) {
      this.pace = (1000 * (frames - this.lastPace.frames) * dt) / elapsed;
      this.startPace(run);
    }
  }

  /** `futures` is undefined for a missed deadline. */
  addPlan({ planner, plan, totals }: Run, futures: Futures | undefined): void {
    const ms = totals.planningMs - this.plannedMs;
    this.plannedMs = totals.planningMs;
    if (!planner || !plan || !futures) return;
    this.decision = { ms, simulatedFrames: plan.simulatedFrames, budget: 0, risk: planner.risk() };
    this.addSearch(planner, futures);
  }

  /** A look at a search, finished or not. */
  addSearch(planner: Planner, futures = planner.futures()): void {
    const { ms = 0, simulatedFrames = 0, risk } = this.decision ?? {};
    const wave = planner.wave?.figures();
    const explorer = planner.explorer?.figures();
    this.decision = { ms, simulatedFrames, risk, budget: planner.progress, wave, explorer };
    this.futures = futures;
  }

  take(): Pick<Update, "futures" | "samples" | "hasRewound"> {
    const { futures, samples, hasRewound } = this;
    this.hasRewound = false;
    this.futures = undefined;
    this.samples = [];
    return { futures, samples, hasRewound };
  }
}
