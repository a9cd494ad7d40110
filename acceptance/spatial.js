import { listPresets, loadScene } from "worldfork";
import { mean } from "../test/support/numbers.js";
import { reportShare, runTrials } from "./trials.js";

/** Every 3D preset that has a goal and a planner reaches that goal in the time that it allows. */
export async function spatial({ seeds, threads, wanted }) {
  for (const { name } of listPresets().filter(({ kind }) => kind === "spatial")) {
    const scene = await loadScene(name);
    if (!scene.goal || scene.planner.id === "none" || !wanted(name)) continue;
    const { metric, target, seconds } = scene.goal;
    const trials = await runTrials(scene, { seeds, threads, seconds, untilGoal: true });
    const time = `${mean(trials.map((trial) => trial.seconds)).toFixed(1)} s`;
    const cpu = `${mean(trials.map((trial) => trial.cpuSeconds)).toFixed(1)} CPU s`;
    reportShare(name, `${target} ${metric} in ${time} (${cpu})`, trials, ({ success }) => success);
  }
}
