/** Welds the solid tiles of a level into meshes, on which bodies meet no seams. */
import * as z from "zod";
import { loadManifold, type Placed, unite } from "../destruction/solid.js";
import { describe, documented } from "../fields.js";
import { ORIGIN, unitQuat, type Vec3 } from "../vector.js";
import { type ColliderDescription, colliderSchema } from "../world/body-schema.js";
import { isSurface } from "../world/shapes.js";

const TILES = documented("The list of tiles", "spatial-scenes.md#colliders");
const MAX_TILES = 16_384;
/** Tiles that are closer than this become one, and each grows by half of it, m. */
const GAP = 2e-4;

const tilesSchema = z.array(colliderSchema).max(MAX_TILES);
type Tile = z.output<typeof colliderSchema>;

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
  const meshes = [...groups.values()].flatMap(({ material }, index) =>
    faces[index].length > 0
      ? [{ ...material, ...ORIGIN, shape: meshOf(vertices, faces[index]) }]
      : [],
  );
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
