/** What a ragdoll does before and after each step, in each of its modes. */
import { pow } from "../../../core/math.js";
import {
  addScaled,
  lerp,
  type Pose,
  scale,
  subtract,
  toWorld,
  turnBetween,
  type Vec3,
} from "../vector.js";
import type { Handle } from "../world/handles.js";
import type { Entry } from "../world/table.js";
import type { World } from "../world/world.js";
import type { BuiltBone } from "./build.js";
import { fitJoints, followWithJoints, ratchetJoints } from "./joint-fit.js";
import { warnOfMismatches } from "./mismatches.js";
import { excuseOverlaps } from "./overlaps.js";
import type { RagdollMode } from "./schema.js";

export type Ragdoll = Handle<"ragdoll">;

/** A strength is the share of a bone's velocity that the animation replaces in this time, s. */
const STRENGTH_TIME = 1 / 60;

export interface RagdollSpec {
  readonly bones: readonly BuiltBone[];
  readonly followTime: number;
}

interface Recovery {
  /** Steps that are left, and in all. */
  left: number;
  readonly total: number;
  /** The share of its strength that each bone lost. */
  readonly losses: number[];
  /** Whether the ragdoll was kinematic before the hit, and will be again. */
  readonly returns: boolean;
}

export interface RagdollState {
  mode: RagdollMode;
  strengths: number[];
  /** The animation's pose for the next step, in the world. */
  target: Pose[];
  /** The target of the last step. Null after a change of mode, so that the jump gives no velocity. */
  lastTarget: Pose[] | null;
  recovery: Recovery | null;
  /** By bone: its joint's own frame on the parent, for as long as a pose has that moved. */
  homeFrames?: (Pose | null)[];
  /** Pairs of bones, the later first, that pass through each other until they have come apart. */
  overlaps?: [number, number][];
}

export type RagdollEntry = Entry<Ragdoll, RagdollSpec, RagdollState>;

/** The share of its strength that a bone still lacks after a hit. It comes back slowly at first. */
export function lossOf({ recovery }: RagdollState, bone: number): number {
  if (!recovery) return 0;
  const done = 1 - recovery.left / recovery.total;
  return recovery.losses[bone] * (1 - done * done);
}

export function strengthOf(state: RagdollState, bone: number): number {
  if (state.mode !== "blended") return Number(state.mode === "kinematic");
  return (state.recovery?.returns ? 1 : state.strengths[bone]) * (1 - lossOf(state, bone));
}

/** Lets the physics go on from wherever the bones have been put, with no energy added. */
export function acceptPoses(world: World, ragdoll: RagdollEntry): void {
  const poses = world.ragdolls.poses(ragdoll.handle);
  warnOfMismatches(world, ragdoll, poses);
  fitJoints(world, ragdoll, poses);
  excuseOverlaps(world, ragdoll);
}

/** Bones keep their velocities, so the momentum of an animation carries on into the physics. */
export function switchMode(world: World, ragdoll: RagdollEntry, mode: RagdollMode): void {
  const { bodies } = world;
  const { spec, state } = ragdoll;
  if (state.mode === "kinematic") acceptPoses(world, ragdoll);
  state.mode = mode;
  for (const { body } of spec.bones) {
    const [velocity, spin] = [bodies.velocity(body), bodies.angularVelocity(body)];
    bodies.setType(body, mode === "kinematic" ? "kinematic" : "dynamic");
    bodies.setVelocity(body, velocity);
    bodies.setAngularVelocity(body, spin);
  }
}

/** Blends the bone's velocity towards: the animation's velocity + (target − pose) / follow time. */
function chase(world: World, { spec, state }: RagdollEntry, index: number): void {
  const { bodies, dt } = world;
  const { body, center } = spec.bones[index];
  const share = 1 - pow(1 - strengthOf(state, index), dt / STRENGTH_TIME);
  if (share === 0) return;
  const [now, next] = [bodies.pose(body), state.target[index]];
  const last = state.lastTarget?.[index] ?? next;
  const rate = 1 / Math.max(spec.followTime, dt);
  const wanted = (way: (from: Pose, to: Pose) => Vec3) =>
    addScaled(scale(way(last, next), 1 / dt), way(now, last), rate);
  const velocity = wanted((from, to) => subtract(toWorld(to, center), toWorld(from, center)));
  const spin = wanted((from, to) => turnBetween(from.rotation, to.rotation));
  bodies.setVelocity(body, lerp(bodies.velocity(body), velocity, share));
  bodies.setAngularVelocity(body, lerp(bodies.angularVelocity(body), spin, share));
}

export function driveBones(world: World, ragdoll: RagdollEntry): void {
  const { spec, state } = ragdoll;
  if (state.mode === "dynamic") {
    ratchetJoints(world, ragdoll);
    return;
  }
  if (state.mode === "blended") followWithJoints(world, ragdoll);
  for (const [index, { body }] of spec.bones.entries()) {
    if (state.mode === "blended") chase(world, ragdoll, index);
    else {
      // Sweeping there from afar would fling aside whatever lies between.
      if (!state.lastTarget) world.bodies.setPose(body, state.target[index]);
      world.bodies.moveTo(body, state.target[index]);
    }
  }
  state.lastTarget = state.target;
}

export function recover(world: World, ragdoll: RagdollEntry): void {
  const { state } = ragdoll;
  if (!state.recovery || --state.recovery.left > 0) return;
  if (state.recovery.returns) switchMode(world, ragdoll, "kinematic");
  state.recovery = null;
}
