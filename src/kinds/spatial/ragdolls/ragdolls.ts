import { checkLength } from "../../../core/arguments.js";
import { nearestName, show } from "../../../core/problems.js";
import {
  checkChoice,
  checkNumber,
  checkPoint,
  checkPose,
  describe,
  documented,
  fault,
} from "../fields.js";
import {
  addScaled,
  dot,
  ORIGIN,
  type Pose,
  relativeTo,
  scale,
  type Vec3,
  ZERO,
} from "../vector.js";
import { Collection } from "../world/collection.js";
import type { Body, Collider, Joint } from "../world/handles.js";
import type { Table } from "../world/table.js";
import type { World } from "../world/world.js";
import { type BuiltBone, buildBones, readRagdoll } from "./build.js";
import {
  acceptPoses,
  driveBones,
  lossOf,
  type Ragdoll,
  type RagdollSpec,
  type RagdollState,
  recover,
  strengthOf,
  switchMode,
} from "./drive.js";
import { findMismatches, type PoseMismatch, warnOfMismatches } from "./mismatches.js";
import { endOverlaps, excuseOverlaps } from "./overlaps.js";
import {
  hitSchema,
  MODES,
  type RagdollDescription,
  type RagdollHit,
  type RagdollMode,
} from "./schema.js";
import { chainPoses } from "./skeleton.js";

const HIT = documented("The hit", "ragdolls.md#blows");

export interface RagdollBone {
  readonly name: string;
  /** The index of its parent; −1 for the root. */
  readonly parent: number;
  readonly body: Body;
  /** To its parent; null for the root. */
  readonly joint: Joint | null;
}

/** Ragdolls: `world.ragdolls`. Lists of poses and strengths follow the skeleton's order. */
export class Ragdolls extends Collection<Ragdoll> {
  /** @internal */
  protected readonly table: Table<Ragdoll, RagdollSpec, RagdollState>;

  /** @internal */
  constructor(private readonly world: World) {
    super();
    this.table = world.core.addFeature({
      noun: "ragdoll",
      beforeStep: (ragdoll) => driveBones(world, ragdoll),
      afterStep(ragdoll) {
        endOverlaps(world, ragdoll);
        recover(world, ragdoll);
      },
    });
  }

  /** With no skeleton and profile, it is the humanoid. */
  create(description: RagdollDescription = {}): Ragdoll {
    const { world } = this;
    const { anatomy, poses, position, velocity, mode } = readRagdoll(world, description);
    const bones = buildBones(world, anatomy, poses, velocity);
    const strengths = anatomy.entries.map(({ strength }) => strength);
    const ragdoll = this.table.add(
      position,
      { bones, followTime: anatomy.profile.follow_time },
      { mode: "dynamic", strengths, target: poses, lastTarget: null, recovery: null },
    );
    for (const { body } of bones) world.core.own(body, ragdoll);
    if (mode !== "kinematic") excuseOverlaps(world, this.table.get(ragdoll));
    this.setMode(ragdoll, mode);
    return ragdoll;
  }

  remove(ragdoll: Ragdoll): void {
    const bones = this.built(ragdoll);
    this.table.delete(ragdoll);
    for (const { body } of bones) this.world.bodies.remove(body);
  }

  bones(ragdoll: Ragdoll): RagdollBone[] {
    return this.built(ragdoll).map(({ name, parent, body, joint }) => ({
      name,
      parent,
      body,
      joint,
    }));
  }

  mode(ragdoll: Ragdoll): RagdollMode {
    return this.table.get(ragdoll).state.mode;
  }

  /** It also ends the recovery from a hit. */
  setMode(ragdoll: Ragdoll, mode: RagdollMode): void {
    const entry = this.table.get(ragdoll);
    checkChoice("mode", mode, MODES);
    entry.state.recovery = null;
    if (mode === entry.state.mode) return;
    entry.state.lastTarget = null;
    switchMode(this.world, entry, mode);
  }

  /** The world poses that its bones follow from now on, unless it is dynamic. */
  drive(ragdoll: Ragdoll, poses: readonly Pose[]): void {
    const entry = this.table.get(ragdoll);
    entry.state.target = this.checkPoses(ragdoll, poses);
    warnOfMismatches(this.world, entry, entry.state.target);
  }

  /** Teleports its bones to these world poses, at rest, and drives it there too. */
  setPoses(ragdoll: Ragdoll, poses: readonly Pose[]): void {
    const { bodies } = this.world;
    const entry = this.table.get(ragdoll);
    const { spec, state } = entry;
    this.drive(ragdoll, poses);
    state.lastTarget = null;
    for (const [index, { body }] of spec.bones.entries()) {
      bodies.setVelocity(body, ZERO);
      bodies.setAngularVelocity(body, ZERO);
      bodies.setPose(body, state.target[index]);
    }
    if (state.mode !== "kinematic") acceptPoses(this.world, entry);
  }

  /** The bones that these world poses, or else the last driven, put well outside their joints. */
  mismatches(ragdoll: Ragdoll, poses?: readonly Pose[]): PoseMismatch[] {
    const entry = this.table.get(ragdoll);
    return findMismatches(this.world, entry, this.checkPoses(ragdoll, poses ?? entry.state.target));
  }

  /** How hard each bone follows the animation now, from 0 to 1, given the mode and any hit. */
  strengths(ragdoll: Ragdoll): number[] {
    const { state } = this.table.get(ragdoll);
    return state.strengths.map((_, index) => strengthOf(state, index));
  }

  /** For the blended mode: of one bone, by name, or else of all. */
  setStrength(ragdoll: Ragdoll, strength: number, bone?: string): void {
    const { strengths } = this.table.get(ragdoll).state;
    checkNumber("strength", strength, 0, 1);
    if (bone === undefined) strengths.fill(strength);
    else strengths[this.indexOf(ragdoll, bone)] = strength;
  }

  /** An impulse that makes nearby bones go limp. A kinematic ragdoll is blended until it recovers. */
  hit(ragdoll: Ragdoll, hit: RagdollHit): void {
    const { world } = this;
    const entry = this.table.get(ragdoll);
    const { spec, state } = entry;
    const { point, impulse, radius, recover_time } = describe(hitSchema, hit, HIT);
    const gaps = this.gaps(ragdoll, point);
    const nearest = gaps.indexOf(Math.min(...gaps));
    const nearness = gaps.map((gap, index) =>
      index === nearest ? 1 : Math.max(0, 1 - gap / radius) || 0,
    );
    if (state.mode !== "dynamic") {
      const returns = state.mode === "kinematic" || (state.recovery?.returns ?? false);
      const losses = nearness.map((near, index) => Math.max(near, lossOf(state, index)));
      const total = Math.max(1, Math.round(recover_time / world.dt));
      state.recovery = { left: total, total, losses, returns };
      switchMode(world, entry, "blended");
    }
    // The impulse is shared by mass too, or a light hand near the point would be shot away.
    const weights = spec.bones.map(({ body }, index) => nearness[index] * world.bodies.mass(body));
    const sum = weights.reduce((a, b) => a + b) || 1;
    for (const [index, { body }] of spec.bones.entries()) {
      const at = index === nearest && gaps[index] <= radius ? point : undefined;
      if (weights[index] > 0)
        world.bodies.applyImpulse(body, scale(impulse, weights[index] / sum), at);
    }
  }

  /** To the nearest bone alone, with no loss of strength. */
  applyImpulse(ragdoll: Ragdoll, impulse: Vec3, point: Vec3): void {
    this.world.bodies.applyImpulse(this.closestBone(ragdoll, point).body, impulse, point);
  }

  closestBone(ragdoll: Ragdoll, point: Vec3): RagdollBone {
    const gaps = this.gaps(ragdoll, checkPoint("point", point));
    return this.bones(ragdoll)[gaps.indexOf(Math.min(...gaps))];
  }

  /** Of each bone's joint, in the world. */
  poses(ragdoll: Ragdoll): Pose[] {
    return this.built(ragdoll).map(({ body }) => this.world.bodies.pose(body));
  }

  /**
   * Each bone within its parent, and the first within `root`, for skinning. `keepRest` gives every
   * other bone its rest position, so that a gap in a joint never stretches the skin.
   */
  localPoses(ragdoll: Ragdoll, root: Partial<Pose> = ORIGIN, keepRest = false): Pose[] {
    const origin = checkPose("root", root, ORIGIN);
    const poses = this.poses(ragdoll);
    return this.built(ragdoll).map(({ parent, rest }, index) => {
      const local = relativeTo(poses[parent] ?? origin, poses[index]);
      return keepRest && parent >= 0 ? { ...local, position: [...rest.position] } : local;
    });
  }

  /** The inverse of `localPoses`, for `drive`. Whatever `locals` leaves out is as at rest. */
  toWorldPoses(
    ragdoll: Ragdoll,
    root: Partial<Pose>,
    locals: readonly (Partial<Pose> | undefined)[] = [],
  ): Pose[] {
    const bones = this.built(ragdoll);
    const checked = bones.map(({ rest }, index) =>
      checkPose(`locals[${index}]`, locals[index] ?? rest, rest),
    );
    return chainPoses(bones, checkPose("root", root, ORIGIN), checked);
  }

  /** The widest gap in any of its joints, m. */
  maxJointError(ragdoll: Ragdoll): number {
    const { joints } = this.world;
    const gapOf = ({ joint }: BuiltBone) =>
      joint !== null && joints.has(joint) ? joints.anchorError(joint) : 0;
    return Math.max(...this.built(ragdoll).map(gapOf));
  }

  mass(ragdoll: Ragdoll): number {
    return this.built(ragdoll).reduce((sum, { body }) => sum + this.world.bodies.mass(body), 0);
  }

  centerOfMass(ragdoll: Ragdoll): Vec3 {
    const { bodies } = this.world;
    const mass = this.mass(ragdoll) || 1;
    return this.built(ragdoll).reduce(
      (sum, { body }) => addScaled(sum, bodies.centerOfMass(body), bodies.mass(body) / mass),
      ZERO,
    );
  }

  kineticEnergy(ragdoll: Ragdoll): number {
    const { bodies } = this.world;
    return this.built(ragdoll).reduce((sum, { body }) => sum + bodies.kineticEnergy(body), 0);
  }

  /** Zero at the height of the origin. */
  potentialEnergy(ragdoll: Ragdoll): number {
    return -this.mass(ragdoll) * dot(this.world.gravity, this.centerOfMass(ragdoll));
  }

  private checkPoses(ragdoll: Ragdoll, poses: readonly Pose[]): Pose[] {
    const { target } = this.table.get(ragdoll).state;
    checkLength("poses", poses, target.length, "one per bone");
    return target.map((old, index) => checkPose(`poses[${index}]`, poses[index], old));
  }

  /** From a point to each bone's surface. */
  private gaps(ragdoll: Ragdoll, point: Vec3): number[] {
    const { bodies, core } = this.world;
    const gapTo = (collider: Collider): number => core.engine.queries.distanceTo(collider, point);
    return this.built(ragdoll).map(({ body }) => Math.min(...bodies.colliders(body).map(gapTo)));
  }

  private indexOf(ragdoll: Ragdoll, bone: string): number {
    const names = this.built(ragdoll).map(({ name }) => name);
    if (names.includes(bone)) return names.indexOf(bone);
    const message = `no bone is named ${show(bone)}; the nearest is ${show(nearestName(String(bone), names))}`;
    const subject = { name: "The bone", hint: `The bones are ${names.join(", ")}.` };
    throw fault(subject, ["bone"], message);
  }

  private built(ragdoll: Ragdoll): readonly BuiltBone[] {
    return this.table.get(ragdoll).spec.bones;
  }
}
