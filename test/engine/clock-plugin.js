export default {
  name: "clock",
  extensions: {
    clock: () => ({
      state: { ticks: 0 },
      step(world) {
        world.state.ticks++;
        return 0;
      },
    }),
  },
};
