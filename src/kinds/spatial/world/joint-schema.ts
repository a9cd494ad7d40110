import * as z from "zod";
import { flagField, numberField, positiveField } from "../../../core/fields.js";
import {
  directionField,
  MAX_COORDINATE,
  MAX_MAGNITUDE,
  magnitudeField,
  type Range,
  rangeField,
  rotationField,
  vectorField,
} from "../fields.js";
import { type Pose, X } from "../vector.js";
import type { Body } from "./handles.js";

/** Along, then about, the axes of a joint's frame. */
export const AXES = ["x", "y", "z", "rx", "ry", "rz"] as const;
export type Axis = (typeof AXES)[number];
export const TURNS: readonly Axis[] = ["rx", "ry", "rz"];

const maxForce = magnitudeField({
  title: "Maximum force",
  description: "Or torque, on a turning axis.",
  unit: "N",
}).default(MAX_MAGNITUDE);

function targetField(description: string) {
  return numberField(-MAX_COORDINATE, MAX_COORDINATE, { title: "Target", description }).default(0);
}

export const motorSchema = z
  .discriminatedUnion("kind", [
    z.object({
      kind: z.literal("velocity"),
      target: targetField("In m/s or rad/s."),
      strength: magnitudeField({
        title: "Strength",
        description: "Force per unit of velocity that is missing.",
      }).default(1e6),
      max_force: maxForce,
    }),
    z.object({
      kind: z.literal("position"),
      target: targetField("In m or rad."),
      stiffness: magnitudeField({ title: "Stiffness", description: "In N/m or N·m/rad." }),
      damping: magnitudeField({ title: "Damping", description: "In N·s/m or N·m·s/rad." }),
      max_force: maxForce,
    }),
  ])
  .meta({ title: "Motor", description: "Drives the joint.", expected: "a motor" });

export type Motor = z.output<typeof motorSchema>;
export type MotorDescription = z.input<typeof motorSchema>;

const slide = rangeField(MAX_COORDINATE, {
  title: "Limits",
  description: "Of the travel.",
  unit: "m",
});
const turn = rangeField(1000, {
  title: "Limits",
  description: "Of the angle. They may lie several turns apart.",
  unit: "rad",
});
const swing = z.number().min(0).max(Math.PI);

/** One optional key for each axis. */
function byAxis<Field extends z.ZodType>(along: Field, about: Field) {
  return z.object({ x: along, y: along, z: along, rx: about, ry: about, rz: about }).partial();
}

const limits = byAxis(slide, turn)
  .meta({ title: "Limits", description: "`[low, high]` by the name of a free axis." })
  .prefault({});

const motors = byAxis(motorSchema, motorSchema)
  .meta({ title: "Motors", description: "By the name of a free axis." })
  .prefault({});

export const breakForceField = positiveField(MAX_MAGNITUDE, {
  title: "Breaking force",
  description: "A joint that carries more is removed.",
  unit: "N",
});

const commonJointFields = {
  anchor1: vectorField({
    title: "First anchor",
    description: "Within the first body. If omitted: where the second anchor is now.",
    unit: "m",
  }).optional(),
  anchor2: vectorField({
    title: "Second anchor",
    description: "Within the second body. If omitted: where `anchor1` is now, or else its origin.",
    unit: "m",
  }).optional(),
  axis: directionField({
    title: "Axis",
    description: "The joint's X axis, within the first body: the hinge, slide or twist axis.",
  }).default(X),
  frame1: rotationField({
    title: "First frame",
    description: "All three axes within the first body, in place of `axis`.",
  }).optional(),
  frame2: rotationField({
    title: "Second frame",
    description: "The axes within the second body. If omitted: as the first frame lies now.",
  }).optional(),
  contacts: flagField({
    title: "Contacts",
    description: "Whether the two bodies still collide.",
  }).default(false),
  break_force: breakForceField.optional(),
  break_torque: positiveField(MAX_MAGNITUDE, {
    title: "Breaking torque",
    description: "A joint that carries more about its anchor is removed.",
    unit: "N·m",
  }).optional(),
};

/** Every kind of joint, each with the `extra` fields too. */
export function jointKinds<Extra extends z.ZodRawShape>(extra: Extra) {
  const common = { ...extra, ...commonJointFields };
  const motor = motorSchema.optional();
  return z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("fixed"), ...common }),
    z.object({ kind: z.literal("revolute"), ...common, limits: turn.optional(), motor }),
    z.object({ kind: z.literal("prismatic"), ...common, limits: slide.optional(), motor }),
    z.object({ kind: z.literal("spherical"), ...common, motors }),
    z.object({
      kind: z.literal("cone_twist"),
      ...common,
      twist: rangeField(Math.PI, { title: "Twist", description: "Limits about X.", unit: "rad" }),
      swing: z.tuple([swing, swing]).meta({
        title: "Swing",
        description: "The most that X tilts to either side, about Y and about Z.",
        unit: "rad",
      }),
      motors,
    }),
    z.object({
      kind: z.literal("generic"),
      ...common,
      free: z.array(z.enum(AXES)).max(6).meta({
        title: "Free axes",
        description: "Of `x`, `y`, `z` (sliding) and `rx`, `ry`, `rz` (turning).",
      }),
      limits,
      motors,
    }),
  ]);
}

export const jointSchema = jointKinds({});
export type JointDescription = z.input<typeof jointSchema>;

export interface JointSpec {
  readonly kind: JointDescription["kind"];
  /** Null stands for the world. */
  readonly body1: Body | null;
  readonly body2: Body;
  /** The anchor and axes within each body. */
  readonly frame1: Pose;
  readonly frame2: Pose;
  readonly free: readonly Axis[];
  readonly limits: Readonly<Partial<Record<Axis, Range>>>;
  readonly motors: Readonly<Partial<Record<Axis, Motor>>>;
  /** Roughly where it stands, on an axis whose limits lie more than half a turn apart. */
  readonly angles?: Readonly<Partial<Record<Axis, number>>>;
  readonly contacts: boolean;
  readonly break_force?: number;
  readonly break_torque?: number;
}
