/** One input of a form, and how its text is read. */
import type { Setting, SettingValue } from "worldfork";
import { fieldOf, validate } from "#lab-support";
import { sentence } from "./format.js";

/** Text by field key, as it was typed and as the address holds it. Only what differs is here. */
export type Changes = Readonly<Record<string, string>>;

export interface Field extends Setting {
  key: string;
  unit?: string;
  /** What to show for each of `options`. */
  labels?: Readonly<Record<string, string>>;
  slider?: boolean;
  /** The ends of a slider under its text box, which also takes numbers beyond them. */
  span?: readonly [low: number, high: number];
}

/** Reads text by the same rules as `--set`. After an error, the value is the default. */
export function readField(field: Field, changes: Changes): { value: SettingValue; error?: string } {
  if (!Object.hasOwn(changes, field.key)) return { value: field.default };
  const text = changes[field.key].trim();
  if (text === String(field.default)) return { value: field.default };
  const { value, errors } = validate(fieldOf(field.key, field), text);
  if (errors.length === 0) return { value: value as SettingValue };
  return { value: field.default, error: sentence(errors[0].message.replace('""', "nothing")) };
}

export function changedKeys(a: Changes, b: Changes): string[] {
  return Object.keys({ ...a, ...b }).filter((key) => a[key] !== b[key]);
}

export function pick(changes: Changes, keep: (key: string, text: string) => boolean): Changes {
  return Object.fromEntries(Object.entries(changes).filter(([key, text]) => keep(key, text)));
}
