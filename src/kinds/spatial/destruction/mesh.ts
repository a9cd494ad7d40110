/** Checks, welds and measures triangles as modelling tools save them. */
import type * as z from "zod";
import { WorldforkError } from "../../../core/errors.js";
import { isRecord } from "../../../core/validate.js";
import { describe, MAX_COORDINATE, SHAPE } from "../fields.js";
import {
  add,
  addScaled,
  cross,
  distance,
  dot,
  scale,
  type Vec3,
  vectorAt,
  ZERO,
} from "../vector.js";
import { type Shape, shapeSchema } from "../world/shapes.js";

export const MAX_TRIANGLES = 100_000;
/** Vertices closer than this share of the mesh's size are merged. */
const WELD = 1e-6;

/** Flat lists, as a renderer holds them. Vertices may be split along seams. */
export interface TriangleMesh {
  readonly positions: ArrayLike<number>;
  /** Three per triangle. If omitted, each three vertices in a row are one. */
  readonly indices?: ArrayLike<number>;
  readonly uvs?: ArrayLike<number>;
  readonly normals?: ArrayLike<number>;
}

export type MeshSource = z.input<typeof shapeSchema> | TriangleMesh;
export type Primitive = Exclude<Shape, { kind: "mesh" }>;

export interface Welded {
  readonly vertices: Vec3[];
  /** For each vertex of the source, its place in `vertices`. */
  readonly placeOf: number[];
  /** Those that still have three distinct corners. */
  readonly triangles: Vec3[];
  /** The same triangles, with the source's own indices. */
  readonly sources: Vec3[];
}

export interface Bounds {
  readonly low: Vec3;
  readonly high: Vec3;
}

export function meshError(message: string, hint?: string): WorldforkError {
  return new WorldforkError("INVALID_MESH", `The mesh ${message}.`, { hint });
}

export function checkTriangleCount(count: number): void {
  if (count <= MAX_TRIANGLES) return;
  const message = `The mesh has more than the limit of ${MAX_TRIANGLES} triangles.`;
  throw new WorldforkError("LIMIT_EXCEEDED", message, { hint: "Decimate it first." });
}

export function vectorsOf(values: ArrayLike<number>): Vec3[] {
  return Array.from({ length: values.length / 3 }, (_, index) => vectorAt(values, index));
}

export function boundsOf(points: readonly Vec3[]): Bounds {
  const pick = (choose: (a: number, b: number) => number): Vec3 =>
    points.reduce((a, b) => [choose(a[0], b[0]), choose(a[1], b[1]), choose(a[2], b[2])]);
  return { low: pick(Math.min), high: pick(Math.max) };
}

/** The diagonal of the box around them. */
export function sizeOf(points: readonly Vec3[]): number {
  if (points.length === 0) return 0;
  const { low, high } = boundsOf(points);
  return distance(low, high);
}

/** The vertices that a triangle uses. */
export function cornersOf(mesh: { vertices: readonly Vec3[]; triangles: readonly Vec3[] }): Vec3[] {
  return Array.from(new Set(mesh.triangles.flat()), (index) => mesh.vertices[index]);
}

/** A shape of kind "mesh" as flat lists. Any other stays as it is. */
export function flatten(shape: Shape): Primitive | TriangleMesh {
  if (shape.kind !== "mesh") return shape;
  return { positions: shape.vertices.flat(), indices: shape.triangles.flat() };
}

/** Checks a shape. The lists of a mesh are checked when it is welded. */
export function checkSource(source: MeshSource): Primitive | TriangleMesh {
  if (!isRecord(source)) throw meshError("is missing", "Pass a shape, or { positions, indices }.");
  if (!("kind" in source)) return source;
  // Before the schema, which would take long over so many.
  const triangles: unknown = "triangles" in source && source.triangles;
  if (Array.isArray(triangles) && Array.isArray(triangles[0])) checkTriangleCount(triangles.length);
  return flatten(describe(shapeSchema, source, SHAPE));
}

/** By the divergence theorem: a sum over the tetrahedra between the origin and each triangle. */
export function measureSolid(
  vertices: readonly Vec3[],
  triangles: readonly Vec3[],
): { volume: number; centroid: Vec3 } {
  let volume = 0;
  let moment = ZERO;
  for (const [i, j, k] of triangles) {
    const part = dot(vertices[i], cross(vertices[j], vertices[k])) / 6;
    moment = addScaled(moment, add(add(vertices[i], vertices[j]), vertices[k]), part / 4);
    volume += part;
  }
  return { volume, centroid: scale(moment, 1 / volume) };
}

function checkLists({ positions, indices, uvs, normals }: TriangleMesh): void {
  if (!(positions?.length >= 9) || positions.length % 3 !== 0) {
    throw meshError("has no triangles", "`positions` holds x, y and z of each vertex.");
  }
  const count = positions.length / 3;
  const corners = indices?.length ?? count;
  checkTriangleCount(Math.max(corners, count) / 3);
  if (!corners || corners % 3 !== 0)
    throw meshError(`has ${corners} corners, which is no multiple of three`);
  for (const [name, values, width] of [
    ["positions", positions, 3],
    ["uvs", uvs, 2],
    ["normals", normals, 3],
  ] as const) {
    if (!values) continue;
    if (values.length !== width * count)
      throw meshError(`has ${values.length} numbers in ${name}; expected ${width * count}`);
    const at = Array.from(values).findIndex(
      (value) => typeof value !== "number" || !(Math.abs(value) <= MAX_COORDINATE),
    );
    if (at >= 0)
      throw meshError(`has ${values[at]} in ${name}; expected numbers within ±${MAX_COORDINATE}`);
  }
  for (const index of Array.from(indices ?? [])) {
    if (!(Number.isInteger(index) && index >= 0 && index < count))
      throw meshError(`refers to vertex ${index}, and has ${count}`);
  }
}

/** The indices of the points that are left when those within `reach` are one, and each point's place among them. */
export function mergePoints(
  points: readonly Vec3[],
  reach: number,
): { kept: number[]; placeOf: number[] } {
  // Cells are much wider than `reach`, so that a vertex seldom has to look into a second one.
  const cellOf = (value: number): number => Math.round(value / (64 * reach));
  const cells = new Map<string, number[]>();
  const kept: number[] = [];
  const placeOf = points.map((point, index) => {
    const [xs, ys, zs] = point.map((at) => new Set([cellOf(at - reach), cellOf(at + reach)]));
    for (const x of xs) {
      for (const y of ys) {
        for (const z of zs) {
          const twin = cells
            .get(`${x},${y},${z}`)
            ?.find((i) => distance(points[kept[i]], point) <= reach);
          if (twin !== undefined) return twin;
        }
      }
    }
    const key = point.map(cellOf).join();
    cells.set(key, [...(cells.get(key) ?? []), kept.length]);
    return kept.push(index) - 1;
  });
  return { kept, placeOf };
}

/** Joins split vertices, and drops the triangles that this collapses. */
export function weld(mesh: TriangleMesh): Welded {
  checkLists(mesh);
  const points = vectorsOf(mesh.positions);
  const { kept, placeOf } = mergePoints(points, WELD * sizeOf(points) || 1);
  const joined = ([a, b, c]: Vec3): Vec3 => [placeOf[a], placeOf[b], placeOf[c]];
  const sources = vectorsOf(mesh.indices ?? [...points.keys()]).filter(
    (corners) => new Set(joined(corners)).size === 3,
  );
  const vertices = kept.map((index) => points[index]);
  return { vertices, placeOf, triangles: sources.map(joined), sources };
}
