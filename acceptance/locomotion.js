import { loadScene } from "worldfork";
import { mean, sum } from "../test/support/numbers.js";
import { report, reportPace, runTrials } from "./trials.js";

/** Mean metres, with a fall on at most one seed in ten. */
const DISTANCES = { walker: 40, hopper: 35 };

/** Under their own planners the cheetah always reaches the line, and the other two run far. */
export async function locomotion({ seeds, threads, wanted }) {
  for (const name of ["cheetah", "walker", "hopper"].filter(wanted)) {
    const scene = await loadScene(name);
    const trials = await runTrials(scene, { seeds, threads, seconds: scene.goal.seconds });
    const total = (metric) => sum(trials.map(({ metrics }) => metrics[metric]));
    if (name === "cheetah") {
      const seconds = mean(trials.map(({ stages }) => stages[0].ticks * scene.dt));
      const figure = `at the line on ${total("lines")} of ${seeds.length} seeds, in ${seconds.toFixed(1)} s`;
      report(name, figure, "all", total("lines") === seeds.length);
    } else {
      const [metres, least] = [total("distance") / seeds.length, DISTANCES[name]];
      report(name, `${metres.toFixed(1)} m on average`, `≥ ${least}`, metres >= least);
      const [falls, most] = [total("falls"), Math.floor(seeds.length / 10)];
      report(name, `fell on ${falls} of ${seeds.length} seeds`, `≤ ${most}`, falls <= most);
    }
    reportPace(name, trials);
  }
}
