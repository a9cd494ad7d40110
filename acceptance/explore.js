import { loadScene, presetSource } from "worldfork";
import { makeMaze, THREE_ROOMS } from "../test/support/levels.js";
import { mean } from "../test/support/numbers.js";
import { report, reportPace, runTrials } from "./trials.js";

const LETHAL = { physics: { lethal_walls: true } };
/** The arena's default rewards: progress in a straight line, movement, and a wall penalty. */
const LURED = { rewards: {} };

/** Each with the seconds that it is allowed: 20, as in a default run, unless it is too long for that. */
const LEVELS = {
  maze: [presetSource("maze"), 30],
  caves: [presetSource("caves"), 25],
  "three rooms": [THREE_ROOMS, 20],
  "serpentine, 140 m": [makeMaze({ columns: 5, rows: 3, width: 9 }), 20],
  "serpentine, 440 m": [makeMaze({ columns: 9, rows: 5, width: 9 }), 50],
  "branching, 175 m": [makeMaze({ columns: 8, rows: 6, seed: 1 }), 20],
  "branching, 615 m": [makeMaze({ columns: 14, rows: 12, seed: 2 }), 80],
  "narrow, 85 m": [makeMaze({ columns: 8, rows: 6, seed: 3, width: 1.5 }), 20],
  "lethal, 92 m": [makeMaze({ columns: 7, rows: 5, seed: 4, width: 3, ...LETHAL }), 20],
  "lured, 210 m": [makeMaze({ columns: 8, rows: 6, seed: 5, ...LURED }), 30],
  "kart, 126 m": [
    makeMaze({ columns: 6, rows: 4, seed: 6, width: 5, vehicle: "kart", ...LETHAL }),
    20,
  ],
  "rocket, 114 m": [makeMaze({ columns: 6, rows: 4, seed: 7, width: 5, vehicle: "rocket" }), 20],
};

/** With no settings, `explore` reaches the exit on every seed, faster than real time. */
export async function explore({ seeds, wanted }) {
  for (const [name, [source, seconds]] of Object.entries(LEVELS)) {
    if (!wanted(name)) continue;
    const options = { planner: "explore", goal: { metric: "gates", target: 1 }, threads: 1 };
    const trials = await runTrials(await loadScene(source), {
      ...options,
      seeds,
      seconds,
      untilGoal: true,
    });
    const times = trials.map((trial) => trial.seconds);
    const solved = trials.filter(({ success }) => success).length;
    const time = `${mean(times).toFixed(1)} s (slowest ${Math.max(...times).toFixed(1)} of ${seconds})`;
    const figure = `the exit in ${time} on ${solved} of ${seeds.length} seeds`;
    report(name, figure, "all", solved === seeds.length);
    reportPace(name, trials);
  }
}
