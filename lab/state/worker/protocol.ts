/** What passes between the page and the worker that hosts the run. */
import type {
  Conditions,
  ExplorerFigures,
  Futures,
  Inspection,
  Marker,
  Run,
  WaveFigures,
} from "worldfork";
import type { ClockName } from "#lab-support";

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

/** What a new worker needs to continue the run after a crash. */
export interface RecoveryPoint {
  snapshot: Uint8Array;
  totals: Totals;
  termTotals: number[];
  goalFrame?: number;
}

/** Where a run starts, if not where its scene does. */
export interface Start {
  /** Where a crashed worker left off. */
  recovery?: RecoveryPoint;
  /** A state or a checkpoint; with `fresh`, only its world and totals count. */
  file?: Uint8Array;
  fresh?: boolean;
}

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
  termTotals: number[];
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
  /** Whether a person has changed the world or its rewards, so that no command reproduces it. */
  touched: boolean;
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
  recorded: Progress;
  recovery?: RecoveryPoint;
  /** Why the run had to stop. */
  failure?: string;
}
