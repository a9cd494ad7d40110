/** Planners that are named with no settings, on scenes that recommend another. */
import { loadScene } from "worldfork";
import { mean } from "../test/support/numbers.js";
import { loadStock } from "./stock.js";
import { report, runTrials } from "./trials.js";

const PLANNERS = ["fmc-warm", "icem", "cem", "mppi"];

/** Every seed must bring `metric` to `least` within `seconds`. */
async function each(name, scene, { metric, least, ...options }) {
  for (const planner of PLANNERS) {
    const trials = await runTrials(scene, { ...options, planner });
    const values = trials.map(({ metrics }) => metrics[metric]);
    const worst = Math.min(...values);
    const figure = `${metric} ${mean(values).toFixed(1)} (worst ${worst.toFixed(1)}) in ${options.seconds} s`;
    report(`${name}, ${planner}`, figure, `each ≥ ${least}`, worst >= least);
  }
}

async function ladder(options) {
  const scene = await loadScene("ladder");
  async function meanReturn(planner) {
    const trials = await runTrials(scene, { ...options, planner, seconds: scene.goal.seconds });
    return mean(trials.map(({ metrics }) => metrics.return));
  }
  const script = await meanReturn("trotter");
  for (const planner of ["spline", "fmc-warm"]) {
    const own = await meanReturn(planner);
    const target = `> trotter's ${script.toFixed(1)}`;
    report(`ladder, ${planner}`, `mean return ${own.toFixed(1)}`, target, own > script);
  }
}

export async function unaided({ folder, seeds, threads, wanted }) {
  const options = { seeds, threads };
  if (wanted("racing")) {
    const scene = await (folder ? loadStock(folder, "racing") : loadScene("racing"));
    await each("racing", scene, { ...options, metric: "gates", least: 16, seconds: 20 });
  }
  if (wanted("cheetah")) {
    const scene = await loadScene("cheetah");
    await each("cheetah", scene, { ...options, metric: "distance", least: 9, seconds: 4 });
  }
  if (wanted("ladder")) await ladder(options);
}
