/** The plots of a section. */
import { contestsIn, measureOf, trialsIn } from "./contests.js";
import { curvesOf } from "./curves.js";
import { percent } from "./format.js";
import { intervalPlot, workPlot } from "./plots.js";
import type { Report } from "./report.js";
import { isFinished, type Summary } from "./summary.js";
import type { Scope } from "./tables.js";

export interface Plot {
  /** Safe as a file's name. */
  name: string;
  title: string;
  svg: string;
}

const DIFFERENCES = {
  time: ["time-differences", "Difference in time to goal", "Seconds; below 0, the first is sooner"],
  reward: ["differences", "Difference in reward", "Reward; above 0, the first earns more"],
} as const;

const measured = (summary: readonly Summary[]) => summary.filter(({ episodes }) => episodes > 0);

export function plotsOf(report: Report, { sceneIndex, all, withGoal }: Scope): Plot[] {
  const { variants } = report;
  const names = [...new Set(variants.map(({ series }) => series))];
  const identify = (index: number) => ({
    label: variants[index].label,
    series: names.indexOf(variants[index].series),
  });
  const plots: Plot[] = [];
  function add(name: string, title: string, svg: string): void {
    const owner = sceneIndex === undefined ? "all" : `scene-${sceneIndex}`;
    plots.push({ name: `${owner}-${name}.svg`, title, svg });
  }

  const rated = measured(withGoal?.summary ?? []);
  const rewarded = sceneIndex === undefined ? [] : measured(all.summary);
  for (const curve of curvesOf(variants, rated, "Success")) add(...curve);
  for (const curve of curvesOf(variants, rewarded, "Reward")) add(...curve);
  if (rated.length > 0) {
    const rates = rated.map((row) => ({
      ...identify(row.variantIndex),
      value: row.successRate ?? 0,
      interval: row.successInterval,
    }));
    const svg = intervalPlot("Success rate", rates, { format: percent, include: [0, 1] });
    add("success", "Success", svg);
  }
  if (sceneIndex === undefined || rewarded.length === 0) return plots;

  // Only the first variant's rows of the table are drawn, or at several works each level's first.
  const addDifferences = (measure: keyof typeof DIFFERENCES): void => {
    const contests = contestsIn(report, sceneIndex, measure);
    const seconds = new Set(contests.map(({ b }) => b));
    const rows = contests
      .filter(({ a }) => !seconds.has(a))
      .map(({ a, b, mean: value, interval }) => {
        const label = `${variants[a].label} − ${variants[b].label}`;
        return { ...identify(b), label, value, interval };
      });
    const [name, title, axis] = DIFFERENCES[measure];
    if (rows.length > 0) add(name, title, intervalPlot(axis, rows, { include: [0] }));
  };
  if (measureOf(report, sceneIndex) === "time") addDifferences("time");

  const trials = trialsIn(report, sceneIndex);
  const seeds = trials.length / variants.length;
  const rewards = rewarded.map(({ variantIndex, reward, rewardInterval, work }) => {
    const own = trials.slice(variantIndex * seeds, (variantIndex + 1) * seeds).filter(isFinished);
    const estimate = { value: reward ?? 0, interval: rewardInterval, work: work ?? 0 };
    return { ...identify(variantIndex), ...estimate, samples: own.map((one) => one.reward) };
  });
  add("reward", "Reward", intervalPlot("Reward: mean and single trials", rewards));
  addDifferences("reward");
  if (rewards.some(({ work }) => work > 0)) {
    add("reward-work", "Reward against work", workPlot(rewards, names));
  }
  return plots;
}
