import { usageError } from "../core/arguments.js";
import { hashJson } from "../core/hash.js";
import type { Scene } from "../core/scene.js";
import { algorithmsOf, storedSettings } from "../planners/catalogue.js";
import { createRun, type Run, type RunOptions } from "./run.js";
import type { SavedRun } from "./saved.js";
import { loadStoredScene, type SceneLoader, storedSource, withoutAdvice } from "./state.js";

export interface ContinueOptions extends RunOptions {
  /** In place of the file's own; only its rewards, names and looks may differ. */
  scene?: Scene;
  /** Of a recording. Default: its last. */
  frame?: number;
  /** Whether to drop the rest of the plan and the warm start. Another planner or seed does so too. */
  fresh?: boolean;
}

/** The file's planner and settings, as far as the options leave them. */
function inherit({ setup, driver }: SavedRun, scene: Scene, options: RunOptions): RunOptions {
  const planner =
    options.planner ?? (options.settings?.algorithm as string | undefined) ?? driver?.planner;
  // Never a policy's: those can name an address to send a key to, which a file must not choose.
  const inherits =
    !options.policy && planner === driver?.planner && algorithmsOf(scene).has(String(planner));
  const settings = { ...(inherits && driver?.settings), ...options.settings };
  const seed = options.seed ?? (settings.seed as number | undefined) ?? driver?.seed;
  const isOwnScene =
    setup && hashJson(withoutAdvice(setup.scene)) === hashJson(withoutAdvice(storedSource(scene)));
  return {
    ...options,
    planner,
    settings,
    seed,
    goal: options.goal ?? (isOwnScene ? setup.goal : undefined),
  };
}

function isSameDriver(driver: SavedRun["driver"], { driver: id, planner, seed }: Run): boolean {
  if (driver?.planner !== id || driver.seed !== seed) return false;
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
  const run = await createRun(scene, inherit({ ...saved, driver }, scene, options));
  try {
    const { world, totals } = state;
    const goalFrame =
      hashJson([run.goal]) === hashJson([setup?.goal]) ? state.goalFrame : undefined;
    const plan = isSameDriver(driver, run) && !options.fresh ? state : { moves: [] };
    run.resume({ ...plan, world, totals, goalFrame });
    return run;
  } catch (error) {
    run.dispose();
    throw error;
  }
}
