import type {
  Command,
  Inspection,
  ObservationSet,
  RolloutOptions,
  RolloutResult,
} from "../core/batch.js";

export type Velocity = readonly [x: number, y: number, z: number];

export type RolloutRequest = Omit<RolloutOptions, "observe"> & { observe?: ObservationSet };

/** Views of a back end's own memory, which are valid until its next call. */
export type RolloutArrays = { readonly [Name in keyof RolloutResult]: ArrayLike<number> };

/**
 * Keeps and steps the worlds of a batch. `CheckedBatch` has checked every argument but the contents
 * of a snapshot or a command. A call that throws must leave all worlds as they were.
 */
export interface Backend<I extends Inspection> {
  readonly threads: number;
  readonly observationNames: readonly string[];

  rollout(actions: ArrayLike<number>, options: RolloutRequest): RolloutArrays;
  gather(sources: ArrayLike<number>): void;
  observe(): ArrayLike<number>;
  trace(): ArrayLike<number>;
  reset(world: number, seed: number): void;
  snapshot(world: number): Uint8Array;
  /** Into every world if none is named. */
  restore(snapshot: Uint8Array, world?: number): void;
  adopt(snapshot: Uint8Array, world?: number): void;
  hash(world: number): string;
  inspect(world: number): I;
  push(world: number, body: number, velocity: Velocity): void;
  /** `draw` gives one normal deviate of the wanted size: in m, rad, m/s or rad/s. */
  addNoise(world: number, draw: () => number): void;
  /** Any other command. */
  command?(world: number, command: Command): unknown;
  dispose(): void;
}
