import * as z from "zod";
import { defineAlgorithm } from "./search.js";
import { frames } from "./settings.js";

export const random = defineAlgorithm({
  title: "Random",
  description: "One uniform value per channel and no search: the baseline to beat.",
  settings: z.object({ frames }),
  async create({ space, random }, { frames }) {
    const action = new Float32Array(space.size);
    return {
      done: true,
      progress: 1,
      begin: () => void space.fillUniform(random, action),
      advance: () => 0,
      result: () => ({ path: [{ action: action.slice(), frames }] }),
      state: () => ({ counters: {}, arrays: { action }, batches: [] }),
    };
  },
});
