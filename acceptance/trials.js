import { createRun } from "worldfork";
import { mean, sum } from "../test/support/numbers.js";

/**
 * Runs a scene once for each seed, for `seconds` or, with `untilGoal`, until it succeeds. Each
 * summary gains `seconds` (simulated), `cpuSeconds`, and `terms`: the summed reward by name.
 */
export async function runTrials(scene, { seeds, seconds, untilGoal, ...options }) {
  const frames = Math.round(seconds / scene.dt);
  const trials = [];
  for (const seed of seeds) {
    const run = await createRun(scene, { ...options, seed });
    const terms = Object.fromEntries(scene.rewardTerms.map((name) => [name, 0]));
    const started = process.cpuUsage();
    while (run.totals.frames < frames && !run.terminal && !(untilGoal && run.success)) {
      const frame = run.step();
      for (const [index, name] of scene.rewardTerms.entries()) terms[name] += frame.terms[index];
    }
    const { user, system } = process.cpuUsage(started);
    const cpuSeconds = (user + system) / 1e6;
    trials.push({ ...run.summary(), seconds: run.totals.frames * scene.dt, cpuSeconds, terms });
    run.dispose();
  }
  return trials;
}

/** Prints one measured figure beside its target. A miss fails the process. */
export function report(subject, figure, target, met) {
  console.log(`${met ? "ok  " : "MISS"}  ${subject.padEnd(20)}${figure.padEnd(64)} ${target}`);
  if (!met) process.exitCode = 1;
}

/** Nine seeds in ten must pass. */
export function reportShare(subject, what, trials, passes) {
  const [passed, needed] = [trials.filter(passes).length, Math.ceil(0.9 * trials.length)];
  const figure = `${what} on ${passed} of ${trials.length} seeds`;
  report(subject, figure, `≥ ${needed}`, passed >= needed);
}

export function reportGoal(subject, { metric, target, seconds }, trials) {
  const times = trials.map((trial) => trial.seconds);
  const time = `${mean(times).toFixed(1)} s (slowest ${Math.max(...times).toFixed(1)} of ${seconds})`;
  reportShare(subject, `${target} ${metric} in ${time}`, trials, ({ success }) => success);
}

const totalOf = (trials, key) => sum(trials.map((trial) => trial[key]));

/** CPU seconds per simulated second. */
export const costOf = (trials) => totalOf(trials, "cpuSeconds") / totalOf(trials, "seconds");

/** Planning must take less wall time than it simulates. CPU time tells if the machine was busy. */
export function reportPace(subject, trials) {
  const speed = totalOf(trials, "seconds") / (totalOf(trials, "planningMs") / 1000);
  const cpu = `${costOf(trials).toFixed(2)} CPU s per simulated s`;
  const figure = `${speed.toFixed(1)}× real time (threads: ${trials[0].threads}; ${cpu})`;
  report(subject, figure, "> 1×", speed > 1);
}
