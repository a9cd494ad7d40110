/** Jointed bodies as trees, which can be moved along their joints' free axes without opening any. */
import { clamp } from "../../../core/math.js";
import {
  add,
  addScaled,
  compose,
  cross,
  dot,
  fromRotationVector,
  invert,
  multiply,
  ORIGIN,
  type Pose,
  relativeTo,
  rotate,
  scale,
  subtract,
  toWorld,
  unitQuat,
  type Vec3,
  vectorAt,
  X,
  Y,
  Z,
  ZERO,
} from "../vector.js";
import type { Core } from "./core.js";
import type { Body } from "./handles.js";
import { AXES, type JointSpec } from "./joint-schema.js";
import { framesOf } from "./joints.js";
import { coordinateOf } from "./turns.js";
import type { World } from "./world.js";

/** One body of a group. */
export interface Link {
  readonly body: Body;
  readonly parent?: Link;
  /** To its parent or, without one, to something that stays put. The root of a free group has none. */
  readonly joint?: JointSpec;
  readonly depth: number;
  /** Its joint is one of a closed loop, such as a bridge, which would open if it alone moved. */
  isInLoop: boolean;
  /** It, or something that it carries, has its rotation locked. */
  isUpright: boolean;
  /** What `displace` adds to its joint's coordinates and to their rates, in the order of `AXES`. */
  readonly amounts: number[];
  readonly rates: number[];
}

/** Bodies that hang together, parents first. A lone body is a group too. */
export type Group = readonly Link[];

/** One way in which a link's joint lets it move. */
export interface Freedom {
  /** Into `AXES`. */
  readonly index: number;
  /** In the world: the way that the link slides or turns as the coordinate grows. */
  readonly direction: Vec3;
  readonly pivot: Vec3;
  /** The nearest amount that the joint's limits allow. */
  limit(amount: number): number;
}

/** For a free group: a rigid motion of space, and what is added to its root's velocities. */
export interface Push {
  readonly move: Pose;
  readonly velocity: Vec3;
  readonly spin: Vec3;
}

/** The velocity field of a rigid body: `velocity` is that of the point `at`. */
interface Twist {
  readonly at: Vec3;
  readonly velocity: Vec3;
  readonly spin: Vec3;
}

const UNITS = [X, Y, Z];
const STILL: Twist = { at: ZERO, velocity: ZERO, spin: ZERO };
const NO_PUSH: Push = { move: ORIGIN, velocity: ZERO, spin: ZERO };
const GROUND = { move: ORIGIN, before: STILL, after: STILL };

export const isFree = (group: Group): boolean => !group[0].joint;

/** The motion that turns space about `pivot` by a rotation vector, and then shifts it. */
export function moveAbout(pivot: Vec3, turn: Vec3, shift = ZERO): Pose {
  const rotation = fromRotationVector(turn);
  return { position: add(subtract(pivot, rotate(rotation, pivot)), shift), rotation };
}

function markLoop(one: Link | undefined, other: Link | undefined): void {
  for (let [a, b] = [one, other]; a !== b; ) {
    if ((a?.depth ?? -1) < (b?.depth ?? -1)) [a, b] = [b, a];
    (a as Link).isInLoop = true;
    a = a?.parent;
  }
}

/** All bodies but the `movers` stay put, as the world does. A free group's root is its first mover. */
export function groupsOf(core: Core, movers: readonly Body[]): Group[] {
  const ties = new Map(movers.map((body) => [body, [] as { joint: JointSpec; other: Body }[]]));
  for (const { spec: joint } of core.joints.values()) {
    ties.get(joint.body1 as Body)?.push({ joint, other: joint.body2 });
    ties.get(joint.body2)?.push({ joint, other: joint.body1 as Body });
  }
  const tiesOf = (body: Body) => ties.get(body) ?? [];
  const links = new Map<Body, Link>();
  return movers.flatMap((first) => {
    if (links.has(first)) return [];
    const group: Link[] = [];
    const attach = (body: Body, joint?: JointSpec, parent?: Link): void => {
      const depth = (parent?.depth ?? -1) + 1;
      const isUpright = core.bodies.get(body).spec.lock_rotation;
      const [amounts, rates] = [AXES.map(() => 0), AXES.map(() => 0)];
      group.push({ body, parent, joint, depth, isInLoop: false, isUpright, amounts, rates });
      links.set(body, group[group.length - 1]);
    };
    const members = new Set([first]);
    for (const body of members) {
      for (const { joint, other } of tiesOf(body)) {
        if (ties.has(other)) members.add(other);
        else if (!links.has(body)) attach(body, joint);
      }
    }
    if (group.length === 0) attach(first);
    for (const link of group) {
      for (const { joint, other } of tiesOf(link.body)) {
        if (ties.has(other) && !links.has(other)) attach(other, joint, link);
        else if (joint !== link.joint) markLoop(link, links.get(other));
      }
    }
    for (const { parent, isUpright } of [...group].reverse())
      if (parent && isUpright) parent.isUpright = true;
    return [group];
  });
}

export function freedomsOf(core: Core, { body, joint, isInLoop, isUpright }: Link): Freedom[] {
  if (!joint || isInLoop) return [];
  const [first, second] = framesOf(core, joint);
  const offset = relativeTo(first, second);
  return joint.free.flatMap((axis) => {
    const index = AXES.indexOf(axis);
    if (isUpright && index >= 3) return [];
    const direction = scale(
      rotate(first.rotation, UNITS[index % 3]),
      body === joint.body2 ? 1 : -1,
    );
    const [low, high] = joint.limits[axis] ?? [-Infinity, Infinity];
    const now = coordinateOf(offset, joint, axis);
    const limit = (amount: number) =>
      clamp(amount, Math.min(0, low - now), Math.max(0, high - now));
    return [{ index, direction, pivot: second.position, limit }];
  });
}

/** The pose of a joint's second frame within its first, after it has moved by `amounts`. */
function movedOffset(offset: Pose, { free }: JointSpec, amounts: number[], closes: boolean): Pose {
  const turned = multiply(fromRotationVector(vectorAt(amounts, 1)), offset.rotation);
  const moved = [...add(offset.position, vectorAt(amounts, 0)), ...turned];
  const old = [...offset.position, ...offset.rotation];
  // The solver locks an axis by holding that part of the position or the quaternion at 0.
  const [x, y, z, qx, qy, qz] = AXES.map((axis, i) =>
    free.includes(axis) ? moved[i] : closes ? 0 : old[i],
  );
  return { position: [x, y, z], rotation: unitQuat([qx, qy, qz, turned[3] || Number.EPSILON]) };
}

const velocityAt = ({ at, velocity, spin }: Twist, point: Vec3): Vec3 =>
  add(velocity, cross(spin, subtract(point, at)));

/** How a link moves on its joint, and its twist over its parent at the anchor, before the parent moves. */
function jointMotion(core: Core, link: Link, twist: Twist, parent: Twist, closes: boolean) {
  const joint = link.joint as JointSpec;
  const [first, second] = framesOf(core, joint);
  const isSecond = link.body === joint.body2;
  const offset = movedOffset(relativeTo(first, second), joint, link.amounts, closes);
  const [from, to] = isSecond
    ? [second, compose(first, offset)]
    : [first, compose(second, invert(offset))];
  let slip = subtract(velocityAt(twist, from.position), velocityAt(parent, from.position));
  for (const [i, unit] of closes ? UNITS.entries() : []) {
    const direction = rotate(first.rotation, unit);
    if (!joint.free.includes(AXES[i])) slip = addScaled(slip, direction, -dot(slip, direction));
  }
  const rate = (part: number) =>
    scale(rotate(first.rotation, vectorAt(link.rates, part)), isSecond ? 1 : -1);
  return {
    move: compose(to, invert(from)),
    at: to.position,
    velocity: add(slip, rate(0)),
    spin: add(subtract(twist.spin, parent.spin), rate(1)),
  };
}

/**
 * Moves each link by its `amounts` and `rates`, and a free group as one by `push`. A link keeps its
 * motion relative to its parent. `closes` also shuts the gaps that joints outside loops have.
 */
export function displace(world: World, group: Group, push = NO_PUSH, closes = false): void {
  const { core, bodies } = world;
  const done = new Map<Link | undefined, typeof GROUND>();
  for (const link of group) {
    const { body } = link;
    const at = bodies.centerOfMass(body);
    const before = { at, velocity: bodies.velocity(body), spin: bodies.angularVelocity(body) };
    if (!link.joint) {
      const [velocity, spin] = [add(before.velocity, push.velocity), add(before.spin, push.spin)];
      done.set(link, {
        move: push.move,
        before,
        after: { at: toWorld(push.move, at), velocity, spin },
      });
      continue;
    }
    const parent = done.get(link.parent) ?? GROUND;
    const own = jointMotion(core, link, before, parent.before, closes && !link.isInLoop);
    const anchor = toWorld(parent.move, own.at);
    const after = {
      at: anchor,
      velocity: add(velocityAt(parent.after, anchor), rotate(parent.move.rotation, own.velocity)),
      spin: add(parent.after.spin, rotate(parent.move.rotation, own.spin)),
    };
    done.set(link, { move: compose(parent.move, own.move), before, after });
  }
  for (const link of group) {
    const { move, before, after } = done.get(link) ?? GROUND;
    bodies.setPose(link.body, compose(move, bodies.pose(link.body)));
    bodies.setVelocity(link.body, velocityAt(after, toWorld(move, before.at)));
    bodies.setAngularVelocity(link.body, after.spin);
  }
}
