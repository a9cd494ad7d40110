/** Turns a skeleton and a profile into bodies and joints. */
import * as z from "zod";
import { clamp } from "../../../core/math.js";
import { describe, documented, type Range } from "../fields.js";
import {
  multiply,
  normalize,
  type Pose,
  rotationBetween,
  scale,
  toLocal,
  unitQuat,
  type Vec3,
  X,
  Y,
} from "../vector.js";
import { MIN_MASS } from "../world/body-schema.js";
import type { Body, Joint } from "../world/handles.js";
import type { JointDescription } from "../world/joint-schema.js";
import { masksOf } from "../world/layers.js";
import type { Shape } from "../world/shapes.js";
import type { World } from "../world/world.js";
import { hullVolume } from "./hull.js";
import { humanoidProfile, humanoidSkeleton } from "./humanoid.js";
import {
  type BoneProfile,
  DEGREE,
  matchBones,
  PROFILE,
  type Profile,
  readProfile,
  shareMass,
} from "./profile.js";
import { type RagdollDescription, ragdollSchema } from "./schema.js";
import { type Bone, chainPoses, jointsBetween, readSkeleton } from "./skeleton.js";

const RAGDOLL = documented("The ragdoll", "spatial-scenes.md#ragdolls");
/** Continuous collision would stop single bones and pull the joints apart, so bones look ahead, m. */
const LOOKAHEAD = 1;
/** The impulse of a landing must pass along a chain of eight joints within one solver iteration. */
const EXTRA_PASSES = 4;
/**
 * Inertia that each bone gets on top of its own, in units of mass · length². The solver passes an
 * impulse on poorly through a bone that turns far more easily than it moves.
 */
const EXTRA_INERTIA = 0.1;

export interface BuiltBone extends Pick<Bone, "name" | "parent" | "rest"> {
  readonly body: Body;
  /** To its parent; null for the root. */
  readonly joint: Joint | null;
  /** Its centre of mass, in its own space. */
  readonly center: Vec3;
  /** As in its profile, m. */
  readonly play?: number;
}

/** A skeleton and a profile that fit each other. */
export interface Anatomy {
  readonly bones: readonly Bone[];
  readonly profile: Profile;
  readonly entries: readonly BoneProfile[];
  readonly masses: readonly number[];
}

function solidOf(
  { length, radius }: Bone,
  { shape }: BoneProfile,
): { shape: Shape; volume: number } {
  const { points } = shape;
  if (points) return { shape: { kind: "hull", points }, volume: hullVolume(points) };
  const disc = Math.PI * radius * radius;
  if (shape.type === "box") {
    return {
      shape: { kind: "box", size: [2 * radius, length, 2 * radius] },
      volume: 4 * radius * radius * length,
    };
  }
  const height = shape.type === "capsule" ? Math.max(length - 2 * radius, 0) : 0;
  return {
    shape: height > 0 ? { kind: "capsule", radius, height } : { kind: "sphere", radius },
    volume: disc * (height + (4 * radius) / 3),
  };
}

export function readAnatomy(skeleton: unknown, given: unknown): Anatomy {
  const own = given === undefined ? undefined : readProfile(given);
  const bones = readSkeleton(skeleton ?? own?.skeleton ?? humanoidSkeleton());
  const human = readProfile(humanoidProfile());
  const isHuman =
    bones.length === human.bones.length &&
    human.bones.every(({ bone }) => bones.some(({ name }) => name === bone));
  // A profile that lists no bones, such as one that only sets the mass, keeps a person's joints.
  const base = own ?? readProfile({});
  const profile = isHuman && base.bones.length === 0 ? { ...base, bones: human.bones } : base;
  const entries = matchBones(profile, bones);
  const volumes = bones.map((bone, index) => solidOf(bone, entries[index]).volume);
  return { bones, profile, entries, masses: shareMass(profile.total_mass, entries, volumes) };
}

const placementSchema = ragdollSchema.extend({
  skeleton: z.unknown().optional(),
  profile: z.unknown().optional(),
});

/** Checks all of it, so that building cannot fail halfway. */
export function readRagdoll(world: World, description: RagdollDescription) {
  const { skeleton, profile, ...placement } = describe(placementSchema, description, RAGDOLL);
  const anatomy = readAnatomy(skeleton, profile);
  masksOf(anatomy.profile.layers, world.core.settings.layers, PROFILE, ["profile", "layers"]);
  const root = { position: placement.position, rotation: unitQuat(placement.rotation) };
  const rests = anatomy.bones.map(({ rest }) => rest);
  const poses = chainPoses(anatomy.bones, root, rests);
  return { ...placement, anatomy, poses };
}

function jointOf(bone: Bone, { joint }: BoneProfile): JointDescription {
  const frame2 = rotationBetween(X, joint.type === "hinge" ? normalize(joint.axis) : bone.axis);
  const middle = joint.type === "ball" && joint.swing_center;
  const neutral = middle ? multiply(rotationBetween(bone.axis, normalize(middle)), frame2) : frame2;
  const frames = {
    anchor1: bone.rest.position,
    frame1: multiply(bone.rest.rotation, neutral),
    anchor2: [0, 0, 0] as const,
    frame2,
  };
  const radians = ([a, b]: Range): [number, number] =>
    [a, b].map((angle) => clamp(angle * DEGREE, -Math.PI, Math.PI)) as never;
  if (joint.type === "fixed") return { kind: "fixed", ...frames };
  if (joint.type === "hinge")
    return { kind: "revolute", ...frames, limits: radians(joint.limits_deg) };
  const { twist_deg: twist, swing_deg: swing } = joint;
  return {
    kind: "cone_twist",
    ...frames,
    twist: radians(typeof twist === "number" ? [-twist, twist] : twist),
    swing: radians(typeof swing === "number" ? [swing, swing] : swing),
  };
}

export function buildBones(
  world: World,
  anatomy: Anatomy,
  poses: readonly Pose[],
  velocity: Vec3,
): BuiltBone[] {
  const { bones, profile, entries, masses } = anatomy;
  const { friction, restitution, layers, linear_damping, angular_damping } = profile;
  const reach = profile.no_collide_distance;
  const built: BuiltBone[] = [];
  for (const [index, bone] of bones.entries()) {
    const { name, parent, rest, axis, length } = bone;
    const mass = Math.max(masses[index], MIN_MASS);
    const middle = scale(axis, length / 2);
    const { shape } = solidOf(bone, entries[index]);
    const isHull = shape.kind === "hull";
    const placed = isHull ? {} : { position: middle, rotation: rotationBetween(Y, axis) };
    const inertia = EXTRA_INERTIA * mass * length * length;
    const body = world.bodies.create({
      ...poses[index],
      velocity,
      colliders: [{ shape, ...placed, mass, friction, restitution, layers }],
      ballast: { mass: 0, center: middle, inertia: [inertia, inertia, inertia] },
      linear_damping,
      angular_damping,
      contact_lookahead: LOOKAHEAD,
      extra_passes: Math.min(EXTRA_PASSES, 2 * world.core.settings.passes),
    });
    const description = { ...jointOf(bone, entries[index]), contacts: reach === 0 };
    const joint = parent < 0 ? null : world.joints.create(built[parent].body, body, description);
    for (const [other, earlier] of built.entries()) {
      if (other !== parent && jointsBetween(bones, other, index) <= reach)
        world.bodies.ignore(body, earlier.body);
    }
    const center = isHull ? toLocal(poses[index], world.bodies.centerOfMass(body)) : middle;
    built.push({ name, parent, rest, body, joint, center, play: entries[index].play });
  }
  return built;
}
