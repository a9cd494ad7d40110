/** From the variants of a specification, with their grids, to the plain list that is run. */
import * as z from "zod";
import type { Problem } from "../core/errors.js";
import type { SettingValue } from "../core/planner.js";
import { type Path, parsePath, show } from "../core/problems.js";
import type { Scene } from "../core/scene.js";
import { unknownName } from "../core/scene-fields.js";
import { Findings } from "../core/validate.js";
import { algorithmsOf, driversOf, NO_PLANNER, storedSettings } from "../planners/catalogue.js";
import { settingsSchema } from "../planners/checkpoint.js";
import {
  checkSettings,
  explainUnknown,
  NO_SETTINGS,
  splitSettings,
  takesSetting,
} from "../planners/settings.js";
import { choosePlanner } from "../runs/choose.js";
import {
  CONDITION_KEYS,
  checkConditions,
  conditionsSchema,
  withConditions,
} from "../runs/conditions.js";
import { policyType } from "../runs/policy.js";
import { type CheckedSpec, MAX_VARIANTS, modelsSchema, tuneGridSchema } from "./spec.js";

export const variantSchema = z.object({
  /** No two are the same. */
  label: z.string(),
  /** Shared by the variants that differ only in work, which a plot joins with a line. */
  series: z.string(),
  /** As the specification gives them, with `algorithm` and `label` if it does. */
  settings: settingsSchema,
  work: z.number().positive().optional(),
  models: modelsSchema.optional(),
  /** Only in a tuned variant: the index of the one that it starts from, and the values to try. */
  tunedFrom: z.int().min(0).optional(),
  tune: tuneGridSchema.optional(),
});

export type Variant = z.output<typeof variantSchema>;
export type Settings = Record<string, SettingValue>;
export type TuneGrid = z.output<typeof tuneGridSchema>;

export interface ExpandedVariant extends Variant {
  /** The index of the specification's variant that it comes from. */
  entry: number;
}

export const SHARED_SEEDS = "all variants share their seeds; list them under seeds";
export const SECRET_SETTINGS = "a policy's settings may be secret, so no file supplies them";
export const UNNAMED = "scene's planner";

/** Undefined for a variant that plans on the scene itself, or that has no planner. */
export async function modelsOf(scene: Scene, { models, settings }: Variant) {
  const { id } = choosePlanner(scene, undefined, plannerSettings(settings));
  if (!models || !algorithmsOf(scene).has(id)) return undefined;
  const derived: Scene[] = [];
  for (const changes of models) derived.push((await scene.derive?.(changes)) as Scene);
  return derived;
}

/** What a variant hands to the planner. */
export function plannerSettings({ label, ...settings }: Settings): Settings {
  return settings;
}

/** The run's conditions, and the settings of the planner that drives `scene`; undefined if there is none such. */
export function schemaFor(scene: Scene, settings: Settings): z.ZodObject | undefined {
  const { id } = choosePlanner(scene, undefined, plannerSettings(settings));
  if (id === NO_PLANNER || policyType(scene, id)) return conditionsSchema;
  const own = algorithmsOf(scene).get(id)?.settings;
  return own && withConditions(own);
}

/**
 * The variant with those settings of a finished trial that it would not get today. A release may
 * change a default, and a resumed experiment must not pool two planners under one name.
 */
export function asItWasRun(scene: Scene, variant: Variant, used: Settings): Variant {
  const isSamePlanner = choosePlanner(scene, undefined, variant.settings).id === used.algorithm;
  const named = isSamePlanner
    ? variant.settings
    : { ...variant.settings, algorithm: used.algorithm };
  const schema = schemaFor(scene, named) ?? NO_SETTINGS;
  const given = takenSettings(schema, plannerSettings(named));
  const { id, settings } = choosePlanner(scene, undefined, given);
  const today = checkSettings(id, schema, settings, new Findings()).settings;
  const fitted = variant.work ? ["walkers", "elites"] : [];
  const changed = Object.entries(storedSettings(scene, id, used)).filter(
    ([key, value]) => key in today && today[key] !== value && !fitted.includes(key),
  );
  return { ...variant, settings: { ...named, ...Object.fromEntries(changed) } };
}

/** Numbers the repeats: "a", "a (2)". */
export function distinctLabels(labels: readonly string[]): string[] {
  const taken = new Set<string>();
  return labels.map((label) => {
    let distinct = label;
    for (let copy = 2; taken.has(distinct); copy++) distinct = `${label} (${copy})`;
    taken.add(distinct);
    return distinct;
  });
}

/** Every combination of the lists in an entry. The planner varies slowest, the last list fastest. */
function gridOf(entry: object, findings: Findings): Settings[] {
  let points: Settings[] = [{}];
  const planner = "algorithm" in entry && { algorithm: entry.algorithm };
  for (const [key, given] of Object.entries({ ...planner, ...entry })) {
    const values: unknown[] = Array.isArray(given) ? given : [given];
    if (values.length === 0 || !values.every((value) => isSetting(value))) {
      const expected = "a number, a text, true or false, or a list of those";
      findings.error([key], `found ${show(given)}; expected ${expected}`);
    } else if (key === "seed") {
      findings.error([key], SHARED_SEEDS);
    } else if (points.length * values.length > MAX_VARIANTS) {
      findings.error([], `this grid has more than ${MAX_VARIANTS} variants`);
      return [];
    } else {
      points = points.flatMap((point) => values.map((value) => ({ ...point, [key]: value })));
    }
  }
  return points;
}

const isSetting = (value: unknown): value is SettingValue =>
  ["number", "boolean", "string"].includes(typeof value);

/** Only those that this planner takes. */
export function takenSettings(schema: z.ZodObject, settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => takesSetting(schema, key)));
}

/** Checks a point of a grid on every scene, and returns the keys that some planner has a use for. */
function checkPoint(point: Settings, scenes: readonly Scene[], findings: Findings) {
  const taken = new Set(["label"]);
  for (const scene of scenes) {
    const schema = schemaFor(scene, point);
    if (!schema) {
      const known = [...driversOf(scene), NO_PLANNER];
      const message = unknownName(String(point.algorithm), known, "a planner");
      const place = scenes.length > 1 ? `in ${show(scene.name)}, ` : "";
      findings.error(["algorithm"], place + message);
      return Object.keys(point);
    }
    const given = takenSettings(schema, point);
    const { id, settings } = choosePlanner(scene, undefined, given);
    const own = new Findings();
    checkSettings(id, schema, settings, own);
    const declared = algorithmsOf(scene).get(id)?.settings ?? NO_SETTINGS;
    checkConditions(scene, splitSettings(declared, given, CONDITION_KEYS)[0], own);
    for (const error of own.errors) {
      findings.error(parsePath(error.path), error.message);
    }
    for (const key of Object.keys(policyType(scene, id)?.settings.shape ?? {})) {
      if (!Object.hasOwn(point, key)) continue;
      findings.error([key], SECRET_SETTINGS);
    }
    for (const key of Object.keys(given)) taken.add(key);
  }
  return [...taken];
}

/** A grid over planners may hold settings that only some of them take. */
function readEntry(entry: object, scenes: readonly Scene[], findings: Findings) {
  const points = new Map<string, Settings>();
  for (const point of gridOf(entry, findings)) {
    const taken = checkPoint(point, scenes, findings);
    const kept = Object.fromEntries(Object.entries(point).filter(([key]) => taken.includes(key)));
    points.set(JSON.stringify(kept), kept);
  }
  const kept = [...points.values()];
  const schema = kept.length > 0 && schemaFor(scenes[0], kept[0]);
  for (const key of Object.keys(entry)) {
    if (!schema || findings.errors.length > 0) break;
    if (kept.some((point) => Object.hasOwn(point, key))) continue;
    const { id } = choosePlanner(scenes[0], kept[0].algorithm as string | undefined);
    findings.warn([key], `ignored: ${explainUnknown(id, schema, key)}`);
  }
  return kept;
}

/** An entry with those of the specification's conditions that it lacks. Their faults are told once, where they stand. */
function readWithConditions(
  { conditions, jitter }: CheckedSpec,
  entry: object,
  scenes: readonly Scene[],
  path: Path,
  findings: Findings,
): Settings[] {
  const shared = Object.entries({ jitter, ...conditions }).filter(([key, value]) => {
    if (CONDITION_KEYS.includes(key)) return value != null && !Object.hasOwn(entry, key);
    findings.error(["conditions", key], unknownName(key, CONDITION_KEYS, "a condition"));
    return false;
  });
  const own = new Findings();
  const points = readEntry({ ...entry, ...Object.fromEntries(shared) }, scenes, own);
  const place = (problem: Problem): Path => {
    const within = parsePath(problem.path);
    return [...(shared.some(([key]) => key === within[0]) ? ["conditions"] : path), ...within];
  };
  for (const problem of own.errors) findings.error(place(problem), problem.message);
  for (const problem of own.warnings) findings.warn(place(problem), problem.message);
  return points;
}

const nameOf = ({ label, algorithm }: Settings): string => String(label || algorithm || UNNAMED);

/** Names each point by its label or planner, and the settings in which it differs from others of that name. */
export function nameSettings(points: readonly Settings[], leftOut?: string): string[] {
  return points.map((point) => {
    const sameName = points.filter((other) => nameOf(other) === nameOf(point));
    const differences = Object.entries(point)
      .filter(([key, value]) => key !== leftOut && sameName.some((other) => other[key] !== value))
      .map(([key, value]) => (key === "algorithm" ? value : `${key}=${value}`));
    return [nameOf(point), ...differences].join(" ");
  });
}

/** The result is only meaningful if `findings` gained no error. */
export function expandVariants(
  spec: CheckedSpec,
  scenes: readonly Scene[],
  findings: Findings,
): ExpandedVariant[] {
  const levels = [spec.equalWork].flat();
  const points: Settings[] = [];
  const entries: number[] = [];
  for (const [index, { tune, models, ...entry }] of spec.variants.entries()) {
    if (spec.equalWork !== undefined && Array.isArray(entry.walkers)) {
      const message = "equalWork chooses the walkers; give it a list in place of this grid";
      findings.error(["variants", index, "walkers"], message);
    }
    points.push(...readWithConditions(spec, entry, scenes, ["variants", index], findings));
    while (entries.length < points.length) entries.push(index);
    if (points.length * levels.length > MAX_VARIANTS) {
      findings.error(["variants"], `these make more than ${MAX_VARIANTS} variants`);
      return [];
    }
  }
  const [names, series] = [nameSettings(points), nameSettings(points, "walkers")];
  const variants = points.flatMap((settings, index) =>
    levels.map((work) => ({
      label: levels.length > 1 ? `${names[index]} at ${work}` : names[index],
      series: series[index],
      settings,
      work,
      models: spec.variants[entries[index]].models,
      entry: entries[index],
    })),
  );
  const labels = distinctLabels(variants.map(({ label }) => label));
  return variants.map((variant, index) => ({ ...variant, label: labels[index] }));
}
