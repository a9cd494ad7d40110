/** Shares the worlds of a rollout among the caller and the workers of the pool. */
import { MAX_BATCH_BYTES } from "../../../core/batch.js";
import { type Crew, sharedPool } from "../../../threads/pool.js";
import { Held } from "./held.js";
import { Job, type JobScene, jobBytes, roomFor } from "./job.js";
import type { Model } from "./model.js";
import type { Player } from "./player.js";
import type { Rollout } from "./rollout.js";

/** Sending a world there and back costs about as much as this many frames. */
const MIN_FRAMES = 4;

const sum = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);

/** Lets the workers go when a batch is dropped without `dispose`. */
const abandoned = new FinalizationRegistry<Crew>((crew) => crew.release());

export class Team {
  private serial = 0;

  private constructor(
    private readonly model: Model,
    private readonly crew: Crew,
    /** The caller's part in the job that is running. */
    private readonly own: { run?(world: number): void },
  ) {
    abandoned.register(this, crew, this);
  }

  static async hire(model: Model, threads: number): Promise<Team> {
    const { source, plugins } = model.scene;
    const data: JobScene = { source, plugins: plugins.map(({ url }) => url) };
    const own: Team["own"] = {};
    const crew = await sharedPool().hire({ kind: "spatial", data }, threads, (_, world) =>
      own.run?.(world),
    );
    return new Team(model, crew, own);
  }

  get threads(): number {
    return this.crew.threads;
  }

  /** Fills in `rollout` and returns the new worlds, or undefined for a job that is not worth sharing. */
  run(player: Player, from: readonly Held[], rollout: Rollout): Held[] | undefined {
    const { model } = this;
    const { shape } = rollout;
    if (this.threads === 1 || shape.steps * sum(rollout.frames) < MIN_FRAMES * shape.worlds)
      return undefined;
    const sources = new Set(from.map(({ bytes }) => bytes));
    const front = jobBytes(model.scene, shape);
    const size =
      front +
      sum([...sources].map(({ length }) => length)) +
      sum(from.map(({ bytes }) => roomFor(bytes)));
    if (size > MAX_BATCH_BYTES) return undefined;

    const { heap } = sharedPool();
    const region = heap.allocate(size);
    try {
      const { buffer } = heap.memory;
      const job = new Job(model.scene, buffer, region.address, { ...shape, serial: ++this.serial });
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

      const made: Held[] = [];
      const runHere = (world: number): Held =>
        new Held(model, player.run(from[world].state, job.rollout.errand(world)));
      this.own.run = (world) => {
        made[world] = runHere(world);
      };
      this.crew.run(region.address, shape.worlds);
      // A world that outgrew its room is simply run again.
      const worlds = from.map((_, world) => {
        const bytes = job.result(world);
        return made[world] ?? (bytes ? new Held(model, bytes) : runHere(world));
      });
      rollout.bytes.set(job.rollout.bytes);
      return worlds;
    } finally {
      this.own.run = undefined;
      heap.free(region);
    }
  }

  release(): void {
    abandoned.unregister(this);
    this.crew.release();
  }
}
