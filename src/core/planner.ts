import type { Batch, ObservationSet } from "./batch.js";
import type * as portableMath from "./math.js";
import type { Random } from "./random.js";
import type { Scene } from "./scene.js";

export type SettingValue = number | boolean | string;

/** One setting as plain data: enough to check a value and to draw a form field. */
export interface Setting {
  default: SettingValue;
  title?: string;
  description?: string;
  min?: number;
  max?: number;
  integer?: boolean;
  /** The values that a text setting may take. */
  options?: readonly string[];
  /** Whether a form should show it before the advanced settings. */
  common?: boolean;
}

export interface PlannerInfo {
  id: string;
  title: string;
  description: string;
  settings: Record<string, Setting>;
}

/** An action and the frames to hold it for. */
export interface Move {
  action: Float32Array;
  frames: number;
}

/** Futures to put a price on. The arrays are flat, and belong to the cost function. */
export interface CostInput {
  /** After each step: [world][step][column]. */
  observations: Float32Array;
  /** [world][step][channel]. */
  actions: Float32Array;
  /** What the scene paid: [world][step]. */
  rewards: Float32Array;
  /** Both vary from call to call. With several models, each future is there once for each. */
  worlds: number;
  steps: number;
  /** The names of the observations' columns. */
  columns: readonly string[];
}

/** Returns [world][step], flat or as a row for each world. Lower is better. */
export type CostFunction = (input: CostInput) => ArrayLike<number> | ArrayLike<ArrayLike<number>>;

/** How a plan's scores on several models become one. */
export type Risk = "mean" | "worst" | "cvar";

/** What a planner aims at, where that is not its scene's reward under its scene's physics. */
export interface ObjectiveOptions {
  /** The planner maximises minus this, in place of the reward. */
  cost?: CostFunction;
  /** What the cost sees, and what a run's `world.observe()` gives. Default `state`. */
  observation?: ObservationSet;
  /** Under a cost, whether a future that ends ranks below all that go on. Default true. */
  avoid_endings?: boolean;
  /** Scenes of the same structure to plan on, with their own physics and rewards. */
  models?: readonly Scene[];
  /** Default `mean`. */
  risk?: Risk;
  /** The share of the models that `cvar` averages. Default 0.25. */
  cvar_share?: number;
}

/** The outcome of one decision. `action` and `frames` are those of the path's first move. */
export interface Plan extends Move {
  /** The moves to execute before the next decision. */
  path: Move[];
  /** Frames run in all planning worlds for this decision. */
  simulatedFrames: number;
  /** The best future that the search holds, and the plain sum of the rewards of its moves. */
  best?: { path: Move[]; reward: number };
  /** How `wave-jump` chose its path. */
  executionMode?: "shared prefix" | "full path" | "horizon fallback" | "all-dead fallback";
}

export interface DecisionOptions {
  /** Default: the planner's `seed` setting. */
  seed?: number;
  /** Whether a shooting planner keeps where its samples went, for `futures`. Default false. */
  futures?: boolean;
}

/** Sampled futures as a tree to draw. Node 0 is the root, and a parent comes before its children. */
export interface Futures {
  /** Index of each node's parent; −1 for the root. */
  parent: Int32Array;
  /** [node][agent][TRACE_WIDTH]. */
  trace: Float32Array;
  /** Summed from the root. */
  reward: Float64Array;
  terminal: Uint8Array;
}

/** A search's history as plain data. From `root`, the moves down to a node reach it exactly. */
export interface SearchTree extends Futures {
  /** A snapshot. */
  root: Uint8Array;
  /** Rises with the index. A node keeps its id when others are pruned. */
  id: Int32Array;
  /** The move that led to each node: [node][channel], and the frames really run. */
  actions: Float32Array;
  frames: Int32Array;
  /** The virtual reward of the walker that each node continued; 0 outside a Wave. */
  fitness: Float64Array;
}

export interface WaveFigures {
  iterations: number;
  /** The share of walkers whose world has ended. */
  deadRatio: number;
  /** The share of walkers that cloned in the last iteration. */
  cloned: number;
  /** Nodes that the last iteration pruned. */
  evaporated: number;
}

/** The population of walkers behind `fmc`, `fmc-warm` and `wave-jump`, from the last `begin`. */
export interface Wave {
  /** Runs one more iteration, whatever the horizon. */
  step(): void;
  figures(): WaveFigures;
  /** One walker's world. */
  snapshot(walker: number): Uint8Array;
  /** A copy of the search tree; undefined when `recording` is 0. */
  tree(): SearchTree | undefined;
}

export interface ExplorerFigures {
  /** Looking `horizon` ahead, flooding for a prize, or shortening the way to one. */
  stage: "sweeping" | "flooding" | "shortening";
  /** Cells that this decision's flood has reached; 0 if it has needed none. */
  cells: number;
  /** Frames from the root to the first prize on the best path, if it has one. */
  prizeFrames?: number;
}

/** The best way that a flood has found into one cell. */
export interface ReachedCell {
  /** Where it ends: x, y, z and the carrying flag of each agent, or the values of `cell_columns`. */
  place: number[];
  /** Its node in the tree: `branchPath(tree, id)` gives the moves. */
  id: number;
  frames: number;
  reward: number;
}

/** What can be reached in a level, in a world that has not ended. */
export interface Reach {
  /** The side of a cell, for each number of a place. */
  cellSize: number[];
  /** In the order in which they were found. The first holds the root. */
  cells: ReachedCell[];
  /** True if new cells had long stopped coming; false if `flood_frames` or the memory ran out. */
  complete: boolean;
  simulatedFrames: number;
  tree: SearchTree;
}

/** The search behind `explore`. */
export interface Explorer {
  /** Of the decision since the last `begin`. */
  figures(): ExplorerFigures;
  /** A copy of that decision's search tree. */
  tree(): SearchTree;
  /** Floods the whole level from a snapshot, whatever it pays. It also does what `reset` does. */
  flood(snapshot: Uint8Array, options?: { seed?: number }): Reach;
}

/** Turns a snapshot into actions. Synchronous and deterministic. */
export interface Planner {
  readonly id: string;
  /** Every setting that shapes the search, defaults included. */
  readonly settings: Readonly<Record<string, SettingValue>>;
  /** Threads really in use. */
  readonly threads: number;
  /** The share of this decision's budget that is spent, from 0 to 1. */
  readonly progress: number;
  /** Only for `fmc`, `fmc-warm` and `wave-jump`. */
  readonly wave?: Wave;
  /** Only for `explore`. */
  readonly explorer?: Explorer;
  /** Whether its searches or its plans vary so much in length that no clock can set it a deadline. */
  readonly waitsForPlan?: boolean;

  /** `begin`, `advance` to the end, and `result`. */
  plan(snapshot: Uint8Array, options?: DecisionOptions): Plan;
  /** Starts a decision. A warm start takes it that the last plan has been executed. */
  begin(snapshot: Uint8Array, options?: DecisionOptions): void;
  /** Does a small piece of the search. Returns true once the search is complete. */
  advance(): boolean;
  /** The plan so far. It changes nothing, so the search can go on afterwards. */
  result(): Plan;
  futures(): Futures;
  /** The share of 16 worlds that end under the plan's first move and a random one twice as long. */
  risk(): number;
  /** Forgets the warm start and the current decision. */
  reset(): void;
  /** A copy of the little that the next decision takes over from the last; undefined after `reset`. */
  warmStart(): WarmStart | undefined;
  /** Like `reset`, but the next decision starts from what `warmStart` gave. */
  setWarmStart(arrays: WarmStart): void;
  /** The whole search as self-checking bytes, for a planner with the same scene and settings. */
  checkpoint(): Uint8Array;
  restore(checkpoint: Uint8Array): void;
  dispose(): void;
}

export type NumberArray = Float64Array | Float32Array | Int32Array | Uint8Array;

export type WarmStart = Record<string, NumberArray>;

/** A planner in a plugin. */
export interface PluginPlanner {
  title?: string;
  description?: string;
  settings?: Record<string, Setting>;
  create(setup: PluginPlannerSetup): PluginSearch | Promise<PluginSearch>;
}

export interface PluginPlannerSetup {
  scene: Scene;
  /** Checked, with defaults filled in. */
  settings: Readonly<Record<string, SettingValue>>;
  /** The planner counts this batch's frames, saves it in checkpoints and disposes of it. */
  createBatch(options: { worlds: number }): Promise<Batch>;
  /** Seeded afresh for each decision, and saved in checkpoints. */
  random: Random;
  /** Maths that gives the same bits everywhere, which `Math.sin` and its like do not. */
  math: typeof portableMath;
}

export interface PluginSearch {
  /** All that the search remembers, changed in place. Checkpoints save it; `reset` rewinds it. */
  state?: Record<string, NumberArray>;
  begin?(snapshot: Uint8Array): void;
  /** Does a small piece of the search from `snapshot`. Returns true once it is complete. */
  advance(snapshot: Uint8Array): boolean;
  /** The moves to execute: at least one, even before the first `advance`. */
  result(): { action: ArrayLike<number>; frames: number }[];
}
