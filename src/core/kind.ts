/** All that a kind of scene declares. No code outside a kind's folder tests a kind's name. */
import type * as z from "zod";
import type { Batch, Inspection } from "./batch.js";
import type { LoadedPlugin } from "./plugin.js";
import type { RunEvent } from "./policy.js";
import type { Scene } from "./scene.js";

/**
 * Reads a file that a scene names, by its path from the scene's folder. `model` is the path of the
 * model that the file is or belongs to. A reader that refuses a file says why in a `WorldforkError`;
 * any other error means that there is no such file.
 */
export type FileReader = (path: string, model?: string) => Promise<Uint8Array>;

/** A batch that takes commands, as those of `src/batch` do: `push`, and any of the kind's own. */
export type WithCommands<B extends Batch> = B & Required<Pick<Batch, "command">>;

/**
 * The scene of a kind. Runs and experiments know no kinds, so what they need is on the scene:
 * `actionFrames`, and where they apply `turns`, `policies`, `isTruncated` and `results`.
 */
export interface KindScene<B extends Batch = Batch> extends Scene<WithCommands<B>> {
  readonly actionFrames: number;
}

type WorldOf<S extends Scene> = ReturnType<Awaited<ReturnType<S["createBatch"]>>["inspect"]>;

/** @internal One thread's part in a job: it works on one chunk, and beats `pulse` while it does. */
export interface Program {
  (job: number, chunk: number, thread: number, pulse: number): void;
  dispose?(): void;
}

/** Turns a run's frames and log into events for analysis. */
export interface EventStream<World = Inspection> {
  frame(world: World): void;
  log(event: RunEvent): void;
  finish(): void;
}

/** A member that does not apply is set to `undefined`, so that none can be overlooked. */
export interface KindDefinition<S extends KindScene = KindScene> {
  /** Of its scene files. Validation, the JSON Schema, forms and the manual's tables come from it. */
  readonly schema: z.ZodType;
  /**
   * The scene's JSON with the files that it names put inside it. That becomes `scene.source`, so
   * recordings, worker threads and queues need no files.
   */
  readonly embedFiles: ((source: unknown, read: FileReader) => Promise<unknown>) | undefined;
  readonly createScene: (source: unknown, plugins: readonly LoadedPlugin[]) => S | Promise<S>;
  /** @internal What a worker thread runs. A kind with a SIMD kernel sends workers that instead. */
  readonly createProgram:
    | ((memory: WebAssembly.Memory, source: unknown, plugins: LoadedPlugin[]) => Promise<Program>)
    | undefined;
  /** A plain picture that needs no browser: [row][column][red, green, blue], from the top left. */
  readonly draw: (
    scene: S,
    world: WorldOf<S>,
    width: number,
    height: number,
  ) => Uint8Array | Promise<Uint8Array>;
  /** What `scene.results` and the policies add to a run's summary, as rows of a label and a text. */
  readonly describeResults: ((summary: Record<string, unknown>) => string[][]) | undefined;
  /** For `run --events`. */
  readonly streamEvents:
    | ((scene: S, first: WorldOf<S>, write: (event: object) => void) => EventStream<WorldOf<S>>)
    | undefined;
}
