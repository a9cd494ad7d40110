import * as z from "zod";
import { clamp } from "../../core/math.js";
import { defineAlgorithm } from "../search.js";
import { frames, horizon, searchIterations, walkers } from "../settings.js";
import { EliteFit } from "./elites.js";
import { shoot } from "./loop.js";

const ELITE_FRACTION = 0.15;
/** In channel units. It keeps the search from collapsing onto one sequence. */
const MIN_DEVIATION = 0.03;

/** The cross-entropy method (Rubinstein, 1999) with a diagonal Gaussian and no warm start. */
export const cem = defineAlgorithm({
  title: "Cross-entropy method",
  description: "Refits a Gaussian to the best sampled action sequences, afresh for each decision.",
  settings: z.object({ walkers, horizon, frames, search_iterations: searchIterations }),
  create: (context, settings) =>
    shoot(context, settings, (length) => {
      const { random, space } = context;
      const mean = new Float32Array(length);
      const deviation = new Float32Array(length);
      /** The best sequence of the last round. */
      const leader = new Float32Array(length);
      const floor = space.halfRange.map((halfRange) => halfRange && MIN_DEVIATION / halfRange);
      const count = Math.max(1, Math.floor(ELITE_FRACTION * settings.walkers));
      const elites = new EliteFit(length, count);
      return {
        state: { mean, deviation, leader },
        begin() {
          mean.fill(0);
          deviation.fill(1);
          leader.fill(0);
        },
        sample(sequence) {
          for (let i = 0; i < length; i++) {
            sequence[i] = clamp(mean[i] + deviation[i] * random.normal(), -1, 1);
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
    }),
});
