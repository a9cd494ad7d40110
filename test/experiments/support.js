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
