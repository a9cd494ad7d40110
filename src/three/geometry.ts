/** From shapes to three.js geometry, and back. */
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  DynamicDrawUsage,
  Float32BufferAttribute,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { invalidArgument } from "../core/arguments.js";
import { boundsOf } from "../kinds/spatial/destruction/mesh.js";
import { checkChoice, checkVector } from "../kinds/spatial/fields.js";
import { distance, lerp, type Pose, subtract, type Vec3 } from "../kinds/spatial/vector.js";
import type { ColliderDescription } from "../kinds/spatial/world/body-schema.js";
import { MIN_SIZE, type Shape } from "../kinds/spatial/world/shapes.js";
import { trianglesOf } from "../kinds/spatial/world/surfaces.js";

const FITS = ["hull", "mesh", "box", "sphere"] as const;

/** `sides` is the number of faces around a round shape. */
export function shapeGeometry(shape: Shape, sides = 24): BufferGeometry {
  switch (shape?.kind) {
    case "box":
      return new BoxGeometry(...shape.size);
    case "sphere":
      return new SphereGeometry(shape.radius, sides, Math.ceil(sides / 2));
    case "capsule":
      return new CapsuleGeometry(shape.radius, shape.height, Math.ceil(sides / 4), sides);
    case "cylinder":
      return new CylinderGeometry(shape.radius, shape.radius, shape.height, sides);
    case "cone":
      return new ConeGeometry(shape.radius, shape.height, sides);
    case "hull":
      return new ConvexGeometry(shape.points.map((point) => new Vector3(...point)));
    case "mesh": {
      const corners = shape.triangles.flat().flatMap((index) => shape.vertices[index]);
      const positions = new Float32BufferAttribute(corners, 3);
      const geometry = new BufferGeometry().setAttribute("position", positions);
      geometry.computeVertexNormals();
      return geometry;
    }
    case "heightfield": {
      const { positions, indices } = trianglesOf(shape);
      const geometry = new BufferGeometry()
        .setAttribute("position", new BufferAttribute(positions.slice(), 3))
        .setIndex(new BufferAttribute(indices.slice(), 1));
      geometry.computeVertexNormals();
      return geometry;
    }
    default:
      throw invalidArgument("shape", shape, "the shape of a collider");
  }
}

/** Several shapes, each at its pose, as one geometry with positions and normals. */
export function collidersGeometry(
  colliders: readonly (Pose & { readonly shape: Shape })[],
  make: (shape: Shape) => BufferGeometry = shapeGeometry,
): BufferGeometry {
  const parts = colliders.map(({ shape, position, rotation }) => {
    const made = make(shape).deleteAttribute("uv");
    const part = made.index ? made.toNonIndexed() : made;
    return part.applyQuaternion(new Quaternion(...rotation)).translate(...position);
  });
  return parts.length > 0 ? mergeGeometries(parts) : new BufferGeometry();
}

/** @internal `length` numbers, three to a vertex, that change from frame to frame. */
export function dynamicAttribute(length: number): BufferAttribute {
  return new BufferAttribute(new Float32Array(length), 3).setUsage(DynamicDrawUsage);
}

/** @internal */
export function positionsOf(geometry: BufferGeometry): BufferGeometry["attributes"][string] {
  const positions = geometry?.getAttribute?.("position");
  if (positions?.count) return positions;
  throw invalidArgument("geometry", geometry?.type, "a BufferGeometry with positions");
}

/** @internal An attribute as plain numbers. One from a file may be interleaved or quantized. */
export function valuesOf(geometry: BufferGeometry, name: string): number[] | undefined {
  const attribute = geometry.getAttribute(name);
  if (!attribute) return undefined;
  const { count, itemSize } = attribute;
  return Array.from({ length: count * itemSize }, (_, at) =>
    attribute.getComponent(Math.floor(at / itemSize), at % itemSize),
  );
}

/** The shape of a collider or a cloth. Vertices at one place, as along a seam, become one. */
export function meshFromGeometry(
  geometry: BufferGeometry,
  scale: Vec3 = [1, 1, 1],
): { kind: "mesh"; vertices: Vec3[]; triangles: Vec3[] } {
  const positions = positionsOf(geometry);
  const [sx, sy, sz] = checkVector("scale", scale);
  const vertices: Vec3[] = [];
  const seen = new Map<string, number>();
  const weld = (corner: number): number => {
    const at = geometry.index?.getX(corner) ?? corner;
    const vertex: Vec3 = [
      sx * positions.getX(at),
      sy * positions.getY(at),
      sz * positions.getZ(at),
    ];
    const key = vertex.map((value) => Math.round(value * 1e6)).join();
    if (!seen.has(key)) seen.set(key, vertices.push(vertex) - 1);
    return seen.get(key) as number;
  };
  const triangles: Vec3[] = [];
  const isMirrored = sx * sy * sz < 0;
  for (let corner = 0; corner + 2 < (geometry.index ?? positions).count; corner += 3) {
    const [a, b, c] = [weld(corner), weld(corner + 1), weld(corner + 2)];
    if (a !== b && b !== c && c !== a) triangles.push(isMirrored ? [a, c, b] : [a, b, c]);
  }
  return { kind: "mesh", vertices, triangles };
}

/** A collider for a geometry: its convex hull, its own triangles, or a box or sphere around it. */
export function colliderFromGeometry(
  geometry: BufferGeometry,
  fit: (typeof FITS)[number] = "hull",
  scale?: Vec3,
): ColliderDescription {
  checkChoice("fit", fit, FITS);
  const { vertices, triangles } = meshFromGeometry(geometry, scale);
  if (fit === "hull") return { shape: { kind: "hull", points: vertices } };
  if (fit === "mesh") return { shape: { kind: "mesh", vertices, triangles } };
  const { low, high } = boundsOf(vertices);
  const position = lerp(low, high, 0.5);
  if (fit === "box") {
    // A flat geometry gets the thinnest box that there is.
    const [x, y, z] = subtract(high, low).map((side) => side + Math.max(0, MIN_SIZE - side));
    return { shape: { kind: "box", size: [x, y, z] }, position };
  }
  const radius = vertices.reduce((most, vertex) => Math.max(most, distance(vertex, position)), 0);
  return { shape: { kind: "sphere", radius }, position };
}
