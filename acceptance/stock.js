/** Checks on the Control Laboratory's own scenes, which are not part of this project. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadScene } from "worldfork";
import { mean } from "../test/support/numbers.js";
import { report, reportPace, reportShare, runTrials } from "./trials.js";

const SECONDS = 20;

/**
 * `target` is for our default planner. The lists are what a port of the Control Laboratory's
 * planners reached on its physics, with the seeds below, 128 walkers, 6 frames, and the horizon and
 * elites that each scene recommends (else 16 and 0).
 */
const SCENES = {
  racing: { metric: "gates", target: 26, fmc: [9, 10, 10], "wave-jump": [13, 13, 12] },
  ants: { metric: "pickups", target: 25, fmc: [1, 1, 2], "wave-jump": [11, 9, 13] },
  harvest: { metric: "deliveries", target: 4, fmc: [2, 1, 1], "wave-jump": [2, 3, 2] },
  mining: { metric: "deliveries", target: 2.5, fmc: [2, 3, 1], "wave-jump": [0, 0, 0] },
  tandem: { metric: "gates", fmc: [2, 1, 2], "wave-jump": [0, 2, 1] },
};
const ORIGINAL_SEEDS = [7, 19, 42];
const FMC_GATES = 8;

export const loadStock = (folder, name) =>
  loadScene(JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8")));

/** The default planner, with the settings that it picks for a scene that it has not met. */
export async function defaults({ folder, seeds, threads, wanted }) {
  for (const [name, { metric, target }] of Object.entries(SCENES)) {
    if (!target || !wanted(name)) continue;
    const scene = await loadStock(folder, name);
    const trials = await runTrials(scene, { seeds, threads, seconds: SECONDS });
    const counts = trials.map(({ metrics }) => metrics[metric]);
    const figure = `${mean(counts).toFixed(1)} ${metric} (${Math.min(...counts)} to ${Math.max(...counts)})`;
    report(name, figure, `≥ ${target}`, mean(counts) >= target);
    reportShare(name, "no wall contact", trials, ({ metrics }) => metrics.wallFrames === 0);
    reportPace(name, trials);
  }
}

/** Our Wave planners are the same algorithms if they do about as well, and about as badly. */
export async function waves({ folder, threads, wanted }) {
  for (const [name, marks] of Object.entries(SCENES).filter(([name]) => wanted(name))) {
    const scene = await loadStock(folder, name);
    for (const planner of ["fmc", "wave-jump"]) {
      const trials = await runTrials(scene, {
        seeds: ORIGINAL_SEEDS,
        threads,
        seconds: SECONDS,
        planner,
      });
      const counts = trials.map(({ metrics }) => metrics[marks.metric]);
      const figure = `${counts.join(", ")} ${marks.metric}`;
      // Their own seeds differ by this much.
      const tolerance = Math.max(2, mean(marks[planner]) / 4);
      const near = Math.abs(mean(counts) - mean(marks[planner])) <= tolerance;
      const target = `mean within ${tolerance.toFixed(1)} of ${marks[planner].join(", ")}`;
      report(`${name}, ${planner}`, figure, target, near);
      if (name === "racing" && planner === "fmc") {
        const isEach = Math.min(...counts) >= FMC_GATES;
        report(`${name}, ${planner}`, figure, `each ≥ ${FMC_GATES}`, isEach);
      }
    }
  }
}
