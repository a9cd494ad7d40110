/** What a kind supplies whose engine steps one world at a time. */
import type { Command, Inspection, ObservationSet } from "../../core/batch.js";
import type { Scene } from "../../core/scene.js";
import type { Velocity } from "../backend.js";

/** A `State` is all of one world. Nothing ever changes it, so a fork is one more reference to it. */
export interface StoredModel<State, I extends Inspection = Inspection> {
  readonly scene: Scene;
  /** About how large a state is. */
  readonly stateBytes: number;
  /** Sending a world to another thread and back costs as much as this many frames. Default 4. */
  readonly transferFrames?: number;
  observationNames(set: ObservationSet): string[];
  /** Each batch has one on each of its threads. */
  createSimulator(): Simulator<State, I>;
}

/** An engine, into which the states of a batch are loaded in turn. */
export interface Simulator<State, I extends Inspection = Inspection> {
  start(seed: number, jitter: boolean | undefined): State;
  isTerminal(state: State): boolean;
  /** No other method is called until the result has been saved, or has thrown. */
  resume(state: State): LiveWorld<State>;
  observe(state: State, set: ObservationSet): number[];
  /** [point][TRACE_WIDTH]. */
  trace(state: State): number[];
  hash(state: State): string;
  inspect(state: State): I;
  push(state: State, body: number, velocity: Velocity): State;
  /** The `noise` command: adds a `draw()` to each coordinate and each speed, and keeps joints closed. */
  addNoise?(state: State, draw: () => number): State;
  command?(state: State, command: Command): { state: State; answer: unknown };
  /** A file that later releases can read. `restore` must trust nothing in it. */
  snapshot(state: State): Uint8Array;
  restore(snapshot: Uint8Array): State;
  /** `restore`, from any scene of this structure. It names the first difference from another. */
  adopt?(snapshot: Uint8Array): State;
  /** Bytes for another thread of this process, where these can be quicker than those two. */
  encode?(state: State): Uint8Array;
  decode?(bytes: Uint8Array): State;
  dispose?(): void;
}

export interface LiveWorld<State> {
  /** Runs one frame under a clamped action. `terms` are its reward, as `scene.rewardTerms` lists them. */
  step(action: readonly number[]): {
    terms: number[];
    contacts: number;
    terminal: boolean;
    /** For a scene that `reportsFailures`. */
    failed?: boolean;
  };
  trace(): number[];
  observe(set: ObservationSet): number[];
  save(): State;
}
