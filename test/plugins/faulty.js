import { existsSync, writeFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

const FAULTS = {
  throws() {
    throw new Error("out of fuel");
  },
  nan: () => Number.NaN,
  undeclared(world) {
    world.state.extra = 1;
  },
  teleports(world) {
    world.bodies[0].x = 0;
  },
  // Its message tells the worlds apart.
  tells(world) {
    throw new RangeError(`action ${world.action[0]}`);
  },
  // In a worker this ends the thread alone. The caller waits for its file, so that it gets some work.
  dies(_, { file }) {
    if (!isMainThread) {
      writeFileSync(file, "");
      process.exit(1);
    }
    while (!existsSync(file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  },
};

/** Each part goes wrong in the worlds whose first channel is above a half. */
export default {
  name: "gremlin",
  extensions: {
    fault: ({ options }) => ({
      step: (world) => (world.action[0] > 0.5 ? FAULTS[options.fault](world, options) : 0),
    }),
  },
  actuators: {
    broken: () => ({
      channels: [{ name: "go", low: 0, high: 1 }],
      apply: ({ action, push }) => push(action[0] > 0.5 ? Number.NaN : 0, 0, 0),
    }),
  },
};
