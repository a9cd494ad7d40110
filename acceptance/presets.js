import { listPresets, loadScene } from "worldfork";
import { mean } from "../test/support/numbers.js";
import { report, reportPace, reportShare, runTrials } from "./trials.js";

/** Two vehicles that keep within a quarter of their set distance score at least this. */
const FORMATION = 0.8;

/** Every arena preset reaches its goal in the time that it allows, faster than real time. */
export async function presets({ seeds, threads, wanted }) {
  for (const { name } of listPresets().filter(
    ({ kind, name }) => kind === "arena" && wanted(name),
  )) {
    const scene = await loadScene(name);
    const { metric, target, seconds } = scene.goal;
    const trials = await runTrials(scene, { seeds, threads, seconds, untilGoal: true });
    const times = trials.map((trial) => trial.seconds);
    const time = `${mean(times).toFixed(1)} s (slowest ${Math.max(...times).toFixed(1)} of ${seconds})`;
    reportShare(name, `${target} ${metric} in ${time}`, trials, ({ success }) => success);
    if (scene.spec.task === "tandem") {
      const weight = scene.source.rewards.formation;
      const worst = Math.min(
        ...trials.map(({ terms, frames }) => terms.formation / weight / frames),
      );
      report(name, `formation ${worst.toFixed(2)} at worst`, `≥ ${FORMATION}`, worst >= FORMATION);
    }
    reportPace(name, trials);
  }
}
