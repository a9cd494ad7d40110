/** A plane against other shapes. It has no edges, and everything behind it is solid. */
import {
  abs,
  add,
  div,
  less,
  mul,
  neg,
  select,
  square,
  sub,
  type Value,
} from "../../tracer/arithmetic.js";
import {
  along,
  choose,
  combine,
  dot,
  minus,
  norm,
  plus,
  project,
  scaled,
  TINY,
  unit,
  type Vector,
} from "../algebra.js";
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

/** With semi-axes h, and the normal n in its own frame, its lowest point is −h² n / |h n|, part by part. */
export function planeEllipsoid(plane: Shape, { position, rotation, size }: Shape): Touch[] {
  const stretched = (a: Vector) => a.map((part, i) => mul(part, size[i]));
  const up = stretched(project(rotation, plane.rotation[2]));
  const reach = norm(up);
  const lowest = along(position, combine(rotation, stretched(up)), div(-1, reach));
  return [ballOver(plane, lowest, sub(heightOver(plane, position), reach))];
}

/**
 * The lowest point of each rim, and two more that make an equilateral triangle of the lower rim's.
 * A level rim has no lowest point, so the one on the cylinder's x axis stands in.
 */
export function planeCylinder(plane: Shape, { position, rotation, size }: Shape): Touch[] {
  const [x, y, axis] = rotation;
  const [upX, upY, upAxis] = project(rotation, plane.rotation[2]);
  const isLevel = less(add(square(upX), square(upY)), square(TINY));
  const [downX, downY] = scaled(choose(isLevel, [1, 0], unit([neg(upX), neg(upY)])), size[0]);
  const down = combine([x, y], [downX, downY]);
  const aside = scaled(combine([x, y], [neg(downY), downX]), Math.sqrt(3) / 2);
  const half = scaled(axis, select(less(0, upAxis), neg(size[1]), size[1]));
  const [lower, upper] = [plus(position, half), minus(position, half)];
  const behind = along(lower, down, -0.5);
  return [plus(lower, down), plus(upper, down), plus(behind, aside), minus(behind, aside)].map(
    (point) => ballOver(plane, point, heightOver(plane, point)),
  );
}
