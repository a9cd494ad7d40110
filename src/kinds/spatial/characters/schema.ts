import * as z from "zod";
import { flagField, numberField, positiveField } from "../../../core/fields.js";
import { bodyHandleField, magnitudeField, vectorField } from "../fields.js";
import { ZERO } from "../vector.js";
import { collisionLayers } from "../world/layers.js";

export const MAX_SPEED = 1000;
/** What stands in for the fields that may be omitted: kg, m/s², and a share of the full height. */
export const USUAL = { mass: 80, skid_deceleration: 8, crouch: 0.6 } as const;

const seconds = (title: string, description: string) =>
  numberField(0, 10, { title, description, unit: "s" });
const acceleration = (title: string, description: string) =>
  numberField(0, 1e6, { title, description, unit: "m/s²" });

export const characterSchema = z
  .object({
    position: vectorField({
      title: "Position",
      description: "Of the capsule's centre when it stands upright.",
      unit: "m",
    }).default(ZERO),
    radius: numberField(0.05, 10, {
      title: "Radius",
      description: "Of the capsule.",
      unit: "m",
    }).default(0.3),
    height: numberField(0.1, 100, {
      title: "Height",
      description: "From its feet to its head.",
      unit: "m",
    }).default(1.8),
    crouch_height: numberField(0.1, 100, {
      title: "Crouch height",
      description: `While it crouches. If omitted: ${USUAL.crouch} × height, but at least twice the radius.`,
      unit: "m",
    }).optional(),
    skin: numberField(0.005, 0.2, {
      title: "Skin",
      description: "The gap that it keeps to everything.",
      unit: "m",
    }).default(0.02),
    max_slope: numberField(0, 1.5, {
      title: "Steepest slope",
      description: "It cannot climb a steeper one, and slides down it. The default is 45°.",
      unit: "rad",
    }).default(0.786),
    slide_speed: positiveField(MAX_SPEED, {
      title: "Slide speed",
      description: "Its top speed down a slope that is too steep.",
      unit: "m/s",
    }).default(6),
    step_height: numberField(0, 10, {
      title: "Step height",
      description: "The highest step that it walks up.",
      unit: "m",
    }).default(0.35),
    snap_distance: numberField(0, 10, {
      title: "Snap distance",
      description: "It stays on ground that drops by up to this in one step.",
      unit: "m",
    }).default(0.35),
    acceleration: acceleration(
      "Acceleration",
      "Towards the velocity asked for, on the ground.",
    ).default(80),
    air_acceleration: acceleration(
      "Air acceleration",
      "Towards the velocity asked for, in the air.",
    ).default(25),
    jump_speed: numberField(0, MAX_SPEED, {
      title: "Jump speed",
      description: "A jump rises by speed² / 2g.",
      unit: "m/s",
    }).default(5),
    coyote_time: seconds(
      "Coyote time",
      "It can still jump this long after walking off an edge.",
    ).default(0.1),
    jump_buffer: seconds(
      "Jump buffer",
      "A jump asked for this long before landing still counts.",
    ).default(0.1),
    gravity_scale: numberField(0, 100, {
      title: "Gravity scale",
      description: "It falls by this times the Y part of the world's gravity.",
    }).default(1),
    push_force: magnitudeField({
      title: "Push force",
      description: "The greatest force with which it pushes a dynamic body.",
      unit: "N",
    }).default(600),
    mass: numberField(0.01, 1e9, {
      title: "Mass",
      description: `For sharing momentum with what hits it. If omitted: ${USUAL.mass}.`,
      unit: "kg",
    }).optional(),
    skid_deceleration: acceleration(
      "Skid deceleration",
      `How the ground slows it after a blow. It stands firm against a force of this × its mass. If omitted: ${USUAL.skid_deceleration}.`,
    ).optional(),
    layers: collisionLayers.prefault({}),
  })
  .refine(({ radius, height }) => height >= 2 * radius, {
    path: ["height"],
    message: "expected at least twice the radius",
  })
  .refine(
    ({ radius, height, crouch_height: low }) =>
      low === undefined || (low >= 2 * radius && low <= height),
    { path: ["crouch_height"], message: "expected from twice the radius up to the height" },
  );

export type CharacterDescription = z.input<typeof characterSchema>;

export const characterInputSchema = z.object({
  velocity: vectorField(
    {
      title: "Velocity",
      description: "To walk at from now on, over the ground. Y is ignored. If omitted: as before.",
      unit: "m/s",
    },
    MAX_SPEED,
  ).optional(),
  jump: flagField({ title: "Jump", description: "One press of the button." }).default(false),
  crouch: flagField({
    title: "Crouch",
    description: "From now on. After false it stands up once there is room. If omitted: as before.",
  }).optional(),
});

export type CharacterInput = z.input<typeof characterInputSchema>;

/** `body` is how it refers to a body: by handle in a call, by name in a scene. */
export function platformFields<Reference extends z.ZodType>(body: Reference) {
  return {
    body: body.meta({ title: "Body", description: "A kinematic one." }),
    travel: vectorField(
      { title: "Travel", description: "From where it starts to where it turns back.", unit: "m" },
      1e4,
    ).default(ZERO),
    period: numberField(0.1, 1e6, {
      title: "Period",
      description: "There and back.",
      unit: "s",
    }).default(4),
  };
}

export const platformSchema = z.object(platformFields(bodyHandleField));
export type PlatformDescription = z.input<typeof platformSchema>;
