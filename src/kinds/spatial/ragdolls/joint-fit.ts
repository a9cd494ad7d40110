/**
 * An animation need not obey a ragdoll's joints: it may stretch a bone, twist a hinge or pass a limit.
 * The solver would mend that within one step, and so throw the bones about. Instead, the joint's frame
 * on the parent is moved until the pose is one that the joint allows. Wider limits would not do: the
 * solver gains energy on the limits of a ball joint that is turned by more than about 120°.
 */
import { clamp, tan } from "../../../core/math.js";
import {
  compose,
  distance,
  fromRotationVector,
  inverse,
  length,
  lerp,
  multiply,
  type Pose,
  type Quat,
  relativeTo,
  scale,
  turnBetween,
  unitQuat,
  ZERO,
} from "../vector.js";
import type { Joint } from "../world/handles.js";
import { type JointSpec, TURNS } from "../world/joint-schema.js";
import { coordinateOf } from "../world/turns.js";
import type { World } from "../world/world.js";
import type { RagdollEntry } from "./drive.js";

/** What the solver mends with no visible motion, in m and rad. */
const GAP_SLOP = 0.001;
const ANGLE_SLOP = 0.005;

/** One joint of a ragdoll. */
export interface BoneJoint {
  readonly bone: number;
  readonly parent: number;
  readonly joint: Joint;
  readonly spec: JointSpec;
  /** Its frame on the parent as the skeleton has it, which `spec.frame1` may have left. */
  readonly home: Pose;
}

/** Without those that have been removed. */
export function jointsOf({ core }: World, ragdoll: RagdollEntry): BoneJoint[] {
  return ragdoll.spec.bones.flatMap(({ joint, parent }, bone) => {
    const spec = joint === null ? undefined : core.joints.find(joint)?.spec;
    if (joint === null || !spec) return [];
    return { bone, parent, joint, spec, home: ragdoll.state.homeFrames?.[bone] ?? spec.frame1 };
  });
}

/**
 * The turn from `frame1` to `frame2`, brought within the joint's limits. The angle about axis i is
 * 2·atan(qᵢ / w), so with w = 1 the quaternion's parts are the tangents of half the angles.
 */
function allowedTurn(spec: JointSpec, frame1: Quat, frame2: Quat): Quat {
  const offset = { position: ZERO, rotation: multiply(inverse(frame1), frame2) };
  const angles = TURNS.map((axis) => coordinateOf(offset, spec, axis));
  const allowed = angles.map((angle, i) => clamp(angle, ...(spec.limits[TURNS[i]] ?? [0, 0])));
  if (allowed.every((angle, i) => angle === angles[i])) return offset.rotation;
  const [x, y, z] = allowed.map((angle) => tan(angle / 2));
  return unitQuat([x, y, z, 1]);
}

/** The joint's frame on its bone, as seen from the parent. */
function secondFrame(poses: readonly Pose[], { bone, parent, spec }: BoneJoint): Pose {
  return relativeTo(poses[parent], compose(poses[bone], spec.frame2));
}

/** The first frame near home with which the joint allows this second one. */
function frameFor({ position, rotation }: Pose, { spec, home }: BoneJoint): Pose {
  const turn = allowedTurn(spec, home.rotation, rotation);
  return { position, rotation: unitQuat(multiply(rotation, inverse(turn))) };
}

const fitTo = (poses: readonly Pose[], joint: BoneJoint): Pose =>
  frameFor(secondFrame(poses, joint), joint);

const angleBetween = (a: Pose, b: Pose): number => length(turnBetween(a.rotation, b.rotation));

const agree = (a: Pose, b: Pose): boolean =>
  distance(a.position, b.position) < GAP_SLOP && angleBetween(a, b) < ANGLE_SLOP;

/** How far the joint must give way to these poses, in m and rad. */
export function strainOf(poses: readonly Pose[], joint: BoneJoint): { gap: number; angle: number } {
  const frame = fitTo(poses, joint);
  const { home } = joint;
  return { gap: distance(frame.position, home.position), angle: angleBetween(frame, home) };
}

function refit({ core }: World, { spec, state }: RagdollEntry, joint: BoneJoint, frame: Pose) {
  const isHome = agree(frame, joint.home);
  if (isHome && !state.homeFrames?.[joint.bone]) return;
  state.homeFrames ??= spec.bones.map(() => null);
  state.homeFrames[joint.bone] = isHome ? null : joint.home;
  core.joints.amend(joint.joint, { frame1: isHome ? joint.home : frame });
  core.engine.joints.refit(joint.joint);
}

/** Makes every joint hold these poses without strain. */
export function fitJoints(world: World, ragdoll: RagdollEntry, poses: readonly Pose[]): void {
  // Whole turns that an animation has wound onto a hinge are forgotten.
  for (const { joint, spec } of jointsOf(world, ragdoll)) {
    if (!spec.angles) continue;
    world.core.joints.amend(joint, { angles: undefined });
    world.core.engine.joints.refit(joint);
  }
  for (const joint of jointsOf(world, ragdoll)) refit(world, ragdoll, joint, fitTo(poses, joint));
}

/**
 * Before a limp step: where a bone has moved back towards its limits, the frame follows it home, as a
 * ratchet does. It never pushes the bone, so it does no work.
 */
export function ratchetJoints(world: World, ragdoll: RagdollEntry): void {
  const { handle, spec, state } = ragdoll;
  if (!state.homeFrames?.some(Boolean) || world.bodies.isSleeping(spec.bones[0].body)) return;
  const poses = world.ragdolls.poses(handle);
  for (const joint of jointsOf(world, ragdoll)) {
    if (!state.homeFrames[joint.bone]) continue;
    const { frame1 } = joint.spec;
    // Without the solver's own small errors, which would add up.
    const turn = allowedTurn(joint.spec, frame1.rotation, secondFrame(poses, joint).rotation);
    const frame = frameFor(compose(frame1, { position: ZERO, rotation: turn }), joint);
    if (angleBetween(frame, joint.home) < angleBetween(frame1, joint.home) - ANGLE_SLOP)
      refit(world, ragdoll, joint, frame);
  }
}

/**
 * Before a blended step: the anchors follow the animation as the bones do, so that the two do not fight.
 * The limits hold, except on the way back to being kinematic, which would otherwise end in a jump.
 */
export function followWithJoints(world: World, ragdoll: RagdollEntry): void {
  const { spec, state } = ragdoll;
  const share = Math.min(1, world.dt / spec.followTime);
  for (const joint of jointsOf(world, ragdoll)) {
    const from = joint.spec.frame1;
    const fitted = fitTo(state.target, joint);
    const to = state.recovery?.returns ? fitted : { ...fitted, rotation: joint.home.rotation };
    if (agree(from, to)) continue;
    const turn = fromRotationVector(scale(turnBetween(from.rotation, to.rotation), share));
    refit(world, ragdoll, joint, {
      position: lerp(from.position, to.position, share),
      rotation: unitQuat(multiply(turn, from.rotation)),
    });
  }
}
