/** The objects that make up a Rapier world, and their serialised form. */
import { ZERO } from "../vector.js";
import type { Settings } from "../world/settings.js";
import { consume, RAPIER, rawVector, shared } from "./raw.js";

export interface Sets {
  readonly parameters: RAPIER.IntegrationParameters["raw"];
  readonly islands: RAPIER.IslandManager["raw"];
  readonly broadPhase: RAPIER.BroadPhase["raw"];
  readonly narrowPhase: RAPIER.NarrowPhase["raw"];
  readonly bodies: RAPIER.RigidBodySet["raw"];
  readonly colliders: RAPIER.ColliderSet["raw"];
  readonly softBodies: RAPIER.SoftBodySet["raw"];
  joints: RAPIER.ImpulseJointSet["raw"];
  readonly multibodies: RAPIER.MultibodyJointSet["raw"];
}

function emptySets(): Sets {
  return {
    parameters: new RAPIER.IntegrationParameters().raw,
    islands: new RAPIER.IslandManager().raw,
    broadPhase: new RAPIER.BroadPhase().raw,
    narrowPhase: new RAPIER.NarrowPhase().raw,
    bodies: new RAPIER.RigidBodySet().raw,
    colliders: new RAPIER.ColliderSet().raw,
    softBodies: new RAPIER.SoftBodySet().raw,
    joints: new RAPIER.ImpulseJointSet().raw,
    multibodies: new RAPIER.MultibodyJointSet().raw,
  };
}

/** The limit on the speed of correction: its byte in a serialised world, its default, and our value. */
const CORRECTION = { at: 132, stock: 3, ours: 40 };

/**
 * Rapier stops a fast body this far short of a fixed one, m, and does not sweep one that starts as
 * close. Its own 5 mm are more than a thin body has.
 */
export const SWEEP_GAP = 0.0002;

const serializer = shared(() => new RAPIER.SerializationPipeline().raw);
const empty = shared(emptySets);
let blank: Uint8Array | undefined;

/**
 * Rapier undoes an overlap or a passed limit at up to 3 m/s or rad/s. A limb swings far faster, and
 * would run 15° past the limits of a ball joint. The bindings have no setter, so this changes the
 * serialised default. That layout is private: the check here fails if it changes.
 */
function correctFaster(): Uint8Array {
  const bytes = serialize({});
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  if (view.getFloat32(CORRECTION.at, true) !== CORRECTION.stock) {
    throw new Error("Rapier's private layout of parameters has changed.");
  }
  view.setFloat32(CORRECTION.at, CORRECTION.ours, true);
  return bytes;
}

export function createSets({ dt, substeps, passes }: Settings): Sets {
  blank ??= correctFaster();
  const sets = deserialize(blank) as Sets;
  sets.parameters.dt = dt;
  sets.parameters.normalizedAllowedLinearError = SWEEP_GAP;
  sets.parameters.numSolverIterations = substeps;
  sets.parameters.numInternalPgsIterations = passes;
  return sets;
}

export function freeSets(sets: Sets): void {
  for (const set of Object.values(sets)) set.free();
}

/** @internal In the order in which Rapier's step and its serializer take them. */
export function asArguments(sets: Sets) {
  const { parameters, islands, broadPhase, narrowPhase, bodies, colliders } = sets;
  const rest = [sets.softBodies, sets.joints, sets.multibodies] as const;
  return [parameters, islands, broadPhase, narrowPhase, bodies, colliders, ...rest] as const;
}

/** Sets that are left out are stored empty. */
export function serialize(some: Partial<Sets>): Uint8Array {
  const sets = asArguments({ ...empty(), ...some });
  return serializer().serializeAll(rawVector(ZERO), ...sets) as Uint8Array;
}

/** Undefined if Rapier cannot read the bytes. */
export function deserialize(bytes: Uint8Array): Sets | undefined {
  return consume(serializer().deserializeAll(bytes), (world) => ({
    parameters: world.takeIntegrationParameters(),
    islands: world.takeIslandManager(),
    broadPhase: world.takeBroadPhase(),
    narrowPhase: world.takeNarrowPhase(),
    bodies: world.takeBodies(),
    colliders: world.takeColliders(),
    softBodies: world.takeSoftBodies(),
    joints: world.takeImpulseJoints(),
    multibodies: world.takeMultibodyJoints(),
  })) as Sets | undefined;
}

/** Replaces the set of joints by a copy, which is as it would be after a restore. */
export function renewJointSet(sets: Sets): void {
  const copy = consume(serializer().deserializeAll(serialize({ joints: sets.joints })), (world) =>
    world.takeImpulseJoints(),
  );
  sets.joints.free();
  sets.joints = copy as Sets["joints"];
}
