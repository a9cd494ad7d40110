import { type Pose, UNTURNED, ZERO } from "../vector.js";
import type { ColliderSpec } from "../world/body-schema.js";
import { isSurface } from "../world/shapes.js";
import { RAPIER, rawRotation, rawVector, readRotation, readVector, scratch } from "./raw.js";
import { type Sets, SWEEP_GAP } from "./sets.js";
import type { RawShape } from "./shapes.js";

const { ActiveCollisionTypes, ActiveEvents, ActiveHooks, MassPropsMode } = RAPIER;
const WATER_DENSITY = 1000;
/** Bodies rest this far off a surface, m, or its next triangle would stop the sweep of one that slides. */
const SURFACE_SKIN = 5 * SWEEP_GAP;
export const PAIR_HOOKS = ActiveHooks.FILTER_CONTACT_PAIRS | ActiveHooks.FILTER_INTERSECTION_PAIRS;

/**
 * Rapier's masks have 16 bits. The first 14 layers keep theirs and the rest share the next, which
 * lets too many pairs through. So the pair filter checks each collider in one of those layers. The
 * last bit marks surfaces.
 */
const SHARED_BIT = 14;
const SURFACES = 0x8000;
const fold = (mask: number): number => (mask & 0x3fff) | (mask >>> SHARED_BIT ? 0x4000 : 0);

export function touchOnlySurfaces(colliders: Sets["colliders"], id: number): void {
  const membership = colliders.coCollisionGroups(id) & 0xffff0000;
  colliders.coSetCollisionGroups(id, (membership | SURFACES) >>> 0);
}

export const densityOf = ({ density, sensor, shape }: ColliderSpec): number =>
  density ?? (sensor || isSurface(shape) ? 0 : WATER_DENSITY);

export const weightless = (spec: ColliderSpec): ColliderSpec => ({
  ...spec,
  mass: undefined,
  density: 0,
});

/**
 * A body on a level shares its force among several tiles, each of which Rapier compares with the
 * threshold. So it gets this share of the threshold, and the world compares the sum.
 */
const THRESHOLD_SHARE = 1 / 64;

/** With `needsPairFilter`, Rapier calls back to ask about every pair that the collider is in. */
function flagsOf(spec: ColliderSpec, needsPairFilter: boolean) {
  const { sensor, layers, contact_force_threshold: threshold } = spec;
  const withKinematic =
    ActiveCollisionTypes.KINEMATIC_FIXED | ActiveCollisionTypes.KINEMATIC_KINEMATIC;
  const isGround = isSurface(spec.shape) && !sensor && layers.membership !== 0;
  const membership = fold(layers.membership) | (isGround ? SURFACES : 0);
  return {
    groups: ((membership << 16) | fold(layers.filter)) >>> 0,
    types: ActiveCollisionTypes.DEFAULT | (sensor ? withKinematic : 0),
    hooks: needsPairFilter || layers.membership >>> SHARED_BIT ? PAIR_HOOKS : 0,
    events:
      (sensor || spec.collision_events ? ActiveEvents.COLLISION_EVENTS : 0) |
      (threshold === undefined ? 0 : ActiveEvents.CONTACT_FORCE_EVENTS),
    threshold: THRESHOLD_SHARE * (threshold ?? 0),
  };
}

/** Rapier would weigh only the core of a cylinder, within its rounded edges. */
function weighCylinder(colliders: Sets["colliders"], id: number, spec: ColliderSpec): void {
  if (spec.shape.kind !== "cylinder") return;
  const { radius, height } = spec.shape;
  const mass = spec.mass ?? densityOf(spec) * Math.PI * radius * radius * height;
  const across = (mass * (3 * radius * radius + height * height)) / 12;
  const inertia = rawVector([across, (mass * radius * radius) / 2, across], 1);
  colliders.coSetMassProperties(id, mass, rawVector(ZERO), inertia, rawRotation(UNTURNED));
}

/** Without a `body` it belongs to none. It shares `shape`, which the caller still has to free. */
export function createRawCollider(
  sets: Pick<Sets, "colliders" | "bodies">,
  body: number | undefined,
  spec: ColliderSpec,
  shape: RawShape,
  needsPairFilter: boolean,
): number {
  const { sensor, mass } = spec;
  const { groups, types, hooks, events, threshold } = flagsOf(spec, needsPairFilter);
  const id = sets.colliders.createCollider(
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
    threshold,
    isSurface(spec.shape) ? SURFACE_SKIN : 0,
    body !== undefined,
    body ?? 0,
    sets.bodies,
  ) as number;
  weighCylinder(sets.colliders, id, spec);
  return id;
}

/** Its shape and its place in its body. Even if both are as before, its contacts lose their history. */
export function reshapeRawCollider(
  { colliders }: Sets,
  id: number,
  spec: ColliderSpec,
  shape: RawShape,
): void {
  colliders.coSetShape(id, shape);
  colliders.coSetTranslationWrtParent(id, ...spec.position);
  colliders.coSetRotationWrtParent(id, ...spec.rotation);
  weighCylinder(colliders, id, spec);
}

/** All else that `createRawCollider` sets. */
export function configureRawCollider(
  { colliders }: Sets,
  id: number,
  spec: ColliderSpec,
  needsPairFilter: boolean,
): void {
  const { groups, types, hooks, events, threshold } = flagsOf(spec, needsPairFilter);
  if (spec.mass === undefined) colliders.coSetDensity(id, densityOf(spec));
  else colliders.coSetMass(id, spec.mass);
  weighCylinder(colliders, id, spec);
  colliders.coSetFriction(id, spec.friction);
  colliders.coSetRestitution(id, spec.restitution);
  colliders.coSetSensor(id, spec.sensor);
  colliders.coSetCollisionGroups(id, groups);
  colliders.coSetActiveCollisionTypes(id, types);
  colliders.coSetActiveHooks(id, hooks);
  colliders.coSetActiveEvents(id, events);
  colliders.coSetContactForceEventThreshold(id, threshold);
}

export function colliderPose(colliders: Sets["colliders"], id: number): Pose {
  colliders.coTranslation(id, scratch);
  const position = readVector();
  colliders.coRotation(id, scratch);
  return { position, rotation: readRotation() };
}
