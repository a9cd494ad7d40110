/** How large and how thin a body is, for deciding what it can reach in a step. */
import { distance, lerp, type Vec3, vectorAt } from "../vector.js";
import type { BodySpec, ColliderSpec } from "./body-schema.js";
import { type Bounds, placedBounds } from "./bounds.js";
import type { Core } from "./core.js";
import { isSurface, type Shape } from "./shapes.js";
import { tilingOf } from "./surfaces.js";

export interface Extent {
  /** Of a ball around all its colliders, within the body. */
  readonly center: Vec3;
  readonly radius: number;
  /** The shortest side of a box around any one of them. A surface has none. */
  readonly thickness: number;
}

const around = (x: number, y: number, z: number): Bounds => [-x, -y, -z, x, y, z];

function shapeBounds(shape: Shape): Bounds {
  switch (shape.kind) {
    case "box":
      return around(shape.size[0] / 2, shape.size[1] / 2, shape.size[2] / 2);
    case "sphere":
      return around(shape.radius, shape.radius, shape.radius);
    case "capsule":
      return around(shape.radius, shape.height / 2 + shape.radius, shape.radius);
    case "cylinder":
    case "cone":
      return around(shape.radius, shape.height / 2, shape.radius);
    case "hull":
      return [Math.min, Math.max].flatMap((pick) =>
        [0, 1, 2].map((axis) => shape.points.reduce((end, point) => pick(end, point[axis]), shape.points[0][axis])),
      );
    default:
      return tilingOf(shape).bounds;
  }
}

const extents = new WeakMap<ColliderSpec, Extent>();

export function colliderExtent(spec: ColliderSpec): Extent {
  let extent = extents.get(spec);
  if (extent) return extent;
  const own = shapeBounds(spec.shape);
  const placed = placedBounds(spec, own);
  extent = {
    center: lerp(vectorAt(placed, 0), vectorAt(placed, 1), 0.5),
    radius: distance(vectorAt(own, 0), vectorAt(own, 1)) / 2,
    thickness: isSurface(spec.shape) ? 0 : Math.min(own[3] - own[0], own[4] - own[1], own[5] - own[2]),
  };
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
  return colliders.map((collider) => colliderExtent(core.colliders.get(collider).spec)).reduce(unite);
}
