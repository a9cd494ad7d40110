import type { Row } from "../model/mechanism.js";
import type { Value } from "../tracer/arithmetic.js";
import { dot, type Vector } from "./algebra.js";

/** What a time step changes, under MuJoCo's names. */
export interface Motion {
  readonly qpos: Vector;
  readonly qvel: Vector;
  readonly act: Vector;
  /** The last step's acceleration, from which the solver starts. */
  readonly qacc_warmstart: Vector;
}

export const MOTION = ["qpos", "qvel", "act", "qacc_warmstart"] as const;

export interface State extends Motion {
  readonly ctrl: Vector;
  /** The mocap bodies are the first of the targets. */
  readonly target_pos: Vector;
  readonly target_quat: Vector;
}

export const pick = <T>(values: readonly T[], indices: readonly number[]): T[] =>
  indices.map((index) => values[index]);

/** Of a joint or a tendon. It is 0 for one that has no single position. */
export const lengthOf = (row: Row & { qpos: readonly number[] }, { qpos }: State): Value =>
  dot(pick(qpos, row.qpos), row.weights);

export const speedOf = ({ dofs, weights }: Row, { qvel }: State): Value =>
  dot(pick(qvel, dofs), weights);
