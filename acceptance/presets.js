import { listPresets, loadScene } from "worldfork";
import { report, reportGoal, reportPace, runTrials } from "./trials.js";

/** Two vehicles that keep within a quarter of their set distance score at least this. */
const FORMATION = 0.8;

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
  }
}
