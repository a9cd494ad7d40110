/** The forces on the joints that need neither an actuator nor a constraint. */
import type { Coordinate, Joint, Mechanism, Row } from "../model/mechanism.js";
import { add, clamp, mul, neg, sub, type Value } from "../tracer/arithmetic.js";
import {
  along,
  conjugate,
  cross,
  minus,
  normalised,
  plus,
  product,
  project,
  scaled,
  turnOf,
  type Vector,
} from "./algebra.js";
import type { Drag } from "./fluid.js";
import { type Inertia, power } from "./inertia.js";
import {
  atPoint,
  type Kinematics,
  type Movement,
  plusSpatial,
  type Spatial,
} from "./kinematics.js";
import { lengthOf, type State, speedOf } from "./state.js";

/** Adds a force along a row to those on the degrees of freedom. */
export function exert(forces: Value[], { dofs, weights }: Row, force: Value): void {
  for (const [i, dof] of dofs.entries()) forces[dof] = add(forces[dof], mul(force, weights[i]));
}

/** Of the point of a body: a + α × r + ω × (v + ω × r). */
export const accelerationAt = ({ velocity, acceleration }: Movement, point: Vector): Vector =>
  plus(atPoint(acceleration, point), cross(velocity.angular, atPoint(velocity, point)));

/** What it takes to move a body so: f = m (a − g) at its centre, and τ = I α + ω × I ω about it. */
export function newtonEuler(
  { mass, centre, tensor }: Inertia,
  movement: Movement,
  gravity: Vector,
): Spatial {
  const [spin, spinRate] = [movement.velocity.angular, movement.acceleration.angular];
  const linear = scaled(minus(accelerationAt(movement, centre), gravity), mass);
  const torque = plus(project(tensor, spinRate), cross(spin, project(tensor, spin)));
  return { linear, angular: plus(torque, cross(centre, linear)) };
}

/** The inward pass of recursive Newton–Euler: each joint bears its own body, and all below it. */
function borne({ bodies }: Mechanism, forces: readonly Spatial[]): Spatial[] {
  const totals = [...forces];
  for (let body = bodies.length - 1; body > 0; body--) {
    const { parent } = bodies[body];
    totals[parent] = plusSpatial(totals[parent], totals[body]);
  }
  return totals;
}

/** Gravity, less its compensation, and the Coriolis and centrifugal forces. */
export function inertialForces(
  mechanism: Mechanism,
  { axes }: Kinematics,
  inertias: readonly Inertia[],
  movements: readonly Movement[],
): Vector {
  const { bodies, dofs, gravity } = mechanism;
  const needed = bodies.map(({ gravcomp }, body) =>
    newtonEuler(inertias[body], movements[body], along(gravity, gravity, -gravcomp)),
  );
  const totals = borne(mechanism, needed);
  return dofs.map(({ body }, dof) => neg(power(axes[dof], totals[body])));
}

export function stretchOf(coordinate: Coordinate, state: State): Value {
  const length = lengthOf(coordinate, state);
  const [low, high] = coordinate.rest;
  return sub(length, low === high ? low : clamp(length, low, high));
}

/** How far each degree of freedom of a ball or free joint is from where its spring rests. */
export function displacementOf({ type, qpos, spring: { rest } }: Joint, state: State): Vector {
  if (type !== "ball" && type !== "free") return [];
  const own = state.qpos.slice(qpos, qpos + rest.length);
  const turn = turnOf(product(conjugate(rest.slice(-4)), normalised(own.slice(-4))));
  return [...minus(own.slice(0, -4), rest), ...turn];
}

/** Springs and dampers: −k x − b ẋ; and drag. */
export function passiveForces(
  { dofs, tendons, joints }: Mechanism,
  state: State,
  drags: readonly Drag[],
): Vector {
  const forces: Value[] = dofs.map(() => 0);
  for (const { row, force } of drags) exert(forces, row, force);
  for (const coordinate of [...dofs, ...tendons]) {
    const spring = mul(stretchOf(coordinate, state), -coordinate.stiffness);
    exert(forces, coordinate, add(spring, mul(speedOf(coordinate, state), -coordinate.damping)));
  }
  for (const joint of joints.filter(({ spring }) => spring.stiffness !== 0)) {
    for (const [i, displacement] of displacementOf(joint, state).entries())
      exert(forces, dofs[joint.dof + i], mul(displacement, -joint.spring.stiffness));
  }
  return forces;
}
