/**
 * Walkers that each follow a whole action sequence. Walker 0 follows the plan, and the others
 * variations of it. A clone takes over the steps that its source has taken, and varies the rest of
 * the plan anew. So a future that goes badly costs only its first steps, and changes that each pay
 * add up along one path.
 */
import { pow } from "../../core/math.js";
import { type Context, copyRecord } from "../search.js";
import { lastingLoss, type Sequences, split } from "../sequences.js";
import type { WarmSettings } from "./settings.js";
import { Variation } from "./variation.js";
import type { Behaviour, Walkers } from "./walkers.js";

/** What each walker carries besides its world. */
function createLoad(walkers: number, length: number, horizon: number) {
  return {
    /** [walker][step][channel]. */
    sequences: new Float32Array(walkers * length),
    /** [walker][step]. */
    stepRewards: new Float32Array(walkers * horizon),
    /** The discounted reward so far. */
    scores: new Float64Array(walkers),
  };
}

export class PlannedWalk implements Behaviour {
  readonly load: ReturnType<typeof createLoad>;
  /** Where the clones' loads wait during a step, which may fail, and in which a source may clone too. */
  private readonly cloned: ReturnType<typeof createLoad>;
  readonly sequences: Float32Array[];
  private readonly clonedSequences: Float32Array[];
  private readonly variation: Variation;

  constructor(
    private readonly context: Context,
    private readonly settings: WarmSettings,
    plans: Sequences,
    private readonly plan: Float32Array,
  ) {
    const { walkers, horizon } = settings;
    this.load = createLoad(walkers, plans.length, horizon);
    this.cloned = createLoad(walkers, plans.length, horizon);
    this.sequences = split(this.load.sequences, walkers);
    this.clonedSequences = split(this.cloned.sequences, walkers);
    this.variation = new Variation(context, plans, settings);
  }

  /** Gives each walker its sequence, at the root. */
  setOut(): void {
    this.load.scores.fill(0);
    for (const [walker, sequence] of this.sequences.entries()) {
      sequence.set(this.plan);
      if (walker > 0) this.variation.vary(sequence);
    }
  }

  /**
   * Cloning favours what pays early, and would weed out every future that brakes now to miss a wall
   * later. So the scouts, with the plan's own walker among them, go on while they live, as the leader does.
   */
  judge({ count, now }: Walkers, rates: Float64Array): Float64Array {
    const { scores } = this.load;
    const { clone_rate: rate, scouts } = this.settings;
    let leader = 0;
    for (let i = 1; i < count; i++) {
      if (!now.terminal[i] && (now.terminal[leader] || scores[i] > scores[leader])) leader = i;
    }
    rates.fill(rate).fill(0, 0, Math.max(1, Math.ceil(scouts * count)));
    rates[leader] = 0;
    return scores;
  }

  act({ count, counters }: Walkers, sources: Int32Array, actions: Float32Array): void {
    const { space } = this.context;
    const step = counters.iterations;
    for (let i = 0; i < count; i++) {
      const isClone = sources[i] !== i;
      if (isClone) this.clone(sources[i], i, step);
      const sequence = isClone ? this.clonedSequences[i] : this.sequences[i];
      space.stepFromUnits(sequence, step, actions, i);
    }
  }

  stepped({ count, counters, now }: Walkers, sources: Int32Array): void {
    const { load, cloned } = this;
    const { horizon, discount } = this.settings;
    const step = counters.iterations;
    const weight = pow(discount, step);
    for (let i = 0; i < count; i++) {
      if (sources[i] !== i) {
        this.sequences[i].set(this.clonedSequences[i]);
        copyRecord(cloned.stepRewards, i, load.stepRewards, i, horizon);
        load.scores[i] = cloned.scores[i];
      }
      load.stepRewards[i * horizon + step] = now.lastReward[i];
      load.scores[i] += weight * now.lastReward[i];
    }
  }

  /** Of a walker that has reached the horizon alive. */
  finalScore(walker: number): number {
    const { horizon, pessimism } = this.settings;
    const { scores, stepRewards } = this.load;
    return scores[walker] + pessimism * lastingLoss(stepRewards, walker * horizon, horizon);
  }

  private clone(source: number, walker: number, step: number): void {
    const { load, cloned, plan } = this;
    const sequence = this.clonedSequences[walker];
    sequence.set(plan);
    copyRecord(this.sequences[source], 0, sequence, 0, step * this.context.space.size);
    this.variation.varyFrom(sequence, step);
    copyRecord(load.stepRewards, source, cloned.stepRewards, walker, this.settings.horizon);
    cloned.scores[walker] = load.scores[source];
  }
}
