/** Welds the solid tiles of a level into meshes, on which bodies meet no seams. */
import * as z from "zod";
import { sum } from "../../../core/numbers.js";
import { loadManifold, type Placed, unite } from "../destruction/solid.js";
import { describe, documented } from "../fields.js";
import { areaNormal, distance, dot, ORIGIN, subtract, unitQuat, type Vec3 } from "../vector.js";
import { type ColliderDescription, colliderSchema } from "../world/body-schema.js";
import { isSurface } from "../world/shapes.js";

const TILES = documented("The list of tiles", "spatial-scenes.md#colliders");
const MAX_TILES = 16_384;
/** Tiles that are closer than this become one, and each grows by half of it, m. */
const GAP = 2e-4;

const tilesSchema = z.array(colliderSchema).max(MAX_TILES);
type Tile = z.output<typeof colliderSchema>;

/**
 * Where tiles of two materials overlap, the union has triangles as narrow as the gap, on which bodies
 * trip. So all ends of very short edges become one: that which best keeps the large faces in their planes.
 * Gives for each vertex the one that takes its place.
 */
function collapseShortEdges(vertices: readonly Vec3[], faces: readonly Vec3[]): number[] {
  const clusters = vertices.map((_, vertex) => [vertex]);
  const normals = vertices.map((): Vec3[] => []);
  for (const face of faces) {
    for (const [side, from] of face.entries()) {
      const to = face[(side + 1) % 3];
      normals[from].push(areaNormal(face.map((vertex) => vertices[vertex])));
      if (clusters[from] === clusters[to] || distance(vertices[from], vertices[to]) > 3 * GAP)
        continue;
      const merged = [...clusters[from], ...clusters[to]];
      for (const vertex of merged) clusters[vertex] = merged;
    }
  }
  const errorAt = (place: number): number =>
    sum(
      clusters[place].flatMap((vertex) =>
        normals[vertex].map((normal) =>
          Math.abs(dot(normal, subtract(vertices[place], vertices[vertex]))),
        ),
      ),
    );
  const errors = vertices.map((_, vertex) => errorAt(vertex));
  return clusters.map((cluster) => cluster.reduce((a, b) => (errors[b] < errors[a] ? b : a)));
}

/** The mesh of some triangles, without the vertices that they do not use. */
function meshOf(all: readonly Vec3[], faces: readonly Vec3[]): Tile["shape"] {
  const used = [...new Set(faces.flat())];
  const places = new Map(used.map((vertex, place) => [vertex, place]));
  const triangles = faces.map(
    (face) => face.map((vertex) => places.get(vertex)) as unknown as Vec3,
  );
  return { kind: "mesh", vertices: used.map((vertex) => all[vertex]), triangles };
}

/** As `weld`, for checked colliders and after `loadManifold`. */
export function weldNow(tiles: readonly Tile[]): Tile[] {
  const groups = new Map<string, { material: Omit<Tile, keyof Placed>; parts: Placed[] }>();
  for (const { shape, position, rotation, ...material } of tiles) {
    if (material.sensor || isSurface(shape)) continue;
    const group = groups.get(JSON.stringify(material)) ?? { material, parts: [] };
    group.parts.push({ shape, position, rotation: unitQuat(rotation) });
    groups.set(JSON.stringify(material), group);
  }
  const { vertices, faces } = unite(
    Array.from(groups.values(), ({ parts }) => parts),
    GAP,
  );
  const kept = collapseShortEdges(vertices, faces.flat());
  const meshes = [...groups.values()].flatMap(({ material }, index) => {
    const own = faces[index]
      .map(([a, b, c]): Vec3 => [kept[a], kept[b], kept[c]])
      .filter((face) => new Set(face).size === 3);
    return own.length > 0 ? [{ ...material, ...ORIGIN, shape: meshOf(vertices, own) }] : [];
  });
  return [...meshes, ...tiles.filter(({ shape, sensor }) => sensor || isSurface(shape))];
}

/**
 * Colliders for a fixed or kinematic body: the outside of these, with no faces between those that
 * touch or overlap. Those with the same settings make one mesh. Sensors and surfaces stay as they are.
 */
export async function weld(tiles: readonly ColliderDescription[]): Promise<ColliderDescription[]> {
  const checked = describe(tilesSchema, tiles, TILES);
  await loadManifold();
  return weldNow(checked);
}
