/** Convex decomposition: a concave mesh as hulls, which a dynamic body can have. */
import * as z from "zod";
import { WorldforkError } from "../../../core/errors.js";
import { numberField, wholeField } from "../../../core/fields.js";
import { clamp } from "../../../core/math.js";
import {
  boundsOf,
  checkSource,
  cornersOf,
  type MeshSource,
  meshError,
  sizeOf,
  type Welded,
  weld,
} from "../destruction/mesh.js";
import { repair } from "../destruction/repair.js";
import { maxHoleField } from "../destruction/schema.js";
import {
  checkExtent,
  coarsen,
  type Hull,
  hullOf,
  loadManifold,
  Solid,
} from "../destruction/solid.js";
import { describe, documented } from "../fields.js";
import { loadRapier } from "../rapier/raw.js";
import { canBuild } from "../rapier/shapes.js";
import { splitConvex } from "../rapier/vhacd.js";
import { addScaled, areaNormal, lerp, normalize, scale, subtract, type Vec3 } from "../vector.js";
import { MAX_MASS, MIN_MASS } from "../world/body-schema.js";
import { MIN_SIZE, spansVolume } from "../world/shapes.js";
import { mergeHulls } from "./merge.js";

const DECOMPOSITION = documented(
  "The decomposition",
  "meshes.md#concave-bodies",
  "INVALID_SETTINGS",
);
/** The thickness that an open surface is given, as a share of its size. */
const WALL = 0.005;
/** How far a hull may be off to save corners, each of which costs time in a contact; as a share of the size. */
const DETAIL = 5e-4;

export const decompositionSchema = z.object({
  max_hulls: wholeField(1, 256, {
    title: "Hulls",
    description: "The most that it may take. Each costs time in every step.",
  }).default(32),
  concavity: numberField(0, 1, {
    title: "Concavity",
    description: "The empty space that one hull may take in, as a share of the whole mesh's hull.",
  }).default(0.002),
  resolution: wholeField(8, 256, {
    title: "Resolution",
    description: "Voxels along the longest side. A gap of under two or three is lost.",
  }).default(64),
  max_hole: maxHoleField.default(0.02),
  density: numberField(1e-3, 1e6, {
    title: "Density",
    description: "Of the material.",
    unit: "kg/m³",
  }).default(1000),
  mass: numberField(MIN_MASS, MAX_MASS, {
    title: "Mass",
    description: "Of all the hulls together, in place of `density`.",
    unit: "kg",
  }).optional(),
});

export type DecompositionOptions = z.input<typeof decompositionSchema>;

/** The description of a collider. */
export interface HullCollider {
  shape: { kind: "hull"; points: Vec3[] };
  /** Its share of the whole, kg. */
  mass: number;
}

interface Form {
  readonly vertices: readonly Vec3[];
  readonly triangles: readonly Vec3[];
  /** Only a solid has one. */
  readonly volume?: number;
}

/** Undefined if the mesh encloses nothing, even with its small holes closed. */
function asSolid(welded: Welded, maxHole: number): Form | undefined {
  try {
    const closed = repair(welded, maxHole);
    const solid = new Solid(closed);
    solid.free();
    return { ...closed, volume: solid.volume };
  } catch (error) {
    if (error instanceof WorldforkError) return undefined;
    throw error;
  }
}

/** Each triangle twice, a wall's thickness apart, so that no part is flat. */
function asWalls({ vertices, triangles }: Welded, thickness: number): Form {
  const corners = triangles.flatMap((triangle) => {
    const points = triangle.map((at) => vertices[at]);
    const normal = normalize(areaNormal(points));
    return [-0.5, 0.5].flatMap((side) =>
      points.map((point) => addScaled(point, normal, side * thickness)),
    );
  });
  const cornersAt = (_: unknown, at: number): Vec3 => [3 * at, 3 * at + 1, 3 * at + 2];
  return { vertices: corners, triangles: Array.from({ length: corners.length / 3 }, cornersAt) };
}

function hullsOf(form: Form, settings: z.output<typeof decompositionSchema>): Hull[] {
  const { max_hulls, concavity, resolution } = settings;
  // The work is done at unit size around the origin, where float32 and V-HACD's tolerances fit.
  const corners = cornersOf(form);
  const { low, high } = boundsOf(corners);
  const [center, size] = [lerp(low, high, 0.5), sizeOf(corners)];
  const toUnit = (point: Vec3): Vec3 => scale(subtract(point, center), 1 / size);
  const whole = hullOf(corners.map(toUnit));
  const tolerance = concavity * whole.volume;
  const isConvex = whole.volume - (form.volume ?? 0) / (size * size * size) <= tolerance;
  // V-HACD halves every part in each round, so it needs room for more than will be left.
  const split = { resolution, concavity, maxParts: Math.max(64, 2 * max_hulls) };
  const parts = isConvex ? [] : splitConvex(form.vertices.map(toUnit), form.triangles, split);
  const fine = parts.length > 0 ? parts.map(hullOf) : [whole];
  const hulls = mergeHulls(
    fine.map((hull) => coarsen(hull, DETAIL)),
    max_hulls,
    tolerance,
  );
  return hulls.map(({ points, volume }) => ({
    points: points.map((point) => addScaled(center, point, size)),
    volume: volume * size * size * size,
  }));
}

/**
 * Turns a mesh, which may be concave or open, into the `colliders` of a dynamic body. The same
 * arguments give the same hulls everywhere. The first call loads the geometry library.
 */
export async function decomposeMesh(
  source: MeshSource,
  options: DecompositionOptions = {},
): Promise<HullCollider[]> {
  const settings = describe(decompositionSchema, options, DECOMPOSITION);
  const mesh = checkSource(source);
  if ("kind" in mesh)
    throw meshError(`is a ${mesh.kind}`, 'Pass { positions, indices }, or a shape of kind "mesh".');
  const welded = weld(mesh);
  const size = sizeOf(cornersOf(welded));
  checkExtent(size);
  await Promise.all([loadRapier(), loadManifold()]);
  const form =
    asSolid(welded, settings.max_hole) ?? asWalls(welded, Math.max(WALL * size, 2 * MIN_SIZE));
  const hulls = hullsOf(form, settings).filter(
    ({ points }) => spansVolume(points) && canBuild({ kind: "hull", points }),
  );
  if (hulls.length === 0) throw meshError("is too thin for a hull", "Give it a thickness.");
  // The hulls take in some empty space, so they share the mass of the true volume.
  const filled = hulls.reduce((sum, { volume }) => sum + volume, 0);
  const mass = settings.mass ?? settings.density * (form.volume ?? filled);
  return hulls.map(({ points, volume }) => ({
    shape: { kind: "hull", points },
    mass: clamp((mass * volume) / filled, MIN_MASS, MAX_MASS),
  }));
}
