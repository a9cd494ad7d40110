import { loadScene } from "worldfork";
import { mean, report, reportPace, runTrials, sum } from "./trials.js";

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
      const [metres, falls] = [total("distance") / seeds.length, Math.floor(seeds.length / 10)];
      report(
        name,
        `${metres.toFixed(1)} m on average`,
        `≥ ${DISTANCES[name]}`,
        metres >= DISTANCES[name],
      );
      report(
        name,
        `fell on ${total("falls")} of ${seeds.length} seeds`,
        `≤ ${falls}`,
        total("falls") <= falls,
      );
    }
    reportPace(name, trials);
  }
}
