/** A report as people read it. The HTML page, the terminal and the Lab all show these sections. */
import { isEqualWork, WORK_TOLERANCE } from "../equal-work.js";
import { seedsOf } from "../spec.js";
import { type Interval, SIGNIFICANCE } from "../statistics.js";
import { curvesOf } from "./curves.js";
import { counted, MISSING, number, percent, signed, type Table, type TableCell } from "./format.js";
import { intervalPlot, type Row, workPlot } from "./plots.js";
import type { Report } from "./report.js";
import { type Analysis, type Comparison, isFinished, type Summary } from "./summary.js";
import { countTuningTrials, tuningTable, tuningWarnings } from "./tuning-table.js";

export interface Plot {
  /** Safe as a file's name. */
  name: string;
  title: string;
  svg: string;
}

export interface Section {
  title: string;
  facts: string;
  warnings: string[];
  summary: Table;
  plots: Plot[];
  /** Missing where there is nothing to compare. */
  differences?: Table;
  /** Missing where nothing was tuned, and for all scenes together. */
  tuning?: Table;
}

export const METHOD =
  "Ranges are 95% intervals: Wilson's for a success rate, Student's for a mean. Differences are " +
  "paired by scene and seed. They are in bold where p stays below 0.05 after Holm's correction for " +
  "the rows of their table (paired t test for reward, McNemar's exact test for success). Work is " +
  "frames simulated per frame executed. Only planning times depend on the machine.";

const MOST_ERRORS = 5;

export const titleOf = ({ spec }: Report): string => spec.name || "Experiment";

export function describeReport(report: Report): string {
  const { tasks, variants, spec, results, engine } = report;
  const factors = [counted(tasks.length, "scene"), counted(variants.length, "variant")];
  const design = [...factors, counted(seedsOf(spec).length, "seed")].join(" × ");
  const work = [spec.equalWork ?? []].flat().map(number).join(" and ");
  const facts = [`${design} = ${counted(results.length, "trial")}`, work && `equal work ${work}`];
  const tuning = report.tuning && counted(countTuningTrials(report), "tuning trial");
  return [...facts, tuning, engine].filter(Boolean).join(" · ");
}

const range = (interval: Interval | null, format: (end: number) => string): string | undefined =>
  interval?.map(format).join(" to ");

function summaryTable(summary: readonly Summary[], isPooled: boolean): Table {
  const columns: Record<string, (row: Summary) => TableCell> = {
    Variant: (row) => ({
      text: row.variant,
      detail: row.failed ? `${row.failed} failed` : undefined,
    }),
    Success: (row) => ({
      text: `${row.successes} of ${row.episodes}`,
      detail: range(row.successInterval, (end) => `${Math.round(end * 100)}%`),
    }),
    Reward: (row) => ({ text: number(row.reward), detail: range(row.rewardInterval, number) }),
    "Time to goal (s)": (row) => ({ text: number(row.completionSeconds) }),
    Contacts: (row) => ({ text: number(row.contacts) }),
    Effort: (row) => ({ text: number(row.controlEffort) }),
    "Frames simulated": (row) => ({ text: number(row.simulatedFrames) }),
    Work: (row) => ({ text: number(row.work) }),
    "Decision (ms)": (row) => ({ text: row.planningMs?.toFixed(2) ?? MISSING }),
  };
  // Each scene has its own scale of reward, so their mean says little.
  const shown = Object.entries(columns).filter(([name]) => !(isPooled && name === "Reward"));
  return {
    title: "Means per trial",
    columns: shown.map(([name]) => name),
    rows: summary.map((row) => shown.map(([, cell]) => cell(row))),
  };
}

function differenceTable(
  { variants }: Report,
  comparisons: Comparison[],
  isPooled: boolean,
): Table {
  const cells = (test: Comparison["reward"], format: (value: number) => string): TableCell[] => {
    const p = test.adjustedP;
    const isStrong = p !== null && p < SIGNIFICANCE;
    return [
      { text: format(test.mean), detail: range(test.interval, format), isStrong },
      { text: p === null ? MISSING : p < 0.001 ? "< 0.001" : p.toFixed(3), isStrong },
    ];
  };
  const points = (share: number): string => signed(Math.round(share * 100));
  return {
    title: "Paired differences, A − B",
    columns: ["A", "B", "Pairs", ...(isPooled ? [] : ["Reward", "p"]), "Success (points)", "p"],
    rows: comparisons.map(({ a, b, pairs, reward, success }) => [
      ...[variants[a].label, variants[b].label, number(pairs)].map((text) => ({ text })),
      ...(isPooled ? [] : cells(reward, signed)),
      ...cells(success, points),
    ]),
  };
}

function plotsOf(report: Report, { summary, comparisons }: Analysis, sceneIndex?: number): Plot[] {
  const { variants } = report;
  const names = [...new Set(variants.map(({ series }) => series))];
  const identify = (index: number) => ({
    label: variants[index].label,
    series: names.indexOf(variants[index].series),
  });
  const measured = summary.filter(({ episodes }) => episodes > 0);
  if (measured.length === 0) return [];
  const plot = (name: string, title: string, svg: string): Plot => ({
    name: `${sceneIndex === undefined ? "all" : `scene-${sceneIndex}`}-${name}.svg`,
    title,
    svg,
  });
  const rates = measured.map((row) => ({
    ...identify(row.variantIndex),
    value: row.successRate ?? 0,
    interval: row.successInterval,
  }));
  const ratePlot = intervalPlot("Success rate", rates, { format: percent, include: [0, 1] });
  const curves = curvesOf(variants, measured, sceneIndex === undefined);
  const plots = [...curves.map((curve) => plot(...curve)), plot("success", "Success", ratePlot)];
  if (sceneIndex === undefined) return plots;

  const seeds = seedsOf(report.spec).length;
  const rewards = measured.map(({ variantIndex, reward, rewardInterval, work }) => {
    const first = (sceneIndex * variants.length + variantIndex) * seeds;
    const trials = report.results.slice(first, first + seeds).filter(isFinished);
    const estimate = { value: reward ?? 0, interval: rewardInterval, work: work ?? 0 };
    return { ...identify(variantIndex), ...estimate, samples: trials.map((one) => one.reward) };
  });
  plots.push(plot("reward", "Reward", intervalPlot("Reward: mean and single trials", rewards)));
  if (rewards.some(({ work }) => work > 0)) {
    plots.push(plot("reward-work", "Reward against work", workPlot(rewards, names)));
  }
  const baselines = new Set(comparisons.map(({ a }) => a));
  for (const { b } of comparisons) baselines.delete(b);
  const gains = comparisons
    .filter(({ a }) => baselines.has(a))
    .map(
      ({ a, b, reward }): Row => ({
        series: identify(b).series,
        label: `${variants[b].label} − ${variants[a].label}`,
        value: -reward.mean,
        interval: reward.interval && [-reward.interval[1], -reward.interval[0]],
      }),
    );
  if (gains.length > 0) {
    const svg = intervalPlot("Difference in reward, paired by seed", gains, { include: [0] });
    plots.push(plot("differences", "Against the first variant", svg));
  }
  return plots;
}

function warningsOf(report: Report, sceneIndex: number): string[] {
  const failures = new Map<string, number>();
  for (const { sceneIndex: at, variant, error } of report.results) {
    if (at !== sceneIndex || error === undefined) continue;
    const cause = `of ${variant} failed: ${error}`;
    failures.set(cause, (failures.get(cause) ?? 0) + 1);
  }
  const warnings = Array.from(failures, ([cause, times]) => `${counted(times, "trial")} ${cause}`);
  if (warnings.length > MOST_ERRORS)
    warnings.splice(MOST_ERRORS, Infinity, "trials.csv has more errors.");
  warnings.push(...tuningWarnings(report, sceneIndex).slice(0, MOST_ERRORS));
  const unequal = report.perScene[sceneIndex].summary.filter(({ work, variantIndex }) => {
    const target = report.variants[variantIndex].work;
    return work && target && !isEqualWork(work, target);
  });
  if (unequal.length === 0) return warnings;
  const named = unequal.map(({ variant, work }) => `${variant} (${number(work)})`).join(", ");
  return [...warnings, `Work is not within ${percent(WORK_TOLERANCE)} of its target for ${named}.`];
}

/** One scene's section or, with no index, that of all scenes together. */
export function sectionOf(report: Report, sceneIndex?: number): Section {
  const isPooled = sceneIndex === undefined;
  const analysis = isPooled ? report : report.perScene[sceneIndex];
  const { summary, comparisons } = analysis;
  const figures = {
    summary: summaryTable(summary, isPooled),
    plots: plotsOf(report, analysis, sceneIndex),
    differences: comparisons.length ? differenceTable(report, comparisons, isPooled) : undefined,
  };
  if (isPooled) {
    const facts = "Every trial counts the same. Rewards are compared scene by scene.";
    return { title: "All scenes", facts, warnings: [], ...figures };
  }
  const { label, goal, maxFrames, dt } = report.tasks[sceneIndex];
  const budget = `${counted(maxFrames, "frame")} (${number(maxFrames * dt)} s)`;
  const ending = report.spec.stopAtSuccess ? "stop at success" : "run on after success";
  const facts = `Goal: ${goal.metric} ≥ ${goal.target} within ${budget}. Trials ${ending}.`;
  const tuning = tuningTable(report, sceneIndex);
  return { title: label, facts, warnings: warningsOf(report, sceneIndex), ...figures, tuning };
}

export function sectionsOf(report: Report): Section[] {
  const scenes = report.tasks.map((_, index) => sectionOf(report, index));
  return scenes.length > 1 ? [sectionOf(report), ...scenes] : scenes;
}
