/** One world as a list of numbers, and where its named fields lie in that list. */
import { sum } from "../../core/numbers.js";
import { PHYSICS_FIELDS, type Span, type Structure } from "./structure.js";

/** Nothing ever changes one, so a fork is one more reference to it. */
export type RobotState = readonly number[];

export const FRAME = 0;
/** s, summed step by step as MuJoCo sums it. */
export const TIME = 1;
/** 0 while the world lives, else 1 + an index into `ENDINGS`. */
export const ENDING = 2;
/** For the ending `reward`: the index of the term that was not finite. */
export const FAULTY_TERM = 3;

/** MuJoCo counts a position, a velocity or an acceleration beyond this as a failure. */
export const MAX_MAGNITUDE = 1e10;

export interface TaskSizes {
  readonly targets: number;
  readonly parameters: number;
  /** The numbers that `held` and `total` keep. */
  readonly memory: number;
  /** The fields of plugins. */
  readonly extensions: number;
}

export const FIELDS = [
  "frame",
  "time",
  "ending",
  "faulty_term",
  ...PHYSICS_FIELDS,
  // The model's mocap bodies are the first of the targets.
  "target_pos",
  "target_quat",
  "parameters",
  "memory",
  "extensions",
] as const;
export type Field = (typeof FIELDS)[number];

export type Layout = Readonly<Record<Field, Span>> & { readonly length: number };

export function layOut({ sizes }: Structure, task: TaskSizes): Layout {
  const all = {
    ...{ frame: 1, time: 1, ending: 1, faulty_term: 1, ...sizes, ...task },
    target_pos: 3 * task.targets,
    target_quat: 4 * task.targets,
  };
  const counts = FIELDS.map((field) => all[field]);
  const spans = FIELDS.map((field, i) => [
    field,
    { first: sum(counts.slice(0, i)), count: counts[i] },
  ]);
  return { ...Object.fromEntries(spans), length: sum(counts) };
}

/** Writes `values` into a state that is still being made. */
export function put(state: number[], first: number, values: ArrayLike<number>): void {
  for (let i = 0; i < values.length; i++) state[first + i] = values[i];
}
