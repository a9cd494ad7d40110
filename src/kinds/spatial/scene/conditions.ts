/** Tests on measures, and the measures that belong to no component. */
import * as z from "zod";
import { numberField } from "../../../core/fields.js";
import type { Path } from "../../../core/problems.js";
import { MAX_MAGNITUDE } from "../fields.js";
import { measure, nameField } from "./component.js";
import type { Names } from "./names.js";

const bound = (title: string, description: string) =>
  numberField(-MAX_MAGNITUDE, MAX_MAGNITUDE, { title, description }).optional();

export const conditionSchema = z
  .object({
    measure: nameField("Measure"),
    above: bound("Above", "Holds while the measure is greater."),
    below: bound("Below", "Holds while it is less. With both, while it is in between."),
  })
  .refine(
    ({ above, below }) => (above ?? below) !== undefined,
    "expected `above`, `below` or both",
  );

export type Condition = (values: ArrayLike<number>) => boolean;

export function compileCondition(
  { measure: name, above = -Infinity, below = Infinity }: z.output<typeof conditionSchema>,
  names: Names,
  ...path: Path
): Condition {
  const index = names.find("measure", name, ...path, "measure");
  return (values) => values[index] > above && values[index] < below;
}

const conditions = z
  .array(conditionSchema)
  .min(1)
  .max(16)
  .meta({ title: "Conditions", description: "On earlier measures." });

function allOf(written: z.output<typeof conditions>, names: Names): Condition {
  const tests = written.map((condition, index) =>
    compileCondition(condition, names, "conditions", index),
  );
  return (values) => tests.every((test) => test(values));
}

export const GENERAL_MEASURES = [
  measure(
    "effort",
    "The mean square of the action, with each channel's range as −1 to 1.",
    {},
    () =>
      (_, { effort, values, index }) =>
        effort.length === 0
          ? values[index]
          : effort.reduce((sum, value) => sum + value * value, 0) / effort.length,
  ),
  measure("all", "1 while all conditions hold, else 0.", { conditions }, (entry, names) => {
    const holds = allOf(entry.conditions, names);
    return (_, { values }) => Number(holds(values));
  }),
  measure(
    "streak",
    "Seconds for which all conditions have held without a break.",
    { conditions },
    (entry, names) => {
      const holds = allOf(entry.conditions, names);
      return (_, { values, index, elapsed }) => (holds(values) ? values[index] + elapsed : 0);
    },
  ),
];
