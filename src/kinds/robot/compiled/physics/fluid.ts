/**
 * Drag (MuJoCo's documentation, "Fluid forces"). A body counts as the box of its mass and inertia, with
 * the half-sides r. Along and about each of that box's axes, the force is −(b + c |v|) v:
 *
 *     along:  b = 6π β r̄     c = 2 ρ rⱼ rₖ
 *     about:  b = 8π β r̄³    c = ½ ρ rᵢ (rⱼ⁴ + rₖ⁴)
 */
import { sum } from "../../../../core/numbers.js";
import type { Mechanism, Row } from "../model/mechanism.js";
import { abs, add, mul, neg, sub, type Value } from "../tracer/arithmetic.js";
import { dot, ZERO } from "./algebra.js";
import { attached, type Kinematics } from "./kinematics.js";
import { rowAt } from "./rows.js";
import { type State, speedOf } from "./state.js";

export interface Drag {
  readonly row: Row;
  readonly force: Value;
  /** By how much the force falls as the speed rises. */
  readonly damping: Value;
}

function dragOf(row: Row, speed: Value, viscous: number, quadratic: number): Drag {
  const growing = mul(abs(speed), quadratic);
  const resistance = add(growing, viscous);
  return { row, force: neg(mul(resistance, speed)), damping: add(resistance, growing) };
}

export function dragsOf(mechanism: Mechanism, kinematics: Kinematics, state: State): Drag[] {
  if (!mechanism.fluid) return [];
  const { density, viscosity, wind } = mechanism.fluid;
  return mechanism.bodies.flatMap(({ mass, moments, inertial }, body) => {
    if (mass === 0) return [];
    const sides = moments.map((own) =>
      Math.sqrt((1.5 * Math.max(0, sum(moments) - 2 * own)) / mass),
    );
    const mean = sum(sides) / 3;
    const { position, rotation } = attached(kinematics.frames[body], inertial);
    return rotation.flatMap((axis, i) => {
      const [j, k] = [sides[(i + 1) % 3], sides[(i + 2) % 3]];
      const along = rowAt(mechanism, kinematics, body, position, { linear: axis, angular: ZERO });
      const about = rowAt(mechanism, kinematics, body, position, { linear: ZERO, angular: axis });
      const airspeed = sub(speedOf(along, state), dot(axis, wind));
      const sweep = 0.5 * sides[i] * (j * j * j * j + k * k * k * k);
      return [
        dragOf(along, airspeed, 6 * Math.PI * viscosity * mean, 2 * density * j * k),
        dragOf(
          about,
          speedOf(about, state),
          8 * Math.PI * viscosity * mean * mean * mean,
          density * sweep,
        ),
      ];
    });
  });
}
