import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "worldfork";
import { mean, times } from "../support/numbers.js";

test("gives the published outputs of xoshiro128** for the state 1, 2, 3, 4", () => {
  const random = new Random(0);
  random.state = [1, 2, 3, 4];
  expect(times(4, () => random.uniform() * 2 ** 32)).toEqual([11520, 0, 5927040, 70819200]);
});

test("keeps the sequences that stored runs depend on", () => {
  const random = new Random(7);
  expect([random.uniform(), random.integer(1000), random.normal()]).toEqual([
    0.37880795169621706, 568, 1.9751007627271062,
  ]);
});

test("continues from a state that went through JSON", () => {
  const continues = fc.property(fc.nat(), fc.nat(50), (seed, skipped) => {
    const [original, copy] = [new Random(seed), new Random(1)];
    times(skipped, () => original.normal());
    copy.state = JSON.parse(JSON.stringify(original.state));
    expect(times(20, () => copy.normal())).toEqual(times(20, () => original.normal()));
  });
  fc.assert(continues, { seed: 1 });
});

test("the first draws of neighbouring seeds are uniform and uncorrelated", () => {
  const first = times(40_000, (seed) => new Random(seed).uniform() - 0.5);
  const correlation = 12 * mean(first.slice(1).map((value, i) => value * first[i]));
  expect(Math.abs(mean(first))).toBeLessThan(0.006);
  expect(Math.abs(correlation)).toBeLessThan(0.02);
});

test("normals follow the normal distribution, far into both tails", () => {
  const random = new Random(3);
  const values = Float64Array.from({ length: 2_000_000 }, () => random.normal());
  const tailAbove = { 0: 0.5, 0.2: 0.42074, 1: 0.158655, 2: 0.02275, 3: 0.0013499, 3.7: 0.0001078 };
  for (const [x, share] of Object.entries(tailAbove)) {
    for (const sign of [1, -1]) {
      const count = values.reduce((sum, value) => sum + (sign * value > Number(x)), 0);
      const expected = share * values.length;
      expect(Math.abs(count - expected)).toBeLessThan(4 * Math.sqrt(expected * (1 - share)));
    }
  }
});
