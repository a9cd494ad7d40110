import { listPresets, loadScene } from "worldfork";
import { costOf, report, reportGoal, reportPace, runTrials } from "./trials.js";

/** Two vehicles that keep within a quarter of their set distance score at least this. */
const FORMATION = 0.8;
/** CPU seconds for a simulated one, on one thread. */
const MAX_COSTS = { quadruped: 0.25 };

export const presets = (options) => solvePresets("arena", options);
export const robots = (options) => solvePresets("robot", options);

/** Every preset of a kind reaches its goal in the time that it allows, faster than real time. */
async function solvePresets(ofKind, { seeds, threads, wanted }) {
  for (const { name } of listPresets().filter(
    ({ kind, name }) => kind === ofKind && wanted(name),
  )) {
    const scene = await loadScene(name);
    const { seconds } = scene.goal;
    const trials = await runTrials(scene, { seeds, threads, seconds, untilGoal: true });
    reportGoal(name, scene.goal, trials);
    if (scene.spec?.task === "tandem") {
      const weight = scene.source.rewards.formation;
      const worst = Math.min(
        ...trials.map(({ terms, frames }) => terms.formation / weight / frames),
      );
      report(name, `formation ${worst.toFixed(2)} at worst`, `≥ ${FORMATION}`, worst >= FORMATION);
    }
    reportPace(name, trials);
    if (name in MAX_COSTS) {
      const options = { seeds, threads: 1, seconds, untilGoal: true };
      const cost = costOf(threads === 1 ? trials : await runTrials(scene, options));
      const figure = `${cost.toFixed(2)} CPU s per simulated s, on one thread`;
      report(name, figure, `< ${MAX_COSTS[name]}`, cost < MAX_COSTS[name]);
    }
  }
}
