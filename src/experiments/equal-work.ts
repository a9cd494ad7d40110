/**
 * Equal settings are not equal work: rounds, shrinking populations, worlds that end and paths of
 * several moves all change it. So work is measured, and `walkers` fitted until it is right. Every
 * trial thus stays a plain run, which `worldfork run` repeats from its settings.
 */
import type * as z from "zod";
import { MAX_WORLDS } from "../core/batch.js";
import { clamp } from "../core/math.js";
import { describeSettings } from "../planners/settings.js";

/** Work within this share of the target is equal. */
export const WORK_TOLERANCE = 0.05;
const MOST_PILOTS = 2;
const MOST_ATTEMPTS = 6;

interface Measured {
  outcome: { work: number };
}

interface Range {
  low: number;
  high: number;
}

interface Sample {
  walkers: number;
  work: number;
}

/** Undefined for a planner without walkers, whose work cannot be fitted. */
export function walkerRange(schema: z.ZodObject): (Range & { default: number }) | undefined {
  const { walkers } = describeSettings(schema);
  if (typeof walkers?.default !== "number") return undefined;
  return { low: walkers.min ?? 1, high: walkers.max ?? MAX_WORLDS, default: walkers.default };
}

const misfit = (work: number, target: number): number => Math.abs(work / target - 1);

export const isEqualWork = (work: number, target: number): boolean =>
  misfit(work, target) <= WORK_TOLERANCE;

/** Interpolates between the nearest samples on either side; with one side only, scales. */
function nextWalkers(samples: readonly Sample[], target: number, { low, high }: Range): number {
  const sorted = samples.toSorted((a, b) => a.work - b.work);
  const below = sorted.findLast(({ work }) => work < target);
  const above = sorted.find(({ work }) => work >= target);
  const [from, to] =
    below && above ? [below, above] : [{ walkers: 0, work: 0 }, below ?? sorted[0]];
  if (to.work === 0) return to.walkers;
  const share = (target - from.work) / (to.work - from.work);
  return clamp(Math.round(from.walkers + share * (to.walkers - from.walkers)), low, high);
}

/** Returns the attempt whose work is nearest to `target`. The choice never looks at its reward. */
export async function fitWalkers<T extends Measured>(
  target: number,
  range: Range & { first: number },
  pilot: (walkers: number) => Promise<Measured>,
  attempt: (walkers: number) => Promise<T>,
): Promise<T> {
  let walkers = range.first;
  for (let pilots = 0; pilots < MOST_PILOTS; pilots++) {
    const { work } = (await pilot(walkers)).outcome;
    walkers = nextWalkers([{ walkers, work }], target, range);
    if (isEqualWork(work, target)) break;
  }
  let best = await attempt(walkers);
  const samples = [{ walkers, work: best.outcome.work }];
  while (!isEqualWork(best.outcome.work, target) && samples.length < MOST_ATTEMPTS) {
    walkers = nextWalkers(samples, target, range);
    if (samples.some((sample) => sample.walkers === walkers)) break;
    const next = await attempt(walkers);
    samples.push({ walkers, work: next.outcome.work });
    if (misfit(next.outcome.work, target) < misfit(best.outcome.work, target)) best = next;
  }
  return best;
}
