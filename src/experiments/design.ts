/** An experiment with every default and grid resolved: all that its results depend on, as plain data. */
import * as z from "zod";
import { messageOf, WorldforkError } from "../core/errors.js";
import { problemsError, show } from "../core/problems.js";
import type { Scene } from "../core/scene.js";
import { goalSchema, unknownName } from "../core/scene-fields.js";
import type { Findings } from "../core/validate.js";
import { VERSION } from "../core/version.js";
import { Objective } from "../planners/objective/objective.js";
import { allowedFrames } from "../runs/choose.js";
import { goalMetrics } from "../runs/options.js";
import { count, sceneSchema, setupSchema } from "../runs/state.js";
import {
  type CheckedSpec,
  MAX_SCENES,
  MAX_TRIAL_FRAMES,
  MAX_TRIALS,
  seedsOf,
  specSchema,
} from "./spec.js";
import { addTunedVariants } from "./tuned-variants.js";
import {
  distinctLabels,
  type ExpandedVariant,
  expandVariants,
  modelsOf,
  variantSchema,
} from "./variants.js";

export const ENGINE = `worldfork ${VERSION}`;

/** A scene as this experiment uses it. */
export const taskSchema = z.object({
  name: z.string(),
  /** The name, numbered if an earlier scene has the same. */
  label: z.string(),
  kind: z.string(),
  physicsVersion: count,
  dt: z.number().positive(),
  goal: goalSchema,
  maxFrames: count.min(1).max(MAX_TRIAL_FRAMES),
});

export const designSchema = z.object({
  engine: z.string(),
  spec: specSchema.omit({ scenes: true }),
  scenes: z.array(sceneSchema).min(1),
  tasks: z.array(taskSchema).min(1),
  variants: z.array(variantSchema).min(1),
  plugins: setupSchema.shape.plugins,
});

export type Design = z.output<typeof designSchema>;
export type Task = z.output<typeof taskSchema>;

/** A trial's place in the design. Results come in scene, variant, seed order. */
export interface Cell {
  sceneIndex: number;
  variantIndex: number;
  seed: number;
}

export function cellsOf({ spec, tasks, variants }: Design): Cell[] {
  const seeds = seedsOf(spec);
  return tasks.flatMap((_, sceneIndex) =>
    variants.flatMap((_, variantIndex) =>
      seeds.map((seed) => ({ sceneIndex, variantIndex, seed })),
    ),
  );
}

export function throwIfFaultySpec({ errors }: Findings): void {
  if (errors.length > 0) throw problemsError("INVALID_SETTINGS", "The experiment", errors);
}

async function goalMetricsOf(scene: Scene): Promise<string[]> {
  const world = await scene.createBatch();
  try {
    return goalMetrics(world.inspect(0));
  } finally {
    world.dispose();
  }
}

async function checkScenes(spec: CheckedSpec, scenes: readonly Scene[], findings: Findings) {
  const loaded = scenes[0].plugins.map(({ name }) => name);
  for (const [index, name] of (spec.plugins ?? []).entries()) {
    if (loaded.includes(name)) continue;
    const message = `the plugin ${show(name)} is not loaded; name its file with --plugin FILE`;
    findings.error(["plugins", index], message);
  }
  if (!spec.goal || findings.errors.length > 0) return;
  for (const scene of scenes) {
    const known = await goalMetricsOf(scene);
    if (known.includes(spec.goal.metric)) continue;
    const message = unknownName(spec.goal.metric, known, "a metric");
    findings.error(["goal", "metric"], `in ${show(scene.name)}, ${message}`);
  }
}

/** Finds a model that does not compile or does not fit now, and not in every trial. */
async function checkModels(
  variants: readonly ExpandedVariant[],
  scenes: readonly Scene[],
  findings: Findings,
): Promise<void> {
  const checked = new Set<number>();
  for (const variant of variants) {
    if (checked.has(variant.entry)) continue;
    const path = ["variants", variant.entry, "models"];
    for (const scene of scenes) {
      try {
        const models = await modelsOf(scene, variant);
        if (!models) continue;
        checked.add(variant.entry);
        for (const warning of models.flatMap(({ warnings }) => warnings)) {
          const isNew = !scene.warnings.some((own) => String(own) === String(warning));
          if (isNew) findings.warn(path, String(warning));
        }
        await Objective.create("", scene, { models });
      } catch (error) {
        if (!(error instanceof WorldforkError)) throw error;
        checked.add(variant.entry);
        findings.error(path, `in ${show(scene.name)}, ${error.message}`);
      }
    }
  }
}

function taskOf(spec: CheckedSpec, scene: Scene, label: string): Task {
  const { name, kind, dt, physicsVersion = 1 } = scene;
  const allowed = allowedFrames(scene, spec.goal?.metric === "survival" ? spec.goal : scene.goal);
  const maxFrames = spec.maxFrames ?? Math.min(MAX_TRIAL_FRAMES, allowed);
  const { metric, target } = spec.goal ?? scene.goal ?? { metric: "survival", target: maxFrames };
  return { name, label, kind, physicsVersion, dt, goal: { metric, target }, maxFrames };
}

/** Checks a specification against its scenes. Throws with every error; warnings go to `findings`. */
export async function createDesign(
  { scenes: _, ...spec }: CheckedSpec,
  scenes: readonly Scene[],
  findings: Findings,
): Promise<Design> {
  if (scenes.length === 0) {
    findings.error(["scenes"], "there is no scene; list some here, or name one with --scene");
  } else if (scenes.length > MAX_SCENES) {
    findings.error(["scenes"], `found ${scenes.length} scenes; the limit is ${MAX_SCENES}`);
  }
  throwIfFaultySpec(findings);
  await checkScenes(spec, scenes, findings);
  const expanded = expandVariants(spec, scenes, findings);
  const trials = scenes.length * expanded.length * seedsOf(spec).length;
  if (trials > MAX_TRIALS) {
    findings.error([], `scenes × variants × seeds is ${trials}; the limit is ${MAX_TRIALS}`);
  }
  throwIfFaultySpec(findings);
  await checkModels(expanded, scenes, findings);
  const variants = addTunedVariants(spec, expanded, scenes, findings);
  throwIfFaultySpec(findings);
  const labels = distinctLabels(scenes.map(({ name }) => name));
  const design: Design = {
    engine: ENGINE,
    spec,
    scenes: scenes.map(({ source }) => source),
    tasks: scenes.map((scene, index) => taskOf(spec, scene, labels[index])),
    variants,
    plugins: scenes[0].plugins.map(({ name, hash }) => ({ name, hash })),
  };
  return JSON.parse(JSON.stringify(design));
}

/** Loads an experiment's scenes, and says which one is at fault. */
export async function loadScenes<Source>(
  sources: readonly Source[],
  load: (source: Source) => Promise<Scene>,
): Promise<Scene[]> {
  const scenes: Scene[] = [];
  for (const [index, source] of sources.entries()) {
    try {
      scenes.push(await load(source));
    } catch (cause) {
      if (!(cause instanceof WorldforkError) || cause.code !== "INVALID_SCENE") throw cause;
      const message = `scenes[${index}]: ${messageOf(cause)}`;
      throw new WorldforkError(cause.code, message, { ...cause, cause });
    }
  }
  return scenes;
}
