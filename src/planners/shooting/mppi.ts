import * as z from "zod";
import { clamp, exp } from "../../core/math.js";
import { sum } from "../../core/numbers.js";
import { type Context, defineAlgorithm } from "../search.js";
import type { Sequences } from "../sequences.js";
import { real } from "../settings.js";
import { createNoise } from "./coloured-noise.js";
import { type Round, type Strategy, shoot } from "./loop.js";
import { colour, FORMER_GAUSSIAN, gaussianFields } from "./settings.js";

/** At the adaptive temperature, the sample this far down the ranking weighs e^−SHARPNESS of the best. */
const QUANTILE = 0.25;
const SHARPNESS = 5;
/** Below this, a reward divided by the temperature could overflow. */
const MIN_TEMPERATURE = 1e-6;

const schema = z.object({
  ...gaussianFields,
  mppi_sigma: real(0.3, 0.001, 2, {
    title: "Noise",
    description: "Standard deviation of the samples; 1 is half a channel's range.",
  }),
  mppi_beta: colour(1),
  mppi_temperature: real(0, 0, 1e6, {
    title: "Temperature",
    description:
      "The gain in reward that makes a sample weigh e times more. 0 follows the spread of each round's rewards.",
  }),
  mppi_control_cost: real(0.01, 0, 1, {
    title: "Control cost",
    description:
      "How hard the plan is pulled towards the first plan's action, from 0 to the paper's full 1.",
  }),
});

/** It reads only the better samples, so a few crashes cannot flatten the weights of the rest. */
function adaptiveTemperature({ scores, ranking }: Round): number {
  const reference = ranking[Math.ceil(QUANTILE * (ranking.length - 1))];
  return (scores[ranking[0]] - scores[reference]) / SHARPNESS;
}

function strategy(
  { random }: Context,
  settings: z.output<typeof schema>,
  plans: Sequences,
): Strategy {
  const { walkers, mppi_sigma: sigma, mppi_temperature } = settings;
  const fixed = mppi_temperature && Math.max(mppi_temperature, MIN_TEMPERATURE);
  const { length, origin } = plans;
  const mean = new Float32Array(length);
  const weights = new Float64Array(walkers);
  const blend = new Float64Array(length);
  const draw = createNoise(random, settings.horizon, settings.mppi_beta, length);

  /** c·(μ − μ₀)·ε/σ², for noise ε = sample − μ: positive if the noise leads away from the origin μ₀. */
  function controlCost(sample: Float32Array): number {
    let alignment = 0;
    for (let i = 0; i < length; i++) alignment += (mean[i] - origin[i]) * (sample[i] - mean[i]);
    return (settings.mppi_control_cost * alignment) / (sigma * sigma);
  }

  return {
    state: { mean },
    begin: (warm) => plans.begin(mean, warm),
    // Not clamped: the update needs the noise as it was drawn.
    sample(sequence) {
      const noise = draw();
      for (let i = 0; i < length; i++) sequence[i] = mean[i] + sigma * noise[i];
    },
    // w = softmax(G/λ − control cost) and μ ← Σ w·sample, for scores G and temperature λ.
    update(round) {
      const { sequences, scores, ranking } = round;
      const temperature = fixed || adaptiveTemperature(round);
      // The adaptive temperature is 0 if the better samples tie. Then they alone count.
      const baseline = fixed ? 0 : scores[ranking[0]];
      let highest = -Infinity;
      for (let k = 0; k < walkers; k++) {
        const gain = scores[k] - baseline;
        weights[k] = (gain && gain / temperature) - controlCost(sequences[k]);
        highest = Math.max(highest, weights[k]);
      }
      blend.fill(0);
      for (let k = 0; k < walkers; k++) {
        const sample = sequences[k];
        const weight = exp(weights[k] - highest);
        for (let i = 0; i < length; i++) blend[i] += weight * sample[i];
        weights[k] = weight;
      }
      const total = sum(weights);
      for (let i = 0; i < length; i++) mean[i] = clamp(blend[i] / total, -1, 1);
    },
    choose: () => mean,
  };
}

/** Information-theoretic MPPI (Williams et al., 2017), with no smoothing filter. */
export const mppi = defineAlgorithm({
  title: "Model predictive path integral",
  description: "Moves one action sequence towards the reward-weighted mean of noisy copies of it.",
  settings: schema,
  formerDefaults: {
    ...FORMER_GAUSSIAN,
    mppi_sigma: 0.5,
    mppi_beta: 0,
    mppi_temperature: 1,
    mppi_control_cost: 1,
  },
  create: (context, settings) => shoot(context, settings, strategy),
});
