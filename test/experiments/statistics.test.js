import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "worldfork";
import {
  holm,
  meanInterval,
  pairedMeans,
  pairedRates,
  rateInterval,
} from "../../dist/experiments/statistics.js";

const rounded = (values, digits) => values.map((value) => Number(value.toFixed(digits)));

describe("published examples", () => {
  // Newcombe, "Two-sided confidence intervals for the single proportion", 1998: the score method.
  test.each([
    [81, 263, [0.2553, 0.3662]],
    [15, 148, [0.0624, 0.1605]],
    [0, 20, [0, 0.1611]],
    [1, 29, [0.0061, 0.1718]],
  ])("Wilson's interval for %i of %i", (successes, trials, expected) => {
    expect(rounded(rateInterval(successes, trials), 4)).toEqual(expected);
  });

  // Student, "The probable error of a mean", 1908: hours of sleep gained with two drugs.
  const first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
  const second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];

  test("Student's interval and paired test on his own data", () => {
    expect(rounded(meanInterval(first), 7)).toEqual([-0.5297804, 2.0297804]);
    const { mean, interval, p } = pairedMeans(second.map((hours, at) => hours - first[at]));
    expect(rounded([mean, ...interval, p], 7)).toEqual([1.58, 0.7001142, 2.4598858, 0.0028329]);
  });

  test.each([
    [1, 12.706],
    [2, 4.303],
    [3, 3.182],
    [10, 2.228],
    [30, 2.042],
    [1000, 1.962],
  ])("the table of t at %i degrees of freedom", (freedom, expected) => {
    // One 1 among zeros has a mean and a standard error of 1 / n.
    const [, high] = meanInterval([1, ...Array(freedom).fill(0)]);
    expect(high * (freedom + 1) - 1).toBeCloseTo(expected, 3);
  });

  // Newcombe, "Improved confidence intervals for the difference between binomial proportions based
  // on paired data", 1998: method 10.
  test.each([
    [36, 12, 2, 0, [0.0569, 0.3404]],
    [20, 12, 2, 16, [0.0562, 0.3292]],
  ])("Newcombe's interval for the pairs %i, %i, %i, %i", (both, first, second, neither, ends) => {
    expect(rounded(pairedRates({ both, first, second, neither }).interval, 4)).toEqual(ends);
  });

  // Fagerland, Lydersen and Laake, "Recommended tests and confidence intervals for paired binomial
  // proportions", 2014: 21 children before and after a transplant.
  test("McNemar's exact test, with the interval of the same pairs", () => {
    const { mean, interval, p } = pairedRates({ both: 1, first: 1, second: 7, neither: 12 });
    expect(rounded([mean, ...interval, p], 3)).toEqual([-0.286, -0.507, -0.026, 0.07]);
  });
});

test("Holm's correction steps down, and passes over what was not tested", () => {
  expect(holm([0.01, 0.04, null, 0.03, 0.005])).toEqual([0.03, 0.06, null, 0.06, 0.02]);
});

test("95% of intervals hold the true mean", () => {
  const random = new Random(1);
  const covers = Array.from({ length: 4000 }, () => {
    const [low, high] = meanInterval(Array.from({ length: 5 }, () => random.normal()));
    return low < 0 && high > 0;
  });
  expect(Math.abs(covers.filter(Boolean).length / covers.length - 0.95)).toBeLessThan(0.01);
});

test("one pair proves nothing, and equal pairs show no difference", () => {
  expect(pairedMeans([3])).toEqual({ mean: 3, interval: null, p: null });
  expect(pairedMeans([0, 0, 0])).toEqual({ mean: 0, interval: [0, 0], p: 1 });
});

test("any counts of pairs give an interval around their difference, and mirror when swapped", () => {
  const count = fc.oneof(fc.nat(2), fc.nat(5000));
  const counts = fc.record({ both: count, first: count, second: count, neither: count });
  const property = fc.property(counts, (pairs) => {
    fc.pre(Object.values(pairs).some(Boolean));
    const { mean, interval, p } = pairedRates(pairs);
    const mirror = pairedRates({ ...pairs, first: pairs.second, second: pairs.first });
    const rising = [-1, ...rounded([interval[0], mean, interval[1]], 12), 1];
    expect(rising.every((value, at) => at === 0 || value >= rising[at - 1])).toBe(true);
    expect(p >= 0 && p <= 1 && p === mirror.p).toBe(true);
    expect(mirror.interval[0]).toBeCloseTo(-interval[1], 12);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
