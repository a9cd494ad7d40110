/** Starts a run where a file left off. */
import { checkInteger, invalidArgument } from "../core/arguments.js";
import { WorldforkError } from "../core/errors.js";
import { hashJson } from "../core/hash.js";
import type { Scene } from "../core/scene.js";
import { algorithmsOf, NO_PLANNER } from "../planners/catalogue.js";
import type { Recording } from "./recording/recording.js";
import { MismatchError } from "./recording/simulation.js";
import { createRun, type Run, type RunOptions } from "./run.js";
import type { SavedRun } from "./saved.js";
import { engineChanges, loadStoredScene, type RunState, type SceneLoader } from "./state.js";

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
  const settings = { ...(planner === driver?.planner && driver?.settings), ...options.settings };
  const seed = options.seed ?? (settings.seed as number | undefined) ?? driver?.seed;
  const isOwnScene = setup && hashJson(setup.scene) === hashJson(scene.source);
  return {
    ...options,
    planner,
    settings,
    seed,
    goal: options.goal ?? (isOwnScene ? setup.goal : undefined),
  };
}

function isSameDriver({ driver }: SavedRun, { driver: id, planner, seed }: Run): boolean {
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
    throw new WorldforkError("INVALID_ARGUMENT", "This file does not hold its scene.", {
      hint: "Name the scene that it was taken in.",
    });
  }
  const run = await createRun(scene, inherit(saved, scene, options));
  try {
    const { world, totals } = state;
    const goalFrame =
      hashJson([run.goal]) === hashJson([setup?.goal]) ? state.goalFrame : undefined;
    const plan = isSameDriver(saved, run) && !options.fresh ? state : { moves: [] };
    run.resume({ ...plan, world, totals, goalFrame });
    return run;
  } catch (error) {
    run.dispose();
    throw error;
  }
}

/**
 * Where a run stood at a frame: its last keyframe, brought forward by the recorded commands, decisions
 * and actions. A planner with a warm start makes those decisions again, as it learns from each.
 */
export async function savedAt(
  recording: Recording,
  load: SceneLoader,
  { frame = recording.frames - 1, ...options }: ContinueOptions,
): Promise<SavedRun> {
  if (typeof recording?.keyframe !== "function") {
    throw invalidArgument("file", recording, "a Uint8Array, or what openRecording returns");
  }
  checkInteger("frame", frame, 0, recording.frames - 1);
  const setup = { ...recording.setup, scene: await recording.scene(frame) };
  const saved = { setup, driver: setup, state: await recording.keyframe(frame) };
  if (recording.lastKeyframe(frame) === frame) return saved;

  const scene = await loadStoredScene(setup, setup.scene, load);
  const keepsPlanner = (options.planner ?? setup.planner) === setup.planner && !options.fresh;
  const planner = keepsPlanner && algorithmsOf(scene).has(setup.planner) ? undefined : NO_PLANNER;
  const threads = options.threads ?? (options.settings?.threads as number | undefined);
  const run = await continueSaved(saved, load, { scene, planner, threads });
  try {
    return { ...saved, state: await catchUp(run, recording, frame) };
  } finally {
    run.dispose();
  }
}

async function catchUp(run: Run, recording: Recording, target: number): Promise<RunState> {
  const start = recording.lastKeyframe(target);
  let { decisions } = await recording.frame(start);
  for (let index = start + 1; index <= target; index++) {
    const frame = await recording.frame(index);
    for (const { command } of frame.commands) run.command(command);
    for (; decisions < frame.decisions; decisions++) {
      const { path, simulatedFrames } = await recording.decision(decisions);
      const carried = run.planner?.warmStart();
      if (!carried || Object.keys(carried).length > 0) {
        run.planner?.plan(run.world.snapshot(0), { seed: (run.seed + run.totals.decisions) >>> 0 });
      }
      run.follow({ ...path[0], path, simulatedFrames });
    }
    const isPlanned = run.nextAction?.every((value, channel) =>
      Object.is(value, frame.action[channel]),
    );
    run.step(isPlanned ? undefined : frame.action);
    if (run.world.hash(0) === frame.hash) continue;
    throw new MismatchError(
      { frame: index, message: "the world has another hash" },
      engineChanges(recording.setup, run.scene),
      `Frame ${start} is stored whole: continue from there.`,
    );
  }
  return run.state();
}
