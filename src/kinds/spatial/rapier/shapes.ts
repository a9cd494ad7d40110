/** Our shapes in Rapier's memory. The caller frees each. */

import { contactMesh } from "../world/contact-mesh.js";
import { isSurface, type Shape } from "../world/shapes.js";
import { type Triangles, trianglesOf } from "../world/surfaces.js";
import { consume, RAPIER } from "./raw.js";

export type RawShape = ReturnType<RAPIER.Shape["intoRaw"]>;

export const rawMesh = ({ positions, indices }: Triangles, flags?: RAPIER.TriMeshFlags): RawShape =>
  new RAPIER.TriMesh(positions, indices, flags).intoRaw();

/** Bodies slide over its inner edges, and both its sides are solid. */
export const rawSmoothMesh = (triangles: Triangles): RawShape =>
  rawMesh(triangles, RAPIER.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED);

/** Likewise, but only its front is solid. */
export const rawOneSidedMesh = (triangles: Triangles): RawShape =>
  rawMesh(triangles, RAPIER.TriMeshFlags.FIX_INTERNAL_EDGES);

/** For queries. Undefined for a hull that Rapier finds flat. */
export function rawShape(shape: Shape): RawShape | undefined {
  switch (shape.kind) {
    case "box":
      return new RAPIER.Cuboid(shape.size[0] / 2, shape.size[1] / 2, shape.size[2] / 2).intoRaw();
    case "sphere":
      return new RAPIER.Ball(shape.radius).intoRaw();
    case "capsule":
      return new RAPIER.Capsule(shape.height / 2, shape.radius).intoRaw();
    case "cylinder":
      return new RAPIER.Cylinder(shape.height / 2, shape.radius).intoRaw();
    case "cone":
      return new RAPIER.Cone(shape.height / 2, shape.radius).intoRaw();
    case "hull":
      return new RAPIER.ConvexPolyhedron(Float32Array.from(shape.points.flat()), null).intoRaw();
    case "mesh":
    case "heightfield":
      return rawMesh(trianglesOf(shape));
  }
}

/**
 * A cylinder's edges are rounded by at most this, m. Rapier's search for its nearest point to a
 * triangle that it all but touches can end with a normal that points the wrong way, and throw it up.
 */
const EDGE_RADIUS = 0.004;

/** For contacts. */
export function rawSolid(shape: Shape): RawShape | undefined {
  if (isSurface(shape)) return rawSmoothMesh(contactMesh(shape));
  if (shape.kind !== "cylinder") return rawShape(shape);
  const edge = Math.min(EDGE_RADIUS, shape.radius / 4, shape.height / 8);
  return new RAPIER.RoundCylinder(shape.height / 2 - edge, shape.radius - edge, edge).intoRaw();
}

/** Whether Rapier can build a shape that has passed our own checks. */
export function canBuild(shape: Shape): boolean {
  return shape.kind !== "hull" || consume(rawShape(shape), () => true) === true;
}
