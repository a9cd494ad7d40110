import { existsSync, writeFileSync } from "node:fs";

let trials = 0;

/**
 * Stops a process in the middle of its third trial, if TRAP names a file: it writes that file, and
 * goes on once it is gone. The goal must name the metric, to have it read on every frame.
 * The planners "throws" and "exits" fail in their own ways.
 */
export default {
  name: "trap",
  metrics: {
    trap({ frame }) {
      const { TRAP } = process.env;
      if (!TRAP || frame !== 20 || ++trials !== 3) return 0;
      writeFileSync(TRAP, "");
      while (existsSync(TRAP)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      return 0;
    },
  },
  planners: {
    throws: {
      create() {
        throw new Error("out of ideas");
      },
    },
    exits: { create: () => process.exit(3) },
  },
};
