/** Shares the worlds of a rollout among the caller and the workers of the pool. */
import { MAX_BATCH_BYTES } from "../../core/batch.js";
import { sum } from "../../core/numbers.js";
import { type LoadedProgram, sharedPool } from "../../threads/pool.js";
import { Job, jobBytes, roomFor, type SceneSpec } from "./job.js";
import { LazyState } from "./lazy-state.js";
import type { Simulator, StoredModel } from "./model.js";
import type { Rollout } from "./rollout.js";

export class RolloutWorkers {
  private serial = 0;

  private constructor(
    private readonly model: Pick<StoredModel<unknown>, "scene" | "transferFrames">,
    readonly program: LoadedProgram,
    /** The caller's part in the job that is running. */
    private readonly own: { run?(world: number): void },
  ) {}

  static async start(model: RolloutWorkers["model"], threads: number): Promise<RolloutWorkers> {
    const { kind, source, plugins } = model.scene;
    const spec: SceneSpec = { kind, source, plugins: plugins.map(({ url }) => url) };
    const own: RolloutWorkers["own"] = {};
    const program = await sharedPool().load((_, world) => own.run?.(world), spec, threads);
    return new RolloutWorkers(model, program, own);
  }

  /** Fills in `rollout` and returns the new worlds, or undefined for a job that is not worth sharing. */
  run<State>(
    simulator: Simulator<State>,
    from: readonly LazyState<State>[],
    rollout: Rollout,
  ): LazyState<State>[] | undefined {
    const { program } = this;
    const { scene, transferFrames = 4 } = this.model;
    const { shape } = rollout;
    const frames = shape.steps * sum(rollout.arrays.framesPerStep);
    if (program.threads === 1 || frames < transferFrames * shape.worlds) return undefined;
    const sources = new Set(from.map(({ bytes }) => bytes));
    const front = jobBytes(scene, shape);
    const size =
      front +
      sum([...sources].map(({ length }) => length)) +
      sum(from.map(({ bytes }) => roomFor(bytes)));
    if (size > MAX_BATCH_BYTES) return undefined;

    const { heap } = sharedPool();
    const region = heap.allocate(size);
    try {
      const { buffer } = heap.memory;
      const job = new Job(scene, buffer, region.address, { ...shape, serial: ++this.serial });
      job.rollout.bytes.set(rollout.bytes);
      let free = region.address + front;
      const take = (length: number): Uint8Array => {
        free += length;
        return new Uint8Array(buffer, free - length, length);
      };
      const copies = new Map([...sources].map((bytes) => [bytes, take(bytes.length)]));
      for (const [bytes, copy] of copies) copy.set(bytes);
      for (const [world, { bytes }] of from.entries()) {
        job.assign(world, copies.get(bytes) as Uint8Array, take(roomFor(bytes)).byteOffset);
      }

      const made: LazyState<State>[] = [];
      const runHere = (world: number): LazyState<State> =>
        new LazyState(simulator, { state: job.rollout.run(world, simulator, from[world].state) });
      this.own.run = (world) => {
        made[world] = runHere(world);
      };
      program.run(region.address, shape.worlds);
      // A world that outgrew its room is simply run again.
      const worlds = from.map((_, world) => {
        const bytes = job.result(world);
        return made[world] ?? (bytes ? new LazyState(simulator, { bytes }) : runHere(world));
      });
      rollout.bytes.set(job.rollout.bytes);
      return worlds;
    } finally {
      this.own.run = undefined;
      heap.free(region);
    }
  }
}
