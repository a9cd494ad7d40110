/** Where a glTF node puts the vertices of its mesh: by its transform, its instances or its skin. */

import {
  MathUtils,
  type mat4,
  type Node,
  type Primitive,
  type Skin,
  type vec3,
  type vec4,
} from "@gltf-transform/core";
import type { InstancedMesh } from "@gltf-transform/extensions";
import { sum } from "../../core/numbers.js";
import {
  addScaled,
  cross,
  dot,
  normalize,
  scale,
  type Vec3,
  vectorAt,
  ZERO,
} from "../../kinds/spatial/vector.js";
import { INSTANCING } from "./gltf-document.js";

/** The columns of an affine matrix: three axes and a shift. */
type Transform = readonly Vec3[];
/** One copy of a primitive: the transform of each vertex. */
export type Placement = (vertex: number) => Transform;

const transformOf = (matrix: readonly number[]): Transform =>
  [0, 1, 2, 3].map((column) => vectorAt(matrix, column, 4));

const mix = (axes: Transform, start: Vec3, weights: readonly number[]): Vec3 =>
  [0, 1, 2].reduce((point, at) => addScaled(point, axes[at], weights[at]), start);

const compose = (outer: Transform, inner: Transform): Transform =>
  inner.map((column, at) => mix(outer, at === 3 ? outer[3] : ZERO, column));

/** −1 if it mirrors, which winds the faces the other way. */
export const handOf = ([x, y, z]: Transform): number => Math.sign(dot(x, cross(y, z)));

export const movePoint = (transform: Transform, point: readonly number[]): Vec3 =>
  mix(transform, transform[3], point);

export function moveNormal(transform: Transform, normal: readonly number[]): Vec3 {
  const [x, y, z] = transform;
  const hand = handOf(transform);
  const cofactors = [cross(y, z), cross(z, x), cross(x, y)].map((axis) => scale(axis, hand));
  return normalize(mix(cofactors, ZERO, normal));
}

/** The joints alone place a skinned mesh. Quantised files keep their scale in the bind matrices. */
function skinned(skin: Skin, primitive: Primitive): Placement {
  const binds = skin.getInverseBindMatrices();
  const joints = skin.listJoints().map((joint, at) => {
    const pose = transformOf(joint.getWorldMatrix());
    return binds ? compose(pose, transformOf(binds.getElement(at, []))) : pose;
  });
  const valuesOf = (prefix: string, vertex: number): number[] =>
    primitive
      .listSemantics()
      .filter((name) => name.startsWith(prefix))
      .sort()
      .flatMap((name) => primitive.getAttribute(name)?.getElement(vertex, []) ?? []);
  return (vertex) => {
    const [indices, weights] = [valuesOf("JOINTS_", vertex), valuesOf("WEIGHTS_", vertex)];
    const total = sum(weights);
    return [0, 1, 2, 3].map((column) =>
      indices.reduce(
        (blend, joint, at) => addScaled(blend, joints[joint][column], weights[at] / total),
        ZERO,
      ),
    );
  };
}

export function* placementsOf(node: Node, primitive: Primitive): Generator<Placement> {
  const skin = node.getSkin();
  const instances = node.getExtension<InstancedMesh>(INSTANCING);
  const world = transformOf(node.getWorldMatrix());
  if (skin && primitive.getAttribute("JOINTS_0")) yield skinned(skin, primitive);
  else if (!instances) yield () => world;
  else {
    for (let at = 0; at < (instances.listAttributes()[0]?.getCount() ?? 0); at++) {
      const part = <T extends number[]>(name: string, fallback: T): T =>
        instances.getAttribute(name)?.getElement(at, fallback) ?? fallback;
      const matrix = MathUtils.compose(
        part<vec3>("TRANSLATION", [0, 0, 0]),
        part<vec4>("ROTATION", [0, 0, 0, 1]),
        part<vec3>("SCALE", [1, 1, 1]),
        Array<number>(16) as mat4,
      );
      const transform = compose(world, transformOf(matrix));
      yield () => transform;
    }
  }
}
