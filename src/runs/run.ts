import type { Batch, Inspection } from "../core/batch.js";
import { WorldforkError } from "../core/errors.js";
import type { Move, Plan, Planner } from "../core/planner.js";
import { show } from "../core/problems.js";
import type { Goal, Scene } from "../core/scene.js";
import { ActionSpace } from "../planners/actions.js";
import { createPlanner, NO_PLANNER } from "../planners/catalogue.js";
import { NO_SETTINGS, requireSettings } from "../planners/settings.js";
import { choosePlanner } from "./choose.js";

export interface RunOptions {
  /** A planner's id, or `none` to hold the neutral action. By default the scene decides. */
  planner?: string;
  /** They override those that the scene recommends. */
  settings?: Readonly<Record<string, unknown>>;
  /** Seeds the world; decision k is seeded with `seed + k`. Default: `settings.seed`, or 7. */
  seed?: number;
  /** Threads for the planner to use at most. Default: `settings.threads`, or 1. */
  threads?: number;
  /** Default: the scene's. With none at all, a run succeeds as long as its world lives. */
  goal?: Goal;
  /** Whether the planner keeps its sampled futures for drawing. */
  futures?: boolean;
}

/** One executed frame. */
export interface Frame {
  action: Float32Array;
  reward: number;
  /** In the order of `scene.rewardTerms`. */
  terms: Float32Array;
  contacts: number;
  terminal: boolean;
}

export interface RunSummary {
  scene: string;
  planner: string;
  seed: number;
  threads: number;
  frames: number;
  reward: number;
  terminal: boolean;
  success: boolean;
  metrics: Record<string, number>;
  hash: string;
  decisions: number;
  simulatedFrames: number;
  /** Wall time. It is only reported, and decides nothing. */
  planningMs: number;
}

export async function createRun(scene: Scene, options: RunOptions = {}): Promise<Run> {
  const { id, settings } = choosePlanner(scene, options.planner, options.settings);
  const threads = options.threads ?? settings.threads;
  const seed = options.seed ?? settings.seed ?? 7;
  const planner =
    id === NO_PLANNER ? undefined : await createPlanner(id, scene, { ...settings, seed, threads });
  if (!planner) requireSettings(id, NO_SETTINGS, { ...settings, seed, threads });
  let world: Batch | undefined;
  try {
    world = await scene.createBatch({ seed: Number(seed) });
    return new Run(scene, world, planner, { ...options, seed: Number(seed) });
  } catch (error) {
    planner?.dispose();
    world?.dispose();
    throw error;
  }
}

function checkGoal({ metric, target }: Goal, world: Inspection): void {
  const known = [...Object.keys(world.metrics), "survival", "reward"];
  const refuse = (fault: string): never => {
    throw new WorldforkError("INVALID_ARGUMENT", `The goal's ${fault}.`);
  };
  if (!known.includes(metric)) refuse(`metric is ${show(metric)}; expected ${known.join(", ")}`);
  if (!Number.isFinite(target)) refuse(`target is ${show(target)}; expected a number`);
}

/** One world, driven frame by frame by a planner or a person. */
export class Run {
  readonly seed: number;
  readonly goal?: Goal;
  /** The latest decision. */
  plan?: Plan;
  /** Frames run when the goal was first reached. */
  goalFrame?: number;
  terminal: boolean;
  readonly totals = {
    frames: 0,
    reward: 0,
    contacts: 0,
    decisions: 0,
    simulatedFrames: 0,
    planningMs: 0,
  };
  private readonly neutral: Float32Array;
  private readonly futures?: boolean;
  /** What is left of the plan, last move first. */
  private moves: Move[] = [];
  private thinking = false;

  constructor(
    readonly scene: Scene,
    readonly world: Batch,
    readonly planner: Planner | undefined,
    options: RunOptions & { seed: number },
  ) {
    this.seed = options.seed;
    this.goal = options.goal ?? scene.goal;
    this.futures = options.futures;
    this.neutral = new ActionSpace(scene.channels).neutral();
    const start = world.inspect(0);
    if (this.goal) checkGoal(this.goal, start);
    this.terminal = start.terminal;
    this.testGoal();
  }

  get success(): boolean {
    return this.goal ? this.goalFrame !== undefined : !this.terminal;
  }

  /** Whether the next frame needs a decision first. */
  get needsPlan(): boolean {
    return this.planner !== undefined && this.moves.length === 0 && !this.terminal;
  }

  /** Does a small piece of the planning that the next frame needs. True once none is left. */
  think(): boolean {
    const { planner, totals } = this;
    if (!planner || !this.needsPlan) return true;
    const started = performance.now();
    if (!this.thinking) {
      const seed = (this.seed + totals.decisions) >>> 0;
      planner.begin(this.world.snapshot(0), { seed, futures: this.futures });
      this.thinking = true;
    }
    if (planner.advance()) this.follow(planner.result());
    totals.planningMs += performance.now() - started;
    return !this.thinking;
  }

  /** Takes a plan for the present world, in place of what is left of the last one. */
  follow(plan: Plan): void {
    this.plan = plan;
    this.moves = plan.path.map((move) => ({ ...move })).reverse();
    this.thinking = false;
    this.totals.decisions++;
    this.totals.simulatedFrames += plan.simulatedFrames;
  }

  /** Runs one frame under the plan, thinking first if need be. An `action` overrules the plan. */
  step(action?: ArrayLike<number>): Frame {
    if (this.terminal) throw new WorldforkError("WRONG_ORDER", "This run's world has ended.");
    if (!action) while (!this.think());
    const move = this.moves.at(-1);
    const held = action ?? move?.action ?? this.neutral;
    const { reward, terms, contacts, terminal } = this.world.step(held, 1);
    if (action) this.dropPlan();
    else if (move && --move.frames === 0) this.moves.pop();
    this.terminal = terminal[0] === 1;
    this.totals.frames++;
    this.totals.reward += reward[0];
    this.totals.contacts += contacts[0];
    this.testGoal();
    return {
      action: Float32Array.from(held),
      reward: reward[0],
      terms: terms.slice(),
      contacts: contacts[0],
      terminal: this.terminal,
    };
  }

  /** Continues from another world, with a fresh plan. The totals go on counting. */
  restore(snapshot: Uint8Array): void {
    this.world.restore(snapshot);
    this.terminal = this.world.inspect(0).terminal;
    this.planner?.reset();
    this.dropPlan();
    this.testGoal();
  }

  summary(): RunSummary {
    const { frames, reward, decisions, simulatedFrames, planningMs } = this.totals;
    return {
      scene: this.scene.name,
      planner: this.planner?.id ?? NO_PLANNER,
      seed: this.seed,
      threads: (this.planner ?? this.world).threads,
      frames,
      reward,
      terminal: this.terminal,
      success: this.success,
      metrics: this.world.inspect(0).metrics,
      hash: this.world.hash(0),
      decisions,
      simulatedFrames,
      planningMs,
    };
  }

  dispose(): void {
    this.planner?.dispose();
    this.world.dispose();
  }

  private dropPlan(): void {
    this.moves = [];
    this.thinking = false;
  }

  private testGoal(): void {
    const { goal, totals } = this;
    if (!goal || this.goalFrame !== undefined || this.terminal) return;
    if (this.measure(goal.metric) >= goal.target) this.goalFrame = totals.frames;
  }

  private measure(metric: string): number {
    if (metric === "survival") return this.totals.frames;
    return metric === "reward" ? this.totals.reward : this.world.inspect(0).metrics[metric];
  }
}
