export default {
  name: "sailing",
  actuators: {
    sail: ({ options }) => ({
      channels: [{ name: "trim", low: 0, high: options.area }],
      apply: (drive) => drive.push(drive.action[0], 0, 0),
    }),
  },
  extensions: { bonus: ({ options }) => ({ step: () => options.amount }) },
  metrics: { east: (world) => world.bodies[0].x },
};
