/** From a frame of a recording to the state that its run was in. */

import { checkInteger, invalidArgument } from "../../core/arguments.js";
import type { Inspection } from "../../core/batch.js";
import { algorithmsOf, NO_PLANNER } from "../../planners/catalogue.js";
import { type ContinueOptions, continueSaved } from "../continue.js";
import { changesOf } from "../models.js";
import type { Run } from "../run.js";
import type { SavedRun } from "../saved.js";
import {
  engineChanges,
  hasSameHashes,
  hasSamePhysics,
  loadStoredScene,
  type RunSetup,
  type RunState,
  type SceneLoader,
} from "../state.js";
import type { RecordedDecision, RecordedFrame } from "./format.js";
import type { Recording } from "./recording.js";
import { difference, MismatchError } from "./simulation.js";

interface Step extends Pick<RecordedFrame, "commands" | "action" | "hash"> {
  decisions: RecordedDecision[];
}

/** A keyframe and the steps from there to a frame, as plain data that can go to another thread. */
export interface Excerpt {
  setup: RunSetup;
  keyframe: number;
  state: RunState;
  steps: Step[];
  /** As recorded after the last step. */
  world: Inspection;
}

/** By default, of the last frame. */
export async function excerptOf(recording: Recording, frame?: number): Promise<Excerpt> {
  if (typeof recording?.keyframe !== "function") {
    throw invalidArgument("file", recording, "a Uint8Array, or what openRecording returns");
  }
  const target = checkInteger("frame", frame ?? recording.frames - 1, 0, recording.frames - 1);
  const keyframe = recording.lastKeyframe(target);
  const steps: Step[] = [];
  let next = (await recording.frame(keyframe)).decisions;
  for (let index = keyframe + 1; index <= target; index++) {
    const { commands, action, intended, hash, decisions: made } = await recording.frame(index);
    const decisions: RecordedDecision[] = [];
    while (next < made) decisions.push(await recording.decision(next++));
    steps.push({ commands, action: intended ?? action, hash, decisions });
  }
  const { models, scene: first } = recording.setup;
  const scene = await recording.scene(target);
  const rebased = models?.map((changes) => changesOf(scene, { ...first, ...changes }));
  const setup = { ...recording.setup, scene, models: rebased };
  const { world } = await recording.frame(target);
  return { setup, keyframe, state: await recording.keyframe(target), steps, world };
}

export async function savedAt(
  excerpt: Excerpt,
  load: SceneLoader,
  options: ContinueOptions,
): Promise<Required<SavedRun>> {
  const { setup, state, steps } = excerpt;
  const saved = { setup, driver: setup, state };
  if (steps.length === 0) return saved;
  const scene = await loadStoredScene(setup, setup.scene, load);
  const { cost } = options;
  const isSame = (options.planner ?? setup.planner) === setup.planner && !options.fresh;
  const keepsPlanner = isSame && Boolean(cost) === Boolean(setup.hasCost);
  const planner = keepsPlanner && algorithmsOf(scene).has(setup.planner) ? undefined : NO_PLANNER;
  const threads = options.threads ?? (options.settings?.threads as number | undefined);
  const run = await continueSaved(saved, load, {
    scene,
    planner,
    threads,
    ...(!planner && { cost }),
  });
  const mismatch = (step: number, message: string) =>
    new MismatchError(
      { frame: excerpt.keyframe + step, message },
      engineChanges(setup, scene),
      `Frame ${excerpt.keyframe} is stored whole: continue from there.`,
    );
  // Under other physics the same actions lead somewhere near, which is as close as it gets.
  const isExact = hasSamePhysics(setup, scene);
  try {
    for (const [at, step] of steps.entries()) {
      if (!isExact && run.terminal) break;
      retrace(run, step);
      if (isExact && hasSameHashes(setup, scene) && run.world.hash(0) !== step.hash) {
        throw mismatch(at + 1, "the world has another hash");
      }
    }
    const fault =
      isExact && difference(run.world.inspect(0).bodies, excerpt.world.bodies, "world.bodies");
    if (fault) throw mismatch(steps.length, fault);
    return { ...saved, state: run.state() };
  } finally {
    run.dispose();
  }
}

/** The world follows the record. A planner with a warm start searches again, as it learns from each search. */
function retrace(run: Run, { commands, decisions, action }: Step): void {
  for (const { command } of commands) run.command(command);
  for (const { path, simulatedFrames } of decisions) {
    const carried = run.planner?.warmStart();
    if (!carried || Object.keys(carried).length > 0) {
      run.planner?.plan(run.perceive(), run.nextDecision);
    }
    run.follow({ ...path[0], path, simulatedFrames });
  }
  const isPlanned = run.nextAction?.every((value, channel) => Object.is(value, action[channel]));
  run.step(isPlanned ? undefined : action);
}
