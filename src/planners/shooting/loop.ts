/**
 * The loop of the shooting planners: sample action sequences, roll them out from the root, score
 * them, update, repeat. A sequence is [step][channel], in units that run from −1 to 1 across each
 * channel's range.
 *
 * One `advance` samples and rolls out a few whole sequences, so no world outlives it and the
 * results do not depend on how a round is cut up.
 */
import type { Batch, RolloutResult } from "../../core/batch.js";
import { WorldforkError } from "../../core/errors.js";
import { clamp } from "../../core/math.js";
import { sum } from "../../core/numbers.js";
import type { Futures, Move, NumberArray } from "../../core/planner.js";
import { tracePointsOf } from "../../core/scene.js";
import {
  type Context,
  type Decision,
  isWithin,
  type Root,
  type Search,
  type SearchState,
} from "../search.js";
import { SampledFutures } from "./futures.js";

/** The most numbers in all sequences together: 128 MiB. */
const MAX_NUMBERS = 1 << 25;
/** Frames × agents in one `advance`: at most some tens of milliseconds. */
const WORK_PER_ADVANCE = 1 << 15;
/** Kernels step this many worlds at once, so a thread should get no fewer. */
const LANES = 4;

interface ShootingSettings {
  walkers: number;
  horizon: number;
  frames: number;
  search_iterations: number;
  /** The weight of step t's reward in a score is discountᵗ. Default 1. */
  discount?: number;
  /** The weight of `lastingLoss` in a score. Default 0. */
  pessimism?: number;
}

export interface Round {
  readonly sequences: readonly Float32Array[];
  readonly scores: Float64Array;
  /** The indices of this round's sequences from best to worst; ties go to the lower index. */
  readonly ranking: readonly number[];
}

export interface Strategy {
  /** All that the strategy remembers. Checkpoints store these names for ever. */
  readonly state: Record<string, NumberArray>;
  begin(warm: boolean): void;
  /** Sequences in a round; by default `walkers`. */
  population?(round: number): number;
  /** Writes sequence `index` of a round. Values beyond ±1 are simulated as ±1. */
  sample(sequence: Float32Array, index: number, round: number): void;
  update(round: Round): void;
  /** The sequence whose first action to execute, given the best of all finished rounds, if any. */
  choose(best: Float32Array | undefined): Float32Array;
}

export async function shoot(
  context: Context,
  settings: ShootingSettings,
  createStrategy: (length: number) => Strategy,
): Promise<Search> {
  const { walkers, horizon, frames } = settings;
  const length = horizon * context.space.size;
  if (walkers * length > MAX_NUMBERS) {
    throw new WorldforkError(
      "LIMIT_EXCEEDED",
      `walkers × horizon × channels is ${walkers * length}; the limit is ${MAX_NUMBERS}.`,
      { hint: "Lower walkers or horizon." },
    );
  }
  // The batch is as large as one `advance`: an even share of a round, in whole groups per thread.
  const work = horizon * frames * Math.max(1, context.scene.agents.length);
  const advances = Math.ceil((walkers * work) / (WORK_PER_ADVANCE * context.threads));
  const group = LANES * context.threads;
  const worlds = Math.min(walkers, group * Math.ceil(walkers / advances / group));
  return new Shooting(context, settings, await context.createBatch(worlds), createStrategy(length));
}

class Shooting implements Search {
  private readonly counters = { round: 0, sampled: 0, bestScore: 0, bestReward: 0 };
  private readonly samples: Float32Array;
  private readonly sequences: Float32Array[];
  private readonly scores: Float64Array;
  /** The scores without the discount. */
  private readonly rewards: Float64Array;
  private readonly best: Float32Array;
  private readonly actions: Float32Array;
  private readonly frames: Int32Array;
  private readonly sampledFutures: SampledFutures;

  constructor(
    private readonly context: Context,
    private readonly settings: ShootingSettings,
    private readonly batch: Batch,
    private readonly strategy: Strategy,
  ) {
    const { walkers, horizon } = settings;
    const length = horizon * context.space.size;
    this.samples = new Float32Array(walkers * length);
    this.sequences = split(this.samples, walkers);
    this.scores = new Float64Array(walkers);
    this.rewards = new Float64Array(walkers);
    this.best = new Float32Array(length);
    this.actions = new Float32Array(batch.worlds * length);
    this.frames = new Int32Array(batch.worlds);
    this.sampledFutures = new SampledFutures(settings, tracePointsOf(context.scene));
  }

  get done(): boolean {
    return this.counters.round >= this.settings.search_iterations;
  }

  get progress(): number {
    const { round, sampled } = this.counters;
    return (round + sampled / this.roundSize) / this.settings.search_iterations;
  }

  get carried(): Strategy["state"] {
    return this.strategy.state;
  }

  private get roundSize(): number {
    return this.strategy.population?.(this.counters.round) ?? this.settings.walkers;
  }

  begin(_: Root, { warm, futures }: { warm: boolean; futures: boolean }): void {
    Object.assign(this.counters, { round: 0, sampled: 0, bestScore: 0, bestReward: 0 });
    this.sampledFutures.clear(futures);
    this.strategy.begin(warm);
  }

  advance(root: Root): number {
    const { batch, counters, roundSize, sequences } = this;
    const first = counters.sampled;
    const count = Math.min(batch.worlds, roundSize - first);
    for (let i = 0; i < count; i++) {
      this.strategy.sample(sequences[first + i], first + i, counters.round);
      this.context.space.fromUnits(sequences[first + i], this.actions, i * this.best.length);
    }
    batch.restore(root.snapshot);
    const result = batch.rollout(this.actions, {
      steps: this.settings.horizon,
      frames: this.frames.fill(this.settings.frames).fill(0, count),
      trace: this.sampledFutures.wants(first),
    });
    this.score(result, first, count);
    this.sampledFutures.keep(result, first, count);
    counters.sampled += count;
    if (counters.sampled === roundSize) this.finishRound();
    return sum(result.frames);
  }

  result(): Decision {
    const best = this.counters.round > 0 ? this.best : undefined;
    return {
      path: this.moves(this.strategy.choose(best), 1),
      best: best && {
        path: this.moves(best, this.settings.horizon),
        reward: this.counters.bestReward,
      },
    };
  }

  futures(root: Root): Futures {
    return this.sampledFutures.toFutures(root);
  }

  state(): SearchState {
    const { samples, scores, rewards, best } = this;
    const arrays = { ...this.strategy.state, samples, scores, rewards, best };
    return { counters: this.counters, arrays, batches: [] };
  }

  prepare(): void {
    this.sampledFutures.clear(false);
  }

  isSound(): boolean {
    const { round, sampled } = this.counters;
    return (
      isWithin(round, 0, this.settings.search_iterations) &&
      isWithin(sampled, 0, this.roundSize - 1)
    );
  }

  private score({ stepRewards }: RolloutResult, first: number, count: number): void {
    const { horizon, discount = 1, pessimism = 0 } = this.settings;
    for (let i = 0; i < count; i++) {
      let reward = 0;
      let score = 0;
      for (let step = 0, weight = 1; step < horizon; step++, weight *= discount) {
        reward += stepRewards[i * horizon + step];
        score += weight * stepRewards[i * horizon + step];
      }
      this.rewards[first + i] = reward;
      this.scores[first + i] = score + pessimism * lastingLoss(stepRewards, i * horizon, horizon);
    }
  }

  private finishRound(): void {
    const { counters, scores, sequences } = this;
    const ranking = Array.from({ length: counters.sampled }, (_, index) => index);
    ranking.sort((a, b) => scores[b] - scores[a] || a - b);
    const [top] = ranking;
    if (counters.round === 0 || scores[top] > counters.bestScore) {
      counters.bestScore = scores[top];
      counters.bestReward = this.rewards[top];
      this.best.set(sequences[top]);
    }
    this.strategy.update({ sequences, scores, ranking });
    counters.round++;
    counters.sampled = 0;
  }

  private moves(sequence: Float32Array, steps: number): Move[] {
    const { space } = this.context;
    return Array.from({ length: steps }, (_, step) => {
      const units = sequence.subarray(step * space.size, (step + 1) * space.size);
      const action = space.fromUnits(units, new Float32Array(space.size));
      return { action, frames: this.settings.frames };
    });
  }
}

/**
 * The reward per step at which a future ends, if that is a loss. A slow loss that nothing stops,
 * such as sinking, often marks a dead end beyond the horizon. The median of the last three steps
 * ignores a single event, which does not last.
 */
function lastingLoss(stepRewards: Float32Array, first: number, steps: number): number {
  const last = first + steps - 1;
  const a = stepRewards[last];
  const b = stepRewards[Math.max(first, last - 1)];
  const c = stepRewards[Math.max(first, last - 2)];
  return Math.min(0, clamp(a, Math.min(b, c), Math.max(b, c)));
}

/** Views of `count` equal parts. */
export function split(values: Float32Array, count: number): Float32Array[] {
  const length = values.length / count;
  return Array.from({ length: count }, (_, i) => values.subarray(i * length, (i + 1) * length));
}

/** Moves a sequence up one step. Its last step stays, and so appears twice. */
export function shift(sequence: Float32Array, channels: number): void {
  sequence.copyWithin(0, channels);
}
