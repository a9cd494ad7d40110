/** The triangles of meshes and heightfields: whole, in tiles, and in the form that lets bodies slide. */
import { areaNormal, cross, length, normalize, type Vec3, vectorAt } from "../vector.js";
import { BOUNDS_WIDTH, BoundsTree } from "./bounds.js";
import { columnsOf, type Heightfield, type SurfaceShape } from "./shapes.js";

/** Three numbers for each vertex, and three indices for each triangle. */
export interface Triangles {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
}

/** The most triangles in a tile. Smaller tiles fit bodies more closely, but have more border. */
export const TILE_SIZE = Number(process.env.TILE ?? 64);
/** Two triangles lie in one plane if the sine of the angle between them is less than this. */
const FLAT = 1e-6;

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

/** Triangles that share a vertex wherever their corners are at one place, with no triangle twice. */
class Patch {
  private readonly vertices: Vec3[] = [];
  private readonly byPlace = new Map<string, number>();
  private readonly faces: number[][] = [];
  private readonly byEdge = new Map<number, number[][]>();

  constructor(private readonly source: Triangles) {}

  add(triangle: number): void {
    const face = this.cornersOf(triangle).map((corner) => {
      const place = corner.join();
      if (!this.byPlace.has(place)) this.byPlace.set(place, this.vertices.push(corner) - 1);
      return this.byPlace.get(place) as number;
    });
    const isTwin = this.along(face, 0).some((other) => other.includes(face[2]));
    if (isTwin || new Set(face).size < 3) return;
    this.faces.push(face);
    for (let side = 0; side < 3; side++)
      this.byEdge.set(edgeOf(face, side), [...this.along(face, side), face]);
  }

  /** Whether a triangle shares an edge with one in the patch, and lies in another plane. */
  makesCrease(triangle: number): boolean {
    const corners = this.cornersOf(triangle);
    const face = corners.map((corner) => this.byPlace.get(corner.join()) ?? Number.NaN);
    const normalOf = (points: Vec3[]): Vec3 => normalize(areaNormal(points));
    const isBent = (other: number[]): boolean =>
      length(cross(normalOf(corners), normalOf(other.map((at) => this.vertices[at])))) > FLAT;
    return face.some((_, side) => this.along(face, side).some(isBent));
  }

  /** Turns triangles over, so that each two neighbours run along their edge in opposite directions. */
  wound(): Triangles {
    const done = new Set<number[]>();
    for (const first of this.faces) {
      const waiting = done.has(first) ? [] : [first];
      done.add(first);
      for (const face of waiting) {
        for (const [side, from] of face.entries()) {
          for (const other of this.along(face, side).filter((each) => !done.has(each))) {
            if (other[(other.indexOf(from) + 1) % 3] === face[(side + 1) % 3]) other.reverse();
            done.add(other);
            waiting.push(other);
          }
        }
      }
    }
    return {
      positions: Float32Array.from(this.vertices.flat()),
      indices: Uint32Array.from(this.faces.flat()),
    };
  }

  private cornersOf(triangle: number): Vec3[] {
    const { positions, indices } = this.source;
    return vectorAt(indices, triangle).map((vertex) => vectorAt(positions, vertex));
  }

  private along(face: number[], side: number): number[][] {
    return this.byEdge.get(edgeOf(face, side)) ?? [];
  }
}

/** One number for the two vertices of an edge, in either order. */
function edgeOf(face: number[], side: number): number {
  const [a, b] = [face[side], face[(side + 1) % 3]];
  return Math.min(a, b) * 0x1000000 + Math.max(a, b);
}

/**
 * What the solver collides with: one tile, or else the whole. It lets a body slide over an edge by
 * comparing the triangles on its two sides, which must share their vertices and face the same way.
 * An edge with only one triangle counts as flat, so a tile also gets those beyond its creases.
 */
export function contactTriangles(shape: SurfaceShape, tile?: number): Triangles {
  const source = trianglesOf(shape);
  const tiling = tilingOf(shape);
  const own = tile === undefined ? tiling.leaves : [tiling.leaves[tile]];
  const patch = new Patch(source);
  for (const { items } of own) for (const triangle of items) patch.add(triangle);
  const around = tile === undefined ? [] : tiling.search(own[0].bounds);
  const border = around.flatMap(({ index, items }) => (index === tile ? [] : [...items]));
  for (const triangle of border.filter((each) => patch.makesCrease(each))) patch.add(triangle);
  const wound = patch.wound();
  // The solver needs at least one triangle, even if it has no area.
  return wound.indices.length > 0 ? wound : { ...wound, indices: new Uint32Array(3) };
}
