/**
 * An actuator: an engine that takes time to spin up, on a nozzle that swivels.
 *
 *   worldfork run examples/plugins/turbine.json --plugin examples/plugins/turbine.js
 *
 * @type {import("worldfork").Plugin}
 */
export default {
  name: "turbine",
  actuators: {
    turbine: ({ options: { force = 20, lag = 0.3, arm = 0.3 }, math }) => ({
      channels: [
        { name: "throttle", low: 0, high: 1 },
        { name: "nozzle", low: -0.5, high: 0.5 },
      ],
      // Kept in the world, so that each fork has its own.
      state: { spool: 0 },
      apply({ action, state, dt, push }) {
        state.spool += (action[0] - state.spool) * (1 - math.exp(-dt / lag));
        const forward = force * state.spool * math.cos(action[1]);
        const left = force * state.spool * math.sin(action[1]);
        // The nozzle sits `arm` metres behind the centre of mass.
        push(forward, left, -arm * left);
      },
    }),
  },
};
