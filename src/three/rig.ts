/** Reads the bones and the skin of a three.js model as they were bound, whatever its pose is now. */
import { type Bone, Matrix4, type Object3D, type Skeleton, type SkinnedMesh, Vector3 } from "three";
import { argumentError, invalidArgument } from "../core/arguments.js";
import { show } from "../core/problems.js";
import { type Rig, rounded } from "../kinds/spatial/ragdolls/fit/rig.js";
import { extentOf } from "../kinds/spatial/ragdolls/hull.js";
import { MAX_BONE_SIZE } from "../kinds/spatial/ragdolls/skeleton.js";
import type { Vec3 } from "../kinds/spatial/vector.js";
import { poseOfMatrix } from "./bones.js";

/** A vertex belongs to each bone with at least this share of its greatest weight. */
const MAIN_WEIGHT = 0.7;
/** The most by which a model's scale may differ between its axes. Its limbs change length by as much as they turn. */
const MAX_SQUASH = 1.25;
/** Anything smaller has limbs as thin as the depth to which the solver lets bodies sink in, m. */
const MIN_SIZE = 0.05;

/** A `SkinnedMesh`, anything that contains some, or what a glTF or VRM loader returns. */
export type SkinnedModel = Object3D | { readonly scene: Object3D };

export interface ModelRig extends Rig {
  readonly meshes: readonly SkinnedMesh[];
  /** For each bone, its object and then the copies that other meshes have of it. */
  readonly objects: readonly (readonly Object3D[])[];
}

function meshesOf(model: SkinnedModel): SkinnedMesh[] {
  const root = (model as Object3D)?.isObject3D
    ? (model as Object3D)
    : (model as { scene?: Object3D })?.scene;
  if (!root?.isObject3D) throw invalidArgument("model", model, "a three.js Object3D");
  const meshes = root.getObjectsByProperty("isSkinnedMesh", true) as SkinnedMesh[];
  const bound = meshes.filter(({ skeleton }) => skeleton?.bones.length > 0);
  if (bound.length > 0) return bound;
  const hint = "Pass the model as its loader returned it, or call mesh.bind(skeleton) first.";
  throw argumentError("model", "it contains no SkinnedMesh that is bound to bones", hint);
}

/** The skeletons' bones, parents first, with those around them that no mesh lists. */
function bonesOf(skeletons: readonly Skeleton[]): Object3D[] {
  const listed = new Set<Object3D>(skeletons.flatMap(({ bones }) => bones));
  const isBone = (object: Object3D) => listed.has(object) || (object as Bone).isBone;
  const found = new Set<Object3D>();
  for (const bone of listed) {
    let top = bone;
    bone.traverseAncestors((above) => {
      if (isBone(above)) top = above;
    });
    if (found.has(top)) continue;
    top.updateWorldMatrix(true, true);
    top.traverse((object) => isBone(object) && found.add(object));
  }
  return [...found];
}

/**
 * Groups each bone with its copies in the skeletons of other meshes. A glTF file has them as a second
 * tree, whose names the loader gives a `_1`. The FBX loader puts each copy inside the other.
 */
function groupCopies(bones: readonly Object3D[], skeletons: readonly Skeleton[]): Object3D[][] {
  const groupOf = new Map<Object3D | null, Object3D[]>();
  const placesOf = (bone: Object3D) => skeletons.map((each) => each.bones.indexOf(bone as Bone));
  const isCopy = (bone: Object3D, group: Object3D[]): boolean => {
    const [first] = group;
    if (first.name !== bone.name && first.name !== bone.name.replace(/_\d+$/, "")) return false;
    const [own, others] = [bone, first].map(placesOf);
    if (own.some((at, skeleton) => at >= 0 && others[skeleton] >= 0)) return false;
    if (!bone.name && Math.max(...own) !== Math.max(...others)) return false;
    const above = groupOf.get(bone.parent);
    if (above === group) return bone.position.lengthSq() === 0;
    return !above || (above === groupOf.get(first.parent) && bone.parent !== first.parent);
  };
  const groups: Object3D[][] = [];
  for (const bone of bones) {
    const group = groups.find((each) => isCopy(bone, each)) ?? [];
    if (group.push(bone) === 1) groups.push(group);
    groupOf.set(bone, group);
  }
  return groups;
}

/** The size in the world of a unit of the space that `matrix` leads from. Negative if that is mirrored. */
function unitOf(matrix: Matrix4): number {
  const sizes = new Vector3().setFromMatrixScale(matrix).toArray();
  const [low, middle, high] = sizes.toSorted((a, b) => a - b);
  if (low > 0 && high <= MAX_SQUASH * low)
    return Number(middle.toPrecision(5)) * Math.sign(matrix.determinant());
  const found = show(sizes.map((size) => Number(size.toPrecision(3))));
  const hint =
    "Scale it by one factor, or apply the scale to its mesh and bones before exporting it.";
  throw argumentError(
    "model",
    `its scale is ${found}; expected about the same on each axis, and not 0`,
    hint,
  );
}

/** Names that tell the bones apart: their own, where those do. */
function namesOf(groups: readonly Object3D[][]): string[] {
  const own = groups.map(([{ name }]) => name);
  return own.map((name, index) =>
    name && own.indexOf(name) === index ? name : `${name || "bone"}#${index}`,
  );
}

/**
 * Each bone's matrix at rest, in one space of metres for all meshes. A skeleton knows only its own
 * bones, in a space of its own, so each is tied to the others at its first bone. A bone that no
 * skeleton lists is taken as it is now.
 */
function restMatrices(
  groups: readonly Object3D[][],
  parents: readonly number[],
  skeletons: readonly Skeleton[],
) {
  const inverses = groups.map((copies) =>
    skeletons.flatMap((skeleton) => {
      const at = skeleton.bones.findIndex((bone) => copies.includes(bone));
      return at < 0 ? [] : { skeleton, inverse: skeleton.boneInverses[at] };
    }),
  );
  const first = inverses.findIndex((each) => each.length > 0);
  const { skeleton, inverse } = inverses[first][0];
  const unit = unitOf(groups[first][0].matrixWorld) * unitOf(inverse);
  const spaces = new Map([
    [skeleton, new Matrix4().makeScale(unit, Math.abs(unit), Math.abs(unit))],
  ]);
  const rests: Matrix4[] = [];
  for (const bone of new Set([first, ...groups.keys()])) {
    const known = inverses[bone].find((each) => spaces.has(each.skeleton));
    const beside = parents[bone] < 0 ? first : parents[bone];
    rests[bone] = known
      ? known.inverse
          .clone()
          .invert()
          .premultiply(spaces.get(known.skeleton) as Matrix4)
      : groups[beside][0].matrixWorld
          .clone()
          .invert()
          .multiply(groups[bone][0].matrixWorld)
          .premultiply(rests[beside]);
    for (const each of inverses[bone])
      if (!spaces.has(each.skeleton))
        spaces.set(each.skeleton, rests[bone].clone().multiply(each.inverse));
  }
  return { rests, spaces, isMirrored: unit < 0 };
}

/** Calls `found` with each vertex at rest, once for each bone of the mesh that it mainly moves with. */
function eachVertex(
  mesh: SkinnedMesh,
  space: Matrix4,
  found: (bone: Object3D, point: Vec3) => void,
) {
  const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
  if (!position || !skinIndex || !skinWeight) return;
  const matrix = space.clone().multiply(mesh.bindMatrix);
  const point = new Vector3();
  for (let vertex = 0; vertex < position.count; vertex++) {
    const weights = Array.from({ length: skinWeight.itemSize }, (_, slot) =>
      skinWeight.getComponent(vertex, slot),
    );
    const enough = MAIN_WEIGHT * Math.max(...weights);
    point.fromBufferAttribute(position, vertex).applyMatrix4(matrix);
    if (!(enough > 0) || !Number.isFinite(point.lengthSq())) continue;
    for (const [slot, weight] of weights.entries()) {
      const bone = mesh.skeleton.bones[skinIndex.getComponent(vertex, slot)];
      if (bone && weight >= enough) found(bone, rounded<Vec3>(point.toArray()));
    }
  }
}

/** Copies of a root bone that hang in different places belong to different figures. */
function checkOneFigure(copies: readonly Object3D[]): void {
  const places = copies
    .filter(({ parent }) => !copies.includes(parent as Object3D))
    .map(({ parent }) => parent?.getWorldPosition(new Vector3()) ?? new Vector3());
  if (places.every((place) => place.distanceTo(places[0]) < 0.01)) return;
  const found = `it contains several figures with a bone ${show(copies[0].name)}`;
  throw argumentError("model", found, "Pass each figure by itself.");
}

function checkSize({ bones }: Rig): void {
  const size = Math.max(...extentOf(bones.flatMap(({ rest, skin }) => [rest.position, ...skin])));
  if (size >= MIN_SIZE && size <= MAX_BONE_SIZE) return;
  const found = `it is ${Number(size.toPrecision(3))} m across; expected ${MIN_SIZE} to ${MAX_BONE_SIZE}`;
  const hint =
    "A world is in metres. For a model in centimetres, call model.scale.setScalar(0.01) first.";
  throw argumentError("model", found, hint);
}

export function readRig(model: SkinnedModel): ModelRig {
  const meshes = meshesOf(model);
  const skeletons = [...new Set(meshes.map(({ skeleton }) => skeleton))];
  const objects = groupCopies(bonesOf(skeletons), skeletons);
  const indices = new Map(objects.flatMap((copies, index) => copies.map((bone) => [bone, index])));
  const indexAbove = ({ parent }: Object3D): number =>
    parent ? (indices.get(parent) ?? indexAbove(parent)) : -1;
  const parents = objects.map(([bone]) => indexAbove(bone));
  checkOneFigure(objects[0]);
  const { rests, spaces, isMirrored } = restMatrices(objects, parents, skeletons);
  const skins = objects.map((): Vec3[] => []);
  for (const mesh of meshes)
    eachVertex(mesh, spaces.get(mesh.skeleton) as Matrix4, (bone, point) =>
      skins[indices.get(bone) as number].push(point),
    );
  const bones = namesOf(objects).map((name, index) => ({
    name,
    parent: parents[index],
    rest: poseOfMatrix(rests[index]),
    skin: skins[index],
  }));
  const rig = { bones, meshes, objects, isMirrored };
  checkSize(rig);
  return rig;
}
