/** 95% intervals and two-sided tests, in portable maths, so that a report is the same everywhere. */
import { atan, clamp, exp, hypot, log } from "../core/math.js";
import { sum } from "../core/numbers.js";

export type Interval = [low: number, high: number];

/** A mean difference between paired values. With too few pairs there is no interval and no test. */
export interface Difference {
  mean: number;
  interval: Interval | null;
  p: number | null;
}

export const SIGNIFICANCE = 0.05;
/** The 97.5th percentile of the normal distribution. */
const Z = 1.959963984540054;

export const mean = (values: readonly number[]): number => sum(values) / values.length;

export const meanOrNull = (values: readonly number[]): number | null =>
  values.length > 0 ? mean(values) : null;

/** Of a sample: it divides by n − 1. */
export function deviation(values: readonly number[]): number {
  if (values.every((value) => value === values[0])) return 0;
  const centre = mean(values);
  const squares = values.map((value) => (value - centre) * (value - centre));
  return Math.sqrt(sum(squares) / (values.length - 1));
}

/** P(|T| > t) for Student's t. For whole degrees of freedom it is a finite series in cos²θ. */
function tTail(t: number, freedom: number): number {
  const tangent = Math.abs(t) / Math.sqrt(freedom);
  const cosineSquared = 1 / (1 + tangent * tangent);
  const isOdd = freedom % 2 === 1;
  let series = 0;
  for (let k = isOdd ? 2 : 1, term = 1; k < freedom; k += 2) {
    series += term;
    term *= (cosineSquared * k) / (k + 1);
  }
  const inside = isOdd
    ? ((atan(tangent) + tangent * cosineSquared * series) * 2) / Math.PI
    : tangent * Math.sqrt(cosineSquared) * series;
  return clamp(1 - inside, 0, 1);
}

function tCritical(freedom: number): number {
  // It falls from 12.71 at one degree of freedom towards Z.
  let [low, high] = [Z, 13];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (tTail(middle, freedom) > SIGNIFICANCE) low = middle;
    else high = middle;
  }
  return high;
}

/** Student's t interval. */
export function meanInterval(values: readonly number[]): Interval | null {
  if (values.length < 2) return null;
  const half = (tCritical(values.length - 1) * deviation(values)) / Math.sqrt(values.length);
  return [mean(values) - half, mean(values) + half];
}

/** Wilson's score interval (1927), which stays sound at 0% and 100% and for few trials. */
export function rateInterval(successes: number, trials: number): Interval {
  const centre = successes + (Z * Z) / 2;
  const half = Z * Math.sqrt((successes * (trials - successes)) / trials + (Z * Z) / 4);
  const [low, high] = [centre - half, centre + half].map((end) => end / (trials + Z * Z));
  return [successes === 0 ? 0 : low, successes === trials ? 1 : high];
}

/** The paired t test, given the difference within each pair. */
export function pairedMeans(differences: readonly number[]): Difference {
  const { length } = differences;
  const [centre, interval] = [mean(differences), meanInterval(differences)];
  if (!interval) return { mean: centre, interval, p: null };
  const error = deviation(differences) / Math.sqrt(length);
  const p = error === 0 ? Number(centre === 0) : tTail(centre / error, length - 1);
  return { mean: centre, interval, p };
}

/** McNemar's exact test: how likely a fair coin is to split the unequal pairs so unevenly. */
export function signTest(wins: number, losses: number): number {
  const tosses = wins + losses;
  let tail = 0;
  for (let k = 0, logChance = -tosses * Math.LN2; k <= Math.min(wins, losses); k++) {
    tail += exp(logChance);
    if (k < tosses) logChance += log((tosses - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}

/** Counts of pairs, by which of the two succeeded. */
export interface PairCounts {
  both: number;
  first: number;
  second: number;
  neither: number;
}

/** The first rate minus the second, with Newcombe's score interval for pairs (1998, method 10). */
export function pairedRates({ both, first, second, neither }: PairCounts): Difference {
  const pairs = both + first + second + neither;
  const [a, b] = [both + first, both + second].map((successes) => {
    const [low, high] = rateInterval(successes, pairs);
    const rate = successes / pairs;
    return { down: rate - low, up: high - rate, spread: successes * (pairs - successes) };
  });
  const cross = both * neither - first * second;
  const corrected = cross > 0 ? Math.max(0, cross - pairs / 2) : cross;
  const correlation = corrected && corrected / Math.sqrt(a.spread * b.spread);
  // √(x² − 2φxy + y²), written so that rounding cannot make the square negative.
  const combine = (x: number, y: number): number =>
    hypot(x - correlation * y, Math.sqrt(Math.max(0, 1 - correlation * correlation)) * y);
  const centre = (first - second) / pairs;
  const interval: Interval = [centre - combine(a.down, b.up), centre + combine(a.up, b.down)];
  return { mean: centre, interval, p: signTest(first, second) };
}

/** Holm's correction (1979): the chance of any false finding among these tests stays below 5%. */
export function holm(values: readonly (number | null)[]): (number | null)[] {
  const tested = values.flatMap((p, index) => (p === null ? [] : { p, index }));
  const adjusted = [...values];
  let highest = 0;
  for (const [rank, { p, index }] of tested.sort((a, b) => a.p - b.p).entries()) {
    highest = Math.max(highest, Math.min(1, (tested.length - rank) * p));
    adjusted[index] = highest;
  }
  return adjusted;
}
