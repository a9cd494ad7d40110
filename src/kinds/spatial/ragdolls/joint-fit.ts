/**
 * An animation need not obey a ragdoll's joints: it may stretch a bone, twist a hinge or pass a limit.
 * The solver would mend that within one step, and so throw the bones about. Instead the joint is
 * fitted to the pose, and a widened limit closes in again behind the bone as it moves back.
 */
import { clamp } from "../../../core/math.js";
import type { Range } from "../fields.js";
import {
  compose,
  distance,
  fromRotationVector,
  length,
  lerp,
  multiply,
  type Pose,
  relativeTo,
  rotate,
  rotationBetween,
  scale,
  turnBetween,
  UNTURNED,
  unitQuat,
  X,
} from "../vector.js";
import type { Joint } from "../world/handles.js";
import { AXES, type Axis, type JointSpec } from "../world/joint-schema.js";
import { coordinateOf } from "../world/joints.js";
import type { World } from "../world/world.js";
import type { RagdollEntry } from "./drive.js";

/** What the solver mends with no visible motion, in m and rad. Float32 poses never reach it. */
const GAP_SLOP = 0.001;
const ANGLE_SLOP = 0.005;

/** The part of a joint that gives way to a pose. */
export type JointFit = Pick<JointSpec, "frame1" | "limits">;

/** One joint of a ragdoll. `own` is as its profile has it, and `now` as it is. */
export interface BoneJoint {
  readonly bone: number;
  readonly parent: number;
  readonly joint: Joint;
  readonly own: JointFit;
  readonly now: JointSpec;
}

/** Without those that have been removed. */
export function jointsOf({ core }: World, { spec, state }: RagdollEntry): BoneJoint[] {
  return spec.bones.flatMap(({ joint, parent }, bone) => {
    const now = joint === null ? undefined : core.joints.find(joint)?.spec;
    if (joint === null || !now) return [];
    return { bone, parent, joint, own: state.ownFits?.[bone] ?? now, now };
  });
}

const eachLimit = ({ limits }: JointFit) => Object.entries(limits) as [Axis, Range][];

/** The joint's second frame within `frame1`. */
function offsetIn(poses: readonly Pose[], { bone, parent, now }: BoneJoint, frame1: Pose): Pose {
  return relativeTo(compose(poses[parent], frame1), compose(poses[bone], now.frame2));
}

/** The least change to the joint's own fit that allows these poses. */
export function fitTo(poses: readonly Pose[], joint: BoneJoint): JointFit {
  const { own, now } = joint;
  const { position, rotation } = offsetIn(poses, joint, own.frame1);
  // The part of the turn that the joint locks: all of a fixed one's, and the tilt of a hinge's axis.
  const isHinge = now.free.length === 1;
  const tilt = isHinge ? rotationBetween(X, rotate(rotation, X)) : UNTURNED;
  const locked = { position, rotation: now.free.length === 0 ? rotation : tilt };
  const frame1 = compose(own.frame1, locked);
  const offset = offsetIn(poses, joint, frame1);
  const limits = eachLimit(own).map(([axis, [low, high]]) => {
    const angle = coordinateOf(offset, AXES.indexOf(axis));
    return [axis, [Math.min(low, angle), Math.max(high, angle)]];
  });
  return { frame1, limits: Object.fromEntries(limits) };
}

/** Between two fits of a joint: how far its anchor is moved, m, and its axes or limits turned, rad. */
export function difference(a: JointFit, b: JointFit): { gap: number; angle: number } {
  const shifts = eachLimit(a).flatMap(([axis, ends]) =>
    ends.map((end, side) => Math.abs(end - (b.limits[axis] as Range)[side])),
  );
  return {
    gap: distance(a.frame1.position, b.frame1.position),
    angle: Math.max(length(turnBetween(a.frame1.rotation, b.frame1.rotation)), ...shifts),
  };
}

function agree(a: JointFit, b: JointFit): boolean {
  const { gap, angle } = difference(a, b);
  return gap < GAP_SLOP && angle < ANGLE_SLOP;
}

function refit({ core }: World, { spec, state }: RagdollEntry, joint: BoneJoint, fit: JointFit) {
  const own = { frame1: joint.own.frame1, limits: joint.own.limits };
  const isOwn = agree(fit, own);
  if (isOwn && !state.ownFits?.[joint.bone]) return;
  state.ownFits ??= spec.bones.map(() => null);
  state.ownFits[joint.bone] = isOwn ? null : own;
  core.joints.amend(joint.joint, isOwn ? own : fit);
  core.engine.refitJoint(joint.joint);
}

/** Makes every joint hold these poses without strain. */
export function fitJoints(world: World, ragdoll: RagdollEntry, poses: readonly Pose[]): void {
  for (const joint of jointsOf(world, ragdoll)) refit(world, ragdoll, joint, fitTo(poses, joint));
}

function between(from: Pose, to: Pose, share: number): Pose {
  const turn = fromRotationVector(scale(turnBetween(from.rotation, to.rotation), share));
  return {
    position: lerp(from.position, to.position, share),
    rotation: unitQuat(multiply(turn, from.rotation)),
  };
}

/**
 * Before a step in which the bones are dynamic. A widened limit follows its bone inward and never
 * pushes it, so it does no work. When blended, the anchors follow the animation as the bones do.
 * While it recovers from a hit the limits make room for the animation too, or it would end in a jump.
 */
export function easeJoints(world: World, ragdoll: RagdollEntry): void {
  const { spec, state } = ragdoll;
  const isBlended = state.mode === "blended";
  if (!isBlended && !state.ownFits?.some(Boolean)) return;
  if (!isBlended && world.bodies.isSleeping(spec.bones[0].body)) return;
  const poses = world.ragdolls.poses(ragdoll.handle);
  const share = Math.min(1, world.dt / spec.followTime);
  for (const joint of jointsOf(world, ragdoll)) {
    const { own, now } = joint;
    const wanted = isBlended ? fitTo(state.target, joint) : now;
    const offset = offsetIn(poses, joint, now.frame1);
    const ranges = eachLimit(state.recovery?.returns ? wanted : own).map(([axis, [low, high]]) => {
      const angle = clamp(coordinateOf(offset, AXES.indexOf(axis)), ...(now.limits[axis] as Range));
      return [axis, [Math.min(low, angle), Math.max(high, angle)]];
    });
    const limits = Object.fromEntries(ranges);
    if (agree({ frame1: wanted.frame1, limits }, now)) continue;
    refit(world, ragdoll, joint, { frame1: between(now.frame1, wanted.frame1, share), limits });
  }
}
