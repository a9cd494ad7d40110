/** Rows of Jacobians that change with the pose. */
import type { Mechanism, Row } from "../model/mechanism.js";
import { cross, plus, type Vector } from "./algebra.js";
import { power } from "./inertia.js";
import type { Kinematics, Spatial } from "./kinematics.js";

/** Sᵀf: what each joint above a body feels of a force at a point of it, and of a torque. */
export function rowAt(
  { bodies }: Mechanism,
  { axes }: Kinematics,
  body: number,
  point: Vector,
  { linear, angular }: Spatial,
): Row {
  const { dofs } = bodies[body];
  const wrench = { linear, angular: plus(angular, cross(point, linear)) };
  return { dofs, weights: dofs.map((dof) => power(axes[dof], wrench)) };
}
