/**
 * Two boxes touch across the direction in which they overlap least, of the 15 in `box-gaps.ts`. If that
 * is the normal of a face, they touch at the corners of the patch that this face shares with the other
 * box's nearest face: up to eight points. If it is square to an edge of each, they touch at one point,
 * where those edges pass each other. Both cases are worked out, and each lane takes its own.
 */
import {
  abs,
  add,
  and,
  atMost,
  div,
  less,
  type Mask,
  max,
  mul,
  neg,
  not,
  or,
  select,
  signOf,
  square,
  sub,
  sum,
  type Value,
  within,
} from "../../tracer/arithmetic.js";
import {
  along,
  choose,
  combine,
  cross,
  dot,
  IDENTITY,
  minus,
  plus,
  project,
  scaled,
  type Vector,
  ZERO,
} from "../algebra.js";
import { type EdgePair, edgePairs, faceGaps, PARALLEL, seenFrom } from "./box-gaps.js";
import { clipped } from "./clipping.js";
import type { Collider, Shape, Touch } from "./shape.js";

/**
 * A box that rests on a face has edges whose common normal is almost that face's. So that it is not left
 * on one point, MuJoCo keeps the face if the cosine between the normals is above `ALIKE`, unless the
 * edges' gap is wider by `ADVANTAGE` times the size of the face's.
 */
const ALIKE = 0.99;
const ADVANTAGE = 0.05;

/** What rounding can do to a gap, and to a corner of a face, as shares of the summed half-sizes. */
const GAP_ROUNDING = 1e-7;
const CORNER_ROUNDING = 1e-6;

/** Finds the largest score, or the first of equals, and picks from any list what is in its place. */
function contest(scores: readonly Value[]) {
  let best = scores[0];
  const overtakes = scores.slice(1).map((score) => {
    const isAhead = less(best, score);
    best = max(best, score);
    return isAhead;
  });
  const pick = (options: readonly Vector[]): Vector =>
    options.reduce((leader, option, k) => choose(overtakes[k - 1], option, leader));
  return { best, pick };
}

const either = (mask: Mask, a: Shape, b: Shape): Shape => ({
  position: choose(mask, a.position, b.position),
  rotation: a.rotation.map((axis, k) => choose(mask, axis, b.rotation[k])),
  size: choose(mask, a.size, b.size),
});

/** The same box, with the axis of the largest score as its third, pointing along `direction`. */
function facing(box: Shape, scores: readonly Value[], direction: Vector): Shape {
  const { pick } = contest(scores);
  const orders = [0, 1, 2].map((k) => [(k + 1) % 3, (k + 2) % 3, k]);
  const [x, y, z] = [0, 1, 2].map((k) => pick(orders.map((order) => box.rotation[order[k]])));
  return {
    position: box.position,
    rotation: [x, y, scaled(z, signOf(dot(z, direction)))],
    size: pick(orders.map((order) => order.map((k) => box.size[k]))),
  };
}

/**
 * Where the top of `base` (the face at +z) meets the underside of `other` (the face that points most
 * nearly down). Seen from above, the underside is a parallelogram, and is clipped to the top's
 * rectangle. With centre c and normal n, it is at the height
 *
 *     z = c_z − (n_x (x − c_x) + n_y (y − c_y)) / n_z,
 *
 * where n_z ≥ 1/√3, as no other axis of that box is steeper.
 */
function patch(base: Shape, other: Shape) {
  const seen = seenFrom(base, other);
  const steepness = seen.rotation.map((axis) => abs(axis[2]));
  const { position, rotation, size } = facing(seen, steepness, IDENTITY[2]);
  const [u, v, n] = rotation;
  const centre = along(position, n, neg(size[2]));
  const slope = scaled(n.slice(0, 2), div(-1, n[2]));
  const corner = (i: number, j: number) =>
    along(along(centre, u, mul(size[0], i)), v, mul(size[1], j)).slice(0, 2);
  const corners = [corner(1, 1), corner(-1, 1), corner(-1, -1), corner(1, -1)];
  const slack = mul(add(base.size[0], base.size[1]), CORNER_ROUNDING);
  return clipped(corners, base.size, slack).map(({ exists, point }) => {
    const distance = add(sub(centre[2], base.size[2]), dot(slope, minus(point, centre)));
    const midway = [...point, add(base.size[2], mul(distance, 0.5))];
    return { exists, distance, position: plus(base.position, combine(base.rotation, midway)) };
  });
}

/** The widest gap along a face's normal, and the touches on that face. */
function faceContact(first: Shape, second: Shape) {
  const [firstGaps, secondGaps] = [faceGaps(first, second), faceGaps(second, first)];
  const [firstGap, secondGap] = [firstGaps.reduce(max), secondGaps.reduce(max)];
  const isSecond = less(firstGap, secondGap);
  const [owner, other] = [either(isSecond, second, first), either(isSecond, first, second)];
  const gaps = choose(isSecond, secondGaps, firstGaps);
  const base = facing(owner, gaps, minus(other.position, owner.position));
  const normal = scaled(base.rotation[2], select(isSecond, -1, 1));
  return { gap: max(firstGap, secondGap), normal, points: patch(base, other) };
}

/** The middle of the edge that is furthest along `direction`. `runs` is 1 for its axis, and else 0. */
function edgeMiddle(box: Shape, runs: Vector, direction: Vector): Vector {
  const signs = project(box.rotation, direction).map(signOf);
  const offset = box.size.map((half, k) => mul(mul(half, signs[k]), sub(1, runs[k])));
  return plus(box.position, combine(box.rotation, offset));
}

/**
 * The widest gap square to two edges, and where they pass, worked out in the first box's frame. The
 * lines p + s a and q + t b are nearest at s = ((q − p) × b)·(a × b) / |a × b|². That point is kept on
 * its edge; then the nearest to it on the second edge is found, and the nearest to that on the first.
 */
function edgeContact(first: Shape, second: Shape) {
  const seen = seenFrom(first, second);
  const pairs = edgePairs(first, second);
  const { best: gap, pick } = contest(pairs.map((pair) => pair.gap));
  const chosen = (part: (pair: EdgePair) => Vector) => pick(pairs.map(part));
  const [a, runs] = [0, 1].map((box) => chosen(({ axes }) => IDENTITY[axes[box]]));
  const b = combine(seen.rotation, runs);
  const eitherWay = chosen((pair) => pair.normal);
  const normal = scaled(eitherWay, signOf(dot(eitherWay, seen.position)));

  const p = edgeMiddle({ position: ZERO, rotation: IDENTITY, size: first.size }, a, normal);
  const q = edgeMiddle(seen, runs, normal.map(neg));
  const onEdge = (middle: Vector, direction: Vector, half: Value) => (offset: Value) =>
    along(middle, direction, within(offset, half));
  const [onFirst, onSecond] = [
    onEdge(p, a, dot(a, first.size)),
    onEdge(q, b, dot(runs, seen.size)),
  ];
  const across = cross(a, b);
  const s = div(dot(cross(minus(q, p), b), across), max(dot(across, across), square(PARALLEL)));
  const to = onSecond(dot(minus(onFirst(s), q), b));
  const from = onFirst(dot(minus(to, p), a));
  return {
    gap,
    normal: combine(first.rotation, normal),
    position: along(first.position, combine(first.rotation, plus(from, to)), 0.5),
  };
}

/** Eight touches with one normal. Crossing edges take the first. */
export const boxBox: Collider = (first, second, margin) => {
  const [face, edge] = [faceContact(first, second), edgeContact(first, second)];
  const isAlike = less(ALIKE, abs(dot(face.normal, edge.normal)));
  const rounding = mul(sum([...first.size, ...second.size]), GAP_ROUNDING);
  const handicap = add(select(isAlike, mul(abs(face.gap), ADVANTAGE), 0), rounding);
  const isEdge = less(add(face.gap, handicap), edge.gap);
  // Edges that lost to a face can still show that the boxes are apart.
  const isNear = atMost(max(face.gap, edge.gap), add(margin, rounding));
  const normal = choose(isEdge, edge.normal, face.normal);
  return face.points.map(({ exists, distance, position }, k): Touch => {
    if (k > 0) return { exists: and(exists, and(isNear, not(isEdge))), distance, position, normal };
    return {
      exists: and(or(exists, isEdge), isNear),
      distance: select(isEdge, edge.gap, distance),
      position: choose(isEdge, edge.position, position),
      normal,
    };
  });
};
