/** Rapier's V-HACD (Mamou 2016): it fills a mesh with voxels, and halves them until each part is nearly convex. */
import { vectorsOf } from "../destruction/mesh.js";
import type { Vec3 } from "../vector.js";
import { RAPIER } from "./raw.js";

export interface SplitSettings {
  /** Voxels along the longest side. */
  readonly resolution: number;
  /** The most empty space in a part's hull, as a share of the volume of the whole's hull. */
  readonly concavity: number;
  readonly maxParts: number;
}

/** The corners of each part's hull, in an order that may differ from call to call. Flat parts are lost. */
export function splitConvex(
  vertices: readonly Vec3[],
  triangles: readonly Vec3[],
  { resolution, concavity, maxParts }: SplitSettings,
): Vec3[][] {
  const description = RAPIER.ColliderDesc.convexDecomposition(
    Float32Array.from(vertices.flat()),
    Uint32Array.from(triangles.flat()),
    { resolution, concavity, maxConvexHulls: maxParts },
  );
  const parts = (description?.shape as RAPIER.Compound | undefined)?.shapes ?? [];
  return parts.map((part) => vectorsOf((part as RAPIER.ConvexPolyhedron).vertices));
}
