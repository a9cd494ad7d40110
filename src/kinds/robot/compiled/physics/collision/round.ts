/**
 * Spheres and capsules against each other. A capsule is all the balls whose centres lie on a segment,
 * so each collider finds the nearest centres and lets those two balls touch.
 */
import {
  add,
  div,
  equal,
  less,
  mul,
  neg,
  select,
  sqrt,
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
  plus,
  scaled,
  type Vector,
} from "../algebra.js";
import { isNoise } from "./frame.js";
import type { Shape, Touch } from "./shape.js";

const [X] = IDENTITY;

/** MuJoCo takes two axes as parallel if the squared sine of their angle is less than this. */
const PARALLEL = 1e-8;

/**
 * For one ball at `centre` and another `gap` further on. If their centres are the same, they part along
 * `way`, which may have any length but 0.
 */
function balls(centre: Vector, gap: Vector, first: Value, second: Value, way: Vector): Touch {
  const direction = choose(isNoise(gap), way, gap);
  const normal = scaled(direction, div(1, norm(direction)));
  const length = sqrt(dot(gap, gap));
  const position = along(centre, normal, mul(add(length, sub(first, second)), 0.5));
  return { distance: sub(length, add(first, second)), position, normal };
}

/** At right angles to both shapes' axes, or along x if those are parallel. */
export function acrossBoth(first: Shape, second: Shape): Vector {
  const across = cross(first.rotation[2], second.rotation[2]);
  return choose(isNoise(across), X, across);
}

/** Spheres with one centre always part along x, which saves working out how they are turned. */
export function sphereSphere(first: Shape, second: Shape): Touch[] {
  const gap = minus(second.position, first.position);
  return [balls(first.position, gap, first.size[0], second.size[0], X)];
}

export function sphereCapsule(sphere: Shape, capsule: Shape): Touch[] {
  const axis = capsule.rotation[2];
  const offset = minus(capsule.position, sphere.position);
  const gap = along(offset, axis, neg(within(dot(offset, axis), capsule.size[1])));
  const way = acrossBoth(sphere, capsule);
  return [balls(sphere.position, gap, sphere.size[0], capsule.size[0], way)];
}

/**
 * With unit axes a and b and the offset d between the centres, the gap is d + t b − s a. For a given s it
 * is shortest at t = s a·b − d·b, for a given t at s = t a·b + d·a, and for endless lines at
 * t = (d × a)·(a × b) / |a × b|². Clamping that t, then its s, and if s had to be clamped then its t,
 * gives the nearest points of the segments. Parallel capsules touch twice, at the ends of the stretch that
 * they share, which the same steps find from each end of the second.
 */
export function capsuleCapsule(first: Shape, second: Shape): Touch[] {
  const [a, b] = [first.rotation[2], second.rotation[2]];
  const [halfA, halfB] = [first.size[1], second.size[1]];
  const offset = minus(second.position, first.position);
  const [cosine, onA, onB] = [dot(a, b), dot(offset, a), dot(offset, b)];
  // 1 − cos² would lose small angles in single precision.
  const across = cross(a, b);
  const sineSquared = dot(across, across);
  const isParallel = less(sineSquared, PARALLEL);

  const touchFrom = (start: Value, way: Vector): Touch => {
    const opposite = add(mul(start, cosine), onA);
    const s = within(opposite, halfA);
    const t = select(equal(s, opposite), start, within(sub(mul(s, cosine), onB), halfB));
    const arm = scaled(a, s);
    const gap = minus(along(offset, b, t), arm);
    return balls(plus(first.position, arm), gap, first.size[0], second.size[0], way);
  };
  const nearest = within(div(dot(cross(offset, a), across), sineSquared), halfB);
  return [
    { ...touchFrom(select(isParallel, halfB, nearest), acrossBoth(first, second)), exists: true },
    { ...touchFrom(neg(halfB), X), exists: isParallel },
  ];
}
