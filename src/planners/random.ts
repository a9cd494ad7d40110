import * as z from "zod";
import { FORMER_TIMING } from "./defaults.js";
import { defineAlgorithm, remakeable } from "./search.js";
import { frames } from "./settings.js";

export const random = defineAlgorithm({
  title: "Random",
  description: "One uniform value per channel and no search: the baseline to beat.",
  settings: z.object({ frames }),
  formerDefaults: FORMER_TIMING,
  async create({ space, random }, settings) {
    const action = new Float32Array(space.size);
    return remakeable(settings, ({ frames }) => ({
      done: true,
      progress: 1,
      begin: () => void space.fillUniform(random, action),
      advance: () => 0,
      result: () => ({ path: [{ action: action.slice(), frames }] }),
      state: () => ({ counters: {}, arrays: { action }, batches: [] }),
    }));
  },
});
