/** From trials to means, intervals and paired differences. */

import { sum } from "../../core/numbers.js";
import { type DeprecatedFigures, deprecatedFigures } from "../deprecated.js";
import type { Cell, Task } from "../design.js";
import {
  type Difference,
  deviation,
  holm,
  type Interval,
  mean,
  meanInterval,
  meanOrNull,
  pairedMeans,
  pairedRates,
  rateInterval,
} from "../statistics.js";
import type { Outcome } from "../trial.js";
import type { Settings, Variant } from "../variants.js";

interface Identity extends Cell {
  scene: string;
  /** The variant's label. */
  variant: string;
  goal: Task["goal"];
}

export interface FinishedTrial extends Identity, Outcome {
  /** A path inside the experiment's folder. */
  recording?: string;
  error?: undefined;
}

export interface FailedTrial extends Identity {
  settings: Settings;
  error: string;
}

export type TrialResult = FinishedTrial | FailedTrial;

/** One variant. Figures are means per trial, and null where no trial gives one. */
export interface Summary extends DeprecatedFigures<number | null> {
  variant: string;
  variantIndex: number;
  settings: Settings;
  /** Trials that finished. Those that failed with an error count in nothing but `failed`. */
  episodes: number;
  failed: number;
  successes: number;
  successRate: number | null;
  successInterval: Interval | null;
  reward: number | null;
  rewardDeviation: number | null;
  rewardInterval: Interval | null;
  /** Over the successes. */
  completionSeconds: number | null;
  contacts: number | null;
  controlEffort: number | null;
  simulatedFrames: number | null;
  /** All simulated frames ÷ all executed ones. */
  work: number | null;
  /** Per decision. */
  planningMs: number | null;
  metrics: Record<string, number>;
}

export interface TestedDifference extends Difference {
  /** Corrected for the number of comparisons in the same list. */
  adjustedP: number | null;
}

/** Variant `a` minus variant `b`, over the scenes and seeds that both finished. */
export interface Comparison {
  a: number;
  b: number;
  pairs: number;
  reward: TestedDifference;
  success: TestedDifference;
}

/** With more variants than this in one group, each is compared with the first only. */
const MOST_FOR_ALL_PAIRS = 16;

export const isFinished = (trial: TrialResult): trial is FinishedTrial => trial.error === undefined;

/** A repeated seed is no new evidence, so it has one entry. */
export function bySeed(trials: readonly TrialResult[]): Map<string, FinishedTrial> {
  const finished = trials.filter(isFinished);
  return new Map(finished.map((trial) => [`${trial.sceneIndex} ${trial.seed}`, trial]));
}

/** The mean of each metric that every trial has. */
function meanMetrics(trials: readonly FinishedTrial[]): Record<string, number> {
  const shared = Object.keys(trials[0]?.metrics ?? {}).filter((name) =>
    trials.every(({ metrics }) => Object.hasOwn(metrics, name)),
  );
  const meanOf = (name: string): number => mean(trials.map(({ metrics }) => metrics[name]));
  return Object.fromEntries(shared.map((name) => [name, meanOf(name)]));
}

function summarise(variant: Variant, variantIndex: number, all: readonly TrialResult[]): Summary {
  const trials = all.filter(isFinished);
  const distinct = [...bySeed(trials).values()];
  const rewards = distinct.map(({ reward }) => reward);
  const successes = distinct.filter(({ success }) => success).length;
  type Figure = { [K in keyof Outcome]-?: Outcome[K] extends number ? K : never }[keyof Outcome];
  const column = (key: Figure): number[] => trials.map((trial) => trial[key]);
  const ratio = (over: Figure, under: Figure): number | null =>
    trials.length > 0 ? sum(column(over)) / Math.max(1, sum(column(under))) : null;
  const summary = {
    variant: variant.label,
    variantIndex,
    settings: variant.settings,
    episodes: trials.length,
    failed: all.length - trials.length,
    successes: trials.filter(({ success }) => success).length,
    successRate: meanOrNull(trials.map(({ success }) => Number(success))),
    successInterval: distinct.length > 0 ? rateInterval(successes, distinct.length) : null,
    reward: meanOrNull(column("reward")),
    rewardDeviation: rewards.length > 1 ? deviation(rewards) : null,
    rewardInterval: meanInterval(rewards),
    completionSeconds: meanOrNull(trials.flatMap((trial) => trial.completionSeconds ?? [])),
    contacts: meanOrNull(column("contacts")),
    controlEffort: meanOrNull(column("controlEffort")),
    simulatedFrames: meanOrNull(column("simulatedFrames")),
    work: ratio("simulatedFrames", "frames"),
    planningMs: ratio("planningMs", "decisions"),
    metrics: meanMetrics(trials),
  };
  return { ...summary, ...deprecatedFigures(summary) };
}

type Pair = [number, number];

function pairsAmong(peers: readonly number[]): Pair[] {
  const firsts = peers.length > MOST_FOR_ALL_PAIRS ? peers.slice(0, 1) : peers;
  return firsts.flatMap((a, rank) => peers.slice(rank + 1).map((b): Pair => [a, b]));
}

/**
 * Like is compared with like: at one level of equal work, untuned with untuned and tuned with tuned,
 * where a variant with nothing to tune is both. Each tuned variant also meets its own untuned one.
 */
function pairsOf(variants: readonly Variant[]): Pair[] {
  const origins = new Set(variants.map(({ tunedFrom }) => tunedFrom));
  return [...new Set(variants.map(({ work }) => work))].flatMap((level) => {
    const peers = variants.flatMap(({ work }, index) => (work === level ? index : []));
    const pairs = [
      ...pairsAmong(peers.filter((index) => variants[index].tunedFrom === undefined)),
      ...pairsAmong(peers.filter((index) => !origins.has(index))),
      ...peers.flatMap((index): Pair[] => {
        const { tunedFrom } = variants[index];
        return tunedFrom === undefined ? [] : [[tunedFrom, index]];
      }),
    ];
    return [...new Map(pairs.map((pair) => [pair.join(), pair])).values()];
  });
}

function compare(variants: readonly Variant[], groups: readonly TrialResult[][]): Comparison[] {
  const seeded = groups.map(bySeed);
  const tests = pairsOf(variants).flatMap(([a, b]) => {
    const counts = { both: 0, first: 0, second: 0, neither: 0 };
    const differences: number[] = [];
    for (const [key, first] of seeded[a]) {
      const second = seeded[b].get(key);
      if (!second) continue;
      differences.push(first.reward - second.reward);
      if (first.success) counts[second.success ? "both" : "first"]++;
      else counts[second.success ? "second" : "neither"]++;
    }
    const pairs = differences.length;
    if (pairs === 0) return [];
    return { a, b, pairs, reward: pairedMeans(differences), success: pairedRates(counts) };
  });
  const rewardP = holm(tests.map(({ reward }) => reward.p));
  const successP = holm(tests.map(({ success }) => success.p));
  return tests.map((test, index) => ({
    ...test,
    reward: { ...test.reward, adjustedP: rewardP[index] },
    success: { ...test.success, adjustedP: successP[index] },
  }));
}

export interface Analysis {
  summary: Summary[];
  comparisons: Comparison[];
}

export function analyse(variants: readonly Variant[], trials: readonly TrialResult[]): Analysis {
  const groups = variants.map((): TrialResult[] => []);
  for (const trial of trials) groups[trial.variantIndex].push(trial);
  return {
    summary: variants.map((variant, index) => summarise(variant, index, groups[index])),
    comparisons: compare(variants, groups),
  };
}
