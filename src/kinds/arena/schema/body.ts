/** Bodies, the agent types that they inherit from, and the tethers between them. */
import * as z from "zod";
import {
  flagField,
  numberField,
  section,
  textField,
  wholeField,
  withoutDefaults,
} from "../../../core/fields.js";
import { MAX_SPEED, MAX_SPIN } from "../spec.js";
import { actuator } from "./actuator.js";
import { visual } from "./looks.js";
import { MAX_BODIES, MAX_HULL_POINTS, ringField, vecField } from "./shapes.js";

/** A body after inheritance, with every default. */
export const fullBody = z.object({
  position: vecField({
    title: "Position",
    description: "Of the centre: in free space, at least 1 mm from any wall.",
    unit: "m",
  }).default([0, 0]),
  velocity: vecField({
    title: "Velocity",
    description: `At the start; scaled down to ${MAX_SPEED} m/s if faster.`,
    unit: "m/s",
  }).default([0, 0]),
  angle: numberField(-1e4, 1e4, {
    title: "Angle",
    description: "Counter-clockwise from +x.",
    unit: "rad",
  }).default(0),
  omega: numberField(-MAX_SPIN, MAX_SPIN, {
    title: "Spin",
    description: "At the start, counter-clockwise.",
    unit: "rad/s",
  }).default(0),
  radius: numberField(0.01, 100, {
    title: "Radius",
    description: "Of a circle. A polygon takes that of its farthest vertex.",
    unit: "m",
  }).default(0.5),
  vertices: ringField(
    MAX_HULL_POINTS,
    {
      title: "Vertices",
      description: "A convex polygon about the centre of mass, within ±4096. If omitted: a circle.",
      unit: "m",
    },
    4096,
  ).optional(),
  mass: numberField(0.001, 1e5, {
    title: "Mass",
    description: "Cargo in a tank adds none.",
    unit: "kg",
  }).default(1),
  inertia: numberField(1e-6, 1e12, {
    title: "Inertia",
    description: "If omitted: that of the shape, evenly filled.",
    unit: "kg·m²",
  }).optional(),
  drag: numberField(0, 100, {
    title: "Drag",
    description: "The rate at which speed dies away.",
    unit: "1/s",
  }).default(0.15),
  angular_drag: numberField(0, 100, {
    title: "Angular drag",
    description: "The rate at which spin dies away.",
    unit: "1/s",
  }).default(2),
  thrust: numberField(0, 1e5, {
    title: "Thrust",
    description: "The force of a full action. Thrusters have their own.",
    unit: "N",
  }).default(12),
  torque: numberField(0, 1e5, {
    title: "Torque",
    description: "Of a full action, for `vector` and `holonomic`.",
    unit: "N·m",
  }).default(8),
  restitution: numberField(0, 1, {
    title: "Bounce",
    description: "The share of speed kept in a collision.",
  }).default(0.25),
  friction: numberField(0, 2, {
    title: "Friction",
    description: "Against walls and other bodies.",
  }).default(0.3),
  controlled: flagField({ title: "Vehicle", description: "Has action channels." }).default(false),
  flight_capable: flagField({
    title: "Flies",
    description: "As a vehicle, turns flight mode on unless the scene sets it.",
  }).default(false),
  cargo: flagField({ title: "Rock", description: "Can be hooked and delivered." }).default(false),
  respawn: flagField({
    title: "Respawns",
    description: "As a rock, returns at a random place once delivered.",
  }).default(false),
  actuator: actuator.optional(),
  visual: visual.optional(),
});

const inheritable = withoutDefaults(fullBody.shape);

export const body = z.object({
  agent_type: textField({
    title: "Agent type",
    description: "The entry of `agent_types` to inherit from.",
  })
    .min(1)
    .optional(),
  ...inheritable,
});

export const agentType = z.object({
  label: textField({ title: "Label", description: "If omitted: the type's name." }).optional(),
  extends: textField({ title: "Extends", description: "The type to inherit from." })
    .min(1)
    .optional(),
  physics: section("Physics", "Any keys of a body, except `agent_type`.", {
    ...inheritable,
    agent_type: z
      .never()
      .meta({ expected: 'nothing here, since a type inherits through "extends"' })
      .optional(),
  }).optional(),
  visual: visual.optional(),
});

export const tether = z.object({
  a: wholeField(0, MAX_BODIES - 1, {
    title: "From",
    description: "The index of the body that holds it.",
  }).default(0),
  b: wholeField(-1, MAX_BODIES - 1, {
    title: "To",
    description: "The index of another body, or −1 for a loose end.",
  }).default(-1),
  rest_length: numberField(0, 1e4, {
    title: "Rest length",
    description: "If omitted: the starting distance, or 2 when loose (2.5 for `harvest`).",
    unit: "m",
  }).optional(),
  stiffness: numberField(0, 1e6, {
    title: "Stiffness",
    description: "Force per metre of stretch.",
    unit: "N/m",
  }).default(25),
  damping: numberField(0, 1e5, {
    title: "Damping",
    description: "Force per speed of stretching.",
    unit: "N·s/m",
  }).default(6),
  break_force: numberField(0, 1e12, {
    title: "Break force",
    description: "Above it, the tether comes loose.",
    unit: "N",
  }).default(500),
  hook_range: numberField(0, 1000, {
    title: "Hook range",
    description: "How near a rock must be to be caught.",
    unit: "m",
  }).default(2),
  automatic: flagField({
    title: "Automatic",
    description: "When loose, catches the nearest rock in range.",
  }).default(false),
});

export type FullBody = z.output<typeof fullBody>;
export type WrittenBody = z.output<typeof body>;
