/** The performance probe: how fast this browser steps and copies the worlds of one scene. */
import { type Batch, createBatch, type PackedBatch, Random, type Scene } from "worldfork";
import { ActionSpace } from "#lab-support";
import type { OnProgress } from "../../state/job.js";

const MEASURE_MS = 400;
/** Frames per action, as in a planner's rollouts. */
const FRAMES = 6;
/** Steps from the starting world, after which all worlds go back to it. */
const HORIZON = 16;

export type BatchSize = Pick<Batch, "worlds" | "threads">;

export interface Measurement extends BatchSize {
  /** The size of one world: its row if the kind has rows, or else its snapshot. */
  bytes: number;
  rates: { label: string; unit: "frames" | "worlds"; perSecond: number }[];
}

interface Operation {
  label: string;
  unit: "frames" | "worlds";
  /** Not timed. */
  prepare?(): void;
  /** Returns how many units it has done. */
  run(): number;
}

/** The first third of the time is a warm-up. */
function rateOf({ prepare, run }: Operation): number {
  let rate = 0;
  for (const budget of [MEASURE_MS / 2, MEASURE_MS]) {
    let [units, spent] = [0, 0];
    for (const end = performance.now() + budget; performance.now() < end || spent === 0; ) {
      prepare?.();
      const started = performance.now();
      units += run();
      spent += performance.now() - started;
    }
    rate = (1000 * units) / spent;
  }
  return rate;
}

function operationsOn(batch: Batch, scene: Scene, root: Uint8Array): Operation[] {
  const { worlds } = batch;
  const random = new Random(7);
  const space = new ActionSpace(scene.channels);
  const actions = new Float32Array(worlds * space.size);
  const sources = Int32Array.from({ length: worlds }, () => random.integer(worlds));
  const copy = (label: string, work: () => unknown, count = worlds): Operation => ({
    label,
    unit: "worlds",
    run() {
      work();
      return count;
    },
  });
  let steps = 0;
  const physics: Operation = {
    label: "Physics",
    unit: "frames",
    prepare() {
      if (steps++ % HORIZON === 0) batch.restore(root);
      space.fillUniform(random, actions);
    },
    run: () => batch.step(actions, FRAMES).frames.reduce((sum, frames) => sum + frames, 0),
  };
  const operations = [physics, copy("Fork (gather)", () => batch.gather(sources))];
  if (!("getStates" in batch)) {
    const snapshot = batch.snapshot(0);
    const get = copy("Get state", () => batch.snapshot(0), 1);
    return [...operations, get, copy("Set state", () => batch.restore(snapshot, 0), 1)];
  }
  const packed = batch as PackedBatch;
  const rows = packed.getStates();
  const get = copy("Get states", () => packed.getStates(rows));
  return [...operations, get, copy("Set states", () => packed.setStates(rows))];
}

export async function measureEngine(
  scene: Scene,
  root: Uint8Array,
  options: BatchSize,
  onProgress: OnProgress,
): Promise<Measurement> {
  const batch = await createBatch(scene, options);
  try {
    batch.restore(root);
    const rates = operationsOn(batch, scene, root).map((operation, index, all) => {
      const { label, unit } = operation;
      onProgress(index / all.length, label);
      return { label, unit, perSecond: rateOf(operation) };
    });
    const bytes = (batch as Partial<PackedBatch>).rowBytes ?? batch.snapshot(0).length;
    return { worlds: batch.worlds, threads: batch.threads, bytes, rates };
  } finally {
    batch.dispose();
  }
}
