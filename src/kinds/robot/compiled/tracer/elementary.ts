/**
 * Elementary functions in single precision, from operations that every engine rounds alike. Each
 * reduces its argument and sums a Taylor series, to within a few parts in ten million.
 */
import * as exact from "../../../../core/math.js";
import {
  abs,
  add,
  and,
  clamp,
  div,
  equal,
  floor,
  isKnown,
  less,
  max,
  min,
  mul,
  neg,
  not,
  round,
  select,
  sqrt,
  square,
  sub,
  type Value,
} from "./arithmetic.js";
import { node } from "./graph.js";

// π and ln 2, each as a short head, whose whole multiples are exact, and the rest.
const PI_HEAD = 3.140625;
const LN2_HEAD = 0.693359375;

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
const series = (count: number, term: (n: number) => number): number[] =>
  Array.from({ length: count }, (_, n) => term(n));

const SIN_SERIES = series(6, (n) => (n % 2 ? -1 : 1) / factorial(2 * n + 1));
const COS_SERIES = series(7, (n) => (n % 2 ? -1 : 1) / factorial(2 * n));
const EXP_SERIES = series(8, (n) => 1 / factorial(n));
/** Σ xⁿ/(2n + 1): the series of both atan and artanh. */
const ODD_SERIES = series(8, (n) => 1 / (2 * n + 1));

/** The lowest power comes first. */
export const polynomial = (coefficients: readonly number[], x: Value): Value =>
  coefficients.reduceRight<Value>((total, coefficient) => add(mul(total, x), coefficient), 0);

const isOdd = (n: Value) => not(equal(floor(mul(n, 0.5)), mul(n, 0.5)));

/** x = r + nπ with |r| ≤ π/2. Both the sine and the cosine are those of r, times (−1)ⁿ. */
function halfTurns(x: Value): { rest: Value; sign: Value } {
  const n = round(mul(x, 1 / Math.PI));
  const rest = sub(sub(x, mul(n, PI_HEAD)), mul(n, Math.PI - PI_HEAD));
  // Beyond 10⁷ a float has no angle left in it, but the result must still be finite.
  return { rest: clamp(rest, -2, 2), sign: sub(1, select(isOdd(n), 2, 0)) };
}

export function sin(x: Value): Value {
  if (isKnown(x)) return exact.sin(x);
  const { rest, sign } = halfTurns(x);
  return mul(mul(rest, sign), polynomial(SIN_SERIES, square(rest)));
}

export function cos(x: Value): Value {
  if (isKnown(x)) return exact.cos(x);
  const { rest, sign } = halfTurns(x);
  return mul(sign, polynomial(COS_SERIES, square(rest)));
}

/** 2ⁿ for whole n from −126 to 127. */
const powerOfTwo = (n: Value): Value => node("float", "powerOfTwo", add(n, 127));

export function exp(x: Value): Value {
  if (isKnown(x)) return exact.exp(x);
  const bounded = clamp(x, -87, 89);
  const n = round(mul(bounded, 1 / Math.LN2));
  const rest = sub(sub(bounded, mul(n, LN2_HEAD)), mul(n, Math.LN2 - LN2_HEAD));
  // Two factors, because 2ⁿ alone can overflow where the result does not.
  const half = floor(mul(n, 0.5));
  const result = mul(mul(polynomial(EXP_SERIES, rest), powerOfTwo(half)), powerOfTwo(sub(n, half)));
  // Smaller floats than that are slow to compute with.
  return select(less(x, -87), 0, result);
}

export function log(x: Value): Value {
  if (isKnown(x)) return exact.log(x);
  // x = m·2ⁿ with m about [√½, √2), and ln m = 2·artanh((m − 1)/(m + 1)).
  const n = clamp(sub(node("float", "exponent", mul(x, Math.SQRT2)), 127), -126, 126);
  const m = mul(x, powerOfTwo(neg(n)));
  const s = div(sub(m, 1), add(m, 1));
  const result = add(mul(n, Math.LN2), mul(add(s, s), polynomial(ODD_SERIES, square(s))));
  const edge = select(equal(x, 0), -Infinity, sqrt(x));
  return select(and(less(0, x), less(x, Infinity)), result, edge);
}

/** The angle of the vector (x, y) in (−π, π]; 0 for the zero vector. */
export function atan2(y: Value, x: Value): Value {
  if (isKnown(y) && isKnown(x)) return exact.atan2(y, x);
  const [across, up] = [abs(x), abs(y)];
  const larger = max(across, up);
  const slope = div(min(up, across), select(equal(larger, 0), 1, larger));
  // Halving the angle brings the slope under 0.42, where the series converges fast.
  const t = div(slope, add(1, sqrt(add(1, square(slope)))));
  const octant = mul(add(t, t), polynomial(ODD_SERIES, neg(square(t))));
  const quadrant = select(less(across, up), sub(Math.PI / 2, octant), octant);
  const half = select(less(x, 0), sub(Math.PI, quadrant), quadrant);
  return select(less(y, 0), neg(half), half);
}

/** A base may be negative if the exponent is whole. */
export function pow(base: Value, exponent: Value): Value {
  if (exponent === 0) return 1;
  if (isKnown(exponent) && Number.isInteger(exponent) && Math.abs(exponent) <= 1024) {
    if (exponent < 0) return div(1, pow(base, -exponent));
    return mul(square(pow(base, exponent >> 1)), exponent & 1 ? base : 1);
  }
  const isWhole = equal(sub(exponent, floor(exponent)), 0);
  const size = exp(mul(exponent, log(select(isWhole, abs(base), base))));
  const signed = select(and(and(isWhole, isOdd(exponent)), less(base, 0)), neg(size), size);
  return select(equal(exponent, 0), 1, signed);
}
