import * as z from "zod";
import { flagField, numberField, positiveField } from "../../../core/fields.js";
import { bodyHandleField, magnitudeField, vectorField } from "../fields.js";
import { ZERO } from "../vector.js";
import { collisionLayers } from "../world/layers.js";

const MAX_SPEED = 1000;

const seconds = (title: string, description: string) =>
  numberField(0, 10, { title, description, unit: "s" });
const acceleration = (title: string, description: string) =>
  numberField(0, 1e6, { title, description, unit: "m/s²" });

export const characterSchema = z
  .object({
    position: vectorField({
      title: "Position",
      description: "Of the capsule's centre.",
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
    layers: collisionLayers.prefault({}),
  })
  .refine(({ radius, height }) => height >= 2 * radius, {
    path: ["height"],
    message: "expected at least twice the radius",
  });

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
