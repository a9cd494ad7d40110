/** Shows that no setting of a schema is idle. */
import { expect } from "vitest";
import * as z from "zod";

/** Another value that a field allows. */
function alter(value, field) {
  if (typeof value === "boolean") return !value;
  if (field.enum) return field.enum.find((choice) => choice !== value);
  if (Array.isArray(value)) return value.map((item) => alter(item, {}));
  if (field.type === "integer") return value + 1;
  const lower = value === 0 ? 0.2 : 0.7 * value;
  return lower >= (field.minimum ?? -Infinity) ? lower : 1.3 * value;
}

function* changesOf(json, base, path, given) {
  const { properties } =
    json.oneOf?.find((option) => option.properties.kind.const === base.kind) ?? json;
  for (const [key, field] of Object.entries(properties)) {
    const name = [...path, key].join(".");
    if (field.const !== undefined || given[name] === null) continue;
    if (name in given) yield [name, { ...base, [key]: given[name] }];
    else if (field.properties || field.oneOf) {
      for (const [inner, value] of changesOf(field, base[key], [...path, key], given))
        yield [inner, { ...base, [key]: value }];
    } else yield [name, { ...base, [key]: alter(base[key], field) }];
  }
}

/**
 * Changes each field of `description` in turn, and expects `outcome` to change with it. `given` holds
 * the other values that cannot be guessed, by path, and null for a field that is tested elsewhere.
 */
export async function expectEverySettingToCount(schema, description, outcome, given = {}) {
  const base = schema.parse(description);
  const usual = JSON.stringify(await outcome(base));
  expect(JSON.stringify(await outcome(base))).toBe(usual);
  const idle = [];
  for (const [name, changed] of changesOf(
    z.toJSONSchema(schema, { io: "input" }),
    base,
    [],
    given,
  )) {
    if (JSON.stringify(await outcome(changed)) === usual) idle.push(name);
  }
  expect(idle).toEqual([]);
}
