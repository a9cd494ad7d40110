/**
 * How far apart two boxes are. Along a unit direction n, a box with axes aₖ and half-sizes hₖ reaches
 * r(n) = Σ hₖ |aₖ·n| from its centre. So two boxes whose centres differ by c leave a gap of
 *
 *     gap(n) = |c·n| − r₁(n) − r₂(n),
 *
 * which is negative where their shadows on n overlap. Their signed distance is the widest gap of all.
 * If they overlap, that is found among 15 directions (the separating axis theorem): the six normals of
 * their faces, and the nine that are square to an edge of each.
 */
import {
  abs,
  div,
  less,
  max,
  neg,
  select,
  sub,
  type Value,
  within,
} from "../../tracer/arithmetic.js";
import {
  along,
  choose,
  cross,
  dot,
  IDENTITY,
  minus,
  norm,
  project,
  scaled,
  unit,
  type Vector,
} from "../algebra.js";
import type { Shape } from "./shape.js";

/** The sine of the angle below which rounding hides what direction is square to two edges. */
export const PARALLEL = 1e-6;

/** Loses to any real gap. */
const NO_GAP = -1e30;

/** `box` in the frame of `viewer`. */
export const seenFrom = (viewer: Shape, box: Shape): Shape => ({
  position: project(viewer.rotation, minus(box.position, viewer.position)),
  rotation: box.rotation.map((axis) => project(viewer.rotation, axis)),
  size: box.size,
});

/** gap(n), in the frame of a box of half-sizes `size`. */
function gapAlong(n: Vector, size: Vector, other: Shape): Value {
  const reach = dot(project(other.rotation, n).map(abs), other.size);
  return sub(sub(abs(dot(other.position, n)), dot(n.map(abs), size)), reach);
}

/** The gaps along the three axes of `box`. */
export function faceGaps(box: Shape, other: Shape): Value[] {
  const seen = seenFrom(box, other);
  return IDENTITY.map((axis) => gapAlong(axis, box.size, seen));
}

/** A direction of edges from each box, in the frame of the first. */
export interface EdgePair {
  /** Which axis of each box the edges run along. */
  readonly axes: readonly [number, number];
  /** Of unit length and square to both, pointing either way. */
  readonly normal: Vector;
  readonly gap: Value;
}

/** All nine. Parallel edges have no gap of their own: the faces beside them stand in. */
export function edgePairs(first: Shape, second: Shape): EdgePair[] {
  const seen = seenFrom(first, second);
  return IDENTITY.flatMap((edge, i) =>
    seen.rotation.map((otherEdge, j): EdgePair => {
      const across = cross(edge, otherEdge);
      const sine = norm(across);
      const normal = scaled(across, div(1, max(sine, PARALLEL)));
      // A box's length along its edge adds nothing to its reach in a direction square to that edge.
      const size = seen.size.map((half, k) => (k === j ? 0 : half));
      const gap = gapAlong(normal, first.size, { ...seen, size });
      return { axes: [i, j], normal, gap: select(less(sine, PARALLEL), NO_GAP, gap) };
    }),
  );
}

/** The gap along the shortest line from `box` to a corner of `other`, unless a corner is inside it. */
function cornerGap(box: Shape, other: Shape): Value {
  const seen = seenFrom(box, other);
  let corners = [seen.position];
  seen.rotation.forEach((axis, k) => {
    const halves = [seen.size[k], neg(seen.size[k])];
    corners = corners.flatMap((corner) => halves.map((half) => along(corner, axis, half)));
  });
  const shortest = corners
    .map((corner): Vector => corner.map((x, k) => sub(x, within(x, box.size[k]))))
    .reduce((a, b) => choose(less(dot(b, b), dot(a, a)), b, a));
  const direction = unit(shortest);
  return select(less(norm(direction), 0.5), NO_GAP, gapAlong(direction, box.size, seen));
}

/**
 * The signed distance, as `mj_geomDistance` gives it. Boxes that are apart have their widest gap along
 * the shortest line between them. That line is square to a face or to two edges, or else it ends at a
 * corner, so two more directions than the 15 are enough.
 */
export const boxBoxDistance = (first: Shape, second: Shape): Value =>
  [
    ...faceGaps(first, second),
    ...faceGaps(second, first),
    ...edgePairs(first, second).map(({ gap }) => gap),
    cornerGap(first, second),
    cornerGap(second, first),
  ].reduce(max);
