/**
 * How soft a constraint is (MuJoCo's documentation, "Solver parameters"). Its impedance d rises with the
 * depth r along two power curves that meet at a midpoint. It aims at the acceleration −b v + k d r, and
 * pushes with the stiffness D = d / ((1 − d) w) for each unit that it falls short, where w is its mobility.
 */
import type { Softness } from "../model/mechanism.js";
import { add, div, less, min, mul, select, sub, type Value } from "../tracer/arithmetic.js";
import { pow } from "../tracer/elementary.js";
import { scaled, type Vector } from "./algebra.js";

/** The depth is that of the first row; the others are friction, which only damps. `size` sets the impedance. */
export function soften(
  softness: Softness,
  depth: Value,
  speeds: Vector,
  size = depth,
): { reference: Vector; stiffness: Value } {
  const { rise, midpoint, power, scales } = softness;
  const share = min(mul(size, softness.inverseWidth), 1);
  const isEarly = less(share, midpoint);
  const curve = pow(select(isEarly, share, sub(1, share)), power);
  // What is missing from the full impedance, from which 1 − d follows without cancellation.
  const missing = mul(rise, select(isEarly, sub(1, mul(curve, scales[0])), mul(curve, scales[1])));
  const impedance = sub(softness.impedance, missing);
  const [damped, ...rest] = scaled(speeds, sub(0, softness.damping));
  return {
    reference: [add(damped, mul(mul(impedance, depth), softness.stiffness)), ...rest],
    stiffness: div(impedance, mul(add(softness.slack, missing), softness.mobility)),
  };
}
