/** Which bones of a model go with which bones of a ragdoll. */
import type { Object3D } from "three";
import { invalidArgument } from "../core/arguments.js";
import { checkChoice } from "../kinds/spatial/fields.js";
import type { Ragdoll } from "../kinds/spatial/ragdolls/drive.js";
import { extentOf } from "../kinds/spatial/ragdolls/hull.js";
import { listMismatches, warn } from "../kinds/spatial/ragdolls/mismatches.js";
import {
  compose,
  distance,
  length,
  multiply,
  normalize,
  type Pose,
  relativeTo,
  rotate,
  rotationBetween,
  subtract,
} from "../kinds/spatial/vector.js";
import type { World } from "../kinds/spatial/world/world.js";
import { poseOfBone } from "./bones.js";

/** A model and a ragdoll stand alike if their joints are within this share of the ragdoll's size. */
const NEAR = 0.03;

export interface Link {
  /** Among the ragdoll's bones. */
  readonly index: number;
  readonly bone: Object3D;
  /** Of the model's bone within the ragdoll's. */
  offset: Pose;
  /** Whether it only turns, so that a gap in a joint stretches no skin. */
  readonly keepsPlace?: boolean;
}

export interface Binding {
  /** The bones that the ragdoll follows and poses, at most one for each of its own. */
  readonly links: readonly Link[];
  /** Those that the meshes with skeletons of their own have in their place. */
  readonly copies: readonly Link[];
  /** Bones that hang from none of these, and go with the nearest as the animation left them. */
  readonly strays: readonly Link[];
  /** Bones that are merged into a body, and so must keep still while it is limp. */
  readonly merged: readonly Object3D[];
}

/** Moves each of the ragdoll's poses onto its bone, and aims it at the next if it has only one. */
function laidOnto(
  poses: readonly Pose[],
  parents: readonly number[],
  joints: readonly (Pose | undefined)[],
): Pose[] {
  const laid: Pose[] = [];
  for (const [index, parent] of parents.entries()) {
    const carried =
      parent < 0 ? poses[index] : compose(laid[parent], relativeTo(poses[parent], poses[index]));
    const { position } = joints[index] ?? carried;
    const children = [...parents.keys()].filter((child) => parents[child] === index);
    const next = children.length === 1 && joints[children[0]];
    let { rotation } = carried;
    if (next) {
      const along = rotate(rotation, relativeTo(poses[index], poses[children[0]]).position);
      const [from, to] = [along, subtract(next.position, position)].map(normalize);
      if (length(from) * length(to) > 0) rotation = multiply(rotationBetween(from, to), rotation);
    }
    laid.push({ position, rotation });
  }
  return laid;
}

/** For a ragdoll that was not made from the model. `names` is as `RagdollSkin` takes it. */
export function bindByName(
  world: World,
  ragdoll: Ragdoll,
  model: Object3D,
  names: Readonly<Record<string, string>>,
): Binding {
  if (!model?.isObject3D) throw invalidArgument("model", model, "a three.js Object3D");
  const bones = world.ragdolls.bones(ragdoll);
  const known = bones.map(({ name }) => name);
  for (const key of Object.keys(names)) checkChoice("names", key, known);
  const objects = known.map((name, index) => {
    const isNamed = Object.hasOwn(names, name);
    const wanted = isNamed ? names[name] : name;
    const bone = model.getObjectByName(wanted);
    if (!bone && (isNamed || index === 0))
      throw invalidArgument(`names.${name}`, wanted, "the name of a bone in the model");
    return bone;
  });

  let poses = world.ragdolls.poses(ragdoll);
  const joints = objects.map((bone) => bone && poseOfBone(bone));
  const reach = NEAR * length(extentOf(poses.map(({ position }) => position)));
  const far = joints.flatMap((joint, index) => {
    const gap = joint ? distance(joint.position, poses[index].position) : 0;
    return reach > 0 && gap > reach ? { bone: known[index], gap, angle: 0 } : [];
  });
  if (far.length > 0) {
    const advice =
      "Its bodies will be laid onto the model's bones; ragdollFromModel makes one that fits.";
    warn(`a model does not stand as ragdoll ${ragdoll} does, at ${listMismatches(far)}. ${advice}`);
    poses = laidOnto(
      poses,
      bones.map(({ parent }) => parent),
      joints,
    );
  }

  const links = objects.flatMap((bone, index) => {
    if (!bone) return [];
    let keepsPlace = false;
    bone.traverseAncestors((above) => {
      keepsPlace ||= objects.includes(above);
    });
    return { index, bone, offset: relativeTo(poses[index], joints[index] as Pose), keepsPlace };
  });
  return { links, copies: [], strays: [], merged: [] };
}
