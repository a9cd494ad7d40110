/** Turns triangles as modelling tools save them into one closed surface, or says why it cannot. */
import { WorldforkError } from "../../../core/errors.js";
import { MAX_COORDINATE } from "../fields.js";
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

/** Joins split vertices, and drops the triangles that this collapses. */
export function weld(mesh: TriangleMesh): Welded {
  checkLists(mesh);
  const points = vectorsOf(mesh.positions);
  const { low, high } = boundsOf(points);
  const reach = WELD * distance(low, high) || 1;
  // Cells are much wider than `reach`, so that a vertex seldom has to look into a second one.
  const cellOf = (value: number): number => Math.round(value / (64 * reach));
  const cells = new Map<string, number[]>();
  const vertices: Vec3[] = [];
  const placeOf = points.map((point) => {
    const [xs, ys, zs] = point.map((at) => new Set([cellOf(at - reach), cellOf(at + reach)]));
    for (const x of xs) {
      for (const y of ys) {
        for (const z of zs) {
          const twin = cells
            .get(`${x},${y},${z}`)
            ?.find((i) => distance(vertices[i], point) <= reach);
          if (twin !== undefined) return twin;
        }
      }
    }
    const key = point.map(cellOf).join();
    cells.set(key, [...(cells.get(key) ?? []), vertices.length]);
    return vertices.push(point) - 1;
  });
  const joined = ([a, b, c]: Vec3): Vec3 => [placeOf[a], placeOf[b], placeOf[c]];
  const sources = vectorsOf(mesh.indices ?? [...points.keys()]).filter(
    (corners) => new Set(joined(corners)).size === 3,
  );
  return { vertices, placeOf, triangles: sources.map(joined), sources };
}

/** On a closed surface, the triangles use each edge as often in one direction as in the other. */
export function checkClosed({ vertices, triangles }: Welded): void {
  const balances = new Map<number, number>();
  for (const corners of triangles) {
    for (const [at, from] of corners.entries()) {
      const to = corners[(at + 1) % 3];
      const edge = Math.min(from, to) * vertices.length + Math.max(from, to);
      balances.set(edge, (balances.get(edge) ?? 0) + Math.sign(to - from));
    }
  }
  const faulty = [...balances].filter(([, balance]) => balance !== 0);
  if (faulty.length === 0) return;
  const open = faulty.filter(([, balance]) => balance % 2 !== 0);
  const edges = open.length > 0 ? open : faulty;
  const place = vertices[edges[0][0] % vertices.length].map((at) => Number(at.toPrecision(4)));
  const where = `${edges.length} edges, one of them at [${place.join(", ")}]`;
  throw open.length > 0
    ? meshError(
        `is open: a face is missing along ${where}`,
        "Fill its holes, or give it a thickness.",
      )
    : meshError(`has faces that are flipped along ${where}`, "Recalculate its normals, outward.");
}
