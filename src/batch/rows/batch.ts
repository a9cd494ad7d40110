/** The batch of every kind whose worlds are rows that a SIMD kernel steps. */
import {
  type CheckedBatchOptions,
  checkBatchOptions,
  checkFinite,
  checkInteger,
  checkLength,
  checkPerWorld,
  invalidArgument,
  isTypedAs,
  MAX_SEED,
  outputArray,
} from "../../core/arguments.js";
import {
  type BatchOptions,
  type Inspection,
  MAX_FRAMES,
  MAX_STEPS,
  type PackedBatch,
  type RolloutOptions,
  type RolloutResult,
  type RowBlock,
  type StepResult,
  TRACE_WIDTH,
} from "../../core/batch.js";
import { WorldforkError } from "../../core/errors.js";
import { hashWords } from "../../core/hash.js";
import { addPluginMetrics } from "../../core/plugin-loader.js";
import { tracePointsOf } from "../../core/scene.js";
import { availableThreads, type Crew, sharedPool } from "../../threads/pool.js";
import type { PackedModel } from "./model.js";
import { Words } from "./row-format.js";
import { firstFault, readStates, writeStates } from "./state-file.js";
import { type CallArrays, LANES, Storage, threadsThatFit } from "./storage.js";

/** As in kernels/wide/job.ts. */
const TASKS = { step: 0, gather: 1, state: 2, sensors: 3, trace: 4 };
/** Enough for threads to finish together, and few enough that claiming them costs little. */
const CHUNKS_PER_THREAD = 16;
/** Less than this many bytes of rows are copied or observed sooner than a worker could join in. */
const SMALL_JOB_BYTES = 256 * 1024;

/** Frees the batches that were dropped without `dispose`. */
const abandoned = new FinalizationRegistry<() => void>((release) => release());

function releaser(storage: Storage, crew: Crew): () => void {
  return () => {
    crew.release();
    storage.free();
  };
}

export async function createPackedBatch<I extends Inspection>(
  model: PackedModel<I>,
  given?: BatchOptions,
): Promise<PackedBatch<I>> {
  const options = checkBatchOptions(given);
  const names = model.observationNames(options.observation);
  const threads = threadsThatFit(
    model,
    options.worlds,
    availableThreads(options.threads),
    names.length,
  );
  const spec = { kind: model.scene.kind, module: await model.kernel(), plugins: model.plugins };
  const pool = sharedPool();
  const storage = new Storage(pool.heap, model, options.worlds, threads);
  try {
    return new KernelBatch(model, options, names, storage, await pool.hire(spec, threads));
  } catch (error) {
    storage.free();
    throw error;
  }
}

class KernelBatch<I extends Inspection> implements PackedBatch<I> {
  readonly worlds: number;
  readonly rowBytes: number;
  readonly rowLayout: readonly RowBlock[];
  private readonly result: StepResult;
  private rolloutResult?: RolloutResult;
  private isDisposed = false;

  constructor(
    private readonly model: PackedModel<I>,
    private readonly options: CheckedBatchOptions,
    readonly observationNames: readonly string[],
    private readonly owned: Storage,
    private readonly crew: Crew,
  ) {
    const { worlds } = options;
    this.worlds = worlds;
    this.rowBytes = model.format.rowBytes;
    this.rowLayout = model.format.layout;
    this.result = {
      reward: new Float32Array(worlds),
      frames: new Int32Array(worlds),
      terminal: new Uint8Array(worlds),
      contacts: new Int32Array(worlds),
      terms: new Float32Array(owned.terms.length),
    };
    this.reset();
    abandoned.register(this, releaser(owned, crew), this);
  }

  get threads(): number {
    return this.crew.threads;
  }

  step(
    actions: ArrayLike<number>,
    frames: number | ArrayLike<number> = 1,
    sources?: ArrayLike<number>,
  ): StepResult {
    this.advance(actions, 1, frames, sources, 0);
    return this.result;
  }

  rollout(actions: ArrayLike<number>, options: RolloutOptions): RolloutResult {
    const { steps, frames, sources, trace } = { ...options };
    checkInteger("steps", steps, 1, MAX_STEPS);
    const arrays = this.advance(
      actions,
      steps,
      frames,
      sources,
      trace ? steps * this.traceSize : 0,
    );
    this.rolloutResult = {
      ...this.result,
      stepRewards: copyInto(this.rolloutResult?.stepRewards, arrays.stepRewards),
      trace: copyInto(this.rolloutResult?.trace, arrays.output),
    };
    return this.rolloutResult;
  }

  gather(sources: ArrayLike<number>): void {
    this.run("gather", this.takeSources(sources));
    this.storage.commit();
  }

  observe(out?: Float32Array): Float32Array {
    return this.measure(this.options.observation, this.observationNames.length, out);
  }

  trace(out?: Float32Array): Float32Array {
    return this.measure("trace", this.traceSize, out);
  }

  reset(seed = this.options.seed, world?: number): void {
    const { rows } = this.storage;
    const { jitter } = this.options;
    checkInteger("seed", seed, 0, MAX_SEED);
    if (world !== undefined) this.model.start(rows, this.rowOf(world), seed, jitter);
    for (let i = 0; world === undefined && i < this.worlds; i++) {
      this.model.start(rows, this.rowOf(i), (seed + i) >>> 0, jitter);
    }
  }

  snapshot(world = 0): Uint8Array {
    return writeStates(this.model, this.storage.rows, this.rowOf(world), 1);
  }

  restore(snapshot: Uint8Array, world?: number): void {
    const { bytes, i32 } = this.storage.rows;
    const row = world === undefined ? 0 : this.rowOf(world);
    i32.set(readStates(this.model, snapshot, 1).i32, row);
    // Each copy doubles the worlds that are done.
    for (let done = this.rowBytes; world === undefined && done < bytes.length; done *= 2) {
      bytes.copyWithin(done, 0, done);
    }
  }

  hash(world = 0): string {
    const row = this.rowOf(world);
    return hashWords(this.storage.rows.i32.subarray(row, row + this.model.format.words));
  }

  inspect(world = 0): I {
    const inspection = this.model.inspect(this.storage.rows, this.rowOf(world));
    addPluginMetrics(inspection, this.model.scene.plugins);
    return inspection;
  }

  getStates(out?: Uint8Array): Uint8Array {
    const { bytes } = this.storage.rows;
    const rows = outputArray<Uint8Array>(Uint8Array, bytes.length, out);
    rows.set(bytes);
    return rows;
  }

  setStates(rows: Uint8Array): void {
    const { bytes } = this.storage.rows;
    if (!isTypedAs(rows, Uint8Array))
      throw invalidArgument("rows", rows?.constructor?.name, "a Uint8Array");
    checkLength("rows", rows, bytes.length, `${this.worlds} worlds × ${this.rowBytes} bytes`);
    const isAligned = rows.byteOffset % 4 === 0;
    const fault = firstFault(this.model, new Words(isAligned ? rows : new Uint8Array(rows)));
    if (fault) throw new WorldforkError("INVALID_ARGUMENT", `rows: ${fault}.`, { path: "rows" });
    bytes.set(rows);
  }

  serialize(): Uint8Array {
    return writeStates(this.model, this.storage.rows, 0, this.worlds);
  }

  deserialize(bytes: Uint8Array): void {
    this.storage.rows.bytes.set(readStates(this.model, bytes, this.worlds).bytes);
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    abandoned.unregister(this);
    releaser(this.owned, this.crew)();
  }

  private get storage(): Storage {
    if (this.isDisposed) throw new WorldforkError("DISPOSED", "This batch has been disposed.");
    return this.owned;
  }

  private get traceSize(): number {
    return TRACE_WIDTH * tracePointsOf(this.model.scene);
  }

  /** The index of the first word of a world's row. */
  private rowOf(world: number): number {
    return (checkInteger("world", world, 0, this.worlds - 1) * this.rowBytes) / 4;
  }

  private takeSources(sources: ArrayLike<number>): Int32Array {
    const { storage, worlds } = this;
    checkPerWorld("sources", sources, worlds, worlds - 1);
    storage.sources.set(sources);
    return storage.sources;
  }

  private advance(
    actions: ArrayLike<number>,
    steps: number,
    frames: number | ArrayLike<number>,
    sources: ArrayLike<number> | undefined,
    outputs: number,
  ): CallArrays {
    const { storage, worlds, result } = this;
    const length = worlds * steps * this.model.scene.channels.length;
    checkLength(
      "actions",
      actions,
      length,
      steps > 1 ? "worlds × steps × channels" : "worlds × channels",
    );
    checkFinite("actions", actions);
    if (typeof frames === "number") {
      storage.frames.fill(checkInteger("frames", frames, 0, MAX_FRAMES));
    } else {
      checkPerWorld("frames", frames, worlds, MAX_FRAMES);
      storage.frames.set(frames);
    }
    const arrays = storage.prepare(steps, outputs);
    arrays.actions.set(actions);
    this.run("step", sources === undefined ? storage.identity : this.takeSources(sources));
    storage.commit();
    result.reward.set(storage.reward);
    result.frames.set(storage.framesRun);
    result.terminal.set(storage.terminal);
    result.contacts.set(storage.contacts);
    result.terms.set(storage.terms);
    return arrays;
  }

  private measure(task: keyof typeof TASKS, size: number, out?: Float32Array): Float32Array {
    const { storage } = this;
    const { output } = storage.prepare(0, size);
    const values = outputArray<Float32Array>(Float32Array, output.length, out);
    this.run(task, storage.identity);
    values.set(output);
    return values;
  }

  private run(task: keyof typeof TASKS, sources: Int32Array): void {
    const { storage, threads } = this;
    const groups = storage.slots / LANES;
    const isSmall =
      task !== "step" && task !== "sensors" && this.worlds * this.rowBytes < SMALL_JOB_BYTES;
    const groupsPerChunk =
      isSmall || threads === 1 ? groups : Math.ceil(groups / (threads * CHUNKS_PER_THREAD));
    storage.set("task", TASKS[task]);
    storage.set("groupsPerChunk", groupsPerChunk);
    this.crew.run(storage.aim(sources), Math.ceil(groups / groupsPerChunk));
  }
}

/** A copy outside the shared memory, in `kept` if that has the right length. */
function copyInto(kept: Float32Array | undefined, values: Float32Array): Float32Array {
  const copy = kept?.length === values.length ? kept : new Float32Array(values.length);
  copy.set(values);
  return copy;
}
