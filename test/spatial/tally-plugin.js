/** Adds up a body's height, pays for the first channel, and ends the world after some frames. */
export default {
  name: "tally",
  extensions: {
    tally: ({ options }) => ({
      state: { sum: 0 },
      step(world) {
        if (world.frame === options.fail_at) throw new Error("out of luck");
        world.state.sum += world.bodies[1].y;
        if (world.frame === options.end_at) world.end();
        return world.action[0];
      },
      sensors: { sum: (world) => world.state.sum },
    }),
    negate: () => ({
      state: { value: 0 },
      step({ state }) {
        state.value = -state.value;
      },
    }),
  },
  metrics: { cartX: (world) => world.bodies[1].x },
};
