import type { ActionSpace } from "../actions.js";
import { FORMER_TIMING } from "../defaults.js";
import { defineAlgorithm, remakeable } from "../search.js";
import { randomWalk } from "./random-walk.js";
import { waveSearch } from "./search.js";
import { keepHorizonShort, waveSettings } from "./settings.js";
import { Walkers } from "./walkers.js";

function meanFirstAction({ now, count }: Walkers, space: ActionSpace): Float32Array {
  const total = new Float64Array(space.size);
  for (let i = 0; i < count; i++) {
    for (let c = 0; c < space.size; c++) total[c] += now.firstAction[i * space.size + c];
  }
  return space.clamp(total.map((value) => value / count));
}

/** Fractal Monte Carlo (Hernández Cerezo and Duran Ballester, 2018), for continuous actions. */
export const fmc = defineAlgorithm({
  title: "Fractal Monte Carlo",
  description: "Grows a wave of cloning walkers, then executes the mean of their first actions.",
  settings: waveSettings,
  suit: keepHorizonShort,
  formerDefaults: FORMER_TIMING,
  async create(context, given) {
    const { space } = context;
    const batch = await Walkers.createBatch(context, given, given.horizon);
    return remakeable(given, (settings) => {
      const { horizon, frames } = settings;
      const wave = new Walkers(context, settings, batch, randomWalk(context, settings));
      return waveSearch(wave, {
        horizon,
        decide() {
          const informed = wave.counters.iterations > 0 && wave.terminalCount < wave.count;
          return {
            path: [{ action: informed ? meanFirstAction(wave, space) : space.neutral(), frames }],
          };
        },
      });
    });
  },
});
