/**
 * Predictive sampling (Howell et al., 2022): keep the best plan, move it up a step for each
 * decision, and try smooth variations of it. Ours draws the spacing of the knots and the size of
 * the noise anew for each sample, so that one setting serves both fine steering and a change of mind.
 */

import * as z from "zod";
import type { Agent } from "../../core/scene.js";
import { FORMER_TIMING, suitKeptPlan } from "../defaults.js";
import { type Context, defineAlgorithm } from "../search.js";
import { NOISE_SCALES, type Sequences } from "../sequences.js";
import { real, sequenceFields, whole } from "../settings.js";
import { type Strategy, shoot } from "./loop.js";

/** Multiples of `spline_spacing`. */
const SPACING_SCALES = [1, 2, 8];

const schema = z.object({
  ...sequenceFields,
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
  spline_local: real(0.35, 0, 1, {
    title: "Local changes",
    description:
      "The share of samples whose noise starts late. Half as many end it early, or vary one channel.",
  }),
});

function strategy(context: Context, settings: z.output<typeof schema>, plans: Sequences): Strategy {
  const { random, space, scene } = context;
  const { agents } = scene;
  const everyone: Agent = { firstChannel: 0, channelCount: space.size };
  const plan = new Float32Array(plans.length);
  const pick = <T>(options: readonly T[]): T => options[random.integer(options.length)];
  const chance = (share: number): boolean => random.uniform() < share;

  /** Adds noise that runs straight from knot to knot to some of an agent's channels and steps. */
  function perturb(sequence: Float32Array, agent: Agent): void {
    const { horizon, spline_local: local } = settings;
    const sigma = settings.spline_sigma * pick(NOISE_SCALES);
    const spacing = settings.spline_spacing * pick(SPACING_SCALES);
    // A change to the first action spoils all that follows it, so some samples keep a good start.
    const start = chance(local) ? random.integer(horizon) : 0;
    const end = chance(local / 2) ? Math.min(start + spacing, horizon) : horizon;
    const count = chance(local / 2) ? Math.min(1, agent.channelCount) : agent.channelCount;
    const first = agent.firstChannel + random.integer(agent.channelCount - count + 1);
    const noise = { sigma, spacing, start, end };
    for (let c = first; c < first + count; c++) plans.addSplineNoise(sequence, c, random, noise);
  }

  return {
    state: { plan },
    begin: (warm) => plans.begin(plan, warm),
    sample(sequence, index) {
      sequence.set(plan);
      if (index === 0) return;
      const solo = agents.length > 1 && chance(settings.spline_solo);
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
  suit: suitKeptPlan,
  formerDefaults: { ...FORMER_TIMING, tail: "repeat" },
  create: (context, settings) => shoot(context, settings, strategy),
});
