/** `report.json`. Apart from its timings, it follows from the design alone. */
import * as z from "zod";
import { WorldforkError } from "../../core/errors.js";
import { formatPath, type Path } from "../../core/problems.js";
import { isRecord } from "../../core/validate.js";
import { type Cell, cellsOf, type Design, designSchema } from "../design.js";
import { seedsOf } from "../spec.js";
import { type Outcome, storedOutcomeSchema } from "../trial.js";
import { type Analysis, analyse, type TrialResult } from "./summary.js";

const VERSION = 1;

export interface Report extends Design, Analysis {
  version: typeof VERSION;
  /** The first of `scenes`. */
  scene: Design["scenes"][number];
  /** In scene, variant, seed order. */
  results: TrialResult[];
  perScene: ({ scene: string } & Analysis)[];
}

/** How a trial ended. */
export type Ending = Outcome | { error: string };

export const recordingPath = (index: number): string => `recordings/trial-${index}.wfr`;

export function resultOf(design: Design, cell: Cell, index: number, ending: Ending): TrialResult {
  const { sceneIndex, variantIndex, seed } = cell;
  const { name: scene, goal } = design.tasks[sceneIndex];
  const { label: variant, settings } = design.variants[variantIndex];
  const identity = { scene, sceneIndex, variant, variantIndex, seed, goal };
  if ("error" in ending) return { ...identity, settings, error: ending.error };
  return { ...identity, ...ending, ...(design.spec.record && { recording: recordingPath(index) }) };
}

export function createReport(design: Design, endings: readonly Ending[]): Report {
  const { engine, spec, scenes, tasks, variants, plugins } = design;
  const results = cellsOf(design).map((cell, at) => resultOf(design, cell, at, endings[at]));
  const each = results.length / tasks.length;
  return {
    ...{ version: VERSION, engine, spec, plugins, tasks, variants },
    ...analyse(variants, results),
    perScene: tasks.map(({ name }, index) => ({
      scene: name,
      ...analyse(variants, results.slice(index * each, (index + 1) * each)),
    })),
    results,
    scene: scenes[0],
    scenes,
  };
}

const storedSchema = designSchema.extend({
  results: z.array(z.union([z.object({ error: z.string() }), storedOutcomeSchema])),
});

/** Reads a saved report. Its statistics are worked out again from its trials. */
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
  const { results, ...design } = parsed.data;
  const trials = design.tasks.length * design.variants.length * seedsOf(design.spec).length;
  if (results.length !== trials) refuse(`it has ${results.length} of its ${trials} trials`);
  return createReport(design, results);
}
