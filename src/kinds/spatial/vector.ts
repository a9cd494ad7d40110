/** Vectors, rotations and poses as plain arrays, with maths that gives the same bits everywhere. */
import { atan2, cos, sin } from "../../core/math.js";

export type Vec3 = readonly [x: number, y: number, z: number];
/** A unit quaternion. */
export type Quat = readonly [x: number, y: number, z: number, w: number];

export interface Pose {
  readonly position: Vec3;
  readonly rotation: Quat;
}

export const ZERO: Vec3 = [0, 0, 0];
export const X: Vec3 = [1, 0, 0];
export const Y: Vec3 = [0, 1, 0];
export const Z: Vec3 = [0, 0, 1];
export const DOWN: Vec3 = [0, -1, 0];
export const UNTURNED: Quat = [0, 0, 0, 1];
export const ORIGIN: Pose = { position: ZERO, rotation: UNTURNED };

/** Numbers per body in `world.poses`: position, rotation. */
export const POSE_WIDTH = 7;

/** One vector of a flat list that has `stride` numbers for each. */
export function vectorAt(values: ArrayLike<number>, index: number, stride = 3): Vec3 {
  return [values[stride * index], values[stride * index + 1], values[stride * index + 2]];
}

/** One pose of the flat list that `world.poses` returns. */
export function poseAt(poses: Float32Array, index: number): Pose {
  const at = POSE_WIDTH * index;
  return {
    position: [poses[at], poses[at + 1], poses[at + 2]],
    rotation: [poses[at + 3], poses[at + 4], poses[at + 5], poses[at + 6]],
  };
}

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, k: number): Vec3 => [a[0] * k, a[1] * k, a[2] * k];
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vec3): number => Math.sqrt(dot(a, a));
export const distance = (a: Vec3, b: Vec3): number => length(subtract(a, b));

/** a + k·b. */
export function addScaled(a: Vec3, b: Vec3, k: number): Vec3 {
  return [a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** The zero vector stays as it is. */
export function normalize(a: Vec3): Vec3 {
  return scale(a, 1 / (length(a) || 1));
}

export const centroid = (points: readonly Vec3[]): Vec3 =>
  scale(points.reduce(add), 1 / points.length);

export function lerp(a: Vec3, b: Vec3, share: number): Vec3 {
  return addScaled(a, subtract(b, a), share);
}

/** Normal to a triangle, and twice as long as its area. */
export function areaNormal([a, b, c]: readonly Vec3[]): Vec3 {
  return cross(subtract(b, a), subtract(c, a));
}

/** A symmetric matrix, such as an inertia: xx, xy, xz, yy, yz, zz. */
export type Symmetric = ArrayLike<number>;

export function applyMatrix(m: Symmetric, [x, y, z]: Vec3): Vec3 {
  return [
    m[0] * x + m[1] * y + m[2] * z,
    m[1] * x + m[3] * y + m[4] * z,
    m[2] * x + m[4] * y + m[5] * z,
  ];
}

/** The rotation b, then a. */
export function multiply(a: Quat, b: Quat): Quat {
  return [
    a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
    a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
    a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
    a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
  ];
}

export const inverse = (q: Quat): Quat => [-q[0], -q[1], -q[2], q[3]];
export const imaginary = (q: Quat): Vec3 => [q[0], q[1], q[2]];

export function quatDot(a: Quat, b: Quat): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

export function unitQuat(q: Quat): Quat {
  const size = Math.sqrt(quatDot(q, q));
  return [q[0] / size, q[1] / size, q[2] / size, q[3] / size];
}

export function rotate(q: Quat, v: Vec3): Vec3 {
  const x = 2 * (q[1] * v[2] - q[2] * v[1]);
  const y = 2 * (q[2] * v[0] - q[0] * v[2]);
  const z = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [
    v[0] + q[3] * x + q[1] * z - q[2] * y,
    v[1] + q[3] * y + q[2] * x - q[0] * z,
    v[2] + q[3] * z + q[0] * y - q[1] * x,
  ];
}

/** A turn by `angle` radians about `axis`, by the right-hand rule. */
export function fromAxisAngle(axis: Vec3, angle: number): Quat {
  return [...scale(normalize(axis), sin(angle / 2)), cos(angle / 2)];
}

/** A turn about a vector, by its length in radians. */
export const fromRotationVector = (turn: Vec3): Quat => fromAxisAngle(turn, length(turn));

/** The axis times the angle, taking the shorter way round. */
function toRotationVector(q: Quat): Vec3 {
  const axis = scale(imaginary(q), q[3] < 0 ? -1 : 1);
  return scale(normalize(axis), 2 * atan2(length(axis), Math.abs(q[3])));
}

/** The rotation vector, in the world's axes, that takes one orientation to another. */
export function turnBetween(from: Quat, to: Quat): Vec3 {
  return toRotationVector(multiply(to, inverse(from)));
}

/** The shortest turn that takes the unit vector `from` to the unit vector `to`. */
export function rotationBetween(from: Vec3, to: Vec3): Quat {
  const w = 1 + dot(from, to);
  if (w > 1e-12) return unitQuat([...cross(from, to), w]);
  return [...normalize(cross(from, Math.abs(from[2]) < 0.9 ? Z : X)), 0];
}

export function toWorld(pose: Pose, point: Vec3): Vec3 {
  return add(pose.position, rotate(pose.rotation, point));
}

export function toLocal(pose: Pose, point: Vec3): Vec3 {
  return rotate(inverse(pose.rotation), subtract(point, pose.position));
}

/** The world pose of something that has the pose `local` within `parent`. */
export function compose(parent: Pose, local: Pose): Pose {
  return {
    position: toWorld(parent, local.position),
    rotation: multiply(parent.rotation, local.rotation),
  };
}

/** The pose that undoes this one. */
export const invert = (pose: Pose): Pose => relativeTo(pose, ORIGIN);

/** The inverse of `compose`: a world pose as seen from `parent`. */
export function relativeTo(parent: Pose, pose: Pose): Pose {
  return {
    position: toLocal(parent, pose.position),
    rotation: multiply(inverse(parent.rotation), pose.rotation),
  };
}
