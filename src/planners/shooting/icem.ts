import * as z from "zod";
import { clamp, pow } from "../../core/math.js";
import { type Context, defineAlgorithm } from "../search.js";
import { type Sequences, split } from "../sequences.js";
import { real } from "../settings.js";
import { ColouredNoise } from "./coloured-noise.js";
import { EliteFit } from "./elites.js";
import { type Strategy, shoot } from "./loop.js";
import { colour, FORMER_GAUSSIAN, gaussianFields } from "./settings.js";

const schema = z
  .object({
    ...gaussianFields,
    icem_sigma: real(0.5, 0.001, 2, {
      title: "Noise",
      description: "Standard deviation at the start of a decision; 1 is half a channel's range.",
    }),
    icem_min_sigma: real(0.01, 0.0001, 1, {
      title: "Least noise",
      description: "The floor under the fitted standard deviation.",
    }),
    icem_beta: colour(2),
    icem_elite_fraction: real(0.1, 0.01, 0.5, {
      title: "Elite fraction",
      description: "The share of walkers that the Gaussian is fitted to.",
    }),
    icem_keep_fraction: real(0.3, 0, 1, {
      title: "Kept fraction",
      description: "The share of elites that enter the next round or decision.",
    }),
    icem_decay: real(1.25, 1, 10, {
      title: "Population decay",
      description: "Each round has this many times fewer sequences than the one before.",
    }),
    icem_alpha: real(0.1, 0, 0.99, {
      title: "Momentum",
      description: "The weight of the old Gaussian in each update.",
    }),
  })
  .superRefine(({ icem_min_sigma: least, icem_sigma: sigma }, context) => {
    if (least <= sigma) return;
    const message = `found ${least}; expected at most icem_sigma, which is ${sigma}`;
    context.addIssue({ code: "custom", path: ["icem_min_sigma"], message });
  });

function strategy(context: Context, settings: z.output<typeof schema>, plans: Sequences): Strategy {
  const { length } = plans;
  const { random, space } = context;
  const { walkers, icem_sigma: sigma, icem_alpha: alpha } = settings;
  const eliteCount = Math.max(1, Math.floor(walkers * settings.icem_elite_fraction));
  const keepCount = Math.floor(eliteCount * settings.icem_keep_fraction);
  const mean = new Float32Array(length);
  const deviation = new Float32Array(length);
  const keptElites = new Float32Array(keepCount * length);
  /** How many of `kept` are filled: none until a first round has ended. */
  const keptCount = new Int32Array(1);
  const kept = split(keptElites, keepCount);
  const elites = new EliteFit(length, eliteCount);
  const noise = new ColouredNoise(settings.horizon, settings.icem_beta);
  return {
    state: { mean, deviation, keptElites, keptCount },
    begin(warm) {
      deviation.fill(sigma);
      plans.begin(mean, warm);
      if (!warm) keptCount[0] = 0;
      for (const elite of kept.slice(0, keptCount[0])) {
        plans.shift(elite);
        for (let i = length - space.size; i < length; i++) {
          elite[i] = clamp(mean[i] + sigma * random.normal(), -1, 1);
        }
      }
    },
    population(round) {
      const decayed = Math.floor(walkers / pow(settings.icem_decay, round));
      return Math.min(walkers, Math.max(2 * eliteCount, decayed));
    },
    sample(sequence, index, round) {
      const reused = Math.min(keptCount[0], keepCount);
      if (index < reused) sequence.set(kept[index]);
      else if (index === reused && round === settings.search_iterations - 1) sequence.set(mean);
      else {
        noise.fill(random, sequence);
        for (let i = 0; i < length; i++) {
          sequence[i] = clamp(mean[i] + deviation[i] * sequence[i], -1, 1);
        }
      }
    },
    update(round) {
      elites.fit(round);
      for (let i = 0; i < length; i++) {
        mean[i] = alpha * mean[i] + (1 - alpha) * elites.mean[i];
        const blended = alpha * deviation[i] + (1 - alpha) * elites.deviation[i];
        deviation[i] = Math.max(settings.icem_min_sigma, blended);
      }
      for (const [rank, elite] of kept.entries()) elite.set(round.sequences[round.ranking[rank]]);
      keptCount[0] = keepCount;
    },
    choose: (best) => best ?? mean,
  };
}

/** iCEM (Pinneri et al., 2020). Kept elites and the mean count among a round's sequences. */
export const icem = defineAlgorithm({
  title: "Improved cross-entropy method",
  description: "CEM with smooth noise, a warm start, reused elites and a shrinking population.",
  settings: schema,
  formerDefaults: FORMER_GAUSSIAN,
  create: (context, settings) => shoot(context, settings, strategy),
});
