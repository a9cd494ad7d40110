/** The settings that say what a planner aims at. Any planner takes them beside its own. */
import * as z from "zod";
import { argumentError } from "../../core/arguments.js";
import { WorldforkError } from "../../core/errors.js";
import type { CostFunction, ObjectiveOptions } from "../../core/planner.js";
import { show } from "../../core/problems.js";
import { isScene, type Scene } from "../../core/scene.js";
import { choice, flag, real } from "../settings.js";

export const MAX_MODELS = 64;

export const riskFields = {
  risk: choice(["mean", "worst", "cvar"], {
    title: "Risk",
    description:
      "A plan's score on several models: their mean, the worst, or the mean of the worst share.",
  }),
  cvar_share: real(0.25, 0.01, 1, {
    title: "Worst share",
    description: "The share of the models that `cvar` averages.",
  }),
};

const costFields = {
  observation: choice(["state", "sensors"], {
    title: "Observation",
    description: "What the cost sees.",
  }),
  avoid_endings: flag(true, {
    title: "Avoid endings",
    description: "Whether a future that ends ranks below all that go on, whatever it costs.",
  }),
};

export const COST_KEYS = Object.keys(costFields);

export const objectiveSchema = z.object({ ...riskFields, ...costFields });

export const OBJECTIVE_KEYS = ["cost", "models", ...Object.keys(objectiveSchema.shape)];

export type ObjectiveSettings = z.output<typeof objectiveSchema> &
  Pick<ObjectiveOptions, "cost"> & { models: readonly Scene[] };

export function checkCost(cost: unknown): CostFunction | undefined {
  if (cost == null) return undefined;
  if (typeof cost === "function") return cost as CostFunction;
  const expected = "a function of { observations, actions, rewards }";
  throw argumentError("cost", `found ${show(cost)}; expected ${expected}`);
}

/** Whether they have the scene's structure shows only when they adopt a world of it. */
export function checkModels(models: unknown): Scene[] {
  if (models == null) return [];
  if (!Array.isArray(models)) {
    throw argumentError("models", `found ${show(models)}; expected a list of scenes`);
  }
  if (models.length > MAX_MODELS) {
    throw argumentError("models", `found ${models.length}; the limit is ${MAX_MODELS}`);
  }
  for (const [index, model] of models.entries()) {
    if (isScene(model)) continue;
    throw argumentError(
      `models[${index}]`,
      `found ${show(model)}; expected a scene from loadScene`,
    );
  }
  return [...models];
}

/**
 * Checked models. One with no rewards at all, such as a robot's bare file, would leave nothing to
 * plan for, so it takes every key that it lacks from the scene: the task, and the advice with it.
 */
export async function completeModels(scene: Scene, given: unknown): Promise<readonly Scene[]> {
  const models = checkModels(given);
  for (const [index, model] of models.entries()) {
    const isBare = model.rewardTerms.length === 0 && scene.rewardTerms.length > 0;
    if (!isBare || model.kind !== scene.kind || !scene.derive) continue;
    models[index] = await scene.derive({ ...model.source, name: model.name }).catch((cause) => {
      if (!(cause instanceof WorldforkError)) throw cause;
      const path = `models[${index}]`;
      const message = `${path}: It has no rewards, and the scene's task does not fit it. ${cause.message}`;
      throw new WorldforkError(cause.code, message, { path, cause });
    });
  }
  return models;
}
