/** Finds where pairs of geoms touch. Only those that are near, in some lane, get to their collider. */
import type { Mechanism, Pair } from "../../model/mechanism.js";
import { and, less, type Mask, square, sub, type Value } from "../../tracer/arithmetic.js";
import { shared } from "../../tracer/control.js";
import { List } from "../../tracer/lists.js";
import { dot, minus, plus, type Vector } from "../algebra.js";
import { attached, type Kinematics } from "../kinematics.js";
import { colliderOf } from "./colliders.js";
import type { Collider, Shape, ShapeType, Touch } from "./shape.js";

export interface Placed extends Shape {
  readonly type: ShapeType;
  readonly origin: Vector;
}

export function placed({ geoms }: Mechanism, { frames }: Kinematics, geom: number): Placed {
  const { body, type, size } = geoms[geom];
  const { origin, position, rotation } = attached(frames[body], geoms[geom]);
  return { type, size, origin, position, rotation };
}

/** The first shape, from the second's origin. */
export const beside = (first: Placed, second: Placed): Shape => ({
  position: plus(first.position, minus(first.origin, second.origin)),
  rotation: first.rotation,
  size: first.size,
});

/** By spheres around them. Where the collider is hardly more work than that, they always are. */
function areNear(first: Placed, second: Placed, reach: Value): Mask {
  if (second.type === "sphere" || (first.type === "plane" && second.type === "capsule"))
    return true;
  const between = minus(second.position, beside(first, second).position);
  if (first.type === "plane") return less(dot(between, first.rotation[2]), reach);
  return less(dot(between, between), square(reach));
}

/** The colliders of a box with a capsule or a box are long, so all sorts of pair call one copy of each. */
function colliderSource(): (first: ShapeType, second: ShapeType) => Collider {
  const long = new Map(
    (["capsule", "box"] as ShapeType[]).map((type) => [
      type,
      shared(colliderOf(type, "box") as Collider),
    ]),
  );
  return (first, second) =>
    (second === "box" && long.get(first)) || (colliderOf(first, second) as Collider);
}

export interface Found<T> {
  /** Its position counts from the origin of the second geom's body. */
  readonly touch: Omit<Touch, "exists">;
  /** How far within the margin. */
  readonly depth: Value;
  readonly about: T;
}

/** `about` gives what else the caller needs to know of a pair, as an item of a list. */
export function touchesOf<T>(
  mechanism: Mechanism,
  kinematics: Kinematics,
  pairs: readonly Pair[],
  about: (pair: Pair) => T,
): List<Found<T>> {
  const shapes = new Map<number, Placed>();
  const items = pairs.map((pair) => {
    const { geoms, margin } = pair;
    for (const geom of geoms)
      if (!shapes.has(geom)) shapes.set(geom, placed(mechanism, kinematics, geom));
    const [first, second] = geoms.map((geom) => shapes.get(geom) as Placed);
    const reach = geoms.reduce((sum, geom) => sum + mechanism.geoms[geom].radius, margin);
    return { first, second, margin, reach, about: about(pair) };
  });
  const colliders = colliderSource();
  const near = List.of(items).filter(({ first, second, reach }) => areNear(first, second, reach));
  return near.flatMap(({ first, second, margin, about }) => {
    const collide = colliders(first.type, second.type);
    return collide(beside(first, second), beside(second, second), margin).map(
      ({ exists = true, ...touch }) => [
        and(exists, less(touch.distance, margin)),
        { touch, depth: sub(margin, touch.distance), about },
      ],
    );
  });
}
