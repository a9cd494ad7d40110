import * as z from "zod";
import { MAX_WORLDS } from "../../core/batch.js";
import type { Scene } from "../../core/scene.js";
import { FORMER_TIMING, horizonOf } from "../defaults.js";
import type { Settings } from "../search.js";
import { choice, flag, frames, horizon, real, recording, walkers, whole } from "../settings.js";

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
    distance_coef: real(1, 0, 10, {
      title: "Exploration",
      description: "The exponent of a walker's distance from the others in its fitness.",
    }),
    reward_coef: real(1, 0, 10, {
      title: "Exploitation",
      description: "The exponent of a walker's reward in its fitness.",
    }),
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
    distance_metric: choice(["l2", "cosine"], {
      title: "Distance",
      description: "How two observations are compared.",
    }),
    recording,
  })
  .superRefine(({ elites, walkers }, context) => {
    if (elites <= walkers) return;
    const message = `found ${elites}; expected at most walkers, which is ${walkers}`;
    context.addIssue({ code: "custom", path: ["elites"], message });
  });

export type WaveSettings = z.output<typeof waveSettings>;

/** Walkers that start afresh for each decision gain nothing from the long horizon of a kept plan. */
export function keepHorizonShort(scene: Scene): Settings {
  const { horizon } = FORMER_TIMING;
  return (horizonOf(scene) ?? 0) > horizon ? { horizon } : {};
}
