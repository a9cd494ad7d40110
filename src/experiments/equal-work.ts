/**
 * Equal settings are not equal work: rounds, shrinking populations, worlds that end and paths of
 * several moves all change it. So work is measured as a run goes, and `walkers` is fitted to it.
 * A planner with a steady cost keeps its first fit, and its trial is a plain run. One that spends
 * in bursts is told what is left of the whole trial's work, and fits its own settings.
 */
import type * as z from "zod";
import { MAX_WORLDS } from "../core/batch.js";
import { clamp } from "../core/math.js";
import { sum } from "../core/numbers.js";
import type { Planner } from "../core/planner.js";
import { algorithmsOf } from "../planners/catalogue.js";
import type { Settings } from "../planners/search.js";
import { describeSettings } from "../planners/settings.js";
import type { Run } from "../runs/run.js";

/** Work within this share of the target is equal. */
export const WORK_TOLERANCE = 0.05;
/** Decisions that are made only to measure their cost, and count in no result. */
const MOST_PILOTS = 8;
/** Work spent too early or too late is evened out over this many frames. */
const SETTLING_FRAMES = 120;

export const isEqualWork = (work: number, target: number): boolean =>
  Math.abs(work - target) <= WORK_TOLERANCE * target;

/** Undefined if there is no target, or the driver has no walkers to fit. */
export async function govern(
  run: Run,
  schema: z.ZodObject,
  target: number | undefined,
  maxFrames: number,
): Promise<Governor | undefined> {
  if (target === undefined || typeof run.planner?.settings.walkers !== "number") return undefined;
  const { min = 1, max = MAX_WORLDS } = describeSettings(schema).walkers;
  const governor = new Governor(run, run.planner, { target, maxFrames, min, max });
  await governor.calibrate();
  return governor;
}

/** A feedback controller that holds a run's work at its target by changing the number of walkers. */
class Governor {
  /** The fewest and the most walkers so far. */
  used: [number, number] = [0, 0];
  /** Σ walkers × frames executed under their plans, up to frame `counted`. */
  private walkerFrames = 0;
  private counted = 0;
  private isSteering = false;
  private readonly settings: Planner["settings"];

  constructor(
    private readonly run: Run,
    private planner: Planner,
    private readonly limits: { target: number; maxFrames: number; min: number; max: number },
  ) {
    this.settings = planner.settings;
  }

  async calibrate(): Promise<void> {
    const { run } = this;
    let [walkerFrames, simulated] = [0, 0];
    for (let pilot = 0; pilot < MOST_PILOTS && !(await this.allot()); pilot++) {
      const plan = this.planner.plan(run.world.snapshot(0), { seed: run.seed + pilot });
      this.planner.reset();
      // The first pilot may have had far more or fewer walkers, at another cost each, so it is dropped.
      if (pilot === 1) [walkerFrames, simulated] = [0, 0];
      walkerFrames += this.walkers * sum(plan.path.map(({ frames }) => frames));
      simulated += plan.simulatedFrames;
      if (!simulated || !(await this.resize((this.limits.target * walkerFrames) / simulated)))
        break;
    }
    this.used = [this.walkers, this.walkers];
  }

  /** Before each decision. */
  async adjust(): Promise<void> {
    const { frames, simulatedFrames } = this.run.totals;
    const { target, maxFrames } = this.limits;
    this.walkerFrames += this.walkers * (frames - this.counted);
    this.counted = frames;
    if (simulatedFrames === 0) return;
    if (await this.allot()) return this.noteWalkers();
    this.isSteering ||= !isEqualWork(simulatedFrames / frames, target);
    if (!this.isSteering) return;
    const excess = simulatedFrames - target * frames;
    const wanted = target - excess / Math.min(SETTLING_FRAMES, maxFrames - frames);
    // The bounds keep one costly decision from starving the next.
    const work = clamp(wanted, target / 2, target * 1.5);
    await this.resize((work * this.walkerFrames) / simulatedFrames);
    this.noteWalkers();
  }

  private noteWalkers(): void {
    this.used = [Math.min(this.used[0], this.walkers), Math.max(this.used[1], this.walkers)];
  }

  /** Lets a planner with `fitWork` choose its next settings. False for any other. */
  private async allot(): Promise<boolean> {
    const { scene, totals, plan } = this.run;
    const { target, maxFrames } = this.limits;
    const simulatedFrames = target * maxFrames - totals.simulatedFrames;
    const left = { simulatedFrames, frames: maxFrames - totals.frames, work: target, plan };
    const fitted = algorithmsOf(scene).get(this.planner.id)?.fitWork?.(this.settings, left);
    if (fitted) await this.replace(fitted);
    return fitted !== undefined;
  }

  private get walkers(): number {
    return this.planner.settings.walkers as number;
  }

  /** Replaces the planner with one of about `wanted` walkers. False if it has that many already. */
  private async resize(wanted: number): Promise<boolean> {
    const walkers = clamp(Math.round(wanted), this.limits.min, this.limits.max);
    if (walkers === this.walkers) return false;
    const elites = Number(this.settings.elites) > walkers && { elites: walkers };
    await this.replace({ ...elites, walkers });
    return true;
  }

  private async replace(changes: Settings): Promise<void> {
    const { run, planner: old, settings } = this;
    run.planner = this.planner = await run.createPlanner({ ...settings, ...changes });
    try {
      const warmStart = old.warmStart();
      if (warmStart) this.planner.setWarmStart(warmStart);
    } catch {
      // This planner's warm start depends on the number of walkers, so the next decision starts cold.
    }
    old.dispose();
  }
}
