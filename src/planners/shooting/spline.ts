/**
 * Predictive sampling (Howell et al., 2022): keep the best plan, move it up a step for each
 * decision, and try smooth variations of it. Ours draws the spacing of the knots and the size of
 * the noise anew for each sample, so that one setting serves both fine steering and a change of mind.
 */

import * as z from "zod";
import { clamp } from "../../core/math.js";
import type { Agent } from "../../core/scene.js";
import { type Context, defineAlgorithm } from "../search.js";
import { frames, horizon, real, searchIterations, walkers, whole } from "../settings.js";
import { type Strategy, shift, shoot } from "./loop.js";

/** Multiples of `spline_sigma`. */
const NOISE_SCALES = [0.1, 0.3, 0.7, 1.5];
/** Multiples of `spline_spacing`. */
const SPACING_SCALES = [1, 2, 8];

const schema = z.object({
  walkers,
  horizon,
  frames,
  search_iterations: searchIterations,
  discount: real(0.97, 0.5, 1, {
    title: "Discount",
    description: "Each action's reward counts this much of the one before, so sooner is better.",
    common: true,
  }),
  spline_sigma: real(1, 0.001, 4, {
    title: "Noise",
    description: "Samples use 0.1 to 1.5 times this deviation; 1 is half a channel's range.",
  }),
  spline_spacing: whole(3, 1, 4096, {
    title: "Knot spacing",
    description: "Actions between the knots of the finest noise; samples use 1 to 8 times this.",
  }),
  spline_solo: real(0.7, 0, 1, {
    title: "One agent at a time",
    description: "The share of samples that vary the channels of a single agent.",
  }),
});

function strategy(context: Context, settings: z.output<typeof schema>, length: number): Strategy {
  const { random, space, scene } = context;
  const { agents } = scene;
  const everyone: Agent = { firstChannel: 0, channelCount: space.size };
  const plan = new Float32Array(length);
  const pick = <T>(options: readonly T[]): T => options[random.integer(options.length)];

  /** Adds noise that runs straight from knot to knot to each channel of an agent. */
  function perturb(sequence: Float32Array, { firstChannel, channelCount }: Agent): void {
    const sigma = settings.spline_sigma * pick(NOISE_SCALES);
    const spacing = settings.spline_spacing * pick(SPACING_SCALES);
    for (let c = firstChannel; c < firstChannel + channelCount; c++) {
      let noise = sigma * random.normal();
      for (let i = c; i < length; ) {
        const slope = (sigma * random.normal() - noise) / spacing;
        for (let step = 0; step < spacing && i < length; step++, i += space.size) {
          sequence[i] = clamp(sequence[i] + noise, -1, 1);
          noise += slope;
        }
      }
    }
  }

  return {
    state: { plan },
    begin(warm) {
      if (warm) return shift(plan, space.size);
      const neutral = space.toUnits(space.neutral());
      for (let at = 0; at < length; at += space.size) plan.set(neutral, at);
    },
    sample(sequence, index) {
      sequence.set(plan);
      if (index === 0) return;
      const solo = agents.length > 1 && random.uniform() < settings.spline_solo;
      perturb(sequence, solo ? pick(agents) : everyone);
    },
    update: ({ sequences, ranking }) => plan.set(sequences[ranking[0]]),
    choose: () => plan,
  };
}

export const spline = defineAlgorithm({
  title: "Spline sampling",
  description: "Keeps its best plan and tries smooth variations of it, large and small.",
  settings: schema,
  create: (context, settings) =>
    shoot(context, settings, (length) => strategy(context, settings, length)),
});
