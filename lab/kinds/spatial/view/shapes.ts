/** How the bodies of a 3D scene look: their colliders, with the edges taken off. */
import { type BufferGeometry, PlaneGeometry, TorusGeometry } from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import type { SpatialLooks } from "worldfork";
import type { Shape } from "worldfork/spatial";
import { collidersGeometry, shapeGeometry } from "worldfork/three";

export type BodyLooks = SpatialLooks["bodies"][number];

export type Look = NonNullable<BodyLooks["look"]>;

const ROLES = {
  ragdolls: "bone",
  ropes: "link",
  vehicles: "chassis",
  roads: "road",
  characters: "character",
} as const;
export type Role = (typeof ROLES)[keyof typeof ROLES] | "floor" | "plain";

/** A fixed box at least this wide and deep is drawn as the floor, m. */
const FLOOR_SIDE = 40;

function isFloor({ type, colliders }: BodyLooks): boolean {
  const [first] = colliders;
  if (type !== "fixed" || colliders.length !== 1 || first.sensor || first.shape.kind !== "box")
    return false;
  const [width, , depth] = first.shape.size;
  return Math.min(width, depth) >= FLOOR_SIDE && Math.abs(first.rotation[3]) >= 1;
}

export function roleOf({ things }: SpatialLooks, body: BodyLooks): Role {
  const keys = Object.keys(ROLES) as (keyof typeof ROLES)[];
  const key = keys.find((each) => things[each].some(({ name }) => name === body.owner));
  return key ? ROLES[key] : isFloor(body) ? "floor" : "plain";
}

/** The top of a floor, with texture coordinates in metres. */
export function floorGeometry({ colliders: [first] }: BodyLooks): BufferGeometry {
  const [width, height, depth] = (first.shape as Extract<Shape, { kind: "box" }>).size;
  const geometry = new PlaneGeometry(width, depth);
  const uv = geometry.getAttribute("uv");
  for (let i = 0; i < uv.count; i++) uv.setXY(i, width * uv.getX(i), depth * uv.getY(i));
  return geometry
    .rotateX(-Math.PI / 2)
    .translate(0, height / 2, 0)
    .translate(...first.position);
}

export function softened(shape: Shape): BufferGeometry {
  if (shape.kind !== "box") return shapeGeometry(shape, shape.kind === "capsule" ? 14 : 28);
  return new RoundedBoxGeometry(...shape.size, 1, Math.min(0.04, 0.12 * Math.min(...shape.size)));
}

/** An oval ring that reaches into its neighbours. */
function chainLink(shape: Shape, isTurned: boolean): BufferGeometry {
  if (shape.kind !== "box") return shapeGeometry(shape, 8);
  const [width, length] = shape.size;
  const ring = new TorusGeometry(0.55 * width, 0.24 * width, 6, 14).rotateZ(Math.PI / 14);
  const corners = ring.getAttribute("position");
  const stretch = Math.max(0, length / 2 - 0.3 * width);
  for (let i = 0; i < corners.count; i++)
    corners.setY(i, corners.getY(i) + Math.sign(corners.getY(i)) * stretch);
  return ring.rotateY(isTurned ? Math.PI / 2 : 0);
}

/** `isTurned` gives every other link of a chain a quarter turn. */
export function bodyGeometry(
  colliders: BodyLooks["colliders"],
  role: Role,
  isTurned: boolean,
): BufferGeometry {
  return collidersGeometry(
    colliders,
    role === "link" ? (shape) => chainLink(shape, isTurned) : softened,
  );
}
