/** From the variants of a specification, with their grids, to the plain list that is run. */
import * as z from "zod";
import type { SettingValue } from "../core/planner.js";
import { type Path, parsePath, show } from "../core/problems.js";
import type { Scene } from "../core/scene.js";
import { unknownName } from "../core/scene-fields.js";
import { Findings } from "../core/validate.js";
import { algorithmsOf, driversOf, NO_PLANNER, storedSettings } from "../planners/catalogue.js";
import { settingsSchema } from "../planners/checkpoint.js";
import { checkSettings, explainUnknown, NO_SETTINGS, takesSetting } from "../planners/settings.js";
import { choosePlanner } from "../runs/choose.js";
import { policyType } from "../runs/policy.js";
import { type CheckedSpec, MAX_VARIANTS, tuneGridSchema } from "./spec.js";

export const variantSchema = z.object({
  /** No two are the same. */
  label: z.string(),
  /** Shared by the variants that differ only in work, which a plot joins with a line. */
  series: z.string(),
  /** As the specification gives them, with `algorithm` and `label` if it does. */
  settings: settingsSchema,
  work: z.number().positive().optional(),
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
const UNNAMED = "scene's planner";

/** What a variant hands to the planner. */
export function plannerSettings({ label, ...settings }: Settings): Settings {
  return settings;
}

/** The settings of the planner that drives `scene` for a variant; undefined if there is none such. */
export function schemaFor(scene: Scene, settings: Settings): z.ZodObject | undefined {
  const { id } = choosePlanner(scene, undefined, plannerSettings(settings));
  if (id === NO_PLANNER || policyType(scene, id)) return NO_SETTINGS;
  return algorithmsOf(scene).get(id)?.settings;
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
function gridOf(entry: object, path: Path, findings: Findings): Settings[] {
  let points: Settings[] = [{}];
  const planner = "algorithm" in entry && { algorithm: entry.algorithm };
  for (const [key, given] of Object.entries({ ...planner, ...entry })) {
    const values: unknown[] = Array.isArray(given) ? given : [given];
    if (values.length === 0 || !values.every((value) => isSetting(value))) {
      const expected = "a number, a text, true or false, or a list of those";
      findings.error([...path, key], `found ${show(given)}; expected ${expected}`);
    } else if (key === "seed") {
      findings.error([...path, key], SHARED_SEEDS);
    } else if (points.length * values.length > MAX_VARIANTS) {
      findings.error(path, `this grid has more than ${MAX_VARIANTS} variants`);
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
function checkPoint(point: Settings, scenes: readonly Scene[], path: Path, findings: Findings) {
  const taken = new Set(["label"]);
  for (const scene of scenes) {
    const schema = schemaFor(scene, point);
    if (!schema) {
      const known = [...driversOf(scene), NO_PLANNER];
      const message = unknownName(String(point.algorithm), known, "a planner");
      const place = scenes.length > 1 ? `in ${show(scene.name)}, ` : "";
      findings.error([...path, "algorithm"], place + message);
      return Object.keys(point);
    }
    const given = takenSettings(schema, point);
    const { id, settings } = choosePlanner(scene, undefined, given);
    const own = new Findings();
    checkSettings(id, schema, settings, own);
    for (const error of own.errors) {
      findings.error([...path, ...parsePath(error.path)], error.message);
    }
    for (const key of Object.keys(policyType(scene, id)?.settings.shape ?? {})) {
      if (!Object.hasOwn(point, key)) continue;
      findings.error([...path, key], SECRET_SETTINGS);
    }
    for (const key of Object.keys(given)) taken.add(key);
  }
  return [...taken];
}

/** A grid over planners may hold settings that only some of them take. */
function readEntry(entry: object, scenes: readonly Scene[], path: Path, findings: Findings) {
  const points = new Map<string, Settings>();
  for (const point of gridOf(entry, path, findings)) {
    const taken = checkPoint(point, scenes, path, findings);
    const kept = Object.fromEntries(Object.entries(point).filter(([key]) => taken.includes(key)));
    points.set(JSON.stringify(kept), kept);
  }
  const kept = [...points.values()];
  const schema = kept.length > 0 && schemaFor(scenes[0], kept[0]);
  for (const key of Object.keys(entry)) {
    if (!schema || findings.errors.length > 0) break;
    if (kept.some((point) => Object.hasOwn(point, key))) continue;
    const { id } = choosePlanner(scenes[0], kept[0].algorithm as string | undefined);
    findings.warn([...path, key], `ignored: ${explainUnknown(id, schema, key)}`);
  }
  return kept;
}

const nameOf = ({ label, algorithm }: Settings): string => String(label || algorithm || UNNAMED);

/** Names each point by its label or planner, and the settings in which it differs from others of that name. */
function describe(points: readonly Settings[], leftOut?: string): string[] {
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
  for (const [index, { tune, ...entry }] of spec.variants.entries()) {
    if (spec.equalWork !== undefined && Array.isArray(entry.walkers)) {
      const message = "equalWork chooses the walkers; give it a list in place of this grid";
      findings.error(["variants", index, "walkers"], message);
    }
    points.push(...readEntry(entry, scenes, ["variants", index], findings));
    while (entries.length < points.length) entries.push(index);
    if (points.length * levels.length > MAX_VARIANTS) {
      findings.error(["variants"], `these make more than ${MAX_VARIANTS} variants`);
      return [];
    }
  }
  const [names, series] = [describe(points), describe(points, "walkers")];
  const variants = points.flatMap((settings, index) =>
    levels.map((work) => ({
      label: levels.length > 1 ? `${names[index]} at ${work}` : names[index],
      series: series[index],
      settings,
      work,
      entry: entries[index],
    })),
  );
  const labels = distinctLabels(variants.map(({ label }) => label));
  return variants.map((variant, index) => ({ ...variant, label: labels[index] }));
}
