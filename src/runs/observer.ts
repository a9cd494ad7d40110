/** What a run tells those who watch it, such as a recorder or a plot. */
import type { Command } from "../core/batch.js";
import type { Futures, Plan } from "../core/planner.js";
import type { RunEvent } from "../core/policy.js";

export type { RunEvent };

/** One executed frame. */
export interface Frame {
  /** What the world got. */
  action: Float32Array;
  /** What the driver chose, in a run with a delay or with noise on its actions. */
  intended?: Float32Array;
  reward: number;
  /** In the order of `scene.rewardTerms`. */
  terms: Float32Array;
  contacts: number;
  terminal: boolean;
}

/** A jump of the world that no action explains. */
export interface Cut {
  /** Such as `restore`, `push`, `branch` or `rewards`. */
  type: string;
  label: string;
  /** For a rewind: the earlier frame of the recording to which the run has gone back. */
  from?: number;
}

/** All but `ready` are called once the run has changed. */
export interface RunObserver {
  /** Called before the world changes. It throws to keep that from happening. */
  ready?(): void;
  frame?(frame: Frame): void;
  /** `futures` gives the search tree or the sampled futures, if any, during this call only. */
  decision?(plan: Plan, futures: () => Futures | undefined): void;
  cut?(cut: Cut): void;
  command?(command: Command, answer: unknown): void;
  event?(event: RunEvent): void;
}
