import fc from "fast-check";
import { expect, test } from "vitest";
import * as portable from "../../dist/core/math.js";

const math = { ...portable };

/** Doubles spread evenly over a range, and doubles of every magnitude within it. */
const between = (min, max) =>
  fc.oneof(
    fc.nat().map((n) => min + (max - min) * (n / 2 ** 31)),
    fc.double({ min, max, noNaN: true }),
  );

/** The error allowed is `relative` of the result, or of `floor` for results nearer to 0. */
function expectAgreement(name, ranges, relative, floor = 1e-290) {
  const agrees = fc.property(...ranges, (...args) => {
    const expected = Math[name](...args);
    const error = Math.abs(math[name](...args) - expected);
    expect(error).toBeLessThanOrEqual(relative * Math.max(Math.abs(expected), floor));
  });
  fc.assert(agrees, { seed: 1, numRuns: 2000 });
}

test.each([
  ["sin", [between(-1e5, 1e5)], 1e-15, 1],
  ["cos", [between(-1e5, 1e5)], 1e-15, 1],
  ["tan", [between(-1.5, 1.5)], 2e-15],
  ["atan", [between(-50, 50)], 2e-15],
  ["atan", [between(-1e300, 1e300)], 2e-15],
  ["atan2", [between(1e-9, 100), between(-100, 100)], 2e-15],
  ["atan2", [between(-100, -1e-9), between(-100, 100)], 2e-15],
  ["exp", [between(-745, 709)], 1e-15],
  ["log", [between(Number.MIN_VALUE, 4)], 1e-15],
  ["log", [between(1, Number.MAX_VALUE)], 1e-15],
  ["pow", [between(0.001, 1000), between(-10, 10)], 1e-13],
  ["pow", [between(-10, -0.1), fc.integer({ min: -20, max: 20 })], 1e-14],
  ["hypot", [between(-1e6, 1e6), between(0.001, 1e6)], 1e-15],
])("%s agrees with Math", expectAgreement);

test("the edges of each range give what Math gives", () => {
  const cases = [
    ["exp", 0],
    ["exp", 800],
    ["exp", -800],
    ["exp", Number.NaN],
    ["log", 1],
    ["log", 0],
    ["log", -1],
    ["log", Infinity],
    ["sin", Infinity],
    ["cos", 0],
    ["atan", Infinity],
    ["atan2", 0, -1],
    ["atan2", 0, 0],
    ["pow", 0, 0],
    ["pow", 0, 0.5],
    ["pow", 1.1, 1],
  ];
  for (const [name, ...args] of cases) {
    expect(math[name](...args), `${name}(${args})`).toBe(Math[name](...args));
  }
});
