/** What a collider takes and gives. */
import type { Mask, Value } from "../../tracer/arithmetic.js";
import type { Rotation, Vector } from "../algebra.js";

/** In MuJoCo's order, which decides which geom of a pair is the first. */
export const SHAPE_TYPES = ["plane", "sphere", "capsule", "ellipsoid", "cylinder", "box"] as const;
export type ShapeType = (typeof SHAPE_TYPES)[number];

/** A geom where it now is. Its axes are the world's, but its origin may be any point near the pair. */
export interface Shape {
  readonly position: Vector;
  /** A plane's normal, and the axis of a capsule or cylinder, is the third. */
  readonly rotation: Rotation;
  /** MuJoCo's `geom_size`. */
  readonly size: Vector;
}

/** A point at which two shapes touch, or may be about to. */
export interface Touch {
  /** The lanes that have this point at all, whatever its distance. Default: all. */
  readonly exists?: Mask;
  /** Between the surfaces, along the normal; negative where they overlap. */
  readonly distance: Value;
  /** Midway between the surfaces. */
  readonly position: Vector;
  /** Of unit length, from the first shape to the second. */
  readonly normal: Vector;
  /** What the first direction of friction should be as near to as the normal allows, if anything. */
  readonly tangent?: Vector;
}

/**
 * Gives the points that MuJoCo would, as a list of fixed length in which all have the same fields.
 * Those that do not exist, or are not nearer than `margin`, are then left out lane by lane.
 */
export type Collider = (first: Shape, second: Shape, margin: Value) => Touch[];
