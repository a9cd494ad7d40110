/** How large and how thin a body is, for deciding what it can reach in a step. */
import {
  centroid,
  distance,
  length,
  lerp,
  subtract,
  toWorld,
  type Vec3,
  vectorAt,
  ZERO,
} from "../vector.js";
import type { BodySpec, ColliderSpec } from "./body-schema.js";
import type { Core } from "./core.js";
import type { Collider } from "./handles.js";
import { type Shape, thicknessOf } from "./shapes.js";
import { tilingOf } from "./surfaces.js";

export interface Extent {
  /** Of a ball around it, within the body. That of one solid collider lies inside that collider. */
  readonly center: Vec3;
  readonly radius: number;
  /** Of its thinnest collider. A surface has none. */
  readonly thickness: number;
}

const ofBox = (size: Vec3, center = ZERO): Extent => ({
  center,
  radius: length(size) / 2,
  thickness: Math.min(...size),
});

function shapeExtent(shape: Shape): Extent {
  switch (shape.kind) {
    case "box":
      return ofBox(shape.size);
    case "sphere":
      return { center: ZERO, radius: shape.radius, thickness: 2 * shape.radius };
    case "capsule":
      return { center: ZERO, radius: shape.height / 2 + shape.radius, thickness: 2 * shape.radius };
    case "cylinder":
    case "cone":
      return ofBox([2 * shape.radius, shape.height, 2 * shape.radius]);
    case "hull": {
      const { points } = shape;
      const center = centroid(points);
      const radius = points.reduce((most, point) => Math.max(most, distance(point, center)), 0);
      return { center, radius, thickness: thicknessOf(points) };
    }
    default: {
      const [low, high] = [0, 1].map((corner) => vectorAt(tilingOf(shape).bounds, corner));
      return { ...ofBox(subtract(high, low), lerp(low, high, 0.5)), thickness: 0 };
    }
  }
}

const extents = new WeakMap<ColliderSpec, Extent>();

export function colliderExtent(spec: ColliderSpec): Extent {
  let extent = extents.get(spec);
  if (extent) return extent;
  const own = shapeExtent(spec.shape);
  extent = { ...own, center: toWorld(spec, own.center) };
  extents.set(spec, extent);
  return extent;
}

/** The least ball around two balls. */
function unite(a: Extent, b: Extent): Extent {
  const thickness = Math.min(a.thickness, b.thickness);
  const apart = distance(a.center, b.center);
  if (apart + b.radius <= a.radius) return { ...a, thickness };
  if (apart + a.radius <= b.radius) return { ...b, thickness };
  const radius = (apart + a.radius + b.radius) / 2;
  return { center: lerp(a.center, b.center, (radius - a.radius) / apart), radius, thickness };
}

/** The body must have a collider. */
export function bodyExtent(core: Core, { colliders }: BodySpec): Extent {
  const extentOf = (collider: Collider): Extent =>
    colliderExtent(core.colliders.get(collider).spec);
  return colliders.length === 1 ? extentOf(colliders[0]) : colliders.map(extentOf).reduce(unite);
}
