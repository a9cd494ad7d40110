import * as z from "zod";
import { flagField, numberField } from "../../../core/fields.js";
import { vecField } from "./shapes.js";

export const BUILT_IN_ACTUATORS = ["vector", "holonomic", "kart", "thrusters"] as const;

const KIND = { title: "Kind", description: "How actions move the vehicle." };

export const multiplier = numberField(0, 10, {
  title: "Multiplier",
  description: "Scales the bounds of a channel; 0 switches it off.",
});

const action_multipliers = z
  .record(z.string(), multiplier)
  .meta({
    title: "Action multipliers",
    description: "A factor from 0 to 10 on the bounds of each channel named.",
  })
  .optional();

const direct = z.object({
  kind: z
    .enum(["vector", "holonomic"])
    .meta({ ...KIND, expected: `one of "${BUILT_IN_ACTUATORS.join('", "')}", or a plugin's kind` })
    .default("vector"),
  action_multipliers,
});

const kart = z.object({
  kind: z.literal("kart").meta(KIND),
  wheelbase: numberField(0.01, 100, {
    title: "Wheelbase",
    description: "Between the axles; a longer kart turns wider.",
    unit: "m",
  }).default(1),
  steering_limit: numberField(0.01, 1.4, {
    title: "Steering limit",
    description: "The wheels' angle at full steering.",
    unit: "rad",
  }).default(0.55),
  lateral_grip: numberField(0, 100, {
    title: "Grip",
    description: "The rate at which sliding dies away.",
    unit: "1/s",
  }).default(12),
  yaw_response: numberField(0, 100, {
    title: "Yaw response",
    description: "The rate at which turning follows the steering.",
    unit: "1/s",
  }).default(12),
  brake_deceleration: numberField(0, 1000, {
    title: "Braking",
    description: "Deceleration at full brake.",
    unit: "m/s²",
  }).default(16),
  action_multipliers,
});

const thruster = z.object({
  position: vecField(
    { title: "Position", description: "In the body's own frame.", unit: "m" },
    1e5,
  ).default([0, 0]),
  direction: vecField(
    { title: "Direction", description: "Of the push, in the body's own frame; not zero." },
    1e5,
  ).default([1, 0]),
  force: numberField(0, 1e5, { title: "Force", description: "At full power.", unit: "N" }).default(
    1,
  ),
  reversible: flagField({ title: "Reversible", description: "Can also push backwards." }).default(
    false,
  ),
});

const thrusters = z.object({
  kind: z.literal("thrusters").meta(KIND),
  thrusters: z
    .array(thruster)
    .min(1)
    .max(32)
    .meta({ title: "Thrusters", description: "Each has a channel of its own." }),
  action_multipliers,
});

const fromPlugin = z.looseObject({
  kind: z
    .string()
    .regex(new RegExp(`^(?!(${BUILT_IN_ACTUATORS.join("|")})$).`))
    .meta({
      title: "Kind",
      description: "The name that a plugin gives it. The other keys are its options.",
    }),
  action_multipliers,
});

export const actuator = z
  .union([direct, kart, thrusters, fromPlugin])
  .meta({ title: "Actuator", description: "The drive of a controlled body; `vector` if omitted." });

export type WrittenActuator = z.output<typeof actuator>;
export type BuiltInActuator = z.output<typeof direct | typeof kart | typeof thrusters>;
