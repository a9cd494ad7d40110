/** How a walker of the warm Wave departs from the plan. */
import type { Agent } from "../../core/scene.js";
import type { Context } from "../search.js";
import { NOISE_SCALES, type Sequences } from "../sequences.js";

/** Steps between the knots of the noise: from a leg's single kick to a whole bend. */
const SPACINGS = [1, 3, 6, 24];

/**
 * The chance of each kind of change. A small change is more often a gain than a large one, so most
 * touch one agent, and many one channel or a few steps. Few start late, as every clone does
 * so anyway. They were chosen on circuits, hauls and running bodies together.
 */
const CHANCE = { oneAgent: 0.7, lateStart: 0.2, earlyEnd: 0.175, oneChannel: 0.4, retiming: 0.2 };

export class Variation {
  constructor(
    private readonly context: Context,
    private readonly plans: Sequences,
    private readonly settings: { horizon: number; warm_sigma: number },
  ) {}

  /** Changes a whole sequence. A change to the first action spoils all that follows, so some start late. */
  vary(sequence: Float32Array): void {
    const { random } = this.context;
    const isLate = this.chance(CHANCE.lateStart);
    this.varyFrom(sequence, isLate ? random.integer(this.settings.horizon) : 0);
  }

  /** Changes the steps from `start` on. */
  varyFrom(sequence: Float32Array, start: number): void {
    const { random, scene, space } = this.context;
    const { horizon } = this.settings;
    const isSolo = scene.agents.length > 1 && this.chance(CHANCE.oneAgent);
    const agent = isSolo ? this.pick(scene.agents) : { firstChannel: 0, channelCount: space.size };
    if (this.chance(CHANCE.retiming)) {
      this.retime(sequence, agent, start + random.integer(horizon - start));
      return;
    }
    const sigma = this.settings.warm_sigma * this.pick(NOISE_SCALES);
    const spacing = this.pick(SPACINGS);
    const end = this.chance(CHANCE.earlyEnd) ? Math.min(start + spacing, horizon) : horizon;
    const { firstChannel, channelCount } = agent;
    const count = this.chance(CHANCE.oneChannel) ? Math.min(1, channelCount) : channelCount;
    const first = firstChannel + random.integer(channelCount - count + 1);
    const noise = { sigma, spacing, start, end };
    for (let c = first; c < first + count; c++)
      this.plans.addSplineNoise(sequence, c, random, noise);
  }

  /** Drops or doubles one step, so that the same manoeuvre comes sooner or later. Noise rarely does that. */
  private retime(
    sequence: Float32Array,
    { firstChannel, channelCount }: Agent,
    step: number,
  ): void {
    const { size } = this.context.space;
    const last = this.settings.horizon - 1;
    const isSooner = this.chance(0.5);
    for (let c = firstChannel; c < firstChannel + channelCount; c++) {
      if (isSooner)
        for (let t = step; t < last; t++) sequence[t * size + c] = sequence[(t + 1) * size + c];
      else for (let t = last; t > step; t--) sequence[t * size + c] = sequence[(t - 1) * size + c];
    }
  }

  private chance(share: number): boolean {
    return this.context.random.uniform() < share;
  }

  private pick<T>(options: readonly T[]): T {
    return options[this.context.random.integer(options.length)];
  }
}
