import { usageError } from "../core/arguments.js";
import { hashJson } from "../core/hash.js";
import type { Goal, Scene } from "../core/scene.js";
import { algorithmsOf, storedSettings } from "../planners/catalogue.js";
import { createRun } from "./create.js";
import type { Run, RunOptions } from "./run.js";
import type { SavedRun } from "./saved.js";
import {
  carryTerms,
  loadStoredScene,
  type RunSetup,
  type SceneLoader,
  setupOf,
  storedSource,
  withoutAdvice,
} from "./state.js";

export interface ContinueOptions extends RunOptions {
  /** In place of the file's own; only its rewards, names and looks may differ. */
  scene?: Scene;
  /** Of a recording. Default: its last. */
  frame?: number;
  /** Whether to drop the rest of the plan and the warm start. Another planner or seed does so too. */
  fresh?: boolean;
}

/** The run's goal, unless that is the one written in its scene, which the scene is the one to read. */
function ownGoal({ goal, scene }: RunSetup): RunSetup["goal"] {
  const { metric, target, seconds } = (scene.evaluation ?? {}) as Partial<Goal>;
  const isWritten = goal?.metric === metric && goal?.target === target && goal?.seconds === seconds;
  return isWritten ? undefined : goal;
}

/** The file's planner and settings, as far as the options leave them. */
function inherit({ setup, driver }: SavedRun, scene: Scene, options: RunOptions): RunOptions {
  const planner =
    options.planner ?? (options.settings?.algorithm as string | undefined) ?? driver?.planner;
  // Never a policy's: those can name an address to send a key to, which a file must not choose.
  const inherits =
    !options.policy && planner === driver?.planner && algorithmsOf(scene).has(String(planner));
  const settings = {
    ...setup?.conditions,
    ...(options.cost && setup?.costSettings),
    ...(inherits && driver?.settings),
    ...options.settings,
  };
  const seed = options.seed ?? (settings.seed as number | undefined) ?? driver?.seed;
  const isOwnScene =
    setup && hashJson(withoutAdvice(setup.scene)) === hashJson(withoutAdvice(storedSource(scene)));
  return {
    ...options,
    planner,
    settings,
    seed,
    goal: options.goal ?? (isOwnScene ? ownGoal(setup) : undefined),
  };
}

/** The file's models, unless the options have their own or leave no planner to use them. */
async function inheritModels(
  { setup }: SavedRun,
  scene: Scene,
  load: SceneLoader,
  options: RunOptions,
): Promise<RunOptions> {
  const hasPlanner = !options.policy && algorithmsOf(scene).has(String(options.planner));
  if (!setup?.models || !hasPlanner || options.models) return options;
  const models: Scene[] = [];
  for (const changes of setup.models) {
    models.push(await loadStoredScene(setup, { ...setup.scene, ...changes }, load));
  }
  return { ...options, models };
}

/** All that a plan was made for, besides the planner's own settings. */
const aimOf = ({ conditions, costSettings, models = [] }: RunSetup): string =>
  hashJson([{ ...conditions, jitter: null }, costSettings, models]);

function isSameDriver({ driver, setup }: SavedRun, run: Run): boolean {
  const { driver: id, planner, seed } = run;
  if (driver?.planner !== id || driver.seed !== seed) return false;
  if (setup && aimOf(setup) !== aimOf(setupOf(run))) return false;
  return Object.entries(driver.settings).every(([key, value]) => planner?.settings[key] === value);
}

export async function continueSaved(
  saved: SavedRun,
  load: SceneLoader,
  options: ContinueOptions,
): Promise<Run> {
  const { setup, state } = saved;
  const scene = options.scene ?? (setup && (await loadStoredScene(setup, setup.scene, load)));
  if (!scene) {
    throw usageError("This file does not hold its scene.", "Name the scene that it was taken in.");
  }
  const driver = saved.driver && {
    ...saved.driver,
    settings: storedSettings(scene, saved.driver.planner, saved.driver.settings),
  };
  const isChosen = options.planner ?? options.policy ?? options.settings?.algorithm;
  if (setup?.hasCost && !options.cost && !isChosen) {
    const hint = "Give the cost again, or name a planner to go on under the scene's rewards.";
    throw usageError("This run followed a cost function, which no file holds.", hint);
  }
  const inherited = inherit({ ...saved, driver }, scene, options);
  const run = await createRun(scene, await inheritModels(saved, scene, load, inherited));
  try {
    const { world, totals, delayed } = state;
    const goalFrame =
      hashJson([run.goal]) === hashJson([setup?.goal]) ? state.goalFrame : undefined;
    const plan = isSameDriver({ ...saved, driver }, run) && !options.fresh ? state : { moves: [] };
    const termTotals = setup && carryTerms(state.termTotals ?? [], setup, scene);
    run.resume({ ...plan, world, totals, termTotals, goalFrame, delayed });
    return run;
  } catch (error) {
    run.dispose();
    throw error;
  }
}
