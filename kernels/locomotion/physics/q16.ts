/**
 * Q16 fixed point (65536 is 1) for two worlds at once. The integers are held in doubles, where they
 * multiply exactly as long as a product stays under 2⁵³; src/kinds/locomotion/exactness.ts refuses a body
 * that could pass that. In this kernel the arithmetic operators treat a vector as two doubles.
 */
import { any } from "../../wide/lanes";

/** Whole numbers. */
export type Q16 = v128;
/** A Q16 number already divided by 65536, which is exact and saves that step in each product. */
export type Factor = v128;

export const ONE = 65536;
export const PI = 205887;
export const TWO_PI = 411774;

export function both(value: f64): Q16 {
  return f64x2.splat(value);
}

export function pair(first: i32, second: i32): Q16 {
  return f64x2.convert_low_i32x4_s(i32x4(first, second, 0, 0));
}

export function first(value: Q16): i32 {
  return <i32>f64x2.extract_lane(value, 0);
}

export function second(value: Q16): i32 {
  return <i32>f64x2.extract_lane(value, 1);
}

export function factor(value: Q16): Factor {
  return value * both(1.0 / 65536);
}

export function truncate(value: v128): Q16 {
  return f64x2.trunc(value);
}

/** a·b / 65536, truncated toward zero. */
export function mul(a: Factor, b: Q16): Q16 {
  return f64x2.trunc(a * b);
}

/** (a·x + b·y) / 65536, truncated once. */
export function dot(a: Factor, x: Q16, b: Factor, y: Q16): Q16 {
  return f64x2.trunc(a * x + b * y);
}

/** (a·x − b·y) / 65536, truncated once. */
export function cross(a: Factor, x: Q16, b: Factor, y: Q16): Q16 {
  return f64x2.trunc(a * x - b * y);
}

/** a·65536 / b, truncated. Rounding cannot carry a quotient of whole numbers past a whole number. */
export function div(a: Q16, b: Q16): Q16 {
  return f64x2.trunc((a * both(ONE)) / b);
}

export function abs(value: Q16): Q16 {
  return f64x2.abs(value);
}

export function min(a: Q16, b: Q16): Q16 {
  return f64x2.pmin(a, b);
}

export function max(a: Q16, b: Q16): Q16 {
  return f64x2.pmax(a, b);
}

export function clamp(value: Q16, low: Q16, high: Q16): Q16 {
  return min(max(value, low), high);
}

export function within(value: Q16, limit: Q16): Q16 {
  return clamp(value, -limit, limit);
}

/** Into (−π, π]. Most angles are there already. */
export function wrap(angle: Q16): Q16 {
  if (!any(abs(angle) >= both(PI))) return angle;
  return angle - both(TWO_PI) * f64x2.ceil((angle - both(PI)) / both(TWO_PI));
}

/** The same product for one world. */
export function times(a: i32, b: i32): i32 {
  return <i32>((<i64>a * <i64>b) / ONE);
}

export function bounded(value: i32, low: i32, high: i32): i32 {
  return value < low ? low : value > high ? high : value;
}

/** From (−3π, 3π] into (−π, π], for one world. */
export function wrapped(angle: i32): i32 {
  return angle > PI ? angle - TWO_PI : angle <= -PI ? angle + TWO_PI : angle;
}
