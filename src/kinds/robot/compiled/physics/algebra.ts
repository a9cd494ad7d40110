/** Vectors, rotations and quaternions of traced values. */
import {
  add,
  div,
  less,
  type Mask,
  max,
  mul,
  neg,
  select,
  signOf,
  sqrt,
  square,
  sub,
  sum,
  type Value,
} from "../tracer/arithmetic.js";
import { atan2, cos, sin } from "../tracer/elementary.js";

export type Vector = readonly Value[];
/** A frame's x, y and z axes, as its parent or the world sees them: the columns of its matrix. */
export type Rotation = readonly Vector[];
/** w, x, y, z. */
export type Quaternion = Vector;

export const ZERO: Vector = [0, 0, 0];
export const IDENTITY: Rotation = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Keeps a divisor from 0, and is too small to matter otherwise. Its square is still a normal float. */
export const TINY = 1e-15;

export const plus = (a: Vector, b: Vector): Vector => a.map((x, i) => add(x, b[i]));
export const minus = (a: Vector, b: Vector): Vector => a.map((x, i) => sub(x, b[i]));
export const negated = (a: Vector): Vector => a.map(neg);
export const scaled = (a: Vector, factor: Value): Vector => a.map((x) => mul(x, factor));
export const dot = (a: Vector, b: Vector): Value => sum(a.map((x, i) => mul(x, b[i])));
export const norm = (a: Vector): Value => sqrt(dot(a, a));

/** a + b × factor. */
export const along = (a: Vector, b: Vector, factor: Value): Vector => plus(a, scaled(b, factor));

export const choose = (mask: Mask, a: Vector, b: Vector): Vector =>
  a.map((x, i) => select(mask, x, b[i]));

export const cross = ([ax, ay, az]: Vector, [bx, by, bz]: Vector): Vector => [
  sub(mul(ay, bz), mul(az, by)),
  sub(mul(az, bx), mul(ax, bz)),
  sub(mul(ax, by), mul(ay, bx)),
];

/** The zero vector stays zero. */
export const unit = (a: Vector): Vector => scaled(a, div(1, max(norm(a), TINY)));

/** Σ vectors[i] × weights[i]. For a rotation, that takes a vector out of its frame. */
export const combine = (vectors: readonly Vector[], weights: Vector): Vector =>
  vectors.map((vector, i) => scaled(vector, weights[i])).reduce(plus);

/** Each vector's product with `a`. For a rotation, that takes `a` into its frame. */
export const project = (vectors: readonly Vector[], a: Vector): Vector =>
  vectors.map((vector) => dot(vector, a));

/** The rotation `inner`, which is given in the frame of `outer`. */
export const compose = (outer: Rotation, inner: Rotation): Rotation =>
  inner.map((axis) => combine(outer, axis));

/** Rodrigues: v turns to (v·k) k + cos θ (v − (v·k) k) + sin θ (k × v), about the unit axis k. */
export function rotationAbout(axis: Vector, angle: Value): Rotation {
  const [cosine, sine] = [cos(angle), sin(angle)];
  return IDENTITY.map((v) => {
    const parallel = scaled(axis, dot(v, axis));
    return along(along(parallel, minus(v, parallel), cosine), cross(axis, v), sine);
  });
}

/** Of a unit quaternion. */
export function rotationOf([w, x, y, z]: Quaternion): Rotation {
  const [x2, y2, z2] = [x, y, z].map((part) => add(part, part));
  const [xx, yy, zz] = [mul(x, x2), mul(y, y2), mul(z, z2)];
  const [xy, xz, yz] = [mul(x, y2), mul(x, z2), mul(y, z2)];
  const [wx, wy, wz] = [mul(w, x2), mul(w, y2), mul(w, z2)];
  return [
    [sub(1, add(yy, zz)), add(xy, wz), sub(xz, wy)],
    [sub(xy, wz), sub(1, add(xx, zz)), add(yz, wx)],
    [add(xz, wy), sub(yz, wx), sub(1, add(xx, yy))],
  ];
}

export const product = ([aw, ...a]: Quaternion, [bw, ...b]: Quaternion): Quaternion => [
  sub(mul(aw, bw), dot(a, b)),
  ...plus(plus(scaled(b, aw), scaled(a, bw)), cross(a, b)),
];

export const conjugate = ([w, ...axis]: Quaternion): Quaternion => [w, ...negated(axis)];

/** As in MuJoCo, a quaternion of zeros is no turn at all. */
export function normalised(quaternion: Quaternion): Quaternion {
  const [w, ...axis] = unit(quaternion);
  return [select(less(dot(quaternion, quaternion), square(TINY)), 1, w), ...axis];
}

export const quaternionAbout = (axis: Vector, angle: Value): Quaternion => [
  cos(mul(angle, 0.5)),
  ...scaled(axis, sin(mul(angle, 0.5))),
];

/** The shortest turn to a unit quaternion, as its axis times its angle. */
export function turnOf([w, ...axis]: Quaternion): Vector {
  const sign = signOf(w);
  return scaled(unit(axis), mul(mul(sign, 2), atan2(norm(axis), mul(w, sign))));
}
