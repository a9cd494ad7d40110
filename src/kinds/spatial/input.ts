/** Checks the input that a game hands over in every step, which `describe` would take too long for. */
import type * as z from "zod";
import { describe, type Subject } from "./fields.js";

const hasNegativeZero = (value: unknown): boolean =>
  Array.isArray(value) ? value.some(hasNegativeZero) : Object.is(value, -0);

/**
 * Gives what `describe` gives, for an object of numbers, flags and vectors. Zod's compiled parser takes
 * the usual case, and `describe` whatever is faulty or needs mending, such as a null or a −0.
 */
export function inputChecker<S extends z.ZodObject>(schema: S, subject: Subject) {
  const strict = schema.strict();
  return (input: unknown): z.output<S> => {
    const { data } = strict.safeParse(input);
    if (data && !hasNegativeZero(Object.values(data))) return data as z.output<S>;
    return describe(schema, input, subject);
  };
}
