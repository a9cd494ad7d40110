/** A sphere against a box or a cylinder, which it may have entered as far as its centre. */
import {
  abs,
  add,
  and,
  atMost,
  less,
  max,
  min,
  mul,
  not,
  select,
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
  project,
  scaled,
  unit,
  type Vector,
} from "../algebra.js";
import { isNoise } from "./frame.js";
import { acrossBoth } from "./round.js";
import type { Shape, Touch } from "./shape.js";

/** −1 where x is positive, and otherwise 1. */
const towardsZero = (x: Value): Value => select(less(0, x), -1, 1);

/**
 * For a sphere whose centre is `beyond` each of some faces that meet at right angles, and whose inward
 * normals are `inwards`. Outside, the way to the solid adds up the faces that it is beyond. Inside, the
 * nearest face alone counts, and of equally near ones the first.
 */
function againstFaces(sphere: Shape, inwards: readonly Vector[], beyond: Vector): Touch {
  const most = beyond.reduce(max);
  const outside = beyond.map((part) => max(part, 0));
  const isNearest = beyond.map((part) => atMost(most, part));
  const nearest = isNearest.map((is, i) =>
    select(isNearest.slice(0, i).map(not).reduce(and, is), 1, 0),
  );
  const normal = combine(inwards, choose(less(1e-12, most), unit(outside), nearest));
  const height = add(norm(outside), min(most, 0));
  const position = along(sphere.position, normal, mul(add(height, sphere.size[0]), 0.5));
  return { distance: sub(height, sphere.size[0]), position, normal };
}

export function sphereBox(sphere: Shape, box: Shape): Touch[] {
  const centre = project(box.rotation, minus(sphere.position, box.position));
  const inwards = box.rotation.map((axis, i) => scaled(axis, towardsZero(centre[i])));
  return [againstFaces(sphere, inwards, minus(centre.map(abs), box.size))];
}

/** In the plane through its axis and the sphere's centre, a cylinder is a rectangle. */
export function sphereCylinder(sphere: Shape, cylinder: Shape): Touch[] {
  const axis = cylinder.rotation[2];
  const offset = minus(sphere.position, cylinder.position);
  const height = dot(offset, axis);
  const toAxis = minus(scaled(axis, height), offset);
  const throughSide = unit(choose(isNoise(toAxis), acrossBoth(sphere, cylinder), toAxis));
  const inwards = [throughSide, scaled(axis, towardsZero(height))];
  return [againstFaces(sphere, inwards, minus([norm(toAxis), abs(height)], cylinder.size))];
}
