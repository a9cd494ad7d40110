import * as z from "zod";
import {
  numberField,
  positiveField,
  section,
  textField,
  wholeField,
} from "../../../core/fields.js";
import { sum } from "../../../core/numbers.js";
import { nearestName, show } from "../../../core/problems.js";
import {
  describe,
  directionField,
  fault,
  rangeField,
  type Subject,
  vectorField,
} from "../fields.js";
import { dampingField, frictionField, restitutionField } from "../world/body-schema.js";
import { collisionLayers } from "../world/layers.js";
import { spansVolume } from "../world/shapes.js";
import { type Bone, fileFields, MAX_BONE_SIZE, MAX_BONES, skeletonSchema } from "./skeleton.js";

export const PROFILE: Subject = {
  name: "The profile",
  code: "INVALID_PROFILE",
  hint: "Angles are in degrees, and mass fractions add up to 1 at most.",
};

export const DEGREE = Math.PI / 180;
const MAX_HULL_POINTS = 256;

const half = z.number().min(0).max(180);

const jointSchema = z
  .discriminatedUnion("type", [
    z.object({
      type: z.literal("ball"),
      twist_deg: z
        .union([half, rangeField(180, { title: "Twist", description: "Low and high." })])
        .meta({
          title: "Twist",
          description: "About the bone's axis.",
          unit: "°",
          expected: "[low, high] within ±180, or one number for both ways",
        })
        .default(30),
      swing_deg: z
        .union([half, z.tuple([half, half])])
        .meta({
          title: "Swing",
          description:
            "To either side. Of two numbers, for a bone along Y, the first is about its X and the second about its Z.",
          unit: "°",
          expected: "one or two numbers from 0 to 180",
        })
        .default(45),
      swing_center: directionField({
        title: "Swing centre",
        description:
          "Where the bone points in the middle of its swing, in its own space. If omitted: as at rest.",
      }).optional(),
    }),
    z.object({
      type: z.literal("hinge"),
      axis: directionField({ title: "Axis", description: "In the bone's own space." }),
      limits_deg: rangeField(180, {
        title: "Limits",
        description: "From the rest pose.",
        unit: "°",
      }),
    }),
    z.object({ type: z.literal("fixed") }),
  ])
  .meta({ title: "Joint", description: "To its parent. If omitted: a `ball`." });

export const strengthField = numberField(0, 1, {
  title: "Strength",
  description: "How hard a bone follows the animation when blended: 0 not at all, 1 fully.",
});

const shapeSchema = section(
  "Shape",
  "Its `type` is `capsule` (the default), `sphere`, `box`, or `hull` with `points` in the bone's own space.",
  {
    type: z
      .enum(["capsule", "sphere", "box", "hull"])
      .meta({ title: "Type", description: "All but a hull fill the bone's length and radius." }),
    points: z
      .array(vectorField(undefined, MAX_BONE_SIZE))
      .max(MAX_HULL_POINTS)
      .meta({ title: "Points", description: "Of a hull, in the bone's own space.", unit: "m" })
      .optional(),
  },
).refine(({ type, points }) => (type === "hull" ? spansVolume(points ?? []) : !points), {
  path: ["points"],
  message: "expected points that span a volume for a hull, and none for another type",
});

const boneSchema = z.object({
  bone: textField({ title: "Bone", description: "Its name in the skeleton." }),
  shape: shapeSchema.prefault({ type: "capsule" }),
  mass_fraction: positiveField(1, {
    title: "Mass fraction",
    description: "Bones without one share the rest by volume.",
  }).optional(),
  joint: jointSchema.prefault({ type: "ball" }),
  strength: strengthField.default(1),
  play: numberField(0, MAX_BONE_SIZE, {
    title: "Play",
    description: "How much further than usual a pose may move its joint before a warning.",
    unit: "m",
  }).optional(),
});

export const profileSchema = section("Profile", "The masses, shapes and joints of a ragdoll.", {
  ...fileFields,
  total_mass: numberField(0.01, 1e6, {
    title: "Mass",
    description: "Of all bones.",
    unit: "kg",
  }).default(75),
  friction: frictionField.default(0.8),
  restitution: restitutionField.default(0),
  linear_damping: dampingField("Linear damping").default(0.05),
  angular_damping: dampingField("Angular damping").default(0.6),
  no_collide_distance: wholeField(0, MAX_BONES, {
    title: "No-collision distance",
    description: "Bones with up to this many joints between them pass through each other.",
  }).default(2),
  layers: collisionLayers.prefault({}),
  follow_time: numberField(0.001, 100, {
    title: "Follow time",
    description: "The time in which a blended bone closes most of the gap to its pose.",
    unit: "s",
  }).default(0.06),
  bones: z
    .array(boneSchema)
    .max(MAX_BONES)
    .meta({ title: "Bones", description: "A bone that is not listed gets the defaults." })
    .default([]),
  skeleton: skeletonSchema.optional(),
});

export type RagdollProfile = z.input<typeof profileSchema>;
export type Profile = z.output<typeof profileSchema>;
export type BoneProfile = Profile["bones"][number];

/** Leaves the skeleton inside it to `readSkeleton`. The paths in errors start with `profile`. */
export function readProfile(profile: unknown): Profile {
  const schema = z.object({ profile: profileSchema.extend({ skeleton: z.unknown().optional() }) });
  return describe(schema, { profile }, PROFILE).profile as Profile;
}

/** One entry for each bone, in the skeleton's order. */
export function matchBones(profile: Profile, bones: readonly Bone[]): BoneProfile[] {
  const names = bones.map(({ name }) => name);
  const listed = new Map<string, BoneProfile>();
  for (const [index, entry] of profile.bones.entries()) {
    const refuse = (message: string) =>
      fault(PROFILE, ["profile", "bones", index, "bone"], message);
    if (listed.has(entry.bone)) throw refuse(`${show(entry.bone)} is listed twice`);
    if (!names.includes(entry.bone)) {
      const nearest = show(nearestName(entry.bone, names));
      throw refuse(`the skeleton has no bone ${show(entry.bone)}; the nearest is ${nearest}`);
    }
    listed.set(entry.bone, entry);
  }
  return names.map((bone) => listed.get(bone) ?? boneSchema.parse({ bone }));
}

/** In kg. If every bone has a fraction, they are scaled to add up to 1. */
export function shareMass(
  total: number,
  entries: readonly BoneProfile[],
  volumes: readonly number[],
): number[] {
  const given = sum(entries.map(({ mass_fraction = 0 }) => mass_fraction));
  const open = sum(volumes.filter((_, index) => entries[index].mass_fraction === undefined));
  // Fractions that were rounded for a file may miss 1 by this much.
  const slack = open > 0 ? -1e-6 : 1e-3;
  if (given > 1 + slack) {
    const expected = open > 0 ? "less than 1, to leave mass for the other bones" : "1 at most";
    const found = `their mass fractions add up to ${Number(given.toFixed(4))}`;
    throw fault(PROFILE, ["profile", "bones"], `${found}; expected ${expected}`);
  }
  return entries.map(({ mass_fraction: fraction }, index) =>
    fraction === undefined
      ? (total * (1 - given) * volumes[index]) / open
      : (total * fraction) / (open > 0 ? 1 : given),
  );
}
