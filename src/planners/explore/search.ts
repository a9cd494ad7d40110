/**
 * `explore` as a `Search`: what it executes, what it carries over, and what a checkpoint holds.
 *
 * A decision follows from its root, its seed and what it took over. A checkpoint holds those and the
 * number of pieces done, and restoring does the pieces again. It is then a few kilobytes, where the
 * archive and the tree may be a hundred megabytes.
 */
import type { ExplorerFigures, Move, WarmStart } from "../../core/planner.js";
import { Random } from "../../core/random.js";
import { type Decision, isWithin, type Root, type Search, type SearchState } from "../search.js";
import { Exploration, type Tools } from "./exploration.js";
import { floodLevel } from "./level.js";
import { checkWarmStart, forget, recall, remember, type StoredMemory } from "./memory.js";

export class ExploreSearch implements Search {
  readonly waitsForPlan = true;
  done = false;
  private hasFailed = false;
  private readonly counters = { seed: 0, pieces: 0, inherited: 0 };
  /** What this decision took over, or the next one will if none has begun. */
  private inherited = forget();
  private current?: { exploration: Exploration; work: Iterator<number>; frame: number };

  constructor(
    private readonly tools: Tools,
    private readonly random: Random,
  ) {}

  readonly explorer: Search["explorer"] = {
    figures: (): ExplorerFigures => this.exploration.figures(),
    tree: () => this.exploration.tree(),
    flood: (root, seed) => floodLevel(this.tools, root, new Random(seed)),
  };

  get progress(): number {
    return this.exploration.progress;
  }

  get carried(): StoredMemory {
    const { current } = this;
    return current ? remember(current.exploration.memory, current.frame) : this.inherited;
  }

  carry(arrays: WarmStart): void {
    this.inherited = checkWarmStart(arrays, this.tools.space);
    this.current = undefined;
  }

  begin(root: Root, { warm }: { warm: boolean }): void {
    this.inherited = warm ? this.carried : forget();
    Object.assign(this.counters, { seed: this.random.integer(0x100000000), pieces: 0 });
    this.resume(root);
  }

  /** Starts the decision, and does the pieces that the counters say are done. */
  resume(root: Root): void {
    const { tools, counters } = this;
    const { batch } = tools.replaying;
    batch.restore(root.snapshot);
    const { frame } = batch.inspect(0);
    const memory = recall(this.inherited, frame, tools);
    const exploration = new Exploration(tools, root, new Random(counters.seed), memory);
    const work = exploration.run();
    let done = false;
    for (let piece = 0; piece < counters.pieces && !done; piece++) done = work.next().done === true;
    this.current = { exploration, work, frame };
    this.done = done;
    this.hasFailed = false;
  }

  advance(root: Root): number {
    // A generator ends with its first error, so trying again takes a new one.
    if (this.hasFailed) this.resume(root);
    this.hasFailed = true;
    const { done, value } = this.current?.work.next() ?? {};
    this.hasFailed = false;
    this.counters.pieces++;
    this.done = done === true;
    return value ?? 0;
  }

  result(): Decision {
    const { space, settings } = this.tools;
    const { memory, reward, movesToExecute } = this.exploration;
    const copy = (moves: Move[]) => moves.map((move) => ({ ...move, action: move.action.slice() }));
    const path: Move[] = copy(memory.path.slice(0, movesToExecute));
    if (path.length === 0) path.push({ action: space.neutral(), frames: settings.frames });
    return { path, best: reward === undefined ? reward : { path: copy(memory.path), reward } };
  }

  futures = () => this.exploration.tree();

  state(): SearchState {
    this.counters.inherited = this.inherited.actions.length;
    return { counters: this.counters, arrays: this.inherited, batches: [] };
  }

  prepare({ inherited }: Readonly<Record<string, number>>): void {
    this.inherited = forget(isWithin(inherited, 0, 1 << 26) ? inherited : 0);
  }

  isSound(): boolean {
    const { seed, pieces } = this.counters;
    const hasActions = this.inherited.actions.every(Number.isFinite);
    return hasActions && isWithin(seed, 0, 0xffffffff) && isWithin(pieces, 0, Infinity);
  }

  private get exploration(): Exploration {
    return this.current?.exploration as Exploration;
  }
}
