import { createRun } from "worldfork";

const THREADS = 2;

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * Runs a scene once for each seed. Each summary gains `goalSeconds`, and `formation`: the share of
 * the formation reward that the run earned, where the scene has one.
 */
export async function runTrials(scene, seeds, seconds, options = {}) {
  const term = scene.rewardTerms.indexOf("formation");
  const trials = [];
  for (const seed of seeds) {
    const run = await createRun(scene, { ...options, seed, threads: THREADS });
    let formation = 0;
    while (run.totals.frames < Math.round(seconds / scene.dt) && !run.terminal) {
      formation += run.step().terms[term] / scene.source.rewards?.formation;
    }
    trials.push({
      ...run.summary(),
      goalSeconds: run.goalFrame * scene.dt,
      formation: formation / run.totals.frames,
    });
    run.dispose();
  }
  return trials;
}

/** Simulated seconds per second of planning. */
export function pace(scene, trials) {
  const simulated = mean(trials.map(({ frames }) => frames * scene.dt));
  return simulated / mean(trials.map(({ planningMs }) => planningMs / 1000));
}

/** Prints one measured figure beside its target. A miss fails the process. */
export function report(subject, figure, target, met) {
  console.log(`${met ? "ok  " : "MISS"}  ${subject.padEnd(22)}${figure.padEnd(52)}${target}`);
  if (!met) process.exitCode = 1;
}

/** Nine seeds in ten must pass. */
export function reportShare(subject, what, trials, passes) {
  const [passed, needed] = [trials.filter(passes).length, Math.ceil(0.9 * trials.length)];
  report(
    subject,
    `${what} on ${passed} of ${trials.length} seeds`,
    `≥ ${needed}`,
    passed >= needed,
  );
}

export function reportPace(subject, scene, trials) {
  const speed = pace(scene, trials);
  report(subject, `${speed.toFixed(1)}× real time on ${THREADS} threads`, "> 1", speed > 1);
}
