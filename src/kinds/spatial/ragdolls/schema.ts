import * as z from "zod";
import { numberField } from "../../../core/fields.js";
import { MAX_MAGNITUDE, rotationField, vectorField } from "../fields.js";
import { UNTURNED, ZERO } from "../vector.js";
import { profileSchema } from "./profile.js";
import { skeletonSchema } from "./skeleton.js";

export const MODES = ["dynamic", "kinematic", "blended"] as const;
export type RagdollMode = (typeof MODES)[number];

export const modeField = z.enum(MODES).meta({
  title: "Mode",
  description: "Pure physics, pure animation, or physics that chases the animation.",
});

export const ragdollSchema = z.object({
  skeleton: skeletonSchema
    .meta({ title: "Skeleton", description: "If omitted: the profile's, or else the humanoid." })
    .optional(),
  profile: profileSchema
    .meta({
      title: "Profile",
      description: "If omitted: the humanoid's, or all defaults for a skeleton with other bones.",
    })
    .optional(),
  // Leaves room for the bones within the bounds of the world.
  position: vectorField(
    { title: "Position", description: "Of the skeleton's origin.", unit: "m" },
    1e5,
  ).default(ZERO),
  rotation: rotationField({ title: "Rotation", description: "About that origin." }).default(
    UNTURNED,
  ),
  velocity: vectorField({ title: "Velocity", description: "Of every bone.", unit: "m/s" }).default(
    ZERO,
  ),
  mode: modeField.default("dynamic"),
});

export type RagdollDescription = z.input<typeof ragdollSchema>;

export const hitSchema = z.object({
  point: vectorField({ title: "Point", description: "In the world.", unit: "m" }),
  impulse: vectorField(
    { title: "Impulse", description: "The total over all bones.", unit: "N·s" },
    MAX_MAGNITUDE,
  ),
  radius: numberField(0, 1000, {
    title: "Radius",
    description: "Bones this near share the impulse, and go limp.",
    unit: "m",
  }).default(0.5),
  recover_time: numberField(0, 1000, {
    title: "Recovery",
    description: "Until they have their strength again.",
    unit: "s",
  }).default(0.8),
});

export type RagdollHit = z.input<typeof hitSchema>;
