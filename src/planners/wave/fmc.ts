import { defineAlgorithm } from "../search.js";
import { waveSearch } from "./search.js";
import { waveSettings } from "./settings.js";
import { Walkers } from "./walkers.js";

/** Fractal Monte Carlo (Hernández Cerezo and Duran Ballester, 2018), for continuous actions. */
export const fmc = defineAlgorithm({
  title: "Fractal Monte Carlo",
  description: "Grows a wave of cloning walkers, then executes the mean of their first actions.",
  settings: waveSettings,
  async create(context, settings) {
    const { space } = context;
    const { horizon, frames } = settings;
    const wave = await Walkers.create(context, settings, horizon);

    function meanFirstAction(): Float32Array {
      const { firstAction } = wave.now;
      const total = new Float64Array(space.size);
      for (let i = 0; i < wave.count; i++) {
        for (let c = 0; c < space.size; c++) total[c] += firstAction[i * space.size + c];
      }
      return space.clamp(total.map((value) => value / wave.count));
    }

    return waveSearch(wave, {
      horizon,
      decide() {
        const informed = wave.counters.iterations > 0 && wave.terminalCount < wave.count;
        return { path: [{ action: informed ? meanFirstAction() : space.neutral(), frames }] };
      },
    });
  },
});
