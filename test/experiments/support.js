import { COURSE } from "../planners/support.js";
import { useFolder } from "../support/processes.js";
import { inProject } from "../support/project.js";

/** A task of a user's own: a scene, and a plugin with its reward. */
export const TASK = inProject("examples/plugins/speed-limit.json");
export const TASK_PLUGIN = inProject("examples/plugins/speed-limit.js");

export const SMALL = { walkers: 8, horizon: 4, frames: 4 };
export const SPEC = {
  seeds: [3, 1, 2],
  maxFrames: 40,
  variants: [{ algorithm: ["fmc", "cem"], ...SMALL }],
};

export const TRAP_PLUGIN = inProject("test/experiments/trap.js");

export const TRAPPED = { ...COURSE, evaluation: { metric: "trap", target: 1 } };

export const PUSHER_PLUGIN = inProject("test/experiments/pusher.js");

/** The harder the push, the sooner the first gate and the higher the reward. */
export const TUNED_SPEC = {
  scenes: [COURSE],
  variants: [
    { algorithm: "pusher", tune: { push: [-1, 0.5, 1, 0.75] } },
    { algorithm: "pusher", label: "hard", push: 1, tune: { push: [0, 1] } },
    { algorithm: "none" },
  ],
  tuning: { seeds: [1, 2], candidates: 6 },
  seeds: [11, 12, 13],
  goal: { metric: "gates", target: 1 },
  maxFrames: 300,
};

export const withoutTimings = (report) =>
  JSON.parse(
    JSON.stringify(report, (key, value) => (/planningMs$/i.test(key) ? undefined : value)),
  );

/** `useFolder`, with readers for what an experiment writes to its folder `out`. */
export function useExperiments() {
  const folder = useFolder();
  return {
    ...folder,
    report: (out) => JSON.parse(folder.read(out, "report.json")),
    /** The numbers of the trials on disk. */
    journal(out) {
      const lines = folder.read(out, "journal.jsonl").split("\n").slice(1);
      return lines.map((line) => JSON.parse(line).index).sort((a, b) => a - b);
    },
  };
}
