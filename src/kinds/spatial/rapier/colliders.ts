import { type Pose, UNTURNED, ZERO } from "../vector.js";
import type { ColliderSpec } from "../world/body-schema.js";
import type { Shape } from "../world/shapes.js";
import {
  consume,
  RAPIER,
  rawRotation,
  rawVector,
  readRotation,
  readVector,
  scratch,
} from "./raw.js";
import type { Sets } from "./sets.js";

export type RawShape = ReturnType<RAPIER.Shape["intoRaw"]>;

const { ActiveCollisionTypes, ActiveEvents, ActiveHooks, MassPropsMode } = RAPIER;
const WATER_DENSITY = 1000;
export const PAIR_HOOKS = ActiveHooks.FILTER_CONTACT_PAIRS | ActiveHooks.FILTER_INTERSECTION_PAIRS;

/**
 * Rapier's masks have 16 bits. The first 15 layers keep theirs and the rest share the last, which
 * lets too many pairs through. So the pair filter checks each collider in one of those layers.
 */
const SHARED_BIT = 15;
const fold = (mask: number): number => (mask & 0x7fff) | (mask >>> SHARED_BIT ? 0x8000 : 0);

/** The caller frees it. Undefined for a hull that Rapier finds flat. */
export function rawShape(shape: Shape): RawShape | undefined {
  switch (shape.kind) {
    case "box":
      return new RAPIER.Cuboid(shape.size[0] / 2, shape.size[1] / 2, shape.size[2] / 2).intoRaw();
    case "sphere":
      return new RAPIER.Ball(shape.radius).intoRaw();
    case "capsule":
      return new RAPIER.Capsule(shape.height / 2, shape.radius).intoRaw();
    case "cylinder":
      return new RAPIER.Cylinder(shape.height / 2, shape.radius).intoRaw();
    case "cone":
      return new RAPIER.Cone(shape.height / 2, shape.radius).intoRaw();
    case "hull":
      return new RAPIER.ConvexPolyhedron(Float32Array.from(shape.points.flat()), null).intoRaw();
    case "mesh":
      return new RAPIER.TriMesh(
        Float32Array.from(shape.vertices.flat()),
        Uint32Array.from(shape.triangles.flat()),
      ).intoRaw();
  }
}

/** Whether Rapier can build a shape that has passed our own checks. */
export function canBuild(shape: Shape): boolean {
  return shape.kind !== "hull" || consume(rawShape(shape), () => true) === true;
}

export const densityOf = ({ density, sensor, shape }: ColliderSpec): number =>
  density ?? (sensor || shape.kind === "mesh" ? 0 : WATER_DENSITY);

/** With `needsPairFilter`, Rapier calls back to ask about every pair that the collider is in. */
function flagsOf(spec: ColliderSpec, needsPairFilter: boolean) {
  const { sensor, layers, contact_force_threshold: threshold } = spec;
  const withKinematic =
    ActiveCollisionTypes.KINEMATIC_FIXED | ActiveCollisionTypes.KINEMATIC_KINEMATIC;
  return {
    groups: ((fold(layers.membership) << 16) | fold(layers.filter)) >>> 0,
    types: ActiveCollisionTypes.DEFAULT | (sensor ? withKinematic : 0),
    hooks: needsPairFilter || layers.membership >>> SHARED_BIT ? PAIR_HOOKS : 0,
    events:
      (sensor || spec.collision_events ? ActiveEvents.COLLISION_EVENTS : 0) |
      (threshold === undefined ? 0 : ActiveEvents.CONTACT_FORCE_EVENTS),
  };
}

export function createRawCollider(
  sets: Sets,
  body: number,
  spec: ColliderSpec,
  needsPairFilter: boolean,
): number {
  const { sensor, mass } = spec;
  const { groups, types, hooks, events } = flagsOf(spec, needsPairFilter);
  return consume(rawShape(spec.shape), (shape) =>
    sets.colliders.createCollider(
      true,
      shape,
      rawVector(spec.position, 0),
      rawRotation(spec.rotation, 0),
      mass === undefined ? MassPropsMode.Density : MassPropsMode.Mass,
      mass ?? 0,
      rawVector(ZERO, 1),
      rawVector(ZERO, 1),
      rawRotation(UNTURNED, 1),
      densityOf(spec),
      spec.friction,
      spec.restitution,
      RAPIER.CoefficientCombineRule.Average,
      RAPIER.CoefficientCombineRule.Average,
      sensor,
      groups,
      0xffffffff,
      types,
      hooks,
      events,
      spec.contact_force_threshold ?? 0,
      0,
      true,
      body,
      sets.bodies,
    ),
  ) as number;
}

/** Its shape and its place in its body. Even if both are as before, its contacts lose their history. */
export function reshapeRawCollider({ colliders }: Sets, id: number, spec: ColliderSpec): void {
  consume(rawShape(spec.shape), (shape) => colliders.coSetShape(id, shape));
  colliders.coSetTranslationWrtParent(id, ...spec.position);
  colliders.coSetRotationWrtParent(id, ...spec.rotation);
}

/** All else that `createRawCollider` sets. */
export function configureRawCollider(
  { colliders }: Sets,
  id: number,
  spec: ColliderSpec,
  needsPairFilter: boolean,
): void {
  const { groups, types, hooks, events } = flagsOf(spec, needsPairFilter);
  if (spec.mass === undefined) colliders.coSetDensity(id, densityOf(spec));
  else colliders.coSetMass(id, spec.mass);
  colliders.coSetFriction(id, spec.friction);
  colliders.coSetRestitution(id, spec.restitution);
  colliders.coSetSensor(id, spec.sensor);
  colliders.coSetCollisionGroups(id, groups);
  colliders.coSetActiveCollisionTypes(id, types);
  colliders.coSetActiveHooks(id, hooks);
  colliders.coSetActiveEvents(id, events);
  colliders.coSetContactForceEventThreshold(id, spec.contact_force_threshold ?? 0);
}

export function colliderPose({ colliders }: Sets, id: number): Pose {
  colliders.coTranslation(id, scratch);
  const position = readVector();
  colliders.coRotation(id, scratch);
  return { position, rotation: readRotation() };
}
