/** What a field allows, in the words of error messages, forms and the manual. */
import * as z from "zod";
import { show } from "./problems.js";

type Schema = z.core.$ZodType;
type JsonSchema = z.core.JSONSchema.JSONSchema;

const jsonSchemas = new WeakMap<Schema, JsonSchema>();

function jsonSchemaOf(schema: Schema): JsonSchema {
  let json = jsonSchemas.get(schema);
  if (!json) {
    json = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
    if (json.prefixItems) json.minItems = json.maxItems = json.prefixItems.length;
    jsonSchemas.set(schema, json);
  }
  return json;
}

function describeRange(low?: number, high?: number, above?: number, below?: number): string {
  // Zod bounds every whole number by the safe range, which tells a user nothing.
  if (low === Number.MIN_SAFE_INTEGER) low = undefined;
  if (high === Number.MAX_SAFE_INTEGER) high = undefined;
  if (low !== undefined && high !== undefined) return ` from ${low} to ${high}`;
  const bounds = { "of at least": low, above, "up to": high, below };
  const parts = Object.entries(bounds).filter(([, bound]) => bound !== undefined);
  return parts.map(([words, bound]) => ` ${words} ${bound}`).join(" and");
}

/** Metadata named `expected` overrides these words. */
export function describeAllowed(json: JsonSchema): string {
  if (typeof json.expected === "string") return json.expected;
  if (json.const !== undefined) return show(json.const);
  if (json.enum) return `one of ${json.enum.map(show).join(", ")}`;
  if (json.oneOf) return "an object";
  if (json.anyOf) return [...new Set(json.anyOf.map(describeAllowed))].join(" or ");
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below } = json;
  const range = describeRange(minimum, maximum, above as number, below as number);
  const { minItems = 0, maxItems, maxProperties } = json;
  switch (json.type) {
    case "number":
      return `a number${range}`;
    case "integer":
      return `a whole number${range}`;
    case "boolean":
      return "true or false";
    case "string":
      return json.minLength ? "text that is not empty" : "text";
    case "array":
      if (minItems === maxItems) return `a list of ${minItems}`;
      if (maxItems === undefined) return minItems ? `a list of at least ${minItems}` : "a list";
      return `a list of ${minItems ? `${minItems} to` : "up to"} ${maxItems}`;
    case "object":
      return maxProperties ? `an object of up to ${maxProperties} entries` : "an object";
    default:
      return "a value";
  }
}

export const allowedBy = (schema: Schema): string => describeAllowed(jsonSchemaOf(schema));
