/** The way of a body through one step, and when it first touches another on theirs. */
import {
  add,
  addScaled,
  compose,
  distance,
  dot,
  fromRotationVector,
  length,
  multiply,
  type Pose,
  type Quat,
  rotate,
  scale,
  subtract,
  toWorld,
  turnBetween,
  type Vec3,
} from "../vector.js";
import { type BodySpec, unlocked } from "./body-schema.js";
import { type Bounds, sweptBounds } from "./bounds.js";
import type { Core } from "./core.js";
import { bodyExtent, colliderExtent, type Extent } from "./extents.js";
import type { Body, Collider } from "./handles.js";
import { isSurface } from "./shapes.js";

/** A sweep has arrived when the gap is less than this, m. */
const TOUCHING = 0.002;
const MAX_ADVANCES = 64;
/** A body that moves by less than this share of its thickness cannot get half way into another. */
const SAFE_SHARE = 1 / 4;

/** A body's motion through one step: its centre goes straight, and it turns about that at an even rate. */
export interface Sweep extends Extent {
  readonly body: Body;
  readonly spec: BodySpec;
  readonly start: Pose;
  readonly end: Pose;
  readonly shift: Vec3;
  /** A rotation vector. */
  readonly turn: Vec3;
  /** The farthest that turning moves any of its points, m. */
  readonly swing: number;
  readonly isFast: boolean;
  readonly bounds: Bounds;
}

export const canSweep = ({ type, colliders }: BodySpec): boolean =>
  type !== "fixed" && colliders.length > 0;

/** Those of them that the last step left awake, and then those that have been changed since. */
export function awakeBodies(core: Core): Body[] {
  const { active, stirred } = core.engine.bodies;
  const awake: Body[] = [];
  const keep = (body: Body): void => {
    const spec = core.bodies.find(body)?.spec;
    if (spec && canSweep(spec)) awake.push(body);
  };
  for (const body of active) if (!stirred.has(body)) keep(body);
  stirred.forEach(keep);
  return awake;
}

/** Unlike a teleport, it still counts as the end of the body's way, which a picture may be drawn along. */
export function shiftBody(core: Core, body: Body, shift: Vec3, rotation?: Quat): void {
  const { engine } = core;
  const { spec } = core.bodies.get(body);
  const now = engine.bodies.pose(body);
  const position = add(now.position, unlocked(spec, shift));
  engine.bodies.setPose(body, { position, rotation: rotation ?? now.rotation });
  for (const collider of spec.colliders) engine.markMoved(collider);
}

/** From `given` to where it is now. Without that, it has stood still. */
export function sweepOf(core: Core, body: Body, given?: Pose): Sweep {
  const { spec } = core.bodies.get(body);
  const { center, radius, thickness } = bodyExtent(core, spec);
  const end = core.engine.bodies.pose(body);
  const start = given ?? end;
  const [from, to] = [toWorld(start, center), toWorld(end, center)];
  const [shift, turn] = [subtract(to, from), turnBetween(start.rotation, end.rotation)];
  const swing = length(turn) * radius;
  const isFast = length(shift) + swing > SAFE_SHARE * thickness;
  const bounds = sweptBounds(from, to, radius);
  return { body, spec, center, radius, thickness, start, end, shift, turn, swing, isFast, bounds };
}

/** `time` is a share of the step. */
export function poseAt({ start, center, shift, turn }: Sweep, time: number): Pose {
  const rotation = multiply(fromRotationVector(scale(turn, time)), start.rotation);
  const middle = addScaled(toWorld(start, center), shift, time);
  return { position: subtract(middle, rotate(rotation, center)), rotation };
}

/**
 * By conservative advancement (Mirtich 1996). Infinity if the two colliders do not meet, or if they
 * start with less than `leastGap` between them.
 */
export function timeOfImpact(
  core: Core,
  [a, b]: readonly [Sweep, Sweep],
  colliders: readonly [Collider, Collider],
  leastGap: number,
): number {
  const [first, second] = colliders.map((collider) => core.colliders.get(collider).spec);
  const relative = subtract(a.shift, b.shift);
  const fastest = length(relative) + a.swing + b.swing;
  const [one, other] = [colliderExtent(first), colliderExtent(second)];
  const apart = distance(toWorld(a.start, one.center), toWorld(b.start, other.center));
  if (apart - one.radius - other.radius > fastest) return Infinity;
  const isConvex = !isSurface(first.shape) && !isSurface(second.shape);
  for (let time = 0, round = 0; time <= 1 && round < MAX_ADVANCES; round++) {
    const poses = [compose(poseAt(a, time), first), compose(poseAt(b, time), second)] as const;
    const near = core.engine.probes.separation(colliders, fastest * (1 - time), poses);
    if (!near || (round === 0 && near.gap < leastGap)) break;
    if (near.gap < TOUCHING) return time;
    // The gap cannot shrink faster than this, so the step stops short of the touch.
    const closing = isConvex ? a.swing + b.swing - dot(relative, near.normal) : fastest;
    if (closing <= 0) break;
    time += (near.gap - TOUCHING / 2) / closing;
  }
  return Infinity;
}
