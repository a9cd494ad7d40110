import * as z from "zod";
import { clamp, exp } from "../../core/math.js";
import { sum } from "../../core/numbers.js";
import { defineAlgorithm } from "../search.js";
import { frames, horizon, real, searchIterations, walkers } from "../settings.js";
import { shift, shoot } from "./loop.js";

/** Information-theoretic MPPI (Williams et al., 2017), with no smoothing filter. */
export const mppi = defineAlgorithm({
  title: "Model predictive path integral",
  description: "Moves one action sequence towards the reward-weighted mean of noisy copies of it.",
  settings: z.object({
    walkers,
    horizon,
    frames,
    search_iterations: searchIterations,
    mppi_sigma: real(0.5, 0.001, 2, {
      title: "Noise",
      description: "Standard deviation of the samples; 1 is half a channel's range.",
    }),
    mppi_temperature: real(1, 1e-6, 1e6, {
      title: "Temperature",
      description: "The gain in summed reward that makes a sample weigh e times more.",
    }),
  }),
  create: (context, settings) =>
    shoot(context, settings, (length) => {
      const { random, space } = context;
      const { walkers, mppi_sigma: sigma, mppi_temperature: temperature } = settings;
      const mean = new Float32Array(length);
      const weights = new Float64Array(walkers);
      const blend = new Float64Array(length);
      return {
        state: { mean },
        begin(warm) {
          if (warm) shift(mean, space.size);
          else mean.fill(0);
        },
        // Not clamped: the update needs the noise as it was drawn.
        sample(sequence) {
          for (let i = 0; i < length; i++) sequence[i] = mean[i] + sigma * random.normal();
        },
        // w = softmax(G/λ − μ·ε/σ²) and μ ← μ + Σ wε, for scores G and noise ε = sample − μ.
        update({ sequences, scores }) {
          let highest = -Infinity;
          for (let k = 0; k < walkers; k++) {
            const sample = sequences[k];
            let alignment = 0;
            for (let i = 0; i < length; i++) alignment += mean[i] * (sample[i] - mean[i]);
            weights[k] = scores[k] / temperature - alignment / (sigma * sigma);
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
    }),
});
