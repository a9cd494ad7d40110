/**
 * The open edges of a surface. The solver takes them to be flat, so a body would pass through them.
 * Each gets a lip: two small triangles whose crease bends as the ground does there.
 */
import {
  addScaled,
  areaNormal,
  cross,
  distance,
  dot,
  length,
  lerp,
  normalize,
  scale,
  subtract,
  type Vec3,
} from "../vector.js";
import { Patch } from "./patch.js";
import type { SurfaceShape } from "./shapes.js";
import { perShape, type Sheet } from "./surfaces.js";

/** How far a lip reaches over the surface, and over the ground beyond it, m. */
const WIDTH = 0.01;
/** How far it reaches around a rim with nothing beyond, and the widest gap that counts as none, m. */
const DEPTH = 5e-4;
/** Ground that bends by less than this is flat, rad. */
const FLAT = 0.01;
/** A rim is searched for ground beyond it in pieces of this length, m, or longer if they would be more. */
const PIECE = { length: 0.25, most: 64 };

export interface Rim {
  readonly ends: readonly [Vec3, Vec3];
  /** A unit vector in the plane of its triangle. */
  readonly outward: Vec3;
  /** The height of that triangle over it, m. */
  readonly room: number;
}

export function rimsOf(patch: Patch): Rim[] {
  return patch.own.flatMap((face) =>
    face.flatMap((_, side) => {
      if (patch.beyond(face, side).length > 0) return [];
      const [from, to, opposite] = [0, 1, 2].map((step) => patch.vertices[face[(side + step) % 3]]);
      const outward = normalize(cross(subtract(to, from), patch.normalOf(face)));
      const room = dot(outward, subtract(from, opposite));
      return room > 0 ? [{ ends: [from, to], outward, room } as const] : [];
    }),
  );
}

const tileRims = perShape((): Rim[][] => []);

export function rimsOfTile(shape: SurfaceShape, tile: number): readonly Rim[] {
  const known = tileRims(shape);
  known[tile] ??= rimsOf(new Patch(shape, tile));
  return known[tile];
}

/** `onward` leads from the rim to the far corner of the second triangle. Both face out of their crease. */
function lip({ ends, outward, room }: Rim, onward: Vec3): Sheet {
  const middle = lerp(...ends, 0.5);
  const inner = addScaled(middle, outward, -Math.min(WIDTH, room / 4));
  const [a, b] = dot(areaNormal([...ends, inner]), onward) < 0 ? [0, 1] : [1, 0];
  const faces = [
    [a, b, 2],
    [b, a, 3],
  ];
  return { vertices: [...ends, inner, addScaled(middle, onward, 1)], faces };
}

/** For a rim with nothing beyond it: one for each side, which folds back by just over a right angle. */
export function openLips(rim: Rim): Sheet[] {
  const normal = normalize(cross(subtract(...rim.ends), rim.outward));
  const [from, to] = rim.ends;
  const inset = Math.min(DEPTH / distance(from, to), 0.1);
  // Each starts at a place of its own, or the solver would make one crease of both and the rim.
  return [DEPTH, -DEPTH].map((depth, side) =>
    lip(
      { ...rim, ends: [lerp(from, to, (side + 1) * inset), to] },
      addScaled(scale(normal, depth), rim.outward, -DEPTH / 5),
    ),
  );
}

/** The nearest point of any ground, the rim's own surface included, to a point. */
export type Nearest = (point: Vec3) => Vec3;

/** The direction in which ground goes on from a point of a rim, if any does. */
function onwardFrom(point: Vec3, { outward }: Rim, nearest: Nearest): Vec3 | undefined {
  // Far from the origin, the solver's own rounding opens wider gaps.
  const gap = Math.max(DEPTH, 1e-6 * length(point));
  let found: Vec3 = point;
  for (const reach of [gap, gap + WIDTH]) {
    const probe = addScaled(point, outward, reach);
    found = nearest(probe);
    if (distance(found, probe) > 0.9 * reach) return undefined;
  }
  return normalize(subtract(found, point));
}

/** For a rim that may lie against other ground, such as the next mesh or the floor under a ramp. */
export function fittedLips(rim: Rim, nearest: Nearest): Sheet[] {
  const count = Math.min(PIECE.most, Math.ceil(distance(...rim.ends) / PIECE.length));
  const at = (piece: number): Vec3 => lerp(...rim.ends, piece / count);
  const runs: { first: number; onward?: Vec3 }[] = [];
  for (let piece = 0; piece < count; piece++) {
    const onward = onwardFrom(at(piece + 0.5), rim, nearest);
    const last = runs.at(-1)?.onward;
    const isSame = onward && last ? distance(onward, last) < FLAT : onward === last;
    if (piece === 0 || !isSame) runs.push({ first: piece, onward });
  }
  return runs.flatMap(({ first, onward }, index) => {
    const part: Rim = { ...rim, ends: [at(first), at(runs[index + 1]?.first ?? count)] };
    if (!onward) return openLips(part);
    return distance(onward, rim.outward) < FLAT ? [] : [lip(part, scale(onward, WIDTH))];
  });
}
