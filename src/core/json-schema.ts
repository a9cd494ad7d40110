import * as z from "zod";

/**
 * The clean form of a file, in the draft that most editors know. Our own metadata would trip a
 * strict validator, so units move into the descriptions.
 */
export function toJsonSchema(schema: z.ZodType): object {
  return z.toJSONSchema(schema, {
    target: "draft-7",
    io: "input",
    override({ jsonSchema: json }) {
      if (json.unit) json.description = `${json.description} Unit: ${json.unit}.`;
      if (Array.isArray(json.items)) json.minItems = json.maxItems = json.items.length;
      for (const key of ["unit", "expected", "rejectsNull", "flatWidth"]) delete json[key];
    },
  });
}
