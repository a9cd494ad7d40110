/** From the options of a run to its parts. */
import { usageError } from "../core/arguments.js";
import type { Scene } from "../core/scene.js";
import { algorithmsOf, createPlanner, NO_PLANNER } from "../planners/catalogue.js";
import { checkModels } from "../planners/objective/settings.js";
import { NO_SETTINGS, requireSettings, splitSettings } from "../planners/settings.js";
import { choosePlanner } from "./choose.js";
import {
  CONDITION_KEYS,
  conditionsSchema,
  modelsFor,
  requireConditions,
  withoutModels,
} from "./conditions.js";
import { Imperfections } from "./imperfections.js";
import type { RunOptions } from "./options.js";
import { CUSTOM_POLICY, policyType, startPolicy } from "./policy.js";
import { Run } from "./run.js";

const defined = (values: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value != null));

export async function createRun(scene: Scene, options: RunOptions = {}): Promise<Run> {
  const { cost, observation, models, risk, jitter } = options;
  const named = options.policy ? CUSTOM_POLICY : options.planner;
  const overrides = { ...options.settings, ...defined({ cost, observation, models }) };
  const { id, settings } = choosePlanner(scene, named, overrides);
  const threads = options.threads ?? settings.threads;
  const seed = options.seed ?? settings.seed ?? 7;
  const driver = algorithmsOf(scene).get(id) ?? policyType(scene, id);
  const schema = driver?.settings ?? NO_SETTINGS;
  const [asked, rest] = splitSettings(schema, { ...settings, seed, threads }, CONDITION_KEYS);
  const [aims, own] = splitSettings(schema, rest, [
    "cost",
    "models",
    "observation",
    "avoid_endings",
  ]);
  // Together, so that a misspelt key is told the nearest among both.
  if (driver || id === NO_PLANNER) {
    requireSettings(id, conditionsSchema.extend(schema.shape), { ...asked, ...own });
  }
  const conditions = requireConditions(scene, { ...asked, ...defined({ risk, jitter }) });
  const seen = aims.observation as RunOptions["observation"];
  const given = checkModels(aims.models);

  const policy = await startPolicy(scene, id, own, options.policy);
  const hasPlanner = !policy && id !== NO_PLANNER;
  if (!hasPlanner && (aims.cost || given.length > 0)) {
    throw usageError(`A cost and models are for a planner, and this run's driver is "${id}".`);
  }
  const runSeed = Number(seed);
  const made: { dispose(): void }[] = [];
  const keep = <Part extends { dispose(): void }>(part: Part): Part => {
    made.push(part);
    return part;
  };
  /** Drawn models follow the scene when its rewards change. */
  const objectiveFor = async (world: Scene) => {
    const drawn = hasPlanner ? await modelsFor(world, given, conditions, runSeed) : [];
    const { risk, cvar_share } = conditions;
    return { ...aims, ...(drawn.length > 0 && defined({ models: drawn, risk, cvar_share })) };
  };
  try {
    const objective = await objectiveFor(scene);
    const planner = hasPlanner
      ? keep(await createPlanner(id, scene, { ...own, ...objective }))
      : undefined;
    return new Run(scene, {
      ...{ planner, policy, objective, objectiveFor, seed: runSeed, models: given },
      ...{ goal: options.goal, futures: options.futures },
      conditions: hasPlanner ? conditions : withoutModels(conditions),
      world: keep(
        await scene.createBatch({ seed: runSeed, jitter: conditions.jitter, observation: seen }),
      ),
      imperfections: keep(await Imperfections.create(scene, conditions, runSeed)),
    });
  } catch (error) {
    for (const part of made) part.dispose();
    throw error;
  }
}
