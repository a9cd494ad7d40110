/** The descriptions of bodies and colliders, for calls and for scene files alike. */
import * as z from "zod";
import { flagField, numberField, section, textField, wholeField } from "../../../core/fields.js";
import { magnitudeField, rotationField, vectorField } from "../fields.js";
import { UNTURNED, type Vec3, ZERO } from "../vector.js";
import type { Body, Collider } from "./handles.js";
import { AXES, type Axis } from "./joint-schema.js";
import { collisionLayers } from "./layers.js";
import { shapeSchema } from "./shapes.js";

export const MIN_MASS = 1e-6;
export const MAX_MASS = 1e9;

export const frictionField = numberField(0, 100, {
  title: "Friction",
  description: "A contact uses the mean of its two colliders' values.",
});
export const restitutionField = numberField(0, 1, {
  title: "Restitution",
  description: "0 does not bounce, and 1 bounces back at full speed. A contact uses the mean.",
});
export const gravityScaleField = numberField(-100, 100, {
  title: "Gravity scale",
  description: "A factor on the world's gravity. At 0 it floats.",
}).default(1);

export function dampingField(title: string): z.ZodNumber {
  return numberField(0, 1000, { title, description: "The rate of slowing down.", unit: "1/s" });
}

export const surfaceSchema = z
  .object({
    name: textField({ title: "Name", description: "What a wheel's telemetry calls it." }).default(
      "road",
    ),
    grip: numberField(0, 10, { title: "Grip", description: "A factor on a tyre's grip." }).default(
      1,
    ),
    rolling_resistance: numberField(0, 1, {
      title: "Rolling resistance",
      description: "As a share of a wheel's load.",
    }).default(0.012),
  })
  .meta({
    title: "Surface",
    description: "How the wheels of a vehicle roll on it. If omitted: a dry road.",
  });

export type Surface = z.output<typeof surfaceSchema>;

export const colliderSchema = z.object({
  shape: shapeSchema,
  position: vectorField({ title: "Position", description: "Within the body.", unit: "m" }).default(
    ZERO,
  ),
  rotation: rotationField({ title: "Rotation", description: "Within the body." }).default(UNTURNED),
  density: numberField(0, 1e6, {
    title: "Density",
    description: "If omitted: 1000, or 0 for a sensor.",
    unit: "kg/m³",
  }).optional(),
  mass: numberField(MIN_MASS, MAX_MASS, {
    title: "Mass",
    description: "In place of `density`.",
    unit: "kg",
  }).optional(),
  friction: frictionField.default(0.5),
  restitution: restitutionField.default(0),
  layers: collisionLayers.prefault({}),
  sensor: flagField({
    title: "Sensor",
    description: "Stops nothing, and raises collision events for what enters and leaves.",
  }).default(false),
  collision_events: flagField({
    title: "Collision events",
    description: "Raises an event when a contact starts or stops.",
  }).default(false),
  contact_force_threshold: magnitudeField({
    title: "Force threshold",
    description: "Raises an event in each step in which a contact pushes harder than this.",
    unit: "N",
  }).optional(),
  surface: surfaceSchema.optional(),
});

const moment = z.number().min(0).max(1e12);

const ballast = section("Ballast", "Mass on top of that of the colliders.", {
  mass: numberField(0, MAX_MASS, { title: "Mass", description: "To add.", unit: "kg" }),
  center: vectorField({ title: "Centre", description: "Within the body.", unit: "m" }).default(
    ZERO,
  ),
  inertia: z
    .tuple([moment, moment, moment])
    .meta({
      title: "Inertia",
      description: "About the body's axes, through that centre.",
      unit: "kg·m²",
    })
    .default([0, 0, 0]),
});

export const BODY_TYPES = ["dynamic", "fixed", "kinematic"] as const;
export type BodyType = (typeof BODY_TYPES)[number];

export const bodySchema = z.object({
  type: z
    .enum(BODY_TYPES)
    .meta({ title: "Type", description: "A kinematic body moves as told, and nothing stops it." })
    .default("dynamic"),
  position: vectorField({ title: "Position", description: "Of its origin.", unit: "m" }).default(
    ZERO,
  ),
  rotation: rotationField({ title: "Rotation", description: "About its origin." }).default(
    UNTURNED,
  ),
  velocity: vectorField({
    title: "Velocity",
    description: "Of its centre of mass.",
    unit: "m/s",
  }).default(ZERO),
  angular_velocity: vectorField({
    title: "Angular velocity",
    description: "About the world's axes.",
    unit: "rad/s",
  }).default(ZERO),
  colliders: z
    .array(colliderSchema)
    .max(4096)
    .meta({ title: "Colliders", description: "Its solid parts, which also give it its mass." })
    .default([]),
  ballast: ballast.optional(),
  linear_damping: dampingField("Linear damping").default(0),
  angular_damping: dampingField("Angular damping").default(0),
  gravity_scale: gravityScaleField,
  lock_rotation: flagField({ title: "Lock rotation", description: "Nothing can turn it." }).default(
    false,
  ),
  locks: z
    .array(z.enum(AXES))
    .max(AXES.length)
    .meta({
      title: "Locks",
      description:
        "The world's axes along which (`x`, `y`, `z`) and about which (`rx`, `ry`, `rz`) it cannot move.",
    })
    .optional(),
  ccd: flagField({
    title: "Continuous collision",
    description:
      "However fast either is, it and another moving body cannot pass through each other. Fixed ones stop every body.",
  }).default(false),
  contact_lookahead: numberField(0, 100, {
    title: "Contact lookahead",
    description:
      "Finds contacts up to this far ahead. Without it a fast body is stopped short of a fixed one, which pulls its joints apart.",
    unit: "m",
  }).default(0),
  extra_passes: wholeField(0, 64, {
    title: "Extra passes",
    description:
      "More solver passes in each iteration, over this body and all that it touches or holds.",
  }).optional(),
  group: textField({
    title: "Group",
    description: "Bodies of the same group pass through each other.",
  }).optional(),
});

export type BodyDescription = z.input<typeof bodySchema>;
export type ColliderDescription = z.input<typeof colliderSchema>;

export interface ColliderSpec extends Readonly<Omit<z.output<typeof colliderSchema>, "layers">> {
  readonly body: Body;
  readonly layers: { readonly membership: number; readonly filter: number };
}

type Start = "position" | "rotation" | "velocity" | "angular_velocity";
/** Where a body is and how it moves. */
export type Motion = Pick<z.output<typeof bodySchema>, Start>;

export interface BodySpec extends Readonly<Omit<z.output<typeof bodySchema>, Start | "colliders">> {
  readonly colliders: readonly Collider[];
  /** Bodies that it passes through. Only one of each two lists the other. */
  readonly ignores: readonly Body[];
}

type Locks = Partial<Pick<BodySpec, "locks" | "lock_rotation">>;

export const isLocked = ({ locks, lock_rotation }: Locks, axis: Axis): boolean =>
  Boolean(locks?.includes(axis) || (lock_rotation && axis.startsWith("r")));

/** A shift or a velocity, or with `turns` a turn or a spin, without its parts on locked axes. */
export function unlocked(spec: Locks, vector: Vec3, turns = false): Vec3 {
  const part = (i: number): number => (isLocked(spec, AXES[turns ? 3 + i : i]) ? 0 : vector[i]);
  return [part(0), part(1), part(2)];
}
