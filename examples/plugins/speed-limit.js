/**
 * A world extension: a reward, a sensor and a task rule. It fines a body for speeding, and ends the
 * world once the licence has no points left. It reads only `bodies`, so it fits any kind of scene.
 *
 *   worldfork run examples/plugins/speed-limit.json --plugin examples/plugins/speed-limit.js
 *
 * @type {import("worldfork").Plugin}
 */
export default {
  name: "speed-limit",
  extensions: {
    "speed-limit": ({ options: { body = 0, limit = 8, fine = 1, licence = 600 } }) => ({
      // Kept in the world, so that each fork has its own.
      state: { points: licence },
      step(world) {
        const { vx, vy } = world.bodies[body];
        const excess = Math.sqrt(vx * vx + vy * vy) - limit;
        if (excess <= 0) return 0;
        if (--world.state.points <= 0) world.end();
        return -fine * excess;
      },
      sensors: { points: (world) => world.state.points / licence },
    }),
  },
};
