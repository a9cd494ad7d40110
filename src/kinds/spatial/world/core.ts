/** What the parts of one world share. It holds all of the world's state, and no user sees it. */

import { argumentError } from "../../../core/arguments.js";
import { WorldforkError } from "../../../core/errors.js";
import { Random, type RandomState } from "../../../core/random.js";
import { Engine, type EngineState } from "../rapier/engine.js";
import type { Checkpoint } from "../rapier/journal.js";
import type { BodySpec, ColliderSpec } from "./body-schema.js";
import type { Happening, WorldEvent } from "./events.js";
import { type Body, type Collider, type Handle, type Joint, makeHandle } from "./handles.js";
import type { JointSpec } from "./joint-schema.js";
import type { Settings } from "./settings.js";
import { type Entries, type Entry, type Registry, Table } from "./table.js";

/**
 * How a feature takes part in a world. It keeps all its state in the table that `addFeature`
 * returns, which is how that state gets into every snapshot, file and hash.
 */
export interface Feature<E = Entry> {
  /** What messages call one of its things. Files store the table under this name. */
  readonly noun: string;
  /** Drives the bodies of one of its things for the step to come. */
  beforeStep?(entry: E): void;
  /** Once before the solver, if there are entries. What it returns runs once after the solver. */
  beforeAll?(entries: readonly E[]): (() => void) | undefined;
  /** Reacts to the step. `events` are this step's, with those that earlier features raised. */
  afterStep?(entry: E, events: readonly WorldEvent[]): void;
}

/** The numbers of a world that belong to no table. */
interface Counters {
  frame: number;
  /** Handles dealt so far. */
  serial: number;
  /** Seconds that `advance` has been given and not yet run. */
  backlog: number;
  /** False once a file's plain poses have stood in for the solver's own state. */
  isExact: boolean;
}

/** All of a world at one moment. Nothing ever changes it. */
export interface WorldState<Solver = EngineState> {
  readonly settings: Settings;
  readonly counters: Readonly<Counters>;
  readonly random: RandomState;
  readonly events: readonly WorldEvent[];
  readonly tables: Readonly<Record<string, Entries>>;
  readonly engine: Solver;
}

/** One that can be restored, though not always written to a file as it is. */
export type Restorable = WorldState<EngineState | Checkpoint>;

export class Core implements Registry {
  /** In the order of the frame. */
  readonly features: (Feature & { table: Table<Handle, unknown, unknown> })[] = [];
  private readonly tables = new Map<string, Table<Handle, unknown, unknown>>();
  readonly bodies = this.addTable<Body, BodySpec>("body");
  readonly colliders = this.addTable<Collider, ColliderSpec>("collider");
  readonly joints = this.addTable<Joint, JointSpec>("joint");
  /** By body or collider: the ragdoll, rope or such that it is a part of. */
  readonly owners = this.addTable<Handle, Handle>("owner");
  readonly random = new Random(0);
  counters: Counters = { frame: 0, serial: 0, backlog: 0, isExact: true };
  /** Waiting to be drained. */
  events: WorldEvent[] = [];
  private solver?: Engine;

  /** It is of use only after `start` or `load`. */
  constructor(public settings: Settings) {}

  start(seed: number): void {
    this.random.state = new Random(seed).state;
    this.solver = new Engine(this.settings);
  }

  get engine(): Engine {
    this.assertAlive();
    return this.solver as Engine;
  }

  get tableNames(): string[] {
    return [...this.tables.keys()];
  }

  assertAlive(): void {
    if (!this.solver) throw new WorldforkError("DISPOSED", "This world has been disposed.");
  }

  addFeature<H extends Handle, Spec, State>(
    feature: Feature<Entry<H, Spec, State>>,
  ): Table<H, Spec, State> {
    const table = this.addTable<H, Spec, State>(feature.noun);
    this.features.push({ ...feature, table });
    return table;
  }

  newHandle(identity: unknown): number {
    this.assertAlive();
    return makeHandle(++this.counters.serial, identity);
  }

  /** Makes something a part of `owner`, so that users cannot remove it. `undefined` frees it. */
  own(part: Body | Collider, owner: Handle | undefined): void {
    if (owner === undefined) this.owners.delete(part);
    else this.owners.put(part, owner, undefined);
  }

  assertUnowned(part: Body | Collider, path: string): void {
    const owner = this.owners.find(part)?.spec;
    const noun = owner && [...this.tables].find(([, table]) => table.has(owner))?.[0];
    if (!noun) return;
    throw argumentError(path, `it is part of ${noun} ${owner}`, `Remove the whole ${noun}.`);
  }

  raise(happening: Happening): void {
    this.events.push({ ...happening, frame: this.counters.frame });
  }

  save(): WorldState {
    return this.saveWith(this.engine.save());
  }

  saveWith<Solver>(engine: Solver): WorldState<Solver> {
    const tables: Record<string, Entries> = {};
    for (const [name, table] of this.tables) tables[name] = table.save();
    return {
      settings: this.settings,
      counters: { ...this.counters },
      random: this.random.state,
      events: this.events.slice(),
      tables,
      engine,
    };
  }

  load(state: Restorable): void {
    const engine = Engine.restore(state.settings, state.engine);
    this.solver?.free();
    this.solver = engine;
    this.settings = state.settings;
    this.counters = { ...state.counters };
    this.random.state = state.random;
    this.events = state.events.slice();
    for (const [name, table] of this.tables) table.load(state.tables[name]);
  }

  dispose(): void {
    this.solver?.free();
    this.solver = undefined;
    for (const table of this.tables.values()) table.load();
  }

  private addTable<H extends Handle, Spec, State = undefined>(noun: string): Table<H, Spec, State> {
    const table = new Table<H, Spec, State>(this, noun);
    this.tables.set(noun, table as unknown as Table<Handle, unknown, unknown>);
    return table;
  }
}
