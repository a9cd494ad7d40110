/**
 * What the joints carried in the last substep. Rapier's bindings do not report it, so this reads the
 * serialised joint set. That layout is private: test/spatial/joints.test.js fails if it changes.
 */
import {
  add,
  addScaled,
  applyMatrix,
  cross,
  dot,
  imaginary,
  inverse,
  multiply,
  type Pose,
  quatDot,
  rotate,
  type Symmetric,
  scale,
  subtract,
  type Vec3,
  X,
  Y,
  Z,
  ZERO,
} from "../vector.js";
import { AXES, type JointSpec } from "../world/joint-schema.js";
import { type Sets, serialize } from "./sets.js";

// In bytes. Each joint is one record, and offsets count from its first anchor. The records come
// last but for a tail of fixed length, so they are found from the end.
const RECORD = 410;
const LAST_RECORD_FROM_END = 552;
const ID = 345;
const LOCK_IMPULSES = { at: 321, stride: 4 };
const LIMIT_IMPULSES = { at: 60, stride: 12 };
const MOTOR_IMPULSES = { at: 144, stride: 28 };

const UNITS = [X, Y, Z];
/** Rapier takes the turning axes first. */
const ROW_ORDER = [3, 4, 5, 0, 1, 2];

/** A force through a joint's anchor and a torque, or the impulses of both. */
export interface Wrench {
  readonly force: Vec3;
  readonly torque: Vec3;
}

export const NO_WRENCH: Wrench = { force: ZERO, torque: ZERO };

export function addWrench(a: Wrench, b: Wrench, k = 1): Wrench {
  return { force: addScaled(a.force, b.force, k), torque: addScaled(a.torque, b.torque, k) };
}

/** One body of a joint, as the solver sees it. */
export interface JointEnd {
  /** The joint's frame in the world. */
  readonly frame: Pose;
  /** Undefined for a body that the joint cannot move. */
  readonly mass?: { inverse: number; inverseInertia: Symmetric; center: Vec3 };
}

export class JointImpulses {
  private readonly view: DataView;
  private readonly records = new Map<number, number>();

  constructor({ joints }: Sets) {
    const bytes = serialize({ joints });
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let i = joints.len() - 1; i >= 0; i--) {
      const at = bytes.length - LAST_RECORD_FROM_END - i * RECORD;
      this.records.set(this.view.getFloat64(at + ID, true), at);
    }
  }

  /**
   * The impulse on the second body. Rapier stores one number per constraint row, after making the
   * rows orthogonal under the inverse mass matrix (Gram-Schmidt), so this builds the same rows.
   */
  onSecondBody(id: number, spec: JointSpec, ends: readonly [JointEnd, JointEnd]): Wrench {
    const record = this.records.get(id);
    if (record === undefined) throw new Error("Rapier's private layout of joints has changed.");
    const [q1, q2] = [ends[0].frame.rotation, ends[1].frame.rotation];
    const product = innerProduct(ends);
    const locks: { row: Wrench; square: number }[] = [];
    const orthogonal = (row: Wrench): Wrench =>
      locks.reduce(
        (rest, lock) => addWrench(rest, lock.row, -product(rest, lock.row) / lock.square),
        row,
      );
    const impulse = ({ at, stride }: typeof LOCK_IMPULSES, axis: number): number =>
      this.view.getFloat32(record + at + stride * axis, true);
    const plainRow = (axis: number): Wrench => {
      const direction = rotate(q1, UNITS[axis % 3]);
      return axis < 3 ? { force: direction, torque: ZERO } : { force: ZERO, torque: direction };
    };
    // A locked turn holds one part of q1⁻¹·q2 at zero, and its row is that part's gradient.
    const lockedTurnRow = (axis: number): Wrench => {
      const gradient = multiply(multiply(q1, [...UNITS[axis - 3], 0]), inverse(q2));
      return { force: ZERO, torque: scale(imaginary(gradient), quatDot(q1, q2) < 0 ? -0.5 : 0.5) };
    };

    let sum = NO_WRENCH;
    for (const axis of ROW_ORDER) {
      if (spec.free.includes(AXES[axis])) continue;
      const row = orthogonal(axis < 3 ? plainRow(axis) : lockedTurnRow(axis));
      const square = product(row, row);
      if (square > 0) locks.push({ row, square });
      sum = addWrench(sum, row, -impulse(LOCK_IMPULSES, axis));
    }
    for (const name of spec.free) {
      const axis = AXES.indexOf(name);
      const limit = impulse(LIMIT_IMPULSES, axis);
      if (limit !== 0) sum = addWrench(sum, orthogonal(plainRow(axis)), -limit);
      if (spec.motors[name]) sum = addWrench(sum, plainRow(axis), -impulse(MOTOR_IMPULSES, axis));
    }
    return sum;
  }
}

/** a·M⁻¹·b, over both bodies. */
function innerProduct(ends: readonly JointEnd[]): (a: Wrench, b: Wrench) => number {
  const anchor = ends[1].frame.position;
  return (a, b) => {
    let sum = 0;
    for (const { mass } of ends) {
      if (!mass) continue;
      const arm = subtract(anchor, mass.center);
      const turnA = add(a.torque, cross(arm, a.force));
      const turnB = add(b.torque, cross(arm, b.force));
      sum +=
        mass.inverse * dot(a.force, b.force) + dot(turnA, applyMatrix(mass.inverseInertia, turnB));
    }
    return sum;
  };
}
