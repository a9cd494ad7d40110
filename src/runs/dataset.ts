/** Many runs from varied starts as one table to learn from, with the bounds of its episodes. */
import { checkInteger, MAX_SEED, memoryError } from "../core/arguments.js";
import type { Scene } from "../core/scene.js";
import { checkSeconds, lastFrame } from "./choose.js";
import { changesActions } from "./conditions.js";
import { createRun } from "./create.js";
import { driveSlice } from "./drive.js";
import { BATCH, type NamedArray, NpzTable, npyOf } from "./export/npz.js";
import { actionNames, type Transition } from "./export/transitions.js";
import type { Frame } from "./observer.js";
import { type ByteSink, checkSink } from "./recording/bytes.js";
import type { Run, RunOptions } from "./run.js";

const MAX_EPISODES = 100_000;
/** The rows wait in memory, as a file starts with their number. */
const MAX_BYTES = 2 * 1024 * 1024 * 1024;

/** Episode i is the run with `seed + i`. `jitter` is true unless it is turned off. */
export interface DatasetOptions extends RunOptions {
  episodes: number;
  /** The longest episode. Default: the time that the scene allows. */
  seconds?: number;
}

export interface Episode {
  seed: number;
  /** Its first row, and the row after its last. */
  start: number;
  end: number;
  reward: number;
  success: boolean;
}

export class Dataset {
  readonly episodes: Episode[] = [];
  private readonly table: NpzTable;
  private readonly frames: number;
  private readonly packs: Uint8Array[][] = [];
  /** How many of those are of finished episodes. */
  private finishedPacks = 0;
  private readonly rows: Transition[] = [];

  private constructor(
    private run: Run,
    private readonly options: DatasetOptions,
  ) {
    const { scene, world, conditions } = run;
    const names = {
      observations: world.observationNames,
      actions: actionNames(scene.channels),
      terms: scene.rewardTerms,
    };
    this.table = new NpzTable(names, scene.dt, changesActions(conditions));
    this.frames = lastFrame(run, options.seconds);
    this.watch();
  }

  static async start(scene: Scene, given: DatasetOptions): Promise<Dataset> {
    const { episodes, seconds, settings } = given ?? {};
    checkInteger("episodes", episodes, 1, MAX_EPISODES);
    checkSeconds(seconds);
    const options = { ...given, settings: { jitter: true, ...settings } };
    const dataset = new Dataset(await createRun(scene, options), options);
    const bytes = episodes * dataset.frames * dataset.table.rowBytes;
    if (bytes <= MAX_BYTES) return dataset;
    dataset.dispose();
    const hint = "Use fewer episodes or seconds, and write several files with other seeds.";
    throw memoryError("This data set", bytes, MAX_BYTES, { hint });
  }

  get isDone(): boolean {
    return this.episodes.length === this.options.episodes;
  }

  /** From 0 to 1. */
  get progress(): number {
    const running = this.isDone ? 0 : this.run.totals.frames / this.frames;
    return (this.episodes.length + running) / this.options.episodes;
  }

  /** Works for about `sliceMs`, or to the end of an episode. */
  async advance(sliceMs: number): Promise<void> {
    const { run, episodes } = this;
    const isOver = await driveSlice(run, this.frames, sliceMs);
    if (!isOver || this.isDone) return;
    const isLast = episodes.length + 1 === this.options.episodes;
    const seed = (run.seed + 1) % (MAX_SEED + 1);
    if (!isLast) this.run = await createRun(run.scene, { ...this.options, seed });
    const start = episodes.at(-1)?.end ?? 0;
    const { frames, reward } = run.totals;
    episodes.push({ seed: run.seed, start, end: start + frames, reward, success: run.success });
    this.finishedPacks = this.packs.push(this.table.pack(this.rows.splice(0)));
    run.dispose();
    if (!isLast) this.watch();
  }

  /** The episodes that are finished. */
  async write(sink: ByteSink): Promise<void> {
    const each = (name: string, dtype: Parameters<typeof npyOf>[0], key: keyof Episode) => {
      const values = this.episodes.map((episode) => Number(episode[key]));
      return [`episode_${name}`, npyOf(dtype, values)] satisfies NamedArray;
    };
    const bounds = [
      ...[each("starts", "<i4", "start"), each("ends", "<i4", "end"), each("seeds", "<u4", "seed")],
      ...[each("rewards", "<f4", "reward"), each("successes", "|b1", "success")],
    ];
    const count = this.episodes.at(-1)?.end ?? 0;
    const packs = this.packs.slice(0, this.finishedPacks);
    for await (const piece of this.table.pieces(count, packs, bounds)) await sink.write(piece);
  }

  dispose(): void {
    this.run.dispose();
  }

  private watch(): void {
    const { run, rows } = this;
    let nextObservation = run.world.observe();
    const addRow = (step: Frame): void => {
      const [observation, frame] = [nextObservation, run.totals.frames];
      nextObservation = run.world.observe();
      const truncated = !step.terminal && frame === this.frames;
      rows.push({ ...step, frame, observation, nextObservation, truncated, commands: [] });
      if (rows.length === BATCH) this.packs.push(this.table.pack(rows.splice(0)));
    };
    run.observe({ frame: addRow });
  }
}

export interface WriteDatasetOptions extends DatasetOptions {
  /** Called with the share that is done. The work waits for a promise from it. */
  onProgress?(done: number): unknown;
  /** Stops early. The episodes that are finished are still written. */
  signal?: AbortSignal;
}

/** Writes an `.npz` file, and returns its episodes. */
export async function writeDataset(
  scene: Scene,
  sink: ByteSink,
  options: WriteDatasetOptions,
): Promise<Episode[]> {
  checkSink(sink);
  const dataset = await Dataset.start(scene, options);
  try {
    while (!dataset.isDone && !options.signal?.aborted) {
      await dataset.advance(20);
      await options.onProgress?.(dataset.progress);
    }
    await dataset.write(sink);
    return dataset.episodes;
  } finally {
    dataset.dispose();
  }
}
