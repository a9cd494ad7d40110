/** The triangles of meshes and heightfields, whole and in tiles. */
import type { Vec3 } from "../vector.js";
import { BOUNDS_WIDTH, BoundsTree } from "./bounds.js";
import { columnsOf, type Heightfield, type SurfaceShape } from "./shapes.js";

/** Three numbers for each vertex, and three indices for each triangle. */
export interface Triangles {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
}

/** Some triangles, with vertices of their own. */
export interface Sheet {
  readonly vertices: readonly Vec3[];
  readonly faces: readonly (readonly number[])[];
}

export function joinSheets(sheets: readonly Sheet[]): Triangles {
  const [positions, indices]: number[][] = [[], []];
  for (const { vertices, faces } of sheets) {
    for (const vertex of faces.flat()) indices.push(positions.length / 3 + vertex);
    for (const vertex of vertices) positions.push(...vertex);
  }
  // The solver needs at least one triangle, even if it has no area.
  if (indices.length === 0) return { positions: new Float32Array(3), indices: new Uint32Array(3) };
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/** The most triangles in a tile. Smaller tiles fit bodies more closely, but have more border. */
const TILE_SIZE = 128;

/** A shape never changes, so all forks share what is worked out from it. */
export function perShape<T extends object>(make: (shape: SurfaceShape) => T) {
  const made = new WeakMap<SurfaceShape, T>();
  return (shape: SurfaceShape): T => {
    if (!made.has(shape)) made.set(shape, make(shape));
    return made.get(shape) as T;
  };
}

/** The same triangles as those of three.js's `PlaneGeometry`, once that has been laid flat. */
function gridOf(shape: Heightfield): Triangles {
  const { heights } = shape;
  const columns = columnsOf(shape);
  const rows = heights.length / columns;
  const positions = new Float32Array(3 * heights.length);
  const indices = new Uint32Array(6 * (rows - 1) * (columns - 1));
  for (let row = 0, at = 0, corner = 0; row < rows; row++) {
    const z = (row / (rows - 1) - 0.5) * shape.size[1];
    for (let column = 0; column < columns; column++, at++) {
      positions.set([(column / (columns - 1) - 0.5) * shape.size[0], heights[at], z], 3 * at);
      if (row === rows - 1 || column === columns - 1) continue;
      indices.set([at, at + columns, at + 1, at + columns, at + columns + 1, at + 1], corner);
      corner += 6;
    }
  }
  return { positions, indices };
}

export const trianglesOf = perShape((shape): Triangles => {
  if (shape.kind === "heightfield") return gridOf(shape);
  return {
    positions: Float32Array.from(shape.vertices.flat()),
    indices: Uint32Array.from(shape.triangles.flat()),
  };
});

/** Each of its leaves is a tile. */
export const tilingOf = perShape((shape): BoundsTree => {
  const { positions, indices } = trianglesOf(shape);
  const boxes = new Float32Array(2 * indices.length);
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
    for (let axis = 0; axis < 3; axis++) {
      const a = positions[3 * indices[3 * triangle] + axis];
      const b = positions[3 * indices[3 * triangle + 1] + axis];
      const c = positions[3 * indices[3 * triangle + 2] + axis];
      boxes[BOUNDS_WIDTH * triangle + axis] = Math.min(a, b, c);
      boxes[BOUNDS_WIDTH * triangle + axis + 3] = Math.max(a, b, c);
    }
  }
  return new BoundsTree(boxes, TILE_SIZE);
});
