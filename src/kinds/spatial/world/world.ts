import { invalidArgument } from "../../../core/arguments.js";
import { Container, type Format, writeContainer } from "../../../core/container.js";
import type { Random } from "../../../core/random.js";
import { Characters } from "../characters/characters.js";
import { Platforms } from "../characters/platforms.js";
import { Cloths } from "../cloth/cloth.js";
import { Destructibles } from "../destruction/destructibles.js";
import { checkNumber, describe, documented } from "../fields.js";
import { Ragdolls } from "../ragdolls/ragdolls.js";
import { abandonShared, loadRapier } from "../rapier/raw.js";
import { Ropes } from "../ropes/ropes.js";
import type { Vec3 } from "../vector.js";
import { Vehicles } from "../vehicles/vehicles.js";
import { Bodies } from "./bodies.js";
import { breakOverloaded, watchAssemblies } from "./breaking.js";
import { Colliders } from "./colliders.js";
import { completeEvent } from "./contacts.js";
import { Core, type Restorable } from "./core.js";
import { dryRun } from "./dry-run.js";
import type { WorldEvent } from "./events.js";
import type { Body } from "./handles.js";
import { hashWorld } from "./hash.js";
import { Interpolation } from "./interpolation.js";
import { followTurns, Joints } from "./joints.js";
import { watchMotion } from "./motion-watch.js";
import { pairFilter } from "./pair-filter.js";
import { clone } from "./plain.js";
import { Queries } from "./queries.js";
import { settingsOf, type WorldOptions, worldSchema } from "./settings.js";
import { fitSpokes, streamLevels } from "./streaming.js";
import { forSolver } from "./turns.js";
import { plainMotionOf, readWorld, worldChunks } from "./world-file.js";

const WORLD_FILE: Format = { type: "WRLD", version: 1, name: "3D world" };
/** A tolerance, in steps. Without it, sixty advances by 1/60 s could round down to 59 steps. */
const ROUNDING = 1e-9;

/** A world at one moment, in memory. It never changes, and any world can restore it. */
export class Snapshot {
  /** @internal */
  readonly state: Restorable;

  /** @internal */
  constructor(state: Restorable) {
    this.state = state;
  }

  get frame(): number {
    return this.state.counters.frame;
  }
}

/** A 3D world. Metres, kilograms, seconds and radians; Y is up. A call that throws changes nothing. */
export class World {
  readonly bodies: Bodies;
  readonly colliders: Colliders;
  readonly joints: Joints;
  readonly queries: Queries;
  readonly ragdolls: Ragdolls;
  readonly ropes: Ropes;
  readonly platforms: Platforms;
  readonly characters: Characters;
  readonly vehicles: Vehicles;
  readonly destructibles: Destructibles;
  readonly cloth: Cloths;
  /** @internal */
  readonly core: Core;
  private readonly interpolation: Interpolation;

  /** @internal */
  constructor(core: Core) {
    this.core = core;
    this.interpolation = new Interpolation(core);
    this.bodies = new Bodies(core, (body) => this.interpolation.forget(body));
    this.colliders = new Colliders(core);
    this.joints = new Joints(core);
    this.queries = new Queries(core);
    // Features are made here, in the order in which they act in a frame.
    this.ragdolls = new Ragdolls(this);
    this.ropes = new Ropes(this);
    this.platforms = new Platforms(this);
    this.characters = new Characters(this);
    this.vehicles = new Vehicles(this);
    this.destructibles = new Destructibles(this);
    this.cloth = new Cloths(this);
  }

  /** Seconds per step. */
  get dt(): number {
    return this.core.settings.dt;
  }

  get gravity(): Vec3 {
    return [...this.core.settings.gravity];
  }

  /** Steps so far. */
  get frame(): number {
    return this.core.counters.frame;
  }

  get time(): number {
    return this.frame * this.dt;
  }

  /** Seeded random numbers that are part of every snapshot. */
  get random(): Random {
    return this.core.random;
  }

  /** False if it comes from a file that another solver wrote: it goes on, but not to the same bits. */
  get isExact(): boolean {
    return this.core.counters.isExact;
  }

  /** The share of a step, from 0 to 1, that `advance` has been given and not yet run. */
  get alpha(): number {
    return this.core.counters.backlog / this.dt;
  }

  /** Runs exactly `dt`. */
  step(): void {
    this.interpolation.forget();
    this.runStep();
  }

  /**
   * Runs the whole steps that fit into `seconds` and what earlier calls left over, and returns
   * their number. `beforeStep` is the place for a game's fixed update.
   */
  advance(seconds: number, beforeStep?: () => void): number {
    const { core, dt } = this;
    core.assertAlive();
    const due = (core.counters.backlog + checkNumber("seconds", seconds)) / dt;
    const whole = Math.floor(due + ROUNDING);
    const steps = Math.min(whole, core.settings.maxSteps);
    for (let step = 1; step <= steps; step++) {
      beforeStep?.();
      if (step === steps) this.interpolation.remember();
      this.runStep();
    }
    core.counters.backlog = Math.max(0, due - whole) * dt;
    return steps;
  }

  /**
   * Poses for drawing, as [body][x, y, z, qx, qy, qz, qw]. After `advance` they lie `alpha` of the
   * way through the last step, so that motion is smooth at any frame rate.
   */
  poses(bodies: readonly Body[] = this.bodies.all(), out?: Float32Array): Float32Array {
    return this.interpolation.read(bodies, this.alpha, out);
  }

  /** What has happened since the last call, oldest first. */
  drainEvents(): WorldEvent[] {
    this.core.assertAlive();
    return clone(this.core.events.splice(0));
  }

  /** 16 hex digits over all that decides the future. */
  hash(): string {
    return hashWorld(this.core);
  }

  snapshot(): Snapshot {
    return new Snapshot(this.core.saveWith(this.core.engine.journal.checkpoint()));
  }

  /** The world as a self-checking file, which later releases can open too. */
  save(): Uint8Array {
    return writeContainer(WORLD_FILE, worldChunks(this.core.save(), plainMotionOf(this.core)));
  }

  /** Becomes what `snapshot` or `save` captured, in this world or another. Its handles hold again. */
  restore(from: Snapshot | Uint8Array): void {
    const { core } = this;
    core.assertAlive();
    if (from instanceof Snapshot) core.load(from.state);
    else if (ArrayBuffer.isView(from)) {
      const state = readWorld(new Container(WORLD_FILE, from), core.tableNames);
      dryRun(() => worldAt(state));
      core.load(state);
    } else throw invalidArgument("from", from, "what snapshot() or save() returned");
    this.interpolation.forget();
  }

  /** A second world that goes on from here by itself. The same handles work in both. */
  fork(): World {
    return worldAt(this.core.saveWith(this.core.engine.journal.settle()));
  }

  /** Frees the solver's memory at once. */
  dispose(): void {
    this.core.dispose();
  }

  private runStep(): void {
    try {
      this.runFrame();
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) abandonShared();
      throw error;
    }
  }

  /** The order of a frame. */
  private runFrame(): void {
    const { core } = this;
    const { engine, features, events } = core;
    const finishers = features.map(({ table, beforeStep, beforeAll }) => {
      if (beforeStep) for (const entry of table.values()) beforeStep(entry);
      return table.size > 0 ? beforeAll?.([...table.values()]) : undefined;
    });
    fitSpokes(core);
    streamLevels(core);
    followTurns(core);
    const mendMotion = watchMotion(core);
    const assemblies = watchAssemblies(core);
    const first = events.length;
    const contacts = engine.step({
      jointSpec: (joint) =>
        core.joints.has(joint) ? forSolver(core.joints.get(joint).spec) : undefined,
      mayTouch: pairFilter(core),
    });
    core.counters.frame++;
    for (const contact of contacts) {
      const event = completeEvent(core, contact);
      if (event) core.raise(event);
    }
    breakOverloaded(core, assemblies);
    mendMotion?.();
    for (const [index, { table, afterStep }] of features.entries()) {
      finishers[index]?.();
      const latest = events.slice(first);
      if (afterStep) for (const entry of table.values()) afterStep(entry, latest);
    }
    // This step's own events always stay.
    events.splice(0, Math.min(first, events.length - core.settings.maxEvents));
  }
}

/** @internal */
export function worldAt(state: Restorable): World {
  const world = new World(new Core(state.settings));
  world.core.load(state);
  return world;
}

/** The first call loads the solver. */
export async function createWorld(options: WorldOptions = {}): Promise<World> {
  const written = describe(worldSchema, options, documented("The world", "spatial.md#the-world"));
  await loadRapier();
  const world = new World(new Core(settingsOf(written)));
  world.core.start(written.seed);
  return world;
}

/** Opens what `world.save()` wrote. */
export async function openWorld(file: Uint8Array): Promise<World> {
  const world = await createWorld();
  try {
    world.restore(file);
    return world;
  } catch (error) {
    world.dispose();
    throw error;
  }
}
