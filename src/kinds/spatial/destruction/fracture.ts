/** Voronoi fracture: scatter seeds in a solid, and cut out what is nearest to each. */
import { WorldforkError } from "../../../core/errors.js";
import { Random } from "../../../core/random.js";
import { describe, documented } from "../fields.js";
import {
  add,
  addScaled,
  areaNormal,
  cross,
  distance,
  dot,
  normalize,
  scale,
  subtract,
  type Vec3,
  vectorAt,
  ZERO,
} from "../vector.js";
import { type Chunk, type DestructibleAsset, MAX_CHUNKS, sealAsset } from "./asset.js";
import { type CellPiece, findSharedFaces } from "./bonds.js";
import { cellOf } from "./cells.js";
import {
  checkSource,
  cornersOf,
  type MeshSource,
  type Primitive,
  type TriangleMesh,
  weld,
} from "./mesh.js";
import { type Repaired, repair } from "./repair.js";
import {
  DEFAULT_MAX_HOLE,
  type FractureOptions,
  type FractureSettings,
  fractureSchema,
} from "./schema.js";
import { scatterSeeds } from "./seeds.js";
import { loadManifold, Solid } from "./solid.js";

const FRACTURE = documented("The fracture", "spatial-features.md#destruction", "INVALID_SETTINGS");
/** As a share of the solid's size: the gap within which a chunk is anchored, and the narrowest bond. */
const TOUCH = 1e-5;

/** A closed mesh, with the lists that it came from. */
type Surface = Repaired & { readonly mesh: TriangleMesh };

/** Rounds to seven digits of this size, which keeps the JSON short. */
function rounderFor(size: number): (value: number) => number {
  let steps = 1;
  while (steps * size < 1e7) steps *= 10;
  return (value) => Math.round(value * steps) / steps || 0;
}

function cutCells(solid: Solid, seeds: readonly Vec3[]): CellPiece[] {
  const { low, high } = solid.bounds;
  const margin = scale(subtract(high, low), 0.05);
  const box = { low: subtract(low, margin), high: add(high, margin) };
  return seeds.flatMap((_, cell) => {
    const faces = cellOf(cell, seeds, box);
    const neighbours = faces.map(({ neighbour }) => neighbour).filter((other) => other >= 0);
    const corners = faces.flatMap((face) => face.corners);
    return solid.cut(corners).map((piece) => ({ ...piece, cell, neighbours }));
  });
}

/** One round of Lloyd's algorithm: each seed moves to the centroid of what its cell holds. */
function relax(seeds: readonly Vec3[], pieces: readonly CellPiece[]): Vec3[] {
  const sums = seeds.map(() => ({ moment: ZERO, volume: 0 }));
  for (const { cell, centroid, volume } of pieces) {
    sums[cell].moment = addScaled(sums[cell].moment, centroid, volume);
    sums[cell].volume += volume;
  }
  return sums.map(({ moment, volume }, cell) =>
    volume > 0 ? scale(moment, 1 / volume) : seeds[cell],
  );
}

/** The source's values at each corner of a piece's outer triangles, by barycentric weights. */
function interpolateOnto(
  piece: CellPiece,
  solid: Solid,
  { mesh, sources, mended }: Surface,
  key: "uvs" | "normals",
) {
  const [values, width] = [mesh[key], key === "uvs" ? 2 : 3];
  if (!values) return undefined;
  const round = rounderFor(10);
  const carried = piece.outer.flatMap((corners, at) => {
    const source = sources[piece.origins[at]];
    const [a, b, c] = source.map((index) =>
      subtract(vectorAt(mesh.positions, index), solid.center),
    );
    const normal = areaNormal([a, b, c]);
    if (key === "normals" && mended.has(piece.origins[at]))
      return corners.flatMap(() => normalize(normal).map(round));
    return corners.flatMap((corner) => {
      const point = piece.vertices[corner];
      const facing = (from: Vec3, to: Vec3): number =>
        dot(normal, cross(subtract(from, point), subtract(to, point))) / dot(normal, normal) || 0;
      const [first, second] = [facing(b, c), facing(c, a)];
      const weights: Vec3 = [first, second, 1 - first - second];
      return Array.from({ length: width }, (_, part) => {
        const [i, j, k] = source.map((index) => values[width * index + part]);
        return round(dot(weights, [i, j, k]));
      });
    });
  });
  return { [key]: carried };
}

function anchorsOf(
  pieces: readonly CellPiece[],
  solid: Solid,
  { anchor }: FractureSettings,
): number[] {
  if (!anchor) return [];
  const normal = normalize(anchor.normal);
  const lowest = (heights: number[]): number => heights.reduce((a, b) => Math.min(a, b));
  const bottoms = pieces.map(({ vertices }) =>
    lowest(vertices.map((vertex) => dot(normal, add(vertex, solid.center)))),
  );
  const level =
    (anchor.offset ?? lowest(bottoms)) + TOUCH * distance(solid.bounds.low, solid.bounds.high);
  return [...bottoms.keys()].filter((index) => bottoms[index] <= level);
}

function assetOf(
  solid: Solid,
  source: Primitive | Surface,
  settings: FractureSettings,
): DestructibleAsset {
  const { pattern, density, damage, debris } = settings;
  const local =
    pattern.kind === "radial"
      ? { ...pattern, center: subtract(pattern.center, solid.center) }
      : pattern;
  let seeds = scatterSeeds(local, solid, new Random(settings.seed));
  let pieces = cutCells(solid, seeds);
  for (let round = 0; round < settings.relax_iterations; round++) {
    seeds = relax(seeds, pieces);
    pieces = cutCells(solid, seeds);
  }
  if (pieces.length > MAX_CHUNKS) {
    const message = `The mesh falls into ${pieces.length} chunks; the limit is ${MAX_CHUNKS}.`;
    throw new WorldforkError("LIMIT_EXCEEDED", message, { hint: "Use fewer cells." });
  }
  const size = distance(solid.bounds.low, solid.bounds.high);
  const round = rounderFor(size / 100);
  const rounded = ([x, y, z]: Vec3): Vec3 => [round(x), round(y), round(z)];
  const chunks = pieces.map((piece): Chunk => {
    const centroid = rounded(add(piece.centroid, solid.center));
    const shift = subtract(solid.center, centroid);
    return {
      centroid,
      volume: piece.volume,
      vertices: piece.vertices.flatMap((vertex) => rounded(add(vertex, shift))),
      triangles: [...piece.outer, ...piece.cut].flat(),
      surface_triangles: piece.outer.length,
      ...("mesh" in source && {
        ...interpolateOnto(piece, solid, source, "uvs"),
        ...interpolateOnto(piece, solid, source, "normals"),
      }),
    };
  });
  const bonds = findSharedFaces(pieces, seeds)
    .filter(({ area }) => Math.sqrt(area) > TOUCH * size)
    .map(({ a, b, area, center }) => ({
      a,
      b,
      area,
      health: area * settings.bond_health_per_area,
      center: rounded(add(center, solid.center)),
    }));
  const anchors = anchorsOf(pieces, solid, settings);
  const notes = "mesh" in source && source.repairs.length > 0 && { repairs: source.repairs };
  return {
    kind: "destructible",
    version: 1,
    density,
    damage,
    debris,
    anchors,
    ...notes,
    chunks,
    bonds,
  };
}

function close(mesh: TriangleMesh, settings: FractureSettings): Primitive | Surface {
  const welded = weld(mesh);
  if (settings.hull) return { kind: "hull", points: cornersOf(welded) };
  return { ...repair(welded, settings.max_hole ?? DEFAULT_MAX_HOLE), mesh };
}

/** As `fracture`, for checked arguments and after `loadManifold`. */
export function fractureNow(
  given: Primitive | TriangleMesh,
  settings: FractureSettings,
): DestructibleAsset {
  const source = "kind" in given ? given : close(given, settings);
  const solid = new Solid(
    source,
    "mesh" in source && Boolean(source.mesh.uvs ?? source.mesh.normals),
  );
  try {
    return sealAsset(assetOf(solid, source, settings));
  } finally {
    solid.free();
  }
}

/**
 * Cuts a shape or a mesh, which need not be convex, into bonded chunks. Small holes are closed first,
 * which the asset's `repairs` tell. The same arguments give the same asset everywhere. The first call
 * loads the geometry library.
 */
export async function fracture(
  source: MeshSource,
  options: FractureOptions = {},
): Promise<DestructibleAsset> {
  const settings = describe(fractureSchema, options, FRACTURE);
  const checked = checkSource(source);
  await loadManifold();
  return fractureNow(checked, settings);
}
