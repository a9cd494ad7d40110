/** Calls a user's cost function on the rollouts of all models at once, and checks what comes back. */
import { argumentError } from "../../core/arguments.js";
import type { RolloutResult } from "../../core/batch.js";
import { clamp } from "../../core/math.js";
import type { CostFunction, CostInput } from "../../core/planner.js";
import { show } from "../../core/problems.js";

/** An infinite cost counts as this much, of which a horizon's sum still fits a float32. */
const MAX_COST = 1e30;

export interface Rollouts {
  /** One for each model. */
  results: readonly RolloutResult[];
  actions: ArrayLike<number>;
  /** Only this many leading worlds have been asked to move. */
  worlds: number;
  steps: number;
  columns: readonly string[];
  /** The frames of one step. */
  framesOf(world: number): number;
}

/** The first `length` numbers of each part, one part after another. */
function join(parts: readonly ArrayLike<number>[], length: number): Float32Array {
  const whole = new Float32Array(parts.length * length);
  for (const [index, part] of parts.entries()) {
    const numbers = part instanceof Float32Array ? part : Float32Array.from(part);
    whole.set(numbers.subarray(0, length), index * length);
  }
  return whole;
}

function inputOf({ results, actions, worlds, steps, columns }: Rollouts): CostInput {
  const count = worlds * steps;
  const channels = actions.length / results[0].stepRewards.length;
  const each = (name: "observations" | "stepRewards") => results.map((result) => result[name]);
  return {
    observations: join(each("observations"), count * columns.length),
    actions: join(
      results.map(() => actions),
      count * channels,
    ),
    rewards: join(each("stepRewards"), count),
    ...{ worlds: results.length * worlds, steps, columns },
  };
}

function flatten(answer: unknown, { worlds, steps }: CostInput): ArrayLike<unknown> {
  if (answer instanceof Promise) {
    answer.catch(() => {});
    throw argumentError("cost", "it returned a promise; a planner cannot wait for one");
  }
  const isList = (value: unknown): value is ArrayLike<unknown> =>
    Array.isArray(value) || ArrayBuffer.isView(value);
  const isRow = (row: unknown): boolean => isList(row) && row.length === steps;
  if (Array.isArray(answer) && answer.length === worlds && answer.every(isRow)) {
    return answer.flatMap((row) => Array.from(row));
  }
  if (isList(answer) && answer.length === worlds * steps) return answer;
  const found = isList(answer) ? `a list of length ${answer.length}` : show(answer);
  const expected = `a number for each step of each world, ${worlds} × ${steps}`;
  throw argumentError("cost", `it returned ${found}; expected ${expected}`);
}

/**
 * Overwrites each result's `stepRewards` with minus the cost. The steps after a world's end stay at 0.
 * Returns whether that changed any of them.
 */
export function applyCost(cost: CostFunction, rollouts: Rollouts): boolean {
  const { results, worlds, steps, framesOf } = rollouts;
  const input = inputOf(rollouts);
  const costs = flatten(cost({ ...input }), input);
  let isChanged = false;
  for (const [model, { stepRewards, frames }] of results.entries()) {
    for (let world = 0; world < worlds; world++) {
      const row = model * worlds + world;
      const lived = frames[world] && Math.ceil(frames[world] / framesOf(world));
      for (let step = 0; step < lived; step++) {
        const value = costs[row * steps + step];
        if (typeof value !== "number" || !(value > -Infinity)) {
          const fault = `it returned ${show(value)} for world ${row}, step ${step}`;
          throw argumentError("cost", `${fault}; expected a number, or Infinity to forbid it`);
        }
        const reward = Math.fround(0 - clamp(value, -MAX_COST, MAX_COST));
        isChanged ||= reward !== stepRewards[world * steps + step];
        stepRewards[world * steps + step] = reward;
      }
    }
  }
  return isChanged;
}
