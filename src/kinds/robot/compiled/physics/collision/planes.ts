/** A plane against other shapes. It has no edges, and everything behind it is solid. */
import { abs, add, less, mul, select, sub, type Value } from "../../tracer/arithmetic.js";
import { along, dot, minus, plus, scaled, type Vector } from "../algebra.js";
import type { Shape, Touch } from "./shape.js";

const heightOver = (plane: Shape, point: Vector): Value =>
  dot(minus(point, plane.position), plane.rotation[2]);

/** For a ball whose centre is at `height` over the plane. A corner is a ball of no radius. */
function ballOver(plane: Shape, centre: Vector, height: Value, radius: Value = 0): Touch {
  const normal = plane.rotation[2];
  const position = along(centre, normal, mul(add(height, radius), -0.5));
  return { distance: sub(height, radius), position, normal };
}

export function planeSphere(plane: Shape, { position, size }: Shape): Touch[] {
  return [ballOver(plane, position, heightOver(plane, position), size[0])];
}

/** The balls at its two ends, which rub along its axis. */
export function planeCapsule(plane: Shape, { position, rotation, size }: Shape): Touch[] {
  const half = scaled(rotation[2], size[1]);
  return [plus(position, half), minus(position, half)].map((end) => ({
    ...ballOver(plane, end, heightOver(plane, end), size[0]),
    tangent: rotation[2],
  }));
}

/** The corners that are lower than the centre: one end of each of the four long diagonals. */
export function planeBox(plane: Shape, { position, rotation, size }: Shape): Touch[] {
  const [x, y, z] = rotation.map((axis, i) => scaled(axis, size[i]));
  const height = heightOver(plane, position);
  return [plus(x, y), minus(x, y)]
    .flatMap((edge) => [plus(edge, z), minus(edge, z)])
    .map((diagonal) => {
      const rise = dot(diagonal, plane.rotation[2]);
      const corner = along(position, diagonal, select(less(0, rise), -1, 1));
      return ballOver(plane, corner, sub(height, abs(rise)));
    });
}
