/** Random changes to the joints of a state: the `noise` command, and what varies a start. */
import { atan2, clamp, cos, sin } from "../../core/math.js";
import { sum } from "../../core/numbers.js";
import type { Robot } from "./compile.js";
import { type Layout, put, type RobotState } from "./state.js";
import type { Joint } from "./structure.js";

const norm = (vector: readonly number[]): number =>
  Math.sqrt(sum(vector.map((part) => part * part)));

export function normalised(quaternion: readonly number[]): number[] {
  const length = norm(quaternion);
  return quaternion.map((part) => part / length);
}

/** The quaternion, turned about its own axes by a rotation vector. */
function turned([w, x, y, z]: readonly number[], turn: readonly number[]): number[] {
  const angle = norm(turn);
  const a = cos(angle / 2);
  const [b, c, d] = turn.map((part) => angle && (part * sin(angle / 2)) / angle);
  return [
    w * a - x * b - y * c - z * d,
    w * b + x * a + y * d - z * c,
    w * c - x * d + y * a + z * b,
    w * d + x * c - y * b + z * a,
  ];
}

const angleOf = ([w, ...axis]: readonly number[]): number => 2 * atan2(norm(axis), Math.abs(w));

export function shift(state: number[], first: number, by: readonly number[]): void {
  for (const [i, each] of by.entries()) state[first + i] += each;
}

/** Each change has a number for each degree of freedom. No joint ends further past a limit than it was. */
export function disturb(
  state: number[],
  layout: Layout,
  joint: Joint,
  position: readonly number[],
  velocity: readonly number[],
): void {
  const at = layout.qpos.first + joint.qpos.first;
  if (joint.type === "free" || joint.type === "ball") {
    const first = at + joint.qpos.count - 4;
    const before = state.slice(first, first + 4);
    const after = turned(before, position.slice(-3));
    const most = Math.max(joint.maxAngle ?? Infinity, angleOf(before));
    if (angleOf(after) <= most) put(state, first, after);
    shift(state, at, position.slice(0, -3));
  } else {
    const [low, high] = joint.range ?? [-Infinity, Infinity];
    const before = state[at];
    state[at] = clamp(before + position[0], Math.min(low, before), Math.max(high, before));
  }
  shift(state, layout.qvel.first + joint.qvel.first, velocity);
}

export function addNoise(
  { task, layout }: Robot,
  from: RobotState,
  draw: () => number,
): RobotState {
  const state = from.slice();
  for (const joint of task.graph.structure.joints) {
    const errors = () => Array.from({ length: joint.qvel.count }, draw);
    disturb(state, layout, joint, errors(), errors());
    if (joint.qpos.count === 1) continue;
    // `setState` takes any four numbers, and MuJoCo reads zeros as no rotation.
    const first = layout.qpos.first + joint.qpos.first + joint.qpos.count - 4;
    const quaternion = state.slice(first, first + 4);
    put(state, first, norm(quaternion) > 0 ? normalised(quaternion) : [1, 0, 0, 0]);
  }
  return state;
}
