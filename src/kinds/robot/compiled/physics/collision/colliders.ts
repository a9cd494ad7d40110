/** Which collider serves which pair of shapes. */
import { planeBox, planeCapsule, planeSphere } from "./planes.js";
import { capsuleCapsule, sphereCapsule, sphereSphere } from "./round.js";
import type { Collider, ShapeType } from "./shape.js";

const COLLIDERS: Partial<Record<`${ShapeType} ${ShapeType}`, Collider>> = {
  "plane sphere": planeSphere,
  "plane capsule": planeCapsule,
  "plane box": planeBox,
  "sphere sphere": sphereSphere,
  "sphere capsule": sphereCapsule,
  "capsule capsule": capsuleCapsule,
};

/** The types must be in MuJoCo's order. */
export const colliderOf = (first: ShapeType, second: ShapeType): Collider | undefined =>
  COLLIDERS[`${first} ${second}`];
