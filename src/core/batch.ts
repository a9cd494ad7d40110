export const MAX_WORLDS = 8192;
export const MAX_THREADS = 64;
/** Frames that one action can be held for. */
export const MAX_FRAMES = 4096;
/** Actions per world in one rollout. */
export const MAX_STEPS = 65536;
/** Working memory of one batch. */
export const MAX_BATCH_BYTES = 512 * 1024 * 1024;
/** The standard deviation of the `noise` command: m, rad, m/s and rad/s. */
export const MAX_NOISE = 10;
/** Numbers per agent in a trace: x, y, z, and 1 while the agent carries something, else 0. */
export const TRACE_WIDTH = 4;

/** `state` lists the world's coordinates; `sensors` is what each agent perceives. */
export type ObservationSet = "state" | "sensors";

export interface BatchOptions {
  /** Default 1. */
  worlds?: number;
  /** Threads to use at most, the caller's included. Default 1. */
  threads?: number;
  /** World i starts from `seed + i`. Default 7. */
  seed?: number;
  /** Default `state`. */
  observation?: ObservationSet;
  /** Whether the seed also varies the start poses. By default the scene decides. */
  jitter?: boolean;
}

/** One entry per world. The batch overwrites these arrays in its next step or rollout. */
export interface StepResult {
  readonly reward: Float32Array;
  /** Frames really run: fewer than asked for once a world has ended. */
  readonly frames: Int32Array;
  readonly terminal: Uint8Array;
  /** For a scene that `reportsFailures`: 1 if the world ended in this call, and not as its task wants. */
  readonly failed?: Uint8Array;
  /** Contacts that involve an agent, counted in every substep. */
  readonly contacts: Int32Array;
  /** The reward term by term, [world][term], in the order of `scene.rewardTerms`. */
  readonly terms: Float32Array;
}

export interface RolloutOptions {
  /** Actions per world. */
  steps: number;
  /** Frames that each action is held for: one count for all worlds, or one for each. */
  frames: number | ArrayLike<number>;
  /** World i continues old world `sources[i]`. */
  sources?: ArrayLike<number>;
  /** Whether to fill `RolloutResult.trace`. */
  trace?: boolean;
  /** Whether to fill `RolloutResult.observations`: with the batch's own set, or with the one named. */
  observe?: boolean | ObservationSet;
}

/** The fields of `StepResult` are totals over the whole rollout. */
export interface RolloutResult extends StepResult {
  /** [world][step]. */
  readonly stepRewards: Float32Array;
  /** Where the agents are after each step, [world][step][agent][TRACE_WIDTH]; else empty. */
  readonly trace: Float32Array;
  /** What `observe()` would give after each step, [world][step][column]; else empty. */
  readonly observations: Float32Array;
}

/**
 * One world as plain data: JSON values and typed arrays. Each kind adds fields of its own. It is
 * all that a view needs to draw the world, and what a recording stores as each frame's motion, so
 * a field may be added in a later release but keeps its meaning.
 */
export interface Inspection {
  frame: number;
  terminal: boolean;
  bodies: object[];
  /** Running totals, and the metrics of plugins. */
  metrics: Record<string, number>;
}

/** A JSON request to one world between two frames, such as a push, a query or an order. */
export interface Command {
  readonly type: string;
  readonly [field: string]: unknown;
}

/** Many worlds of one scene, stepped together. A call that throws changes nothing. */
export interface Batch<I extends Inspection = Inspection> {
  readonly worlds: number;
  /** Threads really in use. */
  readonly threads: number;
  /** Names of the columns of `observe`. */
  readonly observationNames: readonly string[];

  /**
   * Holds `actions` ([world][channel]) for `frames`. With `sources` it forks and steps at once:
   * world i continues old world `sources[i]`.
   */
  step(
    actions: ArrayLike<number>,
    frames?: number | ArrayLike<number>,
    sources?: ArrayLike<number>,
  ): StepResult;
  /** Runs `actions` ([world][step][channel]) in one call, with the result of as many steps. */
  rollout(actions: ArrayLike<number>, options: RolloutOptions): RolloutResult;
  /** World i becomes a copy of old world `sources[i]`, all at once. */
  gather(sources: ArrayLike<number>): void;
  /** [world][observation]. */
  observe(out?: Float32Array): Float32Array;
  /** Where the agents are, for drawing: [world][agent][TRACE_WIDTH]. */
  trace(out?: Float32Array): Float32Array;
  /** Starts world i from `seed + i`, or only `world` from `seed`. Default: the batch's seed. */
  reset(seed?: number, world?: number): void;
  /** One world as self-checking bytes. */
  snapshot(world?: number): Uint8Array;
  /** Puts a snapshot into every world, or only into `world`. */
  restore(snapshot: Uint8Array, world?: number): void;
  /**
   * Like `restore`, from a scene of the same structure whose numbers, rewards or engine differ. The
   * world keeps its motion and its counters, and goes on under this scene's physics.
   */
  adopt(snapshot: Uint8Array, world?: number): void;
  hash(world?: number): string;
  inspect(world?: number): I;
  /**
   * Returns JSON or nothing. Effect and answer follow from the world's state and the command alone,
   * so that a recording can send it again. Every kind takes `{ type: "push", body, velocity }`
   * and `{ type: "noise", sigma, seed }`.
   */
  command?(command: Command, world?: number): unknown;
  dispose(): void;
}

/** A run of `count` records in a row, each made of one 32-bit word per field. */
export interface RowBlock {
  readonly name: string;
  readonly count: number;
  readonly fields: readonly { readonly name: string; readonly type: "f32" | "i32" }[];
}

/** A batch whose worlds are rows of one fixed size. */
export interface PackedBatch<I extends Inspection = Inspection> extends Batch<I> {
  /** Bytes per world in `getStates`: a multiple of 64. */
  readonly rowBytes: number;
  /** What the words of a row mean, in order. It may differ between releases. */
  readonly rowLayout: readonly RowBlock[];

  /** A copy of the raw rows. */
  getStates(out?: Uint8Array): Uint8Array;
  setStates(rows: Uint8Array): void;
  /** All worlds as self-checking bytes that later releases can read. */
  serialize(): Uint8Array;
  deserialize(bytes: Uint8Array): void;
}
