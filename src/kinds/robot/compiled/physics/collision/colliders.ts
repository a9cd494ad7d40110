/** Which collider serves which pair of shapes. */
import { min, select, type Value } from "../../tracer/arithmetic.js";
import { boxBox } from "./box-box.js";
import { boxBoxDistance } from "./box-gaps.js";
import { capsuleBox } from "./capsule-box.js";
import { planeBox, planeCapsule, planeCylinder, planeEllipsoid, planeSphere } from "./planes.js";
import { capsuleCapsule, sphereCapsule, sphereSphere } from "./round.js";
import type { Collider, Shape, ShapeType } from "./shape.js";
import { sphereBox, sphereCylinder } from "./solids.js";

const COLLIDERS: Partial<Record<`${ShapeType} ${ShapeType}`, Collider>> = {
  "plane sphere": planeSphere,
  "plane capsule": planeCapsule,
  "plane ellipsoid": planeEllipsoid,
  "plane cylinder": planeCylinder,
  "plane box": planeBox,
  "sphere sphere": sphereSphere,
  "sphere capsule": sphereCapsule,
  "sphere cylinder": sphereCylinder,
  "sphere box": sphereBox,
  "capsule capsule": capsuleCapsule,
  "capsule box": capsuleBox,
  "box box": boxBox,
};

/** The types must be in MuJoCo's order. */
export const colliderOf = (first: ShapeType, second: ShapeType): Collider | undefined =>
  COLLIDERS[`${first} ${second}`];

/** The signed distance of `mj_geomDistance`. But for two boxes, a first touch exists at any distance. */
export function distanceOf(
  first: ShapeType,
  second: ShapeType,
): ((a: Shape, b: Shape) => Value) | undefined {
  const collider = colliderOf(first, second);
  if (!collider) return undefined;
  if (collider === boxBox) return boxBoxDistance;
  return (a, b) => {
    const [touch, ...others] = collider(a, b, Number.POSITIVE_INFINITY);
    return others.reduce(
      (least, { exists = true, distance }) => select(exists, min(least, distance), least),
      touch.distance,
    );
  };
}
