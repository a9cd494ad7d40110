/** `report.json`. Apart from its timings, it follows from the design alone. */
import * as z from "zod";
import { WorldforkError } from "../../core/errors.js";
import { formatPath, type Path } from "../../core/problems.js";
import { isRecord } from "../../core/validate.js";
import { type Design, designSchema } from "../design.js";
import { seedsOf } from "../spec.js";
import { type Ending, storedOutcomeSchema } from "../trial.js";
import { type NumberedTrial, scoredTrials, type Tuning, tuningSchema } from "../tuning.js";
import { type Analysis, analyse, type TrialResult } from "./summary.js";

const VERSION = 1;

export interface Report extends Design, Analysis {
  version: typeof VERSION;
  /** The first of `scenes`. */
  scene: Design["scenes"][number];
  /** In scene, variant, seed order. */
  results: TrialResult[];
  perScene: ({ scene: string } & Analysis)[];
  /** Only if a variant was tuned. In scene, variant order. */
  tuning?: Tuning[];
}

export const recordingPath = (index: number): string => `recordings/trial-${index}.wfr`;

export function resultOf(
  design: Design,
  trial: NumberedTrial,
  ending: Ending,
  isRecorded = design.spec.record,
): TrialResult {
  const { sceneIndex, variantIndex, seed, index, changes } = trial;
  const { name: scene, goal } = design.tasks[sceneIndex];
  const { label: variant, settings } = design.variants[variantIndex];
  const identity = { scene, sceneIndex, variant, variantIndex, seed, goal };
  if ("error" in ending)
    return { ...identity, settings: { ...settings, ...changes }, error: ending.error };
  return { ...identity, ...ending, ...(isRecorded && { recording: recordingPath(index) }) };
}

/** `endings` are in the order of `results`. */
export function createReport(design: Design, endings: readonly Ending[], tuning: Tuning[]): Report {
  const { engine, spec, scenes, tasks, variants, plugins } = design;
  const trials = scoredTrials(design, tuning);
  const results = trials.map((trial, at) => resultOf(design, trial, endings[at]));
  const each = results.length / tasks.length;
  const seeds = each / variants.length;
  const variantsIn = (sceneIndex: number) =>
    variants.map((variant, at) => {
      const { changes } = trials[sceneIndex * each + at * seeds];
      return { ...variant, settings: { ...variant.settings, ...changes } };
    });
  return {
    ...{ version: VERSION, engine, spec, plugins, tasks, variants },
    ...analyse(variants, results),
    perScene: tasks.map(({ name }, index) => ({
      scene: name,
      ...analyse(variantsIn(index), results.slice(index * each, (index + 1) * each)),
    })),
    ...(tuning.length > 0 && { tuning }),
    results,
    scene: scenes[0],
    scenes,
  };
}

const storedSchema = designSchema.extend({
  results: z.array(z.union([z.object({ error: z.string() }), storedOutcomeSchema])),
  tuning: z.array(tuningSchema).default([]),
});

/** Reads a saved report. Its statistics are worked out again from its trials; its tuning is taken as it is. */
export function readReport(data: unknown): Report {
  const refuse = (fault: string): never => {
    throw new WorldforkError("INVALID_FILE", `This is not a Worldfork report: ${fault}.`);
  };
  if (!isRecord(data) || !String(data.engine).startsWith("worldfork")) {
    return refuse("it does not name Worldfork as its engine");
  }
  if (data.version !== VERSION) refuse(`this release reads version ${VERSION} only`);
  const parsed = storedSchema.safeParse(data);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    return refuse(`${formatPath(issue.path as Path)} is damaged (${issue.message})`);
  }
  const { results, tuning, ...design } = parsed.data;
  const trials = design.tasks.length * design.variants.length * seedsOf(design.spec).length;
  if (results.length !== trials) refuse(`it has ${results.length} of its ${trials} trials`);
  for (const [index, { tunedFrom = -1 }] of design.variants.entries()) {
    if (tunedFrom >= index) refuse(`variants[${index}].tunedFrom is damaged`);
  }
  for (const [index, { variantIndex, chosen, candidates }] of tuning.entries()) {
    if (variantIndex >= design.variants.length) refuse(`tuning[${index}].variantIndex is damaged`);
    if (chosen >= candidates.length) refuse(`tuning[${index}].chosen is damaged`);
  }
  return createReport(design, results, tuning);
}
