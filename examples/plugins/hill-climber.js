/**
 * A planner. It looks for the best action to hold for a while, starting from the one it chose last.
 *
 *   worldfork run racing --plugin examples/plugins/hill-climber.js --planner hill-climber
 *
 * @type {import("worldfork").Plugin}
 */
export default {
  name: "hill-climber",
  planners: {
    "hill-climber": {
      title: "Hill climber",
      description: "Tries variations of one action, held for the whole look-ahead.",
      settings: {
        walkers: { default: 64, min: 2, max: 8192, integer: true, title: "Walkers", common: true },
        lookahead: { default: 36, min: 1, max: 600, integer: true, title: "Look-ahead in frames" },
        noise: { default: 0.3, min: 0, max: 1, title: "Noise, as a share of a channel's range" },
      },

      async create({ scene, settings, createBatch, random, math }) {
        const { channels } = scene;
        const batch = await createBatch({ worlds: settings.walkers });
        const actions = new Float32Array(settings.walkers * channels.length);
        const best = new Float32Array(channels.length);

        return {
          state: { best },
          advance(snapshot) {
            // World 0 tries the last choice again; the others add noise to it.
            for (let world = 0; world < settings.walkers; world++) {
              channels.forEach(({ low, high }, c) => {
                const noise = world === 0 ? 0 : settings.noise * (high - low) * random.normal();
                actions[world * channels.length + c] = math.clamp(best[c] + noise, low, high);
              });
            }
            batch.restore(snapshot);
            const { reward } = batch.step(actions, settings.lookahead);
            const winner = reward.indexOf(Math.max(...reward));
            best.set(actions.subarray(winner * channels.length, (winner + 1) * channels.length));
            return true;
          },
          result: () => [{ action: best, frames: 6 }],
        };
      },
    },
  },
};
