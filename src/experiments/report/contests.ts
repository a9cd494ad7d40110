/** What variants are judged by, and how they fare against each other by it. */
import { holm, type Interval, pairedMeans, signTest } from "../statistics.js";
import type { Report } from "./report.js";
import { bySeed, type FinishedTrial, isFinished, type TrialResult } from "./summary.js";

/** `time` is the time to the goal, where a miss counts as the whole time allowed. */
export type Measure = "time" | "success" | "reward";

/** Variant `a` against `b`, over the scenes and seeds that both finished. */
export interface Contest {
  a: number;
  b: number;
  pairs: number;
  /** The pairs in which `a` did better, and worse. */
  wins: number;
  losses: number;
  /** `a` minus `b`. */
  mean: number;
  interval: Interval | null;
  /** Positive if `a` is the better one, which for a time is the lower. */
  lead: number;
  /** Corrected for the number of contests in the same list. */
  adjustedP: number | null;
}

/** Without a goal a trial is told to survive, and to do nothing is often enough for that. */
export function hasGoal({ spec, tasks, scenes }: Report, sceneIndex: number): boolean {
  const isNamed = spec.goal !== undefined || scenes[sceneIndex]?.evaluation != null;
  return isNamed || tasks[sceneIndex].goal.metric !== "survival";
}

export function trialsIn({ results, tasks }: Report, sceneIndex: number): TrialResult[] {
  const each = results.length / tasks.length;
  return results.slice(sceneIndex * each, (sceneIndex + 1) * each);
}

export function scoreOf({ tasks }: Report, measure: Measure, trial: FinishedTrial): number {
  if (measure !== "time") return Number(trial[measure]);
  const { maxFrames, dt } = tasks[trial.sceneIndex];
  return trial.completionSeconds ?? maxFrames * dt;
}

/**
 * Trials that stop at their goal earn reward for unequal times, so the goal judges them, unless it
 * sets no two apart. The choice is blind to which variant had which trial, so it flatters none.
 */
export function measureOf(report: Report, sceneIndex: number): Measure {
  if (!hasGoal(report, sceneIndex) || !report.spec.stopAtSuccess) return "reward";
  const measure = report.tasks[sceneIndex].goal.metric === "survival" ? "success" : "time";
  const trials = trialsIn(report, sceneIndex).filter(isFinished);
  return new Set(trials.map((trial) => scoreOf(report, measure, trial))).size > 1
    ? measure
    : "reward";
}

const signOf = (measure: Measure): number => (measure === "time" ? -1 : 1);

type Pair = [FinishedTrial, FinishedTrial];
type Test = Omit<Contest, "a" | "b" | "pairs" | "adjustedP"> & { p: number | null };

function contests(report: Report, test: (pairs: Pair[]) => Test, sceneIndex?: number): Contest[] {
  const isPooled = sceneIndex === undefined;
  const groups = report.variants.map((): TrialResult[] => []);
  for (const trial of isPooled ? report.results : trialsIn(report, sceneIndex)) {
    groups[trial.variantIndex].push(trial);
  }
  const seeded = groups.map(bySeed);
  const { comparisons } = isPooled ? report : report.perScene[sceneIndex];
  const tests = comparisons.map(({ a, b, pairs }) => {
    const shared = [...seeded[a]].flatMap(([key, first]): Pair[] => {
      const second = seeded[b].get(key);
      return second ? [[first, second]] : [];
    });
    return { a, b, pairs, ...test(shared) };
  });
  const adjusted = holm(tests.map(({ p }) => p));
  return tests.map(({ p, ...contest }, at) => ({ ...contest, adjustedP: adjusted[at] }));
}

const tally = (leads: readonly number[]) => ({
  wins: leads.filter((lead) => lead > 0).length,
  losses: leads.filter((lead) => lead < 0).length,
});

/** One for each of the scene's `comparisons`. */
export function contestsIn(report: Report, sceneIndex: number, measure: Measure): Contest[] {
  const score = (trial: FinishedTrial) => scoreOf(report, measure, trial);
  function test(pairs: Pair[]): Test {
    const differences = pairs.map(([first, second]) => score(first) - score(second));
    const { wins, losses } = tally(differences.map((value) => signOf(measure) * value));
    const { mean, interval, p } = pairedMeans(differences);
    const figures = { wins, losses, mean, interval, lead: signOf(measure) * mean };
    if (measure === "success") return { ...figures, p: signTest(wins, losses) };
    // Misses all have one time, and prizes one reward. The t test takes so little spread for
    // certainty, so p is kept to what a coin would need to fall one way in every unequal pair.
    const hasMisses = measure === "time" && pairs.flat().some(({ success }) => !success);
    const hasNoSpread = interval !== null && interval[1] - interval[0] <= 1e-9 * Math.abs(mean);
    const least = hasMisses || hasNoSpread ? signTest(wins + losses, 0) : 0;
    return { ...figures, p: p === null ? null : Math.max(p, least) };
  }
  return contests(report, test, sceneIndex);
}

/** Scenes share no scale, so over all of them only wins count, each by its scene's own measure. */
export function pooledContests(report: Report): Contest[] {
  const measures = report.tasks.map((_, sceneIndex) => measureOf(report, sceneIndex));
  return contests(report, (pairs) => {
    const { wins, losses } = tally(
      pairs.map(([first, second]) => {
        const measure = measures[first.sceneIndex];
        const difference = scoreOf(report, measure, first) - scoreOf(report, measure, second);
        return signOf(measure) * difference;
      }),
    );
    const mean = (wins - losses) / pairs.length;
    return { wins, losses, mean, interval: null, lead: mean, p: signTest(wins, losses) };
  });
}
