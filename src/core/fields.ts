/** Short ways to declare a field once, with all that forms, docs and error messages need. */
import * as z from "zod";

export type About = {
  /** The label in a form. */
  title: string;
  description: string;
  unit?: string;
};

export function numberField(low: number, high: number, about: About): z.ZodNumber {
  return z.number().min(low).max(high).meta(about);
}

/** Above 0, up to and including `high`. */
export function positiveField(high: number, about: About): z.ZodNumber {
  return z.number().positive().max(high).meta(about);
}

export function wholeField(low: number, high: number, about: About): z.ZodNumber {
  return z.int().min(low).max(high).meta(about);
}

export function flagField(about: About): z.ZodBoolean {
  return z.boolean().meta(about);
}

export function textField(about: About): z.ZodString {
  return z.string().meta(about);
}

/** Fields that belong together, under one key. */
export function section<Shape extends z.ZodRawShape>(
  title: string,
  description: string,
  shape: Shape,
) {
  return z.object(shape).meta({ title, description });
}

/** The key `$schema` of every file that people write. */
export const schemaLinkField = textField({
  title: "Schema",
  description: "Where an editor finds the JSON Schema.",
}).optional();

type Optional<Shape extends z.ZodRawShape> = {
  [Key in keyof Shape]: z.ZodOptional<z.ZodType<Exclude<z.output<Shape[Key]>, undefined>>>;
};

/**
 * The same fields, left out of the value when omitted, for a caller that merges several sources
 * before it applies the defaults. Those stay in the metadata.
 */
export function withoutDefaults<Shape extends z.ZodRawShape>(shape: Shape): Optional<Shape> {
  const fields = Object.entries(shape).map(([name, field]) => [
    name,
    field instanceof z.ZodDefault
      ? z.optional(field.unwrap()).meta({ default: field.def.defaultValue })
      : field,
  ]);
  return Object.fromEntries(fields);
}
