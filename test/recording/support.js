import { MemoryStore, openRecording, recordRun } from "worldfork";
import { COURSE } from "../planners/support.js";
import { runOf } from "../support/worlds.js";

export const TINY = { walkers: 8, horizon: 4, frames: 7 };

export function startRun(options = {}, source = COURSE, plugins = []) {
  const settings = options.planner === "none" ? {} : TINY;
  return runOf(source, { planner: "spline", settings, plugins, ...options });
}

/** Returns what each frame should read back as. */
export function drive(run, frames, act = () => undefined) {
  return Array.from({ length: frames }, (_, frame) => {
    const { terminal, ...step } = run.step(act(frame));
    return { ...step, world: run.world.inspect(0), hash: run.world.hash(0) };
  });
}

/** Records what `script` does with a run. */
export async function record(run, script, options) {
  const store = new MemoryStore();
  const recorder = recordRun(run, store, options);
  const result = await script(recorder);
  await recorder.close();
  return { bytes: store.bytes(), recording: await openRecording(store), result };
}
