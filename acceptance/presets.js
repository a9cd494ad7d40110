import { listPresets, loadScene } from "worldfork";
import { mean, report, reportPace, reportShare, runTrials } from "./trials.js";

/** Two vehicles that keep within a quarter of their set distance score at least this. */
const FORMATION = 0.8;

/** Every preset reaches its goal in the time that it allows, faster than real time. */
export async function presets({ seeds, wanted }) {
  for (const { name } of listPresets().filter(({ name }) => wanted(name))) {
    const scene = await loadScene(name);
    const { metric, target, seconds } = scene.goal;
    const trials = await runTrials(scene, seeds, seconds);
    const times = trials.filter(({ success }) => success).map(({ goalSeconds }) => goalSeconds);
    const goal = `${target} ${metric} in ${mean(times).toFixed(1)} of ${seconds} s`;
    reportShare(name, goal, trials, ({ success }) => success);
    if (scene.source.task === "tandem") {
      const worst = Math.min(...trials.map(({ formation }) => formation));
      report(name, `formation ${worst.toFixed(2)} at worst`, `≥ ${FORMATION}`, worst >= FORMATION);
    }
    reportPace(name, scene, trials);
  }
}
