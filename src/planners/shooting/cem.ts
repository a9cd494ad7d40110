import * as z from "zod";
import { clamp } from "../../core/math.js";
import { type Context, defineAlgorithm } from "../search.js";
import type { Sequences } from "../sequences.js";
import { flag, real } from "../settings.js";
import { createNoise } from "./coloured-noise.js";
import { EliteFit } from "./elites.js";
import { type Strategy, shoot } from "./loop.js";
import { colour, FORMER_GAUSSIAN, gaussianFields } from "./settings.js";

const ELITE_FRACTION = 0.15;
/** In channel units. It keeps the search from collapsing onto one sequence. */
const MIN_DEVIATION = 0.03;

const schema = z.object({
  ...gaussianFields,
  cem_sigma: real(0.3, 0.001, 2, {
    title: "Noise",
    description: "Standard deviation at the start of a decision; 1 is half a channel's range.",
  }),
  cem_beta: colour(1),
  cem_warm: flag(true, {
    title: "Warm start",
    description: "Centre a decision's first round on the last decision's best sequence.",
  }),
});

function strategy(
  { random, space }: Context,
  settings: z.output<typeof schema>,
  plans: Sequences,
): Strategy {
  const { length } = plans;
  const mean = new Float32Array(length);
  const deviation = new Float32Array(length);
  /** The best sequence of the last round. */
  const leader = new Float32Array(length);
  const floor = space.halfRange.map((halfRange) => halfRange && MIN_DEVIATION / halfRange);
  const elites = new EliteFit(length, Math.max(1, Math.floor(ELITE_FRACTION * settings.walkers)));
  const draw = createNoise(random, settings.horizon, settings.cem_beta, length);
  return {
    state: { mean, deviation, leader },
    begin(warm) {
      plans.begin(leader, warm && settings.cem_warm);
      mean.set(leader);
      deviation.fill(settings.cem_sigma);
    },
    sample(sequence) {
      const noise = draw();
      for (let i = 0; i < length; i++) {
        sequence[i] = clamp(mean[i] + deviation[i] * noise[i], -1, 1);
      }
    },
    update(round) {
      elites.fit(round);
      mean.set(elites.mean);
      for (let i = 0; i < length; i++) {
        deviation[i] = Math.max(floor[i % space.size], elites.deviation[i]);
      }
      leader.set(round.sequences[round.ranking[0]]);
    },
    choose: () => leader,
  };
}

/** The cross-entropy method (Rubinstein, 1999) with a diagonal Gaussian. */
export const cem = defineAlgorithm({
  title: "Cross-entropy method",
  description: "Refits a Gaussian to the best sampled action sequences, round after round.",
  settings: schema,
  formerDefaults: { ...FORMER_GAUSSIAN, cem_sigma: 1, cem_beta: 0, cem_warm: false },
  create: (context, settings) => shoot(context, settings, strategy),
});
