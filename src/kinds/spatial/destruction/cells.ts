/** Voronoi cells: the part of a box that is nearer to one seed than to any other. */
import {
  centroid,
  cross,
  distance,
  dot,
  lerp,
  normalize,
  subtract,
  type Vec3,
  X,
  Y,
} from "../vector.js";
import type { Bounds } from "./mesh.js";

export interface Face {
  /** The seed beyond it, or −1 on the box. */
  readonly neighbour: number;
  /** In order around it. */
  readonly corners: readonly Vec3[];
}

/** A corner within this share of the box's size from a plane lies on it, as happens in a grid. */
const COPLANAR = 1e-12;

function boxFaces({ low, high }: Bounds): Face[] {
  const corner = (bits: number): Vec3 => [
    (bits & 1 ? high : low)[0],
    (bits & 2 ? high : low)[1],
    (bits & 4 ? high : low)[2],
  ];
  const quads = [
    [0, 2, 6, 4],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 3, 7, 6],
    [0, 1, 3, 2],
    [4, 5, 7, 6],
  ];
  return quads.map((quad) => ({ neighbour: -1, corners: quad.map(corner) }));
}

/** The corners of a convex polygon in order, each once. */
function orderAround(points: readonly Vec3[], normal: Vec3, tolerance: number): Vec3[] {
  const distinct = points.filter(
    (point, at) => points.findIndex((other) => distance(point, other) <= tolerance) === at,
  );
  const center = centroid(distinct);
  const u = cross(normal, Math.abs(normal[0]) < 0.7 ? X : Y);
  const v = cross(normal, u);
  const turnOf = (point: Vec3): number => {
    const offset = subtract(point, center);
    const [x, y] = [dot(offset, u), dot(offset, v)];
    // A pseudo-angle: it rises with the true one, which is all that sorting needs.
    const share = x / (Math.abs(x) + Math.abs(y));
    return y < 0 ? share - 1 : 1 - share;
  };
  return distinct
    .map((point) => ({ point, turn: turnOf(point) }))
    .sort((a, b) => a.turn - b.turn)
    .map(({ point }) => point);
}

/** The plane halfway between two seeds, with its normal towards the second. */
export function bisector(seed: Vec3, other: Vec3): { normal: Vec3; offset: number } {
  const normal = normalize(subtract(other, seed));
  return { normal, offset: dot(normal, lerp(seed, other, 0.5)) };
}

/** Sutherland–Hodgman: keeps the seed's side of the bisector, and closes the cut with a new face. */
function clip(
  faces: Face[],
  seed: Vec3,
  other: Vec3,
  neighbour: number,
  tolerance: number,
): Face[] {
  const { normal, offset } = bisector(seed, other);
  const heightOf = (point: Vec3): number => dot(normal, point) - offset;
  if (faces.every(({ corners }) => corners.every((point) => heightOf(point) <= tolerance)))
    return faces;
  const rim: Vec3[] = [];
  const kept: Face[] = [];
  for (const face of faces) {
    const corners: Vec3[] = [];
    let from = face.corners[face.corners.length - 1];
    for (const to of face.corners) {
      const [before, after] = [heightOf(from), heightOf(to)];
      if (Math.min(before, after) < -tolerance && Math.max(before, after) > tolerance) {
        const crossing = lerp(from, to, before / (before - after));
        corners.push(crossing);
        rim.push(crossing);
      }
      if (after <= tolerance) corners.push(to);
      if (Math.abs(after) <= tolerance) rim.push(to);
      from = to;
    }
    if (corners.length >= 3) kept.push({ neighbour: face.neighbour, corners });
  }
  if (rim.length >= 3) kept.push({ neighbour, corners: orderAround(rim, normal, tolerance) });
  return kept;
}

function radiusOf(faces: readonly Face[], seed: Vec3): number {
  let radius = 0;
  for (const { corners } of faces) {
    for (const corner of corners) radius = Math.max(radius, distance(corner, seed));
  }
  return radius;
}

/** Clips by the nearest seeds first. One that is more than twice the cell's radius away cannot cut it. */
export function cellOf(index: number, seeds: readonly Vec3[], box: Bounds): Face[] {
  const seed = seeds[index];
  const size = distance(box.low, box.high);
  const gaps = seeds.map((other) => distance(seed, other));
  let faces = boxFaces(box);
  let reach = 2 * size;
  for (let inner = 0, outer = size / 16; inner < reach; inner = outer, outer *= 2) {
    const shell: number[] = [];
    for (let i = 0; i < gaps.length; i++) if (gaps[i] > inner && gaps[i] <= outer) shell.push(i);
    for (const other of shell.sort((a, b) => gaps[a] - gaps[b])) {
      if (gaps[other] > reach) break;
      const clipped = clip(faces, seed, seeds[other], other, COPLANAR * size);
      if (clipped !== faces) reach = 2 * radiusOf(clipped, seed);
      faces = clipped;
    }
  }
  return faces;
}
