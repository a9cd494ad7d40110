import { usageError } from "../core/arguments.js";
import type { Batch } from "../core/batch.js";
import { WorldforkError } from "../core/errors.js";
import { sum } from "../core/numbers.js";
import type { DecisionOptions, Futures, Plan, Planner, WarmStart, Wave } from "../core/planner.js";
import { Random } from "../core/random.js";
import type { Scene } from "../core/scene.js";
import { ActionSpace } from "./actions.js";
import { Checkpoint, type Identity, writeCheckpoint } from "./checkpoint.js";
import {
  type Algorithm,
  type Context,
  isWithin,
  type Population,
  type Root,
  rootFutures,
  type Search,
} from "./search.js";
import type { CheckedSettings } from "./settings.js";

const RISK_SAMPLES = 16;

interface Decision {
  readonly root: Root;
  readonly seed: number;
  simulatedFrames: number;
}

interface Parts {
  identity: Identity;
  seed: number;
  context: Context;
  search: Search;
  /** Checks snapshots and measures risk, apart from the worlds of the search. */
  probe: Batch;
  /** All batches, the probe included. */
  batches: Batch[];
}

export async function startPlanner(
  id: string,
  algorithm: Algorithm,
  scene: Scene,
  { threads, seed, settings }: CheckedSettings,
): Promise<Planner> {
  const batches: Batch[] = [];
  const createBatch = async (worlds: number, threads: number): Promise<Batch> => {
    const batch = await scene.createBatch({ worlds, threads });
    batches.push(batch);
    return batch;
  };
  const context: Context = {
    scene,
    space: new ActionSpace(scene.channels),
    random: new Random(seed),
    threads,
    createBatch: (worlds) => createBatch(worlds, threads),
  };
  try {
    const search = await algorithm.create(context, settings);
    const probe = await createBatch(RISK_SAMPLES, 1);
    const identity = { fingerprint: scene.fingerprint, planner: id, settings };
    return new SearchPlanner({ identity, seed, context, search, probe, batches });
  } catch (error) {
    for (const batch of batches) batch.dispose();
    throw error;
  }
}

/** What all algorithms share: the order of calls, seeds, the count of frames, checkpoints. */
class SearchPlanner implements Planner {
  readonly id: string;
  readonly settings: Planner["settings"];
  readonly threads: number;
  readonly wave?: Wave;
  private decision?: Decision;
  private isWarm = false;
  private disposed = false;

  constructor(private readonly parts: Parts) {
    this.id = parts.identity.planner;
    this.settings = Object.freeze(parts.identity.settings);
    this.threads = Math.max(...parts.batches.map((batch) => batch.threads));
    if (parts.search.population) this.wave = this.openWave(parts.search.population);
  }

  get progress(): number {
    const { search } = this.parts;
    if (!this.decision) return 0;
    return search.done ? 1 : Math.min(1, search.progress);
  }

  plan(snapshot: Uint8Array, options?: DecisionOptions): Plan {
    this.begin(snapshot, options);
    while (!this.advance());
    return this.result();
  }

  begin(snapshot: Uint8Array, options: DecisionOptions = {}): void {
    this.checkOpen();
    const { seed = this.parts.seed, futures = false } = options;
    if (!Number.isSafeInteger(seed) || seed < 0) {
      throw usageError(`The seed is ${String(seed)}; expected a whole number, 0 or more.`);
    }
    const root = this.rootOf(snapshot);
    this.parts.context.random.state = new Random(seed).state;
    this.parts.search.begin(root, { warm: this.isWarm, futures });
    this.isWarm = true;
    this.decision = { root, seed: seed >>> 0, simulatedFrames: 0 };
  }

  advance(): boolean {
    const decision = this.current("advance");
    if (!this.parts.search.done) this.work(decision);
    return this.parts.search.done;
  }

  result(): Plan {
    const { simulatedFrames } = this.current("result");
    const decision = this.parts.search.result();
    return { ...decision.path[0], ...decision, simulatedFrames };
  }

  futures(): Futures {
    const { root } = this.current("futures");
    return this.parts.search.futures?.(root) ?? rootFutures(root);
  }

  risk(): number {
    const { root, seed } = this.current("risk");
    const { probe, context } = this.parts;
    const { action, frames } = this.result();
    const actions = new Float32Array(RISK_SAMPLES * action.length);
    for (let i = 0; i < RISK_SAMPLES; i++) actions.set(action, i * action.length);
    probe.restore(root.snapshot);
    probe.step(actions, frames);
    // A stream of its own, so that asking for the risk never changes a search.
    context.space.fillUniform(new Random(~seed), actions);
    probe.step(actions, frames);
    return sum(probe.step(actions, frames).terminal) / RISK_SAMPLES;
  }

  reset(): void {
    this.checkOpen();
    this.decision = undefined;
    this.isWarm = false;
  }

  warmStart(): WarmStart | undefined {
    this.checkOpen();
    return this.isWarm ? structuredClone(this.parts.search.carried ?? {}) : undefined;
  }

  setWarmStart(arrays: WarmStart): void {
    const carried = Object.entries(this.parts.search.carried ?? {});
    for (const [name, { length }] of carried) {
      if (arrays[name]?.length === length) continue;
      throw new WorldforkError(
        "MISMATCH",
        `This warm start lacks the ${length} numbers of ${name}.`,
      );
    }
    this.reset();
    for (const [name, array] of carried) array.set(arrays[name]);
    this.isWarm = true;
  }

  checkpoint(): Uint8Array {
    this.checkOpen();
    const { identity, context, search } = this.parts;
    const saved = this.decision && {
      snapshot: this.decision.root.snapshot,
      seed: this.decision.seed,
      random: context.random.state,
      simulatedFrames: this.decision.simulatedFrames,
    };
    return writeCheckpoint(identity, saved, search.state(), saved ? undefined : this.warmStart());
  }

  restore(bytes: Uint8Array): void {
    this.checkOpen();
    const { context, identity } = this.parts;
    const checkpoint = new Checkpoint(bytes, context.scene, identity);
    // Some faults show only while the state is being written, so keep a way back.
    const backup = this.checkpoint();
    try {
      this.load(checkpoint);
    } catch (error) {
      this.load(new Checkpoint(backup, context.scene, identity));
      throw error;
    }
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    for (const batch of this.parts.batches) batch.dispose();
  }

  private load(checkpoint: Checkpoint): void {
    const saved = checkpoint.load(this.parts.search);
    this.decision = saved && {
      root: this.rootOf(saved.snapshot),
      seed: saved.seed,
      simulatedFrames: saved.simulatedFrames,
    };
    this.isWarm = saved !== undefined;
    if (saved) this.parts.context.random.state = saved.random;
    const { warmStart } = checkpoint;
    if (warmStart) this.setWarmStart(warmStart);
  }

  private work(decision: Decision): void {
    const { random } = this.parts.context;
    const before = random.state;
    try {
      decision.simulatedFrames += this.parts.search.advance(decision.root);
    } catch (error) {
      random.state = before;
      throw error;
    }
  }

  private rootOf(snapshot: Uint8Array): Root {
    const { probe } = this.parts;
    probe.restore(snapshot, 0);
    const traces = probe.trace();
    return {
      snapshot: new Uint8Array(snapshot),
      trace: traces.slice(0, traces.length / probe.worlds),
    };
  }

  private openWave(population: Population): Wave {
    return {
      step: () => this.work(this.current("wave.step")),
      tree: () => population.tree(this.current("wave.tree").root),
      figures: () => {
        this.current("wave.figures");
        return population.figures();
      },
      snapshot: (walker) => {
        this.current("wave.snapshot");
        if (isWithin(walker, 0, population.walkers - 1)) return population.snapshot(walker);
        throw usageError(`There is no walker ${walker}; expected 0 to ${population.walkers - 1}.`);
      },
    };
  }

  private current(call: string): Decision {
    this.checkOpen();
    if (this.decision) return this.decision;
    throw new WorldforkError("WRONG_ORDER", `${call}() needs a decision: call begin() first.`);
  }

  private checkOpen(): void {
    if (this.disposed) throw new WorldforkError("DISPOSED", "This planner has been disposed of.");
  }
}
