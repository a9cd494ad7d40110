/** One live 3D world, into which the states of a batch are loaded in turn. Each thread has its own. */

import type { Velocity } from "../../../batch/backend.js";
import { ExtensionHost, type SharedView } from "../../../batch/extensions.js";
import type { LiveWorld, Simulator } from "../../../batch/stored/model.js";
import type { Command, ObservationSet } from "../../../core/batch.js";
import type { Fields, LoadedPlugin } from "../../../core/plugin.js";
import { Random } from "../../../core/random.js";
import type { Character } from "../characters/characters.js";
import { COMMAND, describe } from "../fields.js";
import { add } from "../vector.js";
import { dryRun } from "../world/dry-run.js";
import { hashWorld } from "../world/hash.js";
import { clone } from "../world/plain.js";
import { type World, worldAt } from "../world/world.js";
import { plainMotionOf } from "../world/world-file.js";
import { adoptState } from "./adoption/index.js";
import { outlineOf } from "./adoption/outline.js";
import { COUNTERS, variantOf } from "./compile.js";
import {
  inspectBodies,
  inspectComponents,
  motionColumns,
  type SpatialInspection,
} from "./inspection.js";
import { applyDefaultJitter, applyJitters } from "./jitter.js";
import { measureFrame, remeasure } from "./measuring.js";
import type { Model, SceneState, Task } from "./model.js";
import { addNoise } from "./noise.js";
import { COMMANDS, commandSchema, commandTypeSchema } from "./schema.js";
import { useSlot } from "./slots.js";
import { readState, writeState } from "./state-file.js";

/** Snapshots that were written or have had their dry run here, so that a rollback pays for none. */
const trusted = new WeakSet<Uint8Array>();

/** A state never changes, and that of a slot would else be loaded for every hash. */
const hashes = new WeakMap<SceneState, string>();

export class SpatialSimulator implements Simulator<SceneState, SpatialInspection> {
  private readonly world: World;
  private readonly extensions: ExtensionHost[];
  /** The state that the live world is in, if it is in any. */
  private loaded?: SceneState;

  constructor(private readonly model: Model) {
    const { first, extensions, scene } = model;
    this.world = worldAt(first);
    this.extensions = extensions.map(
      (part) =>
        new ExtensionHost(part, scene.plugins.find(({ url }) => url === part.url) as LoadedPlugin),
    );
  }

  start(seed: number, jitter?: boolean): SceneState {
    const { first, rig } = this.model;
    const task = {
      terminal: false,
      values: rig.measures.map(() => 0),
      counts: {},
      extensions: this.extensions.map((extension) => extension.startFields()),
    };
    const state = { world: { ...first, random: new Random(seed).state }, task, slots: [] };
    return this.change(state, (fresh) => {
      if (jitter !== false) applyJitters(this.world, rig.jitters);
      if (jitter && rig.jitters.length === 0) applyDefaultJitter(this.world, rig);
      remeasure(this.world, rig, fresh.values, () => true);
    });
  }

  isTerminal({ task }: SceneState): boolean {
    return task.terminal;
  }

  resume(from: SceneState): LiveWorld<SceneState> {
    const task = this.open(from);
    return {
      step: (action) => ({
        terms: this.runFrame(task, action),
        contacts: this.countContacts(),
        terminal: task.terminal,
      }),
      trace: () => this.agentPositions(),
      observe: (set) => this.observeLoaded(task, set),
      save: () => this.save(task, from),
    };
  }

  /** A bone takes its whole ragdoll along, as it alone would hardly move the rest. */
  push(from: SceneState, body: number, velocity: Velocity): SceneState {
    const { parts, things } = this.model.rig;
    const { owner } = parts[body];
    const isBone = things.ragdolls.includes(owner);
    const pushed = isBone ? parts.filter((part) => part.owner === owner) : [parts[body]];
    return this.change(from, () => {
      const { bodies, characters } = this.world;
      // A character's body is kinematic: only its controller moves it.
      if (things.characters.includes(owner))
        return characters.knock(owner.handle as Character, [...velocity]);
      for (const { handle } of pushed) {
        if (bodies.has(handle)) bodies.setVelocity(handle, add(bodies.velocity(handle), velocity));
      }
    });
  }

  addNoise(from: SceneState, draw: () => number): SceneState {
    return this.change(from, (task) => {
      addNoise(this.world, draw);
      remeasure(this.world, this.model.rig, task.values);
    });
  }

  command(from: SceneState, written: Command): { state: SceneState; answer: unknown } {
    describe(commandTypeSchema, written, COMMAND);
    const entry = describe(commandSchema, written, COMMAND);
    if (entry.slot !== undefined) return useSlot(from, entry.type, entry.slot);
    let answer: unknown;
    const state = this.change(from, (task) => {
      const before = this.world.core.events.length;
      answer = variantOf(COMMANDS, entry.type).use(entry, this.model.rig.names, this.world);
      this.count(task, this.world.core.events.slice(before));
    });
    // Through JSON, so that the answer is just what a recording will hold.
    return { state, answer: answer === undefined ? undefined : JSON.parse(JSON.stringify(answer)) };
  }

  hash(state: SceneState): string {
    let hash = hashes.get(state);
    if (hash === undefined) {
      const slots = state.slots.map((slot) => [slot.name, this.hash(slot.state)]);
      const task = this.load(state);
      hash = hashWorld(this.world.core, [task, slots]);
      hashes.set(state, hash);
    }
    return hash;
  }

  inspect(state: SceneState): SpatialInspection {
    const task = this.load(state);
    const { world } = this;
    const { rig } = this.model;
    const common = { frame: world.frame, terminal: task.terminal, metrics: this.metrics(task) };
    const seen = { bodies: inspectBodies(world, rig), ...inspectComponents(world, rig) };
    return { ...common, ...seen } as SpatialInspection;
  }

  observe(state: SceneState, set: ObservationSet): number[] {
    if (set === "state" || this.extensions.length > 0) this.load(state);
    return this.observeLoaded(state.task, set);
  }

  private observeLoaded(task: Task, set: ObservationSet): number[] {
    const { rig, moving } = this.model;
    const bodies = set === "state" ? inspectBodies(this.world, rig) : undefined;
    const own = bodies
      ? motionColumns(bodies, moving)
      : rig.observed.map((index) => task.values[index]);
    if (this.extensions.length === 0) return own;
    const view = this.view(task, new Float32Array(rig.channels.length));
    return own.concat(
      ...this.extensions.map((host, i) => host.senseFields(view, task.extensions[i])),
    );
  }

  trace(state: SceneState): number[] {
    this.load(state);
    return this.agentPositions();
  }

  snapshot(state: SceneState): Uint8Array {
    const plainMotion = (each: SceneState) => {
      this.load(each);
      return plainMotionOf(this.world.core);
    };
    const bytes = writeState(this.model, state, plainMotion, [outlineOf(this.model).chunk]);
    trusted.add(bytes);
    return bytes;
  }

  restore(snapshot: Uint8Array): SceneState {
    const state = this.decode(snapshot);
    if (!trusted.has(snapshot)) {
      dryRun(
        () => worldAt(state.world),
        (copy) => inspectComponents(copy, this.model.rig),
      );
      trusted.add(snapshot);
    }
    this.load(state);
    return state;
  }

  adopt(snapshot: Uint8Array): SceneState {
    const fields = this.extensions.map((extension) => extension.startFields());
    return (
      adoptState(this.model, snapshot, fields, trusted.has(snapshot)) ?? this.restore(snapshot)
    );
  }

  encode(state: SceneState): Uint8Array {
    return writeState(this.model, state);
  }

  decode(bytes: Uint8Array): SceneState {
    return readState(this.model, bytes);
  }

  dispose(): void {
    this.world.dispose();
  }

  /** Throws if the solver cannot read the state. */
  private load(state: SceneState): Task {
    if (this.loaded?.world !== state.world) this.world.core.load(state.world);
    this.loaded = state;
    return state.task;
  }

  /** Loads a state in order to change it. If `save` is never reached, the next use loads anew. */
  private open(from: SceneState): Task {
    const task = clone(this.load(from));
    this.loaded = undefined;
    return task;
  }

  private save(task: Task, { slots }: SceneState): SceneState {
    this.loaded = { world: this.world.core.save(), task, slots };
    return this.loaded;
  }

  private change(from: SceneState, edit: (task: Task) => void): SceneState {
    const task = this.open(from);
    edit(task);
    return this.save(task, from);
  }

  /** Returns the frame's reward, term by term. */
  private runFrame(task: Task, action: readonly number[]): number[] {
    const { world } = this;
    const { drives, channels, rewards, endings, thrust } = this.model.rig;
    for (const { drive, first } of drives)
      drive.apply(world, action.slice(first, first + drive.channels.length), thrust);
    world.step();
    for (const { drive } of drives) drive.release?.(world);
    const { events } = world.core;
    this.count(task, events.slice(events.findLastIndex(({ frame }) => frame < world.frame) + 1));

    const before = task.values.slice();
    const effort = channels.map(
      ({ low, high }, i) => (2 * action[i] - low - high) / (high - low || 1),
    );
    measureFrame(world, this.model.rig, task.values, effort);
    const paid = rewards.map(({ measure, weight, per }) =>
      per === "second"
        ? weight * task.values[measure] * world.dt
        : weight * (task.values[measure] - before[measure]),
    );
    task.terminal = endings.some((holds) => holds(task.values));
    if (this.extensions.length === 0) return paid;
    const view = this.view(task, Float32Array.from(action));
    const end = (): void => {
      task.terminal = true;
    };
    return paid.concat(
      this.extensions.map((host, i) => host.stepFields(view, task.extensions[i], end)),
    );
  }

  private count({ counts }: Task, events: readonly { type: string }[]): void {
    for (const { type } of events) {
      for (const { name, event } of COUNTERS)
        if (event === type) counts[name] = (counts[name] ?? 0) + 1;
    }
  }

  private countContacts(): number {
    const { bodies } = this.world;
    return this.model.rig.agents.reduce(
      (sum, { body }) => sum + (bodies.has(body) ? bodies.contacts(body).length : 0),
      0,
    );
  }

  private metrics({ values, counts }: Task): Fields {
    return Object.fromEntries([
      ...this.model.rig.measures.map(({ name }, index) => [name, values[index]]),
      ...COUNTERS.map(({ name }) => [name, counts[name] ?? 0]),
    ]);
  }

  private view(task: Task, action: Float32Array): SharedView {
    const { dt, frame } = this.world;
    const bodies = inspectBodies(this.world, this.model.rig).map((body) => Object.freeze(body));
    return { dt, frame, bodies, metrics: Object.freeze(this.metrics(task)), action };
  }

  private agentPositions(): number[] {
    const { bodies } = this.world;
    return this.model.rig.agents.flatMap(({ body }) =>
      bodies.has(body) ? [...bodies.position(body), 0] : [0, 0, 0, 0],
    );
  }
}
