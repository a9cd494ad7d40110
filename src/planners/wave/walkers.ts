/**
 * The Wave: a population of whole worlds that clone each other and step on.
 *
 * The batch holds N walkers and then E spare worlds, which keep the elites and never step. Putting
 * the elites back, cloning, saving the new elites and stepping are then one fork-and-step.
 */

import { type Batch, type StepResult, TRACE_WIDTH } from "../../core/batch.js";
import { clamp } from "../../core/math.js";
import type { Futures, SearchTree, WaveFigures } from "../../core/planner.js";
import { tracePointsOf } from "../../core/scene.js";
import {
  type Context,
  checkMemory,
  copyRecord,
  type Decision,
  isWithin,
  type Population,
  type Root,
  rootFutures,
  type SearchState,
  sum,
} from "../search.js";
import { Cloning } from "./cloning.js";
import type { WaveSettings } from "./settings.js";
import { Tree } from "./tree.js";

const PRUNED = 1;
const FULL = 2;

/** What each world carries along when it is copied. */
function createGeneration(worlds: number, channels: number) {
  return {
    reward: new Float64Array(worlds),
    lastReward: new Float64Array(worlds),
    dead: new Uint8Array(worlds),
    node: new Int32Array(worlds),
    firstAction: new Float32Array(worlds * channels),
    lastAction: new Float32Array(worlds * channels),
  };
}

type Generation = ReturnType<typeof createGeneration>;

export class Walkers implements Population {
  readonly walkers: number;
  readonly counters = { iterations: 0, banked: 0, cloned: 0, evaporated: 0, nodes: 0 };
  now: Generation;
  private next: Generation;
  /** The world of each elite, best first; `counters.banked` is its length or 0. */
  private readonly bank: Int32Array;
  private readonly slots: Int32Array;
  private readonly sources: Int32Array;
  private readonly frames: Int32Array;
  private readonly observations: Float32Array;
  private readonly traces: Float32Array;
  private readonly cloning: Cloning;

  /** `depth` is the most iterations that one decision can take. */
  static async create(context: Context, settings: WaveSettings, depth: number): Promise<Walkers> {
    const { walkers, elites, recording } = settings;
    const channels = context.space.size;
    checkMemory("The walkers' actions", 16 * (walkers + elites) * channels, "Lower walkers.");
    const history = recording
      ? new Tree(channels, tracePointsOf(context.scene) * TRACE_WIDTH)
      : undefined;
    if (recording === FULL) history?.checkRoom(1 + walkers * depth);
    return new Walkers(context, settings, await context.createBatch(walkers + elites), history);
  }

  private constructor(
    private readonly context: Context,
    private readonly settings: WaveSettings,
    private readonly batch: Batch,
    readonly history: Tree | undefined,
  ) {
    this.walkers = settings.walkers;
    this.now = createGeneration(batch.worlds, context.space.size);
    this.next = createGeneration(batch.worlds, context.space.size);
    this.bank = new Int32Array(settings.elites);
    this.slots = new Int32Array(this.walkers);
    this.sources = new Int32Array(batch.worlds);
    this.frames = new Int32Array(batch.worlds).fill(settings.frames, 0, this.walkers);
    this.observations = batch.observe();
    this.traces = batch.trace();
    this.cloning = new Cloning(settings, context.random);
  }

  get dead(): number {
    return sum(this.now.dead.subarray(0, this.walkers));
  }

  begin(root: Root): void {
    this.batch.restore(root.snapshot);
    for (const values of Object.values(this.now)) values.fill(0);
    this.history?.plant(root.trace);
    Object.assign(this.counters, { iterations: 0, banked: 0, cloned: 0, evaporated: 0 });
  }

  /** One iteration. Returns the frames that it simulated. */
  iterate(): number {
    const { batch, counters, walkers, slots, sources, bank, now } = this;
    const elites = counters.banked;
    this.history?.reserve(this.history.size + walkers);
    for (let i = 0; i < walkers; i++) slots[i] = i < elites ? bank[i] : i;
    const observations = batch.observe(this.observations);
    const reward = this.settings.cumulative ? now.reward : now.lastReward;
    const worlds = { slots, elites, observations, reward, dead: now.dead };
    const cloned = this.cloning.choose(worlds, sources);
    for (let e = 0; e < bank.length; e++) sources[walkers + e] = e < elites ? bank[e] : walkers + e;
    this.sampleActions();
    const result = batch.step(this.next.lastAction, this.frames, sources);
    this.inherit(result);
    if (this.history) this.record(this.history, result.frames);
    this.updateBank();
    if (this.history && this.settings.recording === PRUNED) this.prune(this.history);
    counters.cloned = cloned;
    counters.iterations++;
    return sum(result.frames);
  }

  /** The walker with the highest reward among the living, or among all if none lives. */
  bestWalker(): number {
    const { reward, dead } = this.now;
    let best = 0;
    for (let i = 1; i < this.walkers; i++) {
      if (dead[i] === dead[best] ? reward[i] > reward[best] : dead[best]) best = i;
    }
    return best;
  }

  bestFuture(): Decision["best"] {
    if (!this.history || this.counters.iterations === 0) return undefined;
    const best = this.bestWalker();
    return { path: this.history.path(this.now.node[best]), reward: this.now.reward[best] };
  }

  figures(): WaveFigures {
    const { iterations, cloned, evaporated } = this.counters;
    const { dead, walkers } = this;
    return { iterations, deadRatio: dead / walkers, cloned: cloned / walkers, evaporated };
  }

  snapshot(walker: number): Uint8Array {
    return this.batch.snapshot(walker);
  }

  tree(root: Root): SearchTree | undefined {
    return this.history && { root: root.snapshot.slice(), ...this.history.copy() };
  }

  /** The tree; without one, each walker hangs straight from the root. */
  futures(root: Root): Futures {
    if (this.history) return this.history.copy();
    const futures = rootFutures(root, 1 + this.walkers);
    const width = root.trace.length;
    futures.trace.set(this.batch.trace(this.traces).subarray(0, this.walkers * width), width);
    futures.reward.set(this.now.reward.subarray(0, this.walkers), 1);
    futures.terminal.set(this.now.dead.subarray(0, this.walkers), 1);
    return futures;
  }

  state(): SearchState {
    this.counters.nodes = this.history?.size ?? 0;
    const arrays: SearchState["arrays"] = { ...this.now, bank: this.bank };
    for (const [name, column] of Object.entries(this.history?.columns() ?? {})) {
      arrays[`tree.${name}`] = column;
    }
    return { counters: this.counters, arrays, batches: [this.batch] };
  }

  prepare({ nodes }: Readonly<Record<string, number>>): void {
    if (!this.history || !isWithin(nodes, 1, Infinity)) return;
    this.history.reserve(nodes);
    this.history.size = nodes;
  }

  isSound(): boolean {
    const { iterations, banked } = this.counters;
    const nodes = this.history?.size ?? 1;
    return (
      isWithin(iterations, 0, Infinity) &&
      (banked === 0 || banked === this.bank.length) &&
      this.bank.every((world) => isWithin(world, 0, this.batch.worlds - 1)) &&
      this.now.node.every((node) => isWithin(node, 0, nodes - 1)) &&
      this.history?.isSound() !== false
    );
  }

  private sampleActions(): void {
    const { walkers, sources } = this;
    const { random, space } = this.context;
    const { size, low, high } = space;
    const { inertial, noise } = this.settings;
    const last = this.now.lastAction;
    const actions = this.next.lastAction;
    if (!inertial || this.counters.iterations === 0) {
      space.fillUniform(random, actions, walkers * size);
    } else {
      for (let i = 0; i < walkers; i++) {
        for (let c = 0, from = sources[i] * size; c < size; c++) {
          actions[i * size + c] = clamp(last[from + c] + noise * random.normal(), low[c], high[c]);
        }
      }
    }
    for (let i = walkers; i < sources.length; i++) copyRecord(last, sources[i], actions, i, size);
  }

  private inherit(result: StepResult): void {
    const { now, next, sources } = this;
    const { size } = this.context.space;
    for (let i = 0; i < sources.length; i++) {
      const source = sources[i];
      next.reward[i] = now.reward[source] + result.reward[i];
      next.lastReward[i] = i < this.walkers ? result.reward[i] : now.lastReward[source];
      next.dead[i] = result.terminal[i];
      next.node[i] = now.node[source];
      copyRecord(now.firstAction, source, next.firstAction, i, size);
    }
    if (this.counters.iterations === 0) next.firstAction.set(next.lastAction);
    this.now = next;
    this.next = now;
  }

  private record(tree: Tree, frames: Int32Array): void {
    const { walkers, now } = this;
    const { nodes, size } = tree;
    const channels = this.context.space.size;
    const traceWidth = this.traces.length / this.batch.worlds;
    for (let i = 0; i < walkers; i++) {
      nodes.id[size + i] = 1 + this.counters.iterations * walkers + i;
      nodes.parent[size + i] = now.node[i];
      nodes.frames[size + i] = frames[i];
      nodes.reward[size + i] = now.reward[i];
      nodes.terminal[size + i] = now.dead[i];
      now.node[i] = size + i;
    }
    nodes.fitness.set(this.cloning.fitness, size);
    nodes.actions.set(now.lastAction.subarray(0, walkers * channels), size * channels);
    this.batch.trace(this.traces);
    nodes.trace.set(this.traces.subarray(0, walkers * traceWidth), size * traceWidth);
    tree.size += walkers;
  }

  /** Banks the highest rewards among the living: ties go to old elites, then to lower slots. */
  private updateBank(): void {
    const { bank, walkers, counters } = this;
    const { reward, dead } = this.now;
    const old = counters.banked;
    let count = 0;
    for (let turn = 0; turn < old + walkers && bank.length > 0; turn++) {
      const world = turn < old ? walkers + turn : turn - old;
      if (dead[world]) continue;
      let at = count;
      for (; at > 0 && reward[bank[at - 1]] < reward[world]; at--) {
        if (at < bank.length) bank[at] = bank[at - 1];
      }
      if (at < bank.length) bank[at] = world;
      count = Math.min(count + 1, bank.length);
    }
    for (let e = count; e < bank.length && count > 0; e++) bank[e] = bank[e % count];
    counters.banked = count > 0 ? bank.length : 0;
  }

  private prune(tree: Tree): void {
    const { bank, walkers, counters } = this;
    const { node } = this.now;
    // A spare world that has lost its place in the bank no longer protects its branch.
    const kept = this.next.node.fill(0);
    for (let e = 0; e < counters.banked; e++) kept[bank[e]] = node[bank[e]];
    node.set(kept.subarray(walkers), walkers);
    counters.evaporated = tree.prune(node);
  }
}
