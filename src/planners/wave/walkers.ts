/**
 * The Wave: N walkers, each a whole world, that clone each other and step on. An iteration
 *
 *   1. puts the E elites, the best worlds so far, in the first E slots of the population,
 *   2. lets the less fit walkers clone the fitter,
 *   3. gives each walker a new action and steps it, and
 *   4. picks the elites anew.
 *
 * The batch has N + E worlds: the walkers, then a spare for each elite, which keeps it and never
 * steps. 1 and 2 move no world. They only fill `sources`, the old world that each new one continues,
 * and so an iteration is a single fork-and-step.
 */
import { checkMemory } from "../../core/arguments.js";
import { type Batch, type StepResult, TRACE_WIDTH } from "../../core/batch.js";
import { sum } from "../../core/numbers.js";
import { tracePointsOf } from "../../core/scene.js";
import { type Context, copyRecord, type Root } from "../search.js";
import { Cloning } from "./cloning.js";
import type { PopulationSettings } from "./settings.js";
import { Tree } from "./tree.js";

// Values of the setting `recording`.
const PRUNED = 1;
const FULL = 2;

/** What each world carries along when it is cloned. Actions are [world][channel]. */
function createGeneration(worlds: number, channels: number) {
  return {
    /** Since the root, and for the last action alone. */
    reward: new Float64Array(worlds),
    lastReward: new Float64Array(worlds),
    terminal: new Uint8Array(worlds),
    /** Its index in the tree. */
    node: new Int32Array(worlds),
    firstAction: new Float32Array(worlds * channels),
    lastAction: new Float32Array(worlds * channels),
  };
}

type Generation = ReturnType<typeof createGeneration>;

/** What the walkers of one planner do in steps 2 and 3. */
export interface Behaviour {
  /** Returns each world's reward for the cloning rule, and sets each slot's cloning rate. */
  judge(wave: Walkers, rates: Float64Array): Float64Array;
  /** Fills `actions` ([walker][channel]), now that walker i is to continue world `sources[i]`. */
  act(wave: Walkers, sources: Int32Array, actions: Float32Array): void;
  /** Called once that step has succeeded. */
  stepped?(wave: Walkers, sources: Int32Array): void;
}

const createTree = ({ space, scene }: Context): Tree =>
  new Tree(space.size, tracePointsOf(scene) * TRACE_WIDTH);

export class Walkers {
  /** N. */
  readonly count: number;
  /** `banked` is how many elites there are: E, or 0 until a walker has survived a step. */
  readonly counters = { iterations: 0, banked: 0, cloned: 0, evaporated: 0, nodes: 0 };
  /** The world of each elite, best first. */
  readonly elites: Int32Array;
  readonly tree: Tree | undefined;
  now: Generation;
  /** Of the step that has just run. No checkpoint holds it. */
  failed: StepResult["failed"];
  private next: Generation;
  /** The world in each slot of the population. */
  private readonly slots: Int32Array;
  private readonly rates: Float64Array;
  private readonly sources: Int32Array;
  private readonly frames: Int32Array;
  private readonly observations: Float32Array;
  readonly traces: Float32Array;
  private readonly cloning: Cloning;

  /** Refuses a Wave that is too large. `depth` is the most iterations that one decision can take. */
  static createBatch(
    context: Context,
    settings: PopulationSettings,
    depth: number,
  ): Promise<Batch> {
    const { walkers, elites, recording } = settings;
    const channels = context.space.size;
    checkMemory("The walkers' actions", 16 * (walkers + elites) * channels, "Lower walkers.");
    if (recording === FULL) createTree(context).checkRoom(1 + walkers * depth);
    return context.createBatch(walkers + elites);
  }

  constructor(
    private readonly context: Context,
    private readonly settings: PopulationSettings,
    readonly batch: Batch,
    private readonly behaviour: Behaviour,
  ) {
    this.tree = settings.recording ? createTree(context) : undefined;
    this.count = settings.walkers;
    this.now = createGeneration(batch.worlds, context.space.size);
    this.next = createGeneration(batch.worlds, context.space.size);
    this.elites = new Int32Array(settings.elites);
    this.slots = new Int32Array(this.count);
    this.rates = new Float64Array(this.count);
    this.sources = new Int32Array(batch.worlds);
    this.frames = new Int32Array(batch.worlds).fill(settings.frames, 0, this.count);
    this.observations = batch.observe();
    this.traces = batch.trace();
    this.cloning = new Cloning(settings, context.random);
  }

  get terminalCount(): number {
    return sum(this.now.terminal.subarray(0, this.count));
  }

  begin(root: Root): void {
    this.batch.restore(root.snapshot);
    for (const values of Object.values(this.now)) values.fill(0);
    this.tree?.reset(root.trace);
    Object.assign(this.counters, { iterations: 0, banked: 0, cloned: 0, evaporated: 0 });
  }

  /** Returns the frames that it simulated. If the tree is full or the step fails, nothing changes. */
  iterate(): number {
    const { tree, counters } = this;
    tree?.reserve(tree.size + this.count);
    const cloned = this.chooseSources();
    const result = this.batch.step(this.sampleActions(), this.frames, this.sources);
    this.inherit(result);
    if (tree) this.record(tree, result.frames);
    counters.banked = this.chooseElites();
    if (tree && this.settings.recording === PRUNED) counters.evaporated = this.prune(tree);
    this.behaviour.stepped?.(this, this.sources);
    counters.cloned = cloned;
    counters.iterations++;
    return sum(result.frames);
  }

  /** The walker with the highest reward among those that go on, or among all if all have ended. */
  best(): number {
    const { reward, terminal } = this.now;
    let best = 0;
    for (let i = 1; i < this.count; i++) {
      if (terminal[i] === terminal[best] ? reward[i] > reward[best] : terminal[best]) best = i;
    }
    return best;
  }

  /** Returns how many walkers cloned. */
  private chooseSources(): number {
    const { count, slots, rates, sources, elites, now } = this;
    const { banked } = this.counters;
    for (let world = 0; world < count; world++) slots[world] = world;
    for (let spare = count; spare < sources.length; spare++) sources[spare] = spare;
    for (let rank = 0; rank < banked; rank++) {
      slots[rank] = elites[rank];
      sources[count + rank] = elites[rank];
    }
    const observations = this.batch.observe(this.observations);
    const reward = this.behaviour.judge(this, rates);
    rates.fill(0, 0, banked);
    return this.cloning.choose(
      { slots, rates, observations, reward, terminal: now.terminal },
      sources,
    );
  }

  /** A spare keeps the last action of its elite. */
  private sampleActions(): Float32Array {
    const { count, sources } = this;
    const { size } = this.context.space;
    const last = this.now.lastAction;
    const actions = this.next.lastAction;
    this.behaviour.act(this, sources, actions);
    for (let i = count; i < sources.length; i++) copyRecord(last, sources[i], actions, i, size);
    return actions;
  }

  /** Each world takes over what its source carried, and adds the step's result. */
  private inherit(result: StepResult): void {
    const { now, next, sources } = this;
    const { size } = this.context.space;
    for (let world = 0; world < sources.length; world++) {
      const source = sources[world];
      next.reward[world] = now.reward[source] + result.reward[world];
      next.lastReward[world] = world < this.count ? result.reward[world] : now.lastReward[source];
      next.terminal[world] = result.terminal[world];
      next.node[world] = now.node[source];
      copyRecord(now.firstAction, source, next.firstAction, world, size);
    }
    if (this.counters.iterations === 0) next.firstAction.set(next.lastAction);
    this.failed = result.failed;
    this.now = next;
    this.next = now;
  }

  /** Adds each walker's move under the node that it inherited, and moves the walker to the new node. */
  private record(tree: Tree, frames: Int32Array): void {
    const { count } = this;
    const { node, reward, terminal, lastAction: actions } = this.now;
    const { fitness } = this.cloning;
    const trace = this.batch.trace(this.traces);
    const moves = { parent: node, frames, reward, fitness, terminal, actions, trace };
    const first = tree.append(count, 1 + this.counters.iterations * count, moves);
    for (let i = 0; i < count; i++) node[i] = first + i;
  }

  /** The highest rewards among the worlds that go on. Ties go to old elites, then to lower slots. */
  private chooseElites(): number {
    const { elites, count } = this;
    if (elites.length === 0) return 0;
    let found = 0;
    for (let rank = 0; rank < this.counters.banked; rank++) found = this.offer(count + rank, found);
    for (let world = 0; world < count; world++) found = this.offer(world, found);
    if (found === 0) return 0;
    // If there are too few, they repeat.
    for (let rank = found; rank < elites.length; rank++) elites[rank] = elites[rank % found];
    return elites.length;
  }

  /** Inserts a world into the `found` elites so far, by its reward. Returns their new number. */
  private offer(world: number, found: number): number {
    const { elites } = this;
    const { reward, terminal } = this.now;
    if (terminal[world]) return found;
    let rank = found;
    while (rank > 0 && reward[elites[rank - 1]] < reward[world]) rank--;
    if (rank === elites.length) return found;
    elites.copyWithin(rank + 1, rank, found);
    elites[rank] = world;
    return Math.min(found + 1, elites.length);
  }

  /** Drops the branches that lead to no walker and no elite. Returns how many nodes went. */
  private prune(tree: Tree): number {
    const { elites, count } = this;
    const { node } = this.now;
    // A spare that is not an elite any more falls back to the root. `next` is free for scratch.
    const eliteNode = this.next.node.fill(0);
    for (let i = 0; i < this.counters.banked; i++) eliteNode[elites[i]] = node[elites[i]];
    node.set(eliteNode.subarray(count), count);
    return tree.prune(node);
  }
}
