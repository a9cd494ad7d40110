import * as z from "zod";
import { MAX_WORLDS } from "../../core/batch.js";
import type { Scene } from "../../core/scene.js";
import { FORMER_TIMING, horizonOf } from "../defaults.js";
import type { Settings } from "../search.js";
import {
  choice,
  flag,
  frames,
  horizon,
  real,
  recording,
  sequenceFields,
  walkers,
  whole,
} from "../settings.js";

export const cloningFields = {
  distance_coef: real(1, 0, 10, {
    title: "Exploration",
    description: "The exponent of a walker's distance from the others in its fitness.",
  }),
  reward_coef: real(1, 0, 10, {
    title: "Exploitation",
    description: "The exponent of a walker's reward in its fitness.",
  }),
  distance_metric: choice(["l2", "cosine"], {
    title: "Distance",
    description: "How two observations are compared.",
  }),
};

export const waveSettings = z
  .object({
    walkers,
    horizon,
    frames,
    elites: whole(0, 0, MAX_WORLDS, {
      title: "Elites",
      description: "The best worlds so far, put back into the population at every iteration.",
      common: true,
    }),
    ...cloningFields,
    inertial: flag(true, {
      title: "Inertial sampling",
      description: "Add noise to a walker's last action instead of drawing a new one.",
    }),
    noise: real(0.2, 0, 10, {
      title: "Noise",
      description: "Standard deviation of inertial sampling, in channel units.",
    }),
    cumulative: flag(true, {
      title: "Cumulative reward",
      description: "Base fitness on the reward since the root instead of the last action's.",
    }),
    recording,
  })
  .superRefine(({ elites, walkers }, context) => {
    if (elites <= walkers) return;
    const message = `found ${elites}; expected at most walkers, which is ${walkers}`;
    context.addIssue({ code: "custom", path: ["elites"], message });
  });

export type WaveSettings = z.output<typeof waveSettings>;
/** What every Wave has, however its walkers choose their actions. */
export type PopulationSettings = Omit<
  WaveSettings,
  "horizon" | "inertial" | "noise" | "cumulative"
>;

export const warmSettings = z.object({
  ...sequenceFields,
  warm_sigma: real(1, 0.001, 4, {
    title: "Noise",
    description: "Walkers use 0.1 to 1.5 times this deviation; 1 is half a channel's range.",
  }),
  clone_rate: real(0.25, 0, 1, {
    title: "Cloning rate",
    description: "A factor on the chance that a living walker clones a fitter one, at each step.",
  }),
  scouts: real(0.25, 0, 1, {
    title: "Scouts",
    description: "The share of walkers that never clone while they live, and so find late rewards.",
  }),
  ...cloningFields,
  recording,
});

export type WarmSettings = z.output<typeof warmSettings>;

/** Walkers that start afresh for each decision gain nothing from the long horizon of a kept plan. */
export function keepHorizonShort(scene: Scene): Settings {
  const { horizon } = FORMER_TIMING;
  return (horizonOf(scene) ?? 0) > horizon ? { horizon } : {};
}
