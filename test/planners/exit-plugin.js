/** One term that costs a little each frame, and pays at the far end of the three rooms. */
export default {
  name: "exit",
  extensions: {
    exit: () => ({
      step(world) {
        const { x, y } = world.bodies[0];
        if (Math.hypot(x - 26, y - 13) > 1.5) return -0.01;
        world.end();
        return 100;
      },
    }),
  },
};
