/** Checks what a specification asks to tune, and gives each such variant a tuned twin. */
import type * as z from "zod";
import type { SettingValue } from "../core/planner.js";
import { type Path, parsePath, show } from "../core/problems.js";
import type { Scene } from "../core/scene.js";
import { Findings, validate } from "../core/validate.js";
import { explainUnknown, NO_SETTINGS } from "../planners/settings.js";
import { choosePlanner } from "../runs/choose.js";
import { policyType } from "../runs/policy.js";
import { candidatesOf, effectiveSettings } from "./candidates.js";
import { type CheckedSpec, MAX_TRIALS, MAX_VARIANTS, seedsOf } from "./spec.js";
import {
  distinctLabels,
  type ExpandedVariant,
  SECRET_SETTINGS,
  type Settings,
  SHARED_SEEDS,
  schemaFor,
  type TuneGrid,
  type Variant,
} from "./variants.js";

const tunePath = (entry: number): Path => ["variants", entry, "tune"];

const plannerOf = (scene: Scene, { algorithm }: Settings): string =>
  choosePlanner(scene, algorithm as string | undefined).id;

function whyNotTunable(key: string, scene: Scene, { settings, work }: Variant): string | undefined {
  if (key === "seed") return SHARED_SEEDS;
  if (key === "algorithm" || key === "label") return "only a planner's settings can be tuned";
  if (key === "walkers" && work) return "equalWork chooses the walkers, so they cannot be tuned";
  const secret = policyType(scene, plannerOf(scene, settings))?.settings.shape ?? {};
  return Object.hasOwn(secret, key) ? SECRET_SETTINGS : undefined;
}

/** The part of an entry's `tune` that this variant's planner knows, each value checked and listed once. */
function readGrid(
  tune: TuneGrid,
  variant: ExpandedVariant,
  scenes: readonly Scene[],
  findings: Findings,
): TuneGrid {
  const grid = new Map<string, SettingValue[]>();
  for (const scene of scenes) {
    const { shape }: z.ZodObject = schemaFor(scene, variant.settings) ?? NO_SETTINGS;
    for (const [key, values] of Object.entries(tune)) {
      const path = [...tunePath(variant.entry), key];
      const refusal = whyNotTunable(key, scene, variant);
      if (refusal) findings.error(path, refusal);
      if (refusal || !Object.hasOwn(shape, key)) continue;
      const checked = values.map((given, index) => {
        const { value, errors } = validate(shape[key], given);
        for (const { message } of errors) findings.error([...path, index], message);
        return value as SettingValue;
      });
      grid.set(key, [...new Set(checked)]);
    }
  }
  return Object.fromEntries(grid);
}

/** Values that are sound alone may not go together, as with more elites than walkers. */
function checkCandidates(
  candidates: readonly Settings[],
  { settings, entry }: ExpandedVariant,
  scene: Scene,
  findings: Findings,
): void {
  for (const candidate of candidates) {
    const own = new Findings();
    effectiveSettings(scene, { ...settings, ...candidate }, own);
    for (const { path, message } of own.errors) {
      findings.error(
        [...tunePath(entry), ...parsePath(path)],
        `in ${show(scene.name)}, ${message}`,
      );
    }
  }
}

/** In a grid over planners, a key is in use if any of them knows it. */
function warnOfUnusedKeys(
  spec: CheckedSpec,
  expanded: readonly ExpandedVariant[],
  grids: readonly TuneGrid[],
  scene: Scene,
  findings: Findings,
): void {
  for (const [entry, { tune = {} }] of spec.variants.entries()) {
    const members = expanded.flatMap((variant, index) => (variant.entry === entry ? index : []));
    const { settings } = expanded[members[0]];
    for (const key of Object.keys(tune)) {
      if (members.some((index) => Object.hasOwn(grids[index], key))) continue;
      const schema = schemaFor(scene, settings) ?? NO_SETTINGS;
      const reason = explainUnknown(plannerOf(scene, settings), schema, key);
      findings.warn([...tunePath(entry), key], `ignored: ${reason}`);
    }
  }
}

/** The result is only meaningful if `findings` gained no error. */
export function addTunedVariants(
  spec: CheckedSpec,
  expanded: readonly ExpandedVariant[],
  scenes: readonly Scene[],
  findings: Findings,
): Variant[] {
  const { tuning } = spec;
  const variants: Variant[] = [];
  const grids = expanded.map((variant) =>
    readGrid(spec.variants[variant.entry].tune ?? {}, variant, scenes, findings),
  );
  const isTuned = (grid: TuneGrid): boolean => Object.keys(grid).length > 0;
  if (expanded.length + grids.filter(isTuned).length > MAX_VARIANTS) {
    findings.error(["variants"], `with the tuned ones, these make more than ${MAX_VARIANTS}`);
  }
  const seeds = seedsOf(spec).length;
  let trials = scenes.length * expanded.length * seeds;
  for (const [index, { entry, ...variant }] of expanded.entries()) {
    const tunedFrom = variants.push(variant) - 1;
    const tune = grids[index];
    if (!tuning || !isTuned(tune) || findings.errors.length > 0) continue;
    const [label, series] = [variant.label, variant.series].map((name) => `${name}, tuned`);
    variants.push({ ...variant, label, series, tunedFrom, tune });
    for (const scene of scenes) {
      const candidates = candidatesOf(scene, variant.settings, tune, tuning.candidates);
      checkCandidates(candidates, expanded[index], scene, findings);
      trials += candidates.length * seedsOf(tuning).length + seeds;
    }
    if (trials > MAX_TRIALS) {
      findings.error(["tuning"], `with tuning, the trials pass the limit of ${MAX_TRIALS}`);
    }
  }
  if (findings.errors.length === 0) warnOfUnusedKeys(spec, expanded, grids, scenes[0], findings);
  const labels = distinctLabels(variants.map(({ label }) => label));
  return variants.map((variant, index) => ({ ...variant, label: labels[index] }));
}
