/** A run is a scene and some changes to it. Each change belongs to a field of a form. */
import type { Setting } from "worldfork";
import type { SettingValue } from "#lib/core/planner.js";
import { validate } from "#lib/core/validate.js";
import { fieldOf } from "#lib/planners/settings.js";

export type Json = Record<string, unknown>;

/** Text by field key, as it was typed and as the address holds it. Only what differs is here. */
export type Changes = Readonly<Record<string, string>>;

/** `default` is the value that the scene gives it. */
export interface Field extends Setting {
  /** `scene.…` and `reward.…` change the scene, and `set.…` the planner. */
  key: string;
  panel: "setup" | "controller" | "rewards";
  /** The heading that it stands under. */
  group: string;
  /** What to show for each of `options`. */
  labels?: Readonly<Record<string, string>>;
  slider?: boolean;
  /** Puts a value into a copy of the scene's JSON, or returns a new one. */
  write?(source: Json, value: SettingValue): Json | undefined;
  /** Whether it is written after the others, as a count of bodies is after their shapes. */
  last?: boolean;
}

export interface Reading {
  value: SettingValue;
  error?: string;
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/** Reads text by the same rules as `--set`. After an error, the value is the default. */
export function readField(field: Field, changes: Changes): Reading {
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

export const changesScene = (key: string): boolean => /^(scene|reward)\./.test(key);

/** Writes a key of one of the scene's objects. */
export function writeInto(parent: string, key: string): Field["write"] {
  return (source, value) => ({
    ...source,
    [parent]: { ...(source[parent] as Json), [key]: value },
  });
}
