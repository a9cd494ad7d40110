/** Each setting is declared once, as a Zod field. Checks, forms and docs all read from there. */
import * as z from "zod";
import { MAX_FRAMES, MAX_THREADS, MAX_WORLDS } from "../core/batch.js";
import { type About, flagField, numberField, wholeField } from "../core/fields.js";
import type { Setting, SettingValue } from "../core/planner.js";
import { nearestName, problemsError, show } from "../core/problems.js";
import { Findings, isRecord, validate } from "../core/validate.js";

export const MAX_HORIZON = 4096;

interface AboutSetting extends About {
  common?: boolean;
}

export const whole = (value: number, low: number, high: number, about: AboutSetting) =>
  wholeField(low, high, about).default(value);

export const real = (value: number, low: number, high: number, about: AboutSetting) =>
  numberField(low, high, about).default(value);

export const flag = (value: boolean, about: AboutSetting) => flagField(about).default(value);

/** The first option is the default. */
export const choice = <const T extends string>(
  options: readonly [T, ...T[]],
  about: AboutSetting,
) =>
  z
    .literal(options)
    .meta({ ...about })
    .default(options[0] as z.util.NoUndefined<T>);

export const walkers = whole(128, 1, MAX_WORLDS, {
  title: "Walkers",
  description: "Futures that the planner tries side by side.",
  common: true,
});

export const horizon = whole(16, 1, MAX_HORIZON, {
  title: "Horizon",
  description: "Actions that the planner looks ahead.",
  common: true,
});

export const frames = whole(6, 1, MAX_FRAMES, {
  title: "Frames per action",
  description: "Frames that each action is held for.",
  common: true,
});

export const recording = whole(2, 0, 2, {
  title: "Search tree",
  description: "0 keeps no tree, 1 the branches of present walkers and elites, 2 every branch.",
});

const searchIterations = whole(3, 1, 128, {
  title: "Rounds",
  description: "Rounds of sampling in each decision.",
  common: true,
});

const discount = real(0.97, 0.5, 1, {
  title: "Discount",
  description: "Each action's reward counts this much of the one before, so sooner is better.",
  common: true,
});

const pessimism = real(0, 0, 1000, {
  title: "Pessimism",
  description: "If a future ends losing reward, count that loss for this many more actions.",
});

const tail = choice(["repeat", "neutral"], {
  title: "End of a plan",
  description:
    "What fills the last step when a plan moves up: its last action, or the neutral one.",
});

/** Of every planner that scores whole action sequences, round after round. */
export const sequenceFields = {
  walkers,
  horizon,
  frames,
  search_iterations: searchIterations,
  discount,
  pessimism,
  tail,
};

/** Every planner takes these. They do not shape the search, so checkpoints ignore them. */
const GENERAL = z.object({
  threads: whole(1, 1, MAX_THREADS, { title: "Threads", description: "Threads to use at most." }),
  seed: whole(7, 0, 0xffffffff, { title: "Seed", description: "For a decision that names none." }),
  // Scenes and experiment files give these to every planner, so one that has no use for them lets them pass.
  algorithm: z.string().optional(),
  walkers,
  horizon,
  frames,
  recording,
  tail,
});

export const NO_SETTINGS = z.object({});

export interface CheckedSettings {
  threads: number;
  seed: number;
  settings: Record<string, SettingValue>;
}

/** Whether a planner with this schema takes the key, if only to ignore it. */
export function takesSetting(schema: z.ZodObject, key: string): boolean {
  return Object.hasOwn(schema.shape, key) || Object.hasOwn(GENERAL.shape, key);
}

/** Takes `keys` out of the settings, except those that the planner has declared as its own. */
export function splitSettings(
  schema: z.ZodObject,
  settings: Readonly<Record<string, unknown>>,
  keys: readonly string[],
): [taken: Record<string, unknown>, rest: Record<string, unknown>] {
  const isTaken = ([key]: [string, unknown]) => keys.includes(key) && !(key in schema.shape);
  const entries = Object.entries(settings);
  const rest = entries.filter((entry) => !isTaken(entry));
  return [Object.fromEntries(entries.filter(isTaken)), Object.fromEntries(rest)];
}

export function explainUnknown(id: string, schema: z.ZodObject, key: string): string {
  const nearest = nearestName(key, Object.keys(schema.shape));
  return `${id} has no such setting${nearest ? `; the nearest is "${nearest}"` : ""}`;
}

/** The result is only meaningful if `findings` gained no error. */
export function checkSettings(
  id: string,
  schema: z.ZodObject,
  given: unknown,
  findings: Findings,
): CheckedSettings {
  if (!isRecord(given)) findings.error([], `found ${show(given)}; expected an object`);
  const own: [string, unknown][] = [];
  const general: [string, unknown][] = [];
  for (const [key, value] of Object.entries(isRecord(given) ? given : {})) {
    if (!takesSetting(schema, key)) findings.error([key], explainUnknown(id, schema, key));
    else (Object.hasOwn(schema.shape, key) ? own : general).push([key, value]);
  }
  const { threads, seed } = validate(GENERAL, Object.fromEntries(general), findings).value;
  const settings = validate(schema, Object.fromEntries(own), findings).value;
  return { threads, seed, settings: settings as Record<string, SettingValue> };
}

export function requireSettings(id: string, schema: z.ZodObject, given: unknown): CheckedSettings {
  const findings = new Findings();
  const checked = checkSettings(id, schema, given, findings);
  if (findings.errors.length === 0) return checked;
  throw problemsError("INVALID_SETTINGS", `The setup of planner ${show(id)}`, findings.errors);
}

/** What a form shows of one field. Where the schema has no default, a blank of its type stands in. */
export function describeField(field: z.core.$ZodType): Setting {
  const json = z.toJSONSchema(field, { io: "input" });
  const blank = { boolean: false, integer: 0, number: 0 }[String(json.type)] ?? "";
  const setting = {
    title: json.title,
    description: json.description,
    default: json.default ?? blank,
    min: json.minimum,
    max: json.maximum,
    integer: json.type === "integer" || undefined,
    options: json.enum,
    common: json.common,
  };
  const given = Object.entries(setting).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given) as unknown as Setting;
}

export function describeSettings({ shape }: z.ZodObject): Record<string, Setting> {
  return Object.fromEntries(Object.keys(shape).map((key) => [key, describeField(shape[key])]));
}

/** The reverse of `describeField`, for one setting of a plugin. */
export function fieldOf(key: string, setting: Setting): z.ZodDefault {
  const { default: value, title = key, description = "", common, min, max, options } = setting;
  let field: z.ZodType = options ? z.enum(options) : z.string();
  if (typeof value === "boolean") field = z.boolean();
  if (typeof value === "number") {
    let number: z.ZodNumber = setting.integer ? z.int() : z.number();
    if (min !== undefined) number = number.min(min);
    field = max === undefined ? number : number.max(max);
  }
  return field.meta({ title, description, common }).default(value);
}
