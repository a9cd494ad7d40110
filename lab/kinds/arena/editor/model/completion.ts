/** What may be typed at a place in a scene's text, by its JSON Schema. */
import { findNodeAtLocation, getLocation, getNodeValue, parseTree } from "jsonc-parser";
import type * as z from "zod";
import { describeAllowed, isRecord, type Path } from "#lab-support";
import { valueAt } from "./values.js";

export type Schema = z.core.JSONSchema.JSONSchema;

export interface Suggestion {
  /** As JSON, so a key or a text is in quotes. */
  label: string;
  isKey: boolean;
  detail?: string;
  info?: string;
}

/** The plain schemas behind references and unions. Of a union, those that fit the tags in `json`. */
function alternatives(schema: unknown, root: Schema, json?: unknown): Schema[] {
  if (!isRecord(schema)) return [];
  const { $ref, anyOf, oneOf, allOf } = schema as Schema;
  if ($ref) return alternatives(valueAt(root, $ref.split("/").slice(1)), root, json);
  const options = (anyOf ?? oneOf ?? allOf)?.flatMap((option) => alternatives(option, root, json));
  const fitting = options?.filter(({ properties = {} }) =>
    Object.entries(properties).every(([key, field]) => {
      const [tag, tags] = [valueAt(json, [key]), fixedValues(field as Schema)];
      return typeof tag !== "string" || tags.length === 0 || tags.includes(tag);
    }),
  );
  return (fitting?.length ? fitting : options) ?? [schema as Schema];
}

function fixedValues(schema: Schema): unknown[] {
  return schema.enum ?? (schema.const === undefined ? [] : [schema.const]);
}

function childOf({ items, properties, additionalProperties }: Schema, step: string | number) {
  if (typeof step === "number") return Array.isArray(items) ? items[step] : items;
  return valueAt(properties, [step]) ?? additionalProperties;
}

function schemasAt(root: Schema, json: unknown, path: Path): Schema[] {
  return path.reduce(
    (schemas, step, depth) =>
      schemas.flatMap((schema) =>
        alternatives(childOf(schema, step), root, valueAt(json, path.slice(0, depth + 1))),
      ),
    alternatives(root, root),
  );
}

export function suggest(root: Schema, text: string, offset: number): Suggestion[] {
  const { path, isAtPropertyKey } = getLocation(text, offset);
  const tree = parseTree(text);
  const json = tree && getNodeValue(tree);
  const parent = path.slice(0, -1);
  let found: Suggestion[];
  if (isAtPropertyKey) {
    const members = (tree && findNodeAtLocation(tree, parent)?.children) ?? [];
    const taken = members.map(({ children }) => children?.[0].value);
    found = schemasAt(root, json, parent)
      .flatMap(({ properties = {} }) => Object.entries(properties as Record<string, Schema>))
      .filter(([key, field]) => !field.not && (key === path.at(-1) || !taken.includes(key)))
      .map(([key, field]) => ({
        label: JSON.stringify(key),
        isKey: true,
        detail: field.title,
        info: `${field.description ?? ""} Takes ${describeAllowed(field)}.`
          .replaceAll("`", "")
          .trim(),
      }));
  } else {
    const types = ["agent_type", "extends"].includes(String(path.at(-1))) && json?.agent_types;
    const values = schemasAt(root, undefined, path).flatMap((schema) => {
      if (schema.type === "boolean") return [true, false];
      return [...fixedValues(schema), ...(schema.default === undefined ? [] : [schema.default])];
    });
    found = [...Object.keys(types || {}), ...values].map((value) => ({
      label: JSON.stringify(value),
      isKey: false,
    }));
  }
  return [...new Map(found.map((suggestion) => [suggestion.label, suggestion])).values()];
}
