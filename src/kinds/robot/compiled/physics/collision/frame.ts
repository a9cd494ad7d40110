/** The directions in which a contact pushes and rubs. */
import { abs, less } from "../../tracer/arithmetic.js";
import {
  along,
  choose,
  cross,
  dot,
  IDENTITY,
  negated,
  type Rotation,
  unit,
  type Vector,
} from "../algebra.js";
import type { Touch } from "./shape.js";

const [X, Y, Z] = IDENTITY;

/** Whether a product of unit vectors is no longer than single precision's rounding could make it. */
export const isNoise = (a: Vector) => less(dot(a, a), 1e-12);

/** The world's y axis laid flat on the surface, or its z axis if the normal is within 60° of y. */
function usualTangent(normal: Vector): Vector {
  const axis = choose(less(abs(normal[1]), 0.5), Y, Z);
  return unit(along(axis, negated(normal), dot(normal, axis)));
}

/**
 * `wanted` laid flat on the surface; if it stands upright, the world's x axis, or failing that y.
 * (n × w) × n stays at right angles to n however short it is, which w − (n·w) n does not.
 */
function tangentNear(wanted: Vector, normal: Vector): Vector {
  const side = [Y, X, wanted]
    .map((direction) => cross(normal, direction))
    .reduce((fallback, preferred) => choose(isNoise(preferred), fallback, preferred));
  const tangent = cross(side, normal);
  // In a planar model only one axis is left, and a tangent's sign does not matter.
  const isOnAxis = tangent.filter((part) => part !== 0).length === 1;
  return isOnAxis ? tangent.map((part) => (part === 0 ? 0 : 1)) : unit(tangent);
}

/** The normal and two tangents, as in MuJoCo's `contact.frame` but for the tangents' signs. */
export function contactFrame({ normal, tangent }: Touch): Rotation {
  const first = tangent ? tangentNear(tangent, normal) : usualTangent(normal);
  return [normal, first, cross(normal, first)];
}
