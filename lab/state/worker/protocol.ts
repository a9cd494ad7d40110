/** What passes between the page and the worker that hosts the run. */
import type {
  Conditions,
  ExplorerFigures,
  Futures,
  Inspection,
  Marker,
  Presentation,
  Run,
  WaveFigures,
} from "worldfork";
import type { ClockName, RunState } from "#lab-support";
import type { StoredRun, Summary } from "../storage/database.js";

/** Simulated time that one point of a reward plot covers. */
export const SAMPLE_SECONDS = 0.1;
/** Points that a reward plot keeps. */
export const MAX_SAMPLES = 200;

/** Decisions whose trees are at hand even if they are not being kept. */
export const RECENT_TREES = 32;

export interface RunSpec {
  source: Record<string, unknown>;
  plugins: readonly string[];
  planner: string;
  /** Only those that differ from what the scene recommends. */
  settings: Record<string, unknown>;
  seed: number;
  threads: number;
  clock: ClockName;
  /** The run pauses at this simulated time; 0 for never. */
  seconds: number;
}

/** Where a run starts, if not where its scene does. */
export interface Start {
  /** Where a crashed worker left off. */
  recovery?: RunState;
  /** A state or a checkpoint; with `fresh`, only its world and totals count. */
  file?: Uint8Array;
  fresh?: boolean;
}

/** Where a run's recording goes, and what its entry among the saved runs says. */
export interface Destination {
  page: MessagePort;
  entry: StoredRun;
  score?: Presentation["score"];
}

export interface RecordingOptions {
  keepsTrees: boolean;
  /** Whether it goes to the device. */
  stores: boolean;
  /** Whether the page has no room for more. */
  isBlocked: boolean;
}

/** A piece that `isBeingStored` is followed by a `stored` with the size in its summary. */
export type RecordingMessage =
  | { type: "piece"; bytes: Uint8Array; summary: Summary; isBeingStored: boolean }
  | { type: "stored"; size: number; isStored: boolean }
  | { type: "synced" };

/** How far the recording has come. It is ahead of the pieces that the page has. */
export interface Progress {
  frames: number;
  decisions: number;
  /** The markers added since the last update. */
  markers: Marker[];
}

export type Totals = Run["totals"];

/** Measurements of the latest search. */
export interface Decision {
  ms: number;
  simulatedFrames: number;
  /** The share of its budget that it spent. */
  budget: number;
  /** Undefined until there is a plan. */
  risk?: number;
  wave?: WaveFigures;
  explorer?: ExplorerFigures;
}

export interface Status extends Totals {
  conditions: Conditions;
  /** How many came with the file that the run started from. */
  models: number;
  /** Reward so far, in the order of `scene.rewardTerms`. */
  termTotals: readonly number[];
  goalFrame?: number;
  terminal: boolean;
  hash: string;
  threads: number;
  clock: ClockName;
  missedDeadlines: number;
  /** Whether its worlds are packed rows, which are cheap to step and copy. */
  hasRows: boolean;
  /** Whether the planner has a population of walkers. */
  hasWave: boolean;
  /** Simulated seconds per second, lately. */
  pace?: number;
  decision?: Decision;
  /**
   * The frames at the start of the recording that follow from the scene, the planner and the seed
   * alone. Infinite until a person changes the world or its rewards.
   */
  plainFrames: number;
  /** Whether the picture shows walker 0 of the Wave instead of the run's world. */
  exploring: boolean;
}

/** All that has happened since the last update. */
export interface Update {
  /** Counts the runs that this worker has opened. */
  run: number;
  running: boolean;
  status: Status;
  world: Inspection;
  action: Float32Array;
  cut: boolean;
  /** Only if there are new ones. */
  futures?: Futures;
  /** Each is a time, then the reward per second of each term. */
  samples: number[][];
  /** Whether the samples before these no longer lead to this world. */
  hasRewound: boolean;
  recorded: Progress;
  recovery?: RunState;
  /** Why the run had to stop. */
  failure?: string;
}
