/** Makes the colliders of a concave dynamic body from a geometry. */
import type { BufferGeometry } from "three";
import {
  type DecompositionOptions,
  decomposeMesh,
  type HullCollider,
} from "../kinds/spatial/decomposition/decompose.js";
import type { Vec3 } from "../kinds/spatial/vector.js";
import { meshFromGeometry } from "./geometry.js";

/** Convex hulls that together have the geometry's shape. `scale` is that of the object that shows it. */
export async function decomposeGeometry(
  geometry: BufferGeometry,
  options?: DecompositionOptions,
  scale?: Vec3,
): Promise<HullCollider[]> {
  const { vertices, triangles } = meshFromGeometry(geometry, scale);
  return decomposeMesh({ positions: vertices.flat(), indices: triangles.flat() }, options);
}
