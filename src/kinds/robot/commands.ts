/** The commands that a robot world takes, besides `push` and `noise`. */
import * as z from "zod";
import { argumentError, invalidArgument } from "../../core/arguments.js";
import type { Command } from "../../core/batch.js";
import { asList } from "../../core/numbers.js";
import { problemsError, show } from "../../core/problems.js";
import { validate } from "../../core/validate.js";
import { normalised } from "./noise.js";
import { parameterValue, positionSchema, quaternionSchema } from "./schema.js";
import { ENDING, FAULTY_TERM, type Layout, MAX_MAGNITUDE, put } from "./state.js";
import { unknown } from "./task/names.js";
import type { Task } from "./task/task.js";

const HINT = "docs/robots.md#commands describes the commands of a robot world.";

const numbers = z.array(z.number().min(-MAX_MAGNITUDE).max(MAX_MAGNITUDE)).optional();

const commandSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("setState"), qpos: numbers, qvel: numbers, act: numbers }),
  z.object({
    type: z.literal("setTarget"),
    name: z.string(),
    position: positionSchema.optional(),
    quaternion: quaternionSchema.optional(),
  }),
  z.object({ type: z.literal("setParameter"), name: z.string(), value: parameterValue }),
]);

/** The batch itself takes the first two. */
const TYPES = ["push", "noise", ...commandSchema.options.map(({ shape }) => shape.type.value)];

function readCommand(command: Command): z.output<typeof commandSchema> {
  if (!TYPES.includes(command?.type)) {
    throw invalidArgument("type", command?.type, `one of ${TYPES.map(show).join(", ")}`);
  }
  const fields = Object.entries(command ?? {}).map(([key, value]) => [key, asList(value)]);
  const { value, errors, warnings } = validate(commandSchema, Object.fromEntries(fields));
  const problems = [...warnings, ...errors];
  if (problems.length > 0) throw problemsError("INVALID_ARGUMENT", "The command", problems, HINT);
  return value;
}

function indexOf(what: string, name: string, things: readonly { name: string }[]): number {
  const names = things.map((thing) => thing.name);
  if (names.includes(name)) return names.indexOf(name);
  throw argumentError("name", unknown(what, name, names), HINT);
}

/** Changes `state`, which must be a copy. */
export function applyCommand(state: number[], given: Command, task: Task, layout: Layout): void {
  const command = readCommand(given);
  if (command.type === "setTarget") {
    const { name, position, quaternion } = command;
    const index = indexOf("target", name, task.targets);
    if (position) put(state, layout.target_pos.first + 3 * index, position);
    if (quaternion) put(state, layout.target_quat.first + 4 * index, normalised(quaternion));
  } else if (command.type === "setParameter") {
    const { name, value } = command;
    const index = indexOf("parameter", name, task.parameters);
    const { min = -Infinity, max = Infinity } = task.parameters[index];
    if (value < min || value > max) {
      throw argumentError("value", `found ${value}; ${show(name)} runs from ${min} to ${max}`);
    }
    state[layout.parameters.first + index] = value;
  } else {
    for (const field of ["qpos", "qvel", "act"] as const) {
      const values = command[field];
      const { first, count } = layout[field];
      if (values && values.length !== count) {
        throw argumentError(field, `found ${values.length} numbers; this model has ${count}`);
      }
      put(state, first, values ?? []);
    }
    // The solver starts cold, as in a fresh `mjData`, and not from the state that this replaces.
    const { first, count } = layout.qacc_warmstart;
    state.fill(0, first, first + count);
    state[ENDING] = state[FAULTY_TERM] = 0;
  }
}
