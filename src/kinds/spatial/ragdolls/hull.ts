/** Small convex hulls, described by how far they reach in 26 directions. */
import { boundsOf } from "../destruction/mesh.js";
import { dot, length, normalize, subtract, type Vec3 } from "../vector.js";

const STEPS = [-1, 0, 1];
/** To the faces, edges and corners of a cube. */
const DIRECTIONS = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z): Vec3 => [x, y, z])))
  .filter((direction) => length(direction) > 0)
  .map(normalize);
/** A rounded limb fills about this share of the box around it: a cylinder 0.79, an ellipsoid 0.52. */
const FILL = 0.6;

/** The sides of the box around some points. */
export function extentOf(points: readonly Vec3[]): Vec3 {
  const { low, high } = boundsOf(points);
  return subtract(high, low);
}

/** An estimate, good enough to share out mass, m³. */
export function hullVolume(points: readonly Vec3[]): number {
  const [x, y, z] = extentOf(points);
  return FILL * x * y * z;
}

/** The outermost of the points. Directions are squeezed as the points are, so that a long limb stays round. */
export function outermost(points: readonly Vec3[]): Vec3[] {
  const [width, height, depth] = extentOf(points).map((side) => side || 1);
  const found = DIRECTIONS.map(([x, y, z]) => {
    const direction: Vec3 = [x / width, y / height, z / depth];
    return points.reduce((best, point) =>
      dot(point, direction) > dot(best, direction) ? point : best,
    );
  });
  return [...new Set(found)];
}
