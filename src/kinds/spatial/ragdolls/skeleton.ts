import * as z from "zod";
import { numberField, schemaLinkField, section, textField } from "../../../core/fields.js";
import { show } from "../../../core/problems.js";
import {
  describe,
  directionField,
  fault,
  rotationField,
  type Subject,
  vectorField,
} from "../fields.js";
import {
  compose,
  normalize,
  type Pose,
  UNTURNED,
  unitQuat,
  type Vec3,
  Y,
  ZERO,
} from "../vector.js";

export const MAX_BONES = 256;
export const MIN_BONE_SIZE = 0.001;
export const MAX_BONE_SIZE = 100;

const SKELETON: Subject = {
  name: "The skeleton",
  code: "INVALID_SKELETON",
  hint: "List each bone once, after its parent. Only the first has no parent.",
};

export const fileFields = {
  $schema: schemaLinkField,
  version: z.literal(1).meta({ title: "Version", description: "Of the format." }).default(1),
  name: textField({ title: "Name", description: "For people only." }).optional(),
};

const boneSchema = z.object({
  name: z.string().min(1).meta({ title: "Name", description: "By which a profile refers to it." }),
  parent: z
    .union([z.string(), z.int().nonnegative(), z.null()])
    .meta({
      title: "Parent",
      description: "`null` for the root.",
      expected: "an earlier bone's name or index, or null",
    })
    .optional(),
  local_position: vectorField(
    { title: "Position", description: "Of its joint at rest, within its parent.", unit: "m" },
    MAX_BONE_SIZE,
  ).default(ZERO),
  local_rotation: rotationField({
    title: "Rotation",
    description: "At rest, within its parent.",
  }).default(UNTURNED),
  axis: directionField({
    title: "Axis",
    description: "Where it points, in its own space.",
  }).default(Y),
  length: numberField(MIN_BONE_SIZE, MAX_BONE_SIZE, {
    title: "Length",
    description: "From its joint to its tip.",
    unit: "m",
  }),
  radius: numberField(MIN_BONE_SIZE, MAX_BONE_SIZE, {
    title: "Radius",
    description: "Half its thickness.",
    unit: "m",
  }),
});

export const skeletonSchema = section("Skeleton", "The bones of a ragdoll, at rest.", {
  ...fileFields,
  bones: z
    .array(boneSchema)
    .min(1)
    .max(MAX_BONES)
    .meta({ title: "Bones", description: "Parents first." }),
});

export type Skeleton = z.input<typeof skeletonSchema>;

export interface Bone {
  readonly name: string;
  /** −1 for the root. */
  readonly parent: number;
  /** Within its parent. */
  readonly rest: Pose;
  readonly axis: Vec3;
  readonly length: number;
  readonly radius: number;
}

/** The paths in errors start with `skeleton`. */
export function readSkeleton(skeleton: unknown): Bone[] {
  const schema = z.object({ skeleton: skeletonSchema });
  const { bones } = describe(schema, { skeleton }, SKELETON).skeleton;
  const names = bones.map(({ name }) => name);
  return bones.map(({ name, parent = null, axis, length, radius, ...bone }, index) => {
    const refuse = (key: string, message: string) =>
      fault(SKELETON, ["skeleton", "bones", index, key], message);
    if (names.indexOf(name) < index)
      throw refuse("name", `an earlier bone is named ${show(name)} too`);
    if (index > 0 && parent === null)
      throw refuse("parent", "found none; a skeleton has only one root");
    const at = typeof parent === "string" ? names.indexOf(parent) : (parent ?? -1);
    if (parent !== null && (at < 0 || at >= index)) {
      const expected = index > 0 ? "an earlier bone" : "null for the root";
      throw refuse("parent", `found ${show(parent)}; expected ${expected}`);
    }
    const rest = { position: bone.local_position, rotation: unitQuat(bone.local_rotation) };
    return { name, parent: at, rest, axis: normalize(axis), length, radius };
  });
}

/** The world pose of each bone, from its pose within its parent. */
export function chainPoses(
  bones: readonly Pick<Bone, "parent">[],
  root: Pose,
  locals: readonly Pose[],
): Pose[] {
  const poses: Pose[] = [];
  for (const [index, { parent }] of bones.entries())
    poses.push(compose(poses[parent] ?? root, locals[index]));
  return poses;
}

/** How many joints lie between two bones. */
export function jointsBetween(bones: readonly Bone[], first: number, second: number): number {
  let count = 0;
  // Parents come first, so the later of the two is never the other's ancestor.
  for (let [a, b] = [first, second]; a !== b; count++)
    [a, b] = [Math.min(a, b), bones[Math.max(a, b)].parent];
  return count;
}
