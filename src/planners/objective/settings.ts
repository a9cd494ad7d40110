/** The settings that say what a planner aims at. Any planner takes them beside its own. */
import * as z from "zod";
import { argumentError, invalidArgument } from "../../core/arguments.js";
import type { ObjectiveOptions } from "../../core/planner.js";
import { show } from "../../core/problems.js";
import type { Scene } from "../../core/scene.js";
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

export const costFields = {
  observation: choice(["state", "sensors"], {
    title: "Observation",
    description: "What the cost sees.",
  }),
  avoid_endings: flag(true, {
    title: "Avoid endings",
    description: "Whether a future that ends ranks below all that go on, whatever it costs.",
  }),
};

export const objectiveSchema = z.object({ ...riskFields, ...costFields });

export const OBJECTIVE_KEYS = ["cost", "models", ...Object.keys(objectiveSchema.shape)];

export type ObjectiveSettings = z.output<typeof objectiveSchema> &
  Pick<ObjectiveOptions, "cost"> & { models: readonly Scene[] };

export function checkCost(cost: unknown): ObjectiveOptions["cost"] {
  if (cost == null || typeof cost === "function") return (cost ?? undefined) as undefined;
  throw invalidArgument("cost", show(cost), "a function of { observations, actions, rewards }");
}

/** Whether they have the scene's structure shows only when they adopt a world of it. */
export function checkModels(models: unknown): readonly Scene[] {
  if (models == null) return [];
  if (!Array.isArray(models)) throw invalidArgument("models", show(models), "a list of scenes");
  if (models.length > MAX_MODELS) {
    throw argumentError("models", `found ${models.length}; the limit is ${MAX_MODELS}`);
  }
  for (const [index, model] of models.entries()) {
    if (typeof model?.createBatch === "function") continue;
    throw argumentError(
      `models[${index}]`,
      `found ${show(model)}; expected a scene from loadScene`,
    );
  }
  return [...models];
}
