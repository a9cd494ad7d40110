import { clamp } from "../../core/math.js";
import type { Context } from "../search.js";
import type { WaveSettings } from "./settings.js";
import type { Behaviour } from "./walkers.js";

/** Walkers with no plan: uniform draws or, if inertial, noise on the last action of each source. */
export function randomWalk({ random, space }: Context, settings: WaveSettings): Behaviour {
  const { size, low, high } = space;
  const { inertial, noise, cumulative } = settings;
  return {
    judge({ now }, rates) {
      rates.fill(1);
      return cumulative ? now.reward : now.lastReward;
    },
    act({ count, counters, now }, sources, actions) {
      if (!inertial || counters.iterations === 0) {
        space.fillUniform(random, actions, count * size);
        return;
      }
      for (let i = 0; i < count; i++) {
        for (let c = 0, from = sources[i] * size; c < size; c++) {
          const action = now.lastAction[from + c] + noise * random.normal();
          actions[i * size + c] = clamp(action, low[c], high[c]);
        }
      }
    },
  };
}
