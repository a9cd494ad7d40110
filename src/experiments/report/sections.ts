/** A report as people read it. The HTML page, the terminal and the Lab all show these sections. */
import { isEqualWork, WORK_TOLERANCE } from "../equal-work.js";
import { seedsOf } from "../spec.js";
import { hasGoal, measureOf, trialsIn } from "./contests.js";
import { type Plot, plotsOf } from "./figures.js";
import { counted, number, percent, type Table } from "./format.js";
import { metricName, namedVariants } from "./names.js";
import type { Report } from "./report.js";
import { analyse } from "./summary.js";
import { differenceTable, type Scope, summaryTable } from "./tables.js";
import { countTuningTrials, tuningTable, tuningWarnings } from "./tuning-table.js";
import { verdictOf } from "./verdict.js";

export interface Section {
  title: string;
  /** One sentence. */
  verdict: string;
  /** The goal, and what the verdict goes by. */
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
  "paired by scene and seed, and in a difference of times a miss counts as the whole time allowed. " +
  "They are in bold, and can decide the verdict, where p stays below 0.05 after Holm's correction " +
  "for the rows of their table (paired t test for time and reward, exact sign test for success and " +
  "wins). Work is frames simulated per frame executed. Only planning times depend on the machine.";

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

function warningsOf(report: Report, sceneIndex: number): string[] {
  const failures = new Map<string, number>();
  const nameOf = (variantIndex: number) => report.variants[variantIndex].label;
  for (const { variantIndex, error } of trialsIn(report, sceneIndex)) {
    if (error === undefined) continue;
    const cause = `of ${nameOf(variantIndex)} failed: ${error}`;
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
  const named = unequal
    .map((row) => `${nameOf(row.variantIndex)} (${number(row.work)})`)
    .join(", ");
  return [...warnings, `Work is not within ${percent(WORK_TOLERANCE)} of its target for ${named}.`];
}

function factsOf(report: Report, sceneIndex: number): string {
  const { goal, maxFrames, dt } = report.tasks[sceneIndex];
  const budget = `${number(maxFrames * dt)} s (${counted(maxFrames, "frame")})`;
  if (!hasGoal(report, sceneIndex)) {
    return `The scene has no goal, so trials run for ${budget} and reward decides.`;
  }
  const aim = `Goal: ${metricName(goal.metric)} ≥ ${goal.target} within ${budget}.`;
  if (!report.spec.stopAtSuccess) return `${aim} Trials run on after it, and reward decides.`;
  const measure = measureOf(report, sceneIndex);
  if (measure !== "reward") return `${aim} Trials stop there, and ${measure} decides.`;
  const isMet = report.perScene[sceneIndex].summary.some(({ successes }) => successes > 0);
  return `${aim} ${isMet ? "It sets no trials apart" : "No trial reached it"}, so reward decides.`;
}

function figuresOf(report: Report, scope: Scope) {
  return {
    verdict: verdictOf(report, scope.sceneIndex),
    summary: summaryTable(report, scope),
    plots: plotsOf(report, scope),
    differences: differenceTable(report, scope),
  };
}

function sceneSection(report: Report, sceneIndex: number): Section {
  const all = report.perScene[sceneIndex];
  const withGoal = hasGoal(report, sceneIndex) ? all : undefined;
  return {
    title: report.tasks[sceneIndex].label,
    facts: factsOf(report, sceneIndex),
    warnings: warningsOf(report, sceneIndex),
    tuning: tuningTable(report, sceneIndex),
    ...figuresOf(report, { sceneIndex, all, withGoal }),
  };
}

function pooledSection(report: Report): Section {
  const trials = report.results.filter(({ sceneIndex }) => hasGoal(report, sceneIndex));
  const withGoal = trials.length > 0 ? analyse(report.variants, trials) : undefined;
  const without = report.tasks.filter((_, sceneIndex) => !hasGoal(report, sceneIndex)).length;
  const facts = [
    "On each scene and seed, the variant that does better by that scene's measure wins.",
    withGoal && without > 0 && `Success leaves out ${counted(without, "scene")} with no goal.`,
  ];
  return {
    title: "All scenes",
    facts: facts.filter(Boolean).join(" "),
    warnings: [],
    ...figuresOf(report, { all: report, withGoal }),
  };
}

const withNames = (report: Report): Report => ({ ...report, variants: namedVariants(report) });

/** One scene's section or, with no index, that of all scenes together. */
export function sectionOf(report: Report, sceneIndex?: number): Section {
  const named = withNames(report);
  return sceneIndex === undefined ? pooledSection(named) : sceneSection(named, sceneIndex);
}

export function sectionsOf(report: Report): Section[] {
  const named = withNames(report);
  const scenes = named.tasks.map((_, index) => sceneSection(named, index));
  return scenes.length > 1 ? [pooledSection(named), ...scenes] : scenes;
}
