import { usageError } from "../core/arguments.js";
import { WorldforkError } from "../core/errors.js";
import type { ObjectiveOptions, Planner, PlannerInfo } from "../core/planner.js";
import { pluginError } from "../core/plugin-parts.js";
import { show } from "../core/problems.js";
import { isScene, type Scene } from "../core/scene.js";
import { isRecord } from "../core/validate.js";
import { actionTiming, formerSettings } from "./defaults.js";
import { explore } from "./explore/explore.js";
import { Objective } from "./objective/objective.js";
import { OBJECTIVE_KEYS } from "./objective/settings.js";
import { startPlanner } from "./planner.js";
import { pluginAlgorithm } from "./plugin.js";
import { random } from "./random.js";
import type { Algorithm, Settings } from "./search.js";
import { describeSettings, requireSettings, splitSettings } from "./settings.js";
import { cem } from "./shooting/cem.js";
import { icem } from "./shooting/icem.js";
import { mppi } from "./shooting/mppi.js";
import { spline } from "./shooting/spline.js";
import { fmc } from "./wave/fmc.js";
import { fmcWarm } from "./wave/fmc-warm.js";
import { waveJump } from "./wave/wave-jump.js";

/** Not a planner: a run that names it holds the neutral action. */
export const NO_PLANNER = "none";

const BUILT_IN: Record<string, Algorithm> = {
  spline,
  fmc,
  "fmc-warm": fmcWarm,
  "wave-jump": waveJump,
  explore,
  cem,
  icem,
  mppi,
  random,
};

export function algorithmsOf(scene?: Pick<Scene, "plugins">): Map<string, Algorithm> {
  const algorithms = new Map(Object.entries(BUILT_IN));
  for (const { name, planners = {} } of scene?.plugins ?? []) {
    for (const [id, planner] of Object.entries(planners)) {
      if (algorithms.has(id) || id === NO_PLANNER) {
        throw pluginError(name, `planner ${show(id)} has the name of a built-in one.`);
      }
      algorithms.set(id, pluginAlgorithm(name, id, planner));
    }
  }
  return algorithms;
}

/** The ids of the planners and policies that can drive a scene. */
export function driversOf(scene: Scene): string[] {
  return [...algorithmsOf(scene).keys(), ...Object.keys(scene.policies ?? {})];
}

function findAlgorithm(id: string, scene: Scene): Algorithm {
  const algorithm = algorithmsOf(scene).get(id);
  if (algorithm) return algorithm;
  if (Object.hasOwn(scene.policies ?? {}, id)) {
    throw new WorldforkError("NOT_FOUND", `${show(id)} is a policy, not a planner.`, {
      hint: "Give its id to createRun.",
    });
  }
  throw new WorldforkError("NOT_FOUND", `There is no planner ${show(id)}.`, {
    hint: `Choose one of ${driversOf(scene).join(", ")}, or load the plugin that has it.`,
  });
}

/** The settings of a stored file, with the values that those which it lacks had when it was made. */
export function storedSettings(scene: Scene, id: string, stored: Settings): Settings {
  const algorithm = algorithmsOf(scene).get(id);
  return { ...(algorithm && formerSettings(algorithm)), ...stored };
}

/** A planner or a policy, by its id, as plain data. */
export function infoOf([id, driver]: [string, Omit<Algorithm, "create">]): PlannerInfo {
  const { title, description, settings } = driver;
  return { id, title, description, settings: describeSettings(settings) };
}

/** The built-in planners and those of a scene's plugins, with their settings. */
export function listPlanners(scene?: Pick<Scene, "plugins">): PlannerInfo[] {
  return Array.from(algorithmsOf(scene), infoOf);
}

/** A plugin's planner may have a setting of its own under an objective's name, of any type. */
export type PlannerSettings = Readonly<
  (ObjectiveOptions & Record<string, unknown>) | Record<string, unknown>
>;

/**
 * Besides a planner's own, `settings` may hold `threads`, `seed` and the `ObjectiveOptions`. The scene,
 * or else the first model, has the default `frames`.
 */
export async function createPlanner(
  id: string,
  scene: Scene,
  settings: PlannerSettings = {},
): Promise<Planner> {
  if (!isScene(scene)) {
    throw usageError(`Found ${show(scene)}; expected a scene from loadScene.`);
  }
  const algorithm = findAlgorithm(id, scene);
  if (!isRecord(settings)) requireSettings(id, algorithm.settings, settings);
  const [aims, own] = splitSettings(algorithm.settings, settings, OBJECTIVE_KEYS);
  const objective = await Objective.create(id, scene, aims);
  const planned = objective?.scene ?? scene;
  const timed = { ...actionTiming(algorithm, planned), ...own };
  const checked = requireSettings(id, algorithm.settings, timed);
  return startPlanner(id, algorithm, planned, checked, objective);
}
