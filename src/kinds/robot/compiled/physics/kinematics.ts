/**
 * Where the bodies are, and how they move (Featherstone, Rigid Body Dynamics Algorithms, 2008, ch. 2–4).
 *
 * A spatial vector has the world's axes, and is taken at its body's `origin`: the anchor of the first
 * joint above it that turns. Up to there a tree only slides, which no moment depends on. So lever arms
 * are as short as the robot is, and single precision is as sound far from the world's origin as near it.
 */
import type { Body, Joint, Mechanism, Offset } from "../model/mechanism.js";
import { sub } from "../tracer/arithmetic.js";
import {
  along,
  combine,
  compose,
  cross,
  IDENTITY,
  minus,
  normalised,
  plus,
  product,
  quaternionAbout,
  rotationAbout,
  rotationOf,
  type Vector,
  ZERO,
} from "./algebra.js";
import type { State } from "./state.js";

/** A motion, or a force: then `angular` is the torque about the origin. */
export interface Spatial {
  readonly angular: Vector;
  readonly linear: Vector;
}

export const REST: Spatial = { angular: ZERO, linear: ZERO };

export const plusSpatial = (a: Spatial, b: Spatial): Spatial => ({
  angular: plus(a.angular, b.angular),
  linear: plus(a.linear, b.linear),
});

/** The linear part of a motion at a point: v + ω × r. */
export const atPoint = ({ angular, linear }: Spatial, point: Vector): Vector =>
  plus(linear, cross(angular, point));

/** Its `position` counts from its `origin`, which counts from the world's. */
export interface Frame extends Offset {
  readonly origin: Vector;
  /** Whether a joint above it turns. */
  readonly isTurned: boolean;
}

export interface Kinematics {
  readonly frames: readonly Frame[];
  /** For each degree of freedom, the motion that a unit of its speed gives: Featherstone's S. */
  readonly axes: readonly Spatial[];
}

const WORLD: Frame = {
  ...{ origin: ZERO, position: ZERO, isTurned: false },
  ...{ rotation: IDENTITY, quaternion: [1, 0, 0, 0] },
};

export const worldPosition = ({ origin, position }: Frame): Vector => plus(origin, position);

function moved(frame: Frame, by: Vector): Frame {
  if (frame.isTurned) return { ...frame, position: plus(frame.position, by) };
  return { ...frame, origin: plus(frame.origin, by) };
}

function turned(frame: Frame, by: Omit<Offset, "position">): Frame {
  const rotation = compose(frame.rotation, by.rotation);
  return { ...frame, rotation, quaternion: product(frame.quaternion, by.quaternion) };
}

/** Of something that is fixed to a body. It keeps the body's origin. */
export function attached(frame: Frame, offset: Offset): Frame {
  const position = plus(frame.position, combine(frame.rotation, offset.position));
  return turned({ ...frame, position }, offset);
}

function turnOf(parts: Vector): Omit<Offset, "position"> {
  const quaternion = normalised(parts);
  return { quaternion, rotation: rotationOf(quaternion) };
}

const sliding = (linear: Vector): Spatial => ({ angular: ZERO, linear });
const turning = (angular: Vector, anchor: Vector): Spatial => ({
  angular,
  linear: cross(anchor, angular),
});

/** The frame after a joint, and the joint's axes. */
function across(before: Frame, joint: Joint, qpos: Vector): [Frame, Spatial[]] {
  const own = qpos.slice(joint.qpos);
  if (joint.type === "free") {
    const frame = { ...turnOf(own.slice(3, 7)), origin: own.slice(0, 3), position: ZERO };
    const axes = [...IDENTITY.map(sliding), ...frame.rotation.map((axis) => turning(axis, ZERO))];
    return [{ ...frame, isTurned: true }, axes];
  }
  const axis = combine(before.rotation, joint.axis);
  const travel = sub(own[0], joint.reference);
  if (joint.type === "slide") return [moved(before, along(ZERO, axis, travel)), [sliding(axis)]];

  const anchor = { ...moved(before, combine(before.rotation, joint.anchor)), isTurned: true };
  const after = turned(
    anchor,
    joint.type === "ball"
      ? turnOf(own.slice(0, 4))
      : {
          rotation: rotationAbout(joint.axis, travel),
          quaternion: quaternionAbout(joint.axis, travel),
        },
  );
  const position = minus(anchor.position, combine(after.rotation, joint.anchor));
  const axes = joint.type === "ball" ? after.rotation : [axis];
  return [{ ...after, position }, axes.map((each) => turning(each, anchor.position))];
}

function beforeJoints(body: Body, parent: Frame, { target_pos, target_quat }: State): Frame {
  const { mocap } = body;
  if (mocap === undefined)
    return turned(moved(parent, combine(parent.rotation, body.position)), body);
  const origin = target_pos.slice(3 * mocap, 3 * mocap + 3);
  return { ...WORLD, origin, ...turnOf(target_quat.slice(4 * mocap, 4 * mocap + 4)) };
}

export function kinematicsOf({ bodies }: Mechanism, state: State): Kinematics {
  const frames = [WORLD];
  const axes: Spatial[] = [];
  for (const body of bodies.slice(1)) {
    let frame = beforeJoints(body, frames[body.parent], state);
    for (const joint of body.joints) {
      const [after, own] = across(frame, joint, state.qpos);
      frame = after;
      axes.push(...own);
    }
    frames.push(frame);
  }
  return { frames, axes };
}

export interface Movement {
  /** The velocity of the origin. Laws of motion are the same at any steady speed, so it is kept apart. */
  readonly drift: Vector;
  /** As seen from the origin. */
  readonly velocity: Spatial;
  /** With all joint accelerations 0, unless some were given. */
  readonly acceleration: Spatial;
}

const mixed = (axes: readonly Spatial[], rates: Vector): Spatial => ({
  angular: combine(
    axes.map(({ angular }) => angular),
    rates,
  ),
  linear: combine(
    axes.map(({ linear }) => linear),
    rates,
  ),
});

/** The outward pass of recursive Newton–Euler: v = v′ + S q̇ and a = a′ + v′ × S q̇ + S q̈, from the parent's v′ and a′. */
export function movementsOf(
  { bodies }: Mechanism,
  { axes }: Kinematics,
  qvel: Vector,
  qacc: Vector = qvel.map(() => 0),
): Movement[] {
  const movements: Movement[] = [{ drift: ZERO, velocity: REST, acceleration: REST }];
  for (const body of bodies.slice(1)) {
    let { drift, velocity, acceleration } = movements[body.parent];
    const pass = (first: number, count: number): void => {
      const own = axes.slice(first, first + count);
      const added = mixed(own, qvel.slice(first));
      const carried = {
        angular: cross(velocity.angular, added.angular),
        linear: plus(cross(velocity.angular, added.linear), cross(velocity.linear, added.angular)),
      };
      acceleration = [carried, mixed(own, qacc.slice(first))].reduce(plusSpatial, acceleration);
      if (velocity === REST && own[0].angular === ZERO) drift = plus(drift, added.linear);
      else velocity = plusSpatial(velocity, added);
    };
    for (const { type, dof } of body.joints) {
      pass(dof, type === "free" || type === "ball" ? 3 : 1);
      if (type === "free") pass(dof + 3, 3);
    }
    movements.push({ drift, velocity, acceleration });
  }
  return movements;
}
