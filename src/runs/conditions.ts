/**
 * How a run falls short of the ideal: where it starts, what its planner sees and believes, and what
 * its world does with an action. These are settings beside the planner's, so that `--set`, the grids
 * of experiments and the Lab's forms all have them.
 */
import * as z from "zod";
import { MAX_NOISE } from "../core/batch.js";
import { QUANTITIES, type Quantity } from "../core/factors.js";
import { flagField } from "../core/fields.js";
import type { SettingValue } from "../core/planner.js";
import { problemsError } from "../core/problems.js";
import type { Scene } from "../core/scene.js";
import { Findings, validate } from "../core/validate.js";
import { MAX_MODELS, riskFields } from "../planners/objective/settings.js";
import { real, whole } from "../planners/settings.js";
import { drawModels, type FactorRange, type ModelRanges, rangeFault } from "./models.js";

const MAX_DELAY = 1000;

const modelKey = <Name extends Quantity>(name: Name) => `model_${name}` as const;

const factorField = (name: Quantity) =>
  z
    .union([z.number(), z.string()])
    .meta({
      title: `Model's ${name}`,
      expected: "a factor or a range",
      description: `A factor on the ${name} that the planner believes in, such as 1.3, or a range to draw from, such as 0.7..1.3.`,
    })
    .optional();

const factorFields = Object.fromEntries(
  QUANTITIES.map((name) => [modelKey(name), factorField(name)]),
) as Record<`model_${Quantity}`, ReturnType<typeof factorField>>;

/** Those that need no planner. */
export const worldFields = {
  jitter: flagField({
    title: "Varied start",
    description: "Whether the seed varies the start. By default the scene decides.",
  }).optional(),
  state_noise: real(0, 0, MAX_NOISE, {
    title: "State noise",
    description:
      "Standard deviation of the errors in the state that the planner sees: m, rad, m/s and rad/s.",
  }),
  action_noise: real(0, 0, 2, {
    title: "Action noise",
    description: "Standard deviation of the errors in each action; 1 is half a channel's range.",
  }),
  delay_frames: whole(0, 0, MAX_DELAY, {
    title: "Delay",
    description: "Frames from choosing an action until the world gets it.",
  }),
};

export const conditionsSchema = z.object({
  ...worldFields,
  ...factorFields,
  model_spread: real(0, 0, 0.9, {
    title: "Models' spread",
    description:
      "Widens each factor that is given by this share to both sides. With none given, it widens all from 1.",
  }),
  model_count: whole(0, 0, MAX_MODELS, {
    title: "Models",
    description: "Models to draw. 0 draws 4 if there is a range, and else 1.",
  }),
  ...riskFields,
});

export const CONDITION_KEYS = Object.keys(conditionsSchema.shape);

/** A planner's settings and the conditions, as one schema. Where both have a key, it is the planner's. */
export function withConditions(own: z.ZodObject): z.ZodObject {
  const added = Object.entries(conditionsSchema.shape).filter(([key]) => !(key in own.shape));
  // Extending the planner's schema keeps its checks across fields.
  return own.safeExtend(Object.fromEntries(added));
}

/** Only those that are not at their defaults. */
export type Conditions = Partial<z.output<typeof conditionsSchema>>;

const DEFAULTS: Record<string, SettingValue | undefined> = conditionsSchema.parse({});

/** "1.3" or "0.7..1.3". Any other text stays as it is, for the message about it. */
function readRange(given: number | string, spread: number): FactorRange | string {
  const ends = String(given).split("..");
  const [low, high = low] = ends.map((end) => (end.trim() ? Number(end) : Number.NaN));
  if (ends.length > 2 || Number.isNaN(low + high)) return String(given);
  return [low * (1 - spread), high * (1 + spread)];
}

/** `[0.7, 1.3]`, as `drawModels` takes a range, becomes the text that files and forms hold. */
export function withRangesAsText(given: Record<string, unknown>): Record<string, unknown> {
  const asText = ([key, value]: [string, unknown]) => [
    key,
    key in factorFields && Array.isArray(value) ? value.join("..") : value,
  ];
  return Object.fromEntries(Object.entries(given).map(asText));
}

function rangesOf(scene: Scene, conditions: Conditions): [Quantity, FactorRange | string][] {
  const { model_spread: spread = 0 } = conditions;
  const named = QUANTITIES.filter((name) => conditions[modelKey(name)] !== undefined);
  const varied = named.length === 0 && spread > 0 ? (scene.quantities ?? []) : named;
  return varied.map((name) => [name, readRange(conditions[modelKey(name)] ?? 1, spread)]);
}

/** The result is only meaningful if `findings` gained no error. */
export function checkConditions(scene: Scene, given: object, findings: Findings): Conditions {
  const all = Object.entries(validate(conditionsSchema, given, findings).value);
  // An empty field of a form is no factor.
  const set = all.filter(([key, value]) => value !== DEFAULTS[key] && value !== "");
  const conditions: Conditions = Object.fromEntries(set);
  const ranges = rangesOf(scene, conditions);
  for (const [name, range] of ranges) {
    const fault = rangeFault(scene, name, range);
    const example = typeof range === "string" ? ", such as 1.3 or 0.7..1.3" : "";
    if (fault) findings.error([modelKey(name)], fault + example);
  }
  if (conditions.model_count && ranges.length === 0) {
    findings.error(["model_count"], "there is nothing to draw; also give a range or model_spread");
  }
  return conditions;
}

export function requireConditions(scene: Scene, given: object): Conditions {
  const findings = new Findings();
  const conditions = checkConditions(scene, given, findings);
  if (findings.errors.length === 0) return conditions;
  throw problemsError("INVALID_SETTINGS", "The setup of the run", findings.errors);
}

/** Whether the world may get another action than the one chosen. */
export function changesActions({ action_noise, delay_frames }: Conditions = {}): boolean {
  return Boolean(action_noise || delay_frames);
}

/** For a run that plans on no model. */
export function withoutModels(conditions: Conditions): Conditions {
  return Object.fromEntries(Object.entries(conditions).filter(([key]) => key in worldFields));
}

/** What to plan on: draws from each given model or from the scene, or else just the given ones. */
export async function modelsFor(
  scene: Scene,
  given: readonly Scene[],
  conditions: Conditions,
  seed: number,
): Promise<readonly Scene[]> {
  const ranges = rangesOf(scene, conditions);
  if (ranges.length === 0) return given;
  const models: Scene[] = [];
  for (const [index, base] of (given.length > 0 ? given : [scene]).entries()) {
    const options = { count: conditions.model_count, seed: (seed + index) >>> 0 };
    models.push(...(await drawModels(base, Object.fromEntries(ranges) as ModelRanges, options)));
  }
  return models;
}
