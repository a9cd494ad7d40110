/** One live world, into which the states of a batch are loaded in turn. Each thread has its own. */
import { type Command, TRACE_WIDTH } from "../../../core/batch.js";
import { WorldforkError } from "../../../core/errors.js";
import { clamp } from "../../../core/math.js";
import type { Fields } from "../../../core/plugin.js";
import { show } from "../../../core/problems.js";
import { Random } from "../../../core/random.js";
import { COMMAND, describe, fault } from "../fields.js";
import { add, type Vec3 } from "../vector.js";
import { clone, Hasher } from "../world/plain.js";
import { type World, worldAt } from "../world/world.js";
import { type PlainMotion, plainMotionOf } from "../world/world-file.js";
import { COUNTERS, variantOf } from "./compile.js";
import { BoundExtension, type Sight } from "./extensions.js";
import { inspectBodies, inspectComponents, type SpatialInspection } from "./inspection.js";
import type { Model, SceneState, Task } from "./model.js";
import type { Errand } from "./rollout.js";
import { COMMANDS, commandSchema, MAX_SLOTS } from "./schema.js";

export class Player {
  private readonly world: World;
  private readonly extensions: BoundExtension[];
  /** The state that the live world is in, if it is in any. */
  private loaded?: SceneState;

  constructor(private readonly model: Model) {
    this.world = worldAt(model.first);
    this.extensions = model.extensions.map((part) => new BoundExtension(part, model.scene.plugins));
  }

  start(seed: number, jitter = true): SceneState {
    const { first, rig } = this.model;
    const task = {
      terminal: false,
      values: rig.measures.map(() => 0),
      counts: {},
      extensions: this.extensions.map((extension) => extension.start()),
    };
    const state = { world: { ...first, random: new Random(seed).state }, task, slots: [] };
    return this.change(state, (fresh) => {
      const { bodies, random } = this.world;
      const draw = ([x, y, z]: Vec3): Vec3 =>
        [x, y, z].map((most) => most * (2 * random.uniform() - 1)) as never;
      for (const group of jitter ? rig.jitters : []) {
        const [shift, kick] = [draw(group.position), draw(group.velocity)];
        for (const body of group.bodies) {
          bodies.setPose(body, { position: add(bodies.position(body), shift) });
          bodies.setVelocity(body, add(bodies.velocity(body), kick));
        }
      }
      this.measure(fresh, 0, []);
    });
  }

  /** `beat` is called once per frame, as a sign of life. */
  run(from: SceneState, errand: Errand, beat?: () => void): SceneState {
    const { stepRewards, trace, counts } = errand;
    const { channels, agents } = this.model.rig;
    const terms = new Float64Array(errand.terms.length);
    const width = agents.length * TRACE_WIDTH;
    counts.fill(0);
    const play = (task: Task): void => {
      for (let step = 0; step < stepRewards.length; step++) {
        const action = channels.map(({ low, high }, i) =>
          clamp(errand.actions[step * channels.length + i], low, high),
        );
        let reward = 0;
        for (let frame = 0; frame < errand.frames && !task.terminal; frame++) {
          reward += this.runFrame(task, action, terms);
          counts[0]++;
          counts[2] += this.countContacts();
          beat?.();
        }
        stepRewards[step] = reward;
        if (trace.length > 0) this.writeTrace(trace, step * width);
      }
    };
    let to = from;
    if (errand.frames > 0 && !from.task.terminal) to = this.change(from, play);
    else if (trace.length > 0) play(this.load(from));
    else stepRewards.fill(0);
    errand.terms.set(terms);
    counts[1] = Number(to.task.terminal);
    return to;
  }

  command(from: SceneState, written: Command): { state: SceneState; answer: unknown } {
    const entry = describe(commandSchema, written, COMMAND);
    if (entry.slot !== undefined) return this.useSlot(from, entry.type, entry.slot);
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
    const { counts, ...task } = this.load(state);
    const hasher = new Hasher();
    hasher.add([task, Object.entries(counts), state.slots.map(({ name, hash }) => [name, hash])]);
    return this.world.core.hash(hasher);
  }

  inspect(state: SceneState): SpatialInspection {
    const task = this.load(state);
    const { world } = this;
    const { rig } = this.model;
    const common = { frame: world.frame, terminal: task.terminal, metrics: this.metrics(task) };
    return {
      ...common,
      bodies: inspectBodies(world, rig),
      ...inspectComponents(world, rig),
    } as SpatialInspection;
  }

  /** What the sensors of the plugins read. */
  sense(state: SceneState): number[] {
    if (this.extensions.length === 0) return [];
    const task = this.load(state);
    const sight = this.sight(
      task,
      this.model.rig.channels.map(() => 0),
    );
    return this.extensions.flatMap((extension, index) =>
      extension.sense(sight, task.extensions[index]),
    );
  }

  bodies(state: SceneState): SpatialInspection["bodies"] {
    this.load(state);
    return inspectBodies(this.world, this.model.rig);
  }

  trace(state: SceneState, out: Float32Array, at: number): void {
    this.load(state);
    this.writeTrace(out, at);
  }

  plainMotion(state: SceneState): PlainMotion {
    this.load(state);
    return plainMotionOf(this.world.core);
  }

  /** Throws if the solver cannot read the state. */
  load(state: SceneState): Task {
    if (this.loaded?.world !== state.world) this.world.core.load(state.world);
    this.loaded = state;
    return state.task;
  }

  dispose(): void {
    this.world.dispose();
  }

  /** The state after `edit`. If that throws, the live world is simply loaded anew next time. */
  private change(from: SceneState, edit: (task: Task) => void): SceneState {
    const task = clone(this.load(from));
    this.loaded = undefined;
    edit(task);
    this.loaded = { world: this.world.core.save(), task, slots: from.slots };
    return this.loaded;
  }

  private useSlot(
    from: SceneState,
    type: string,
    name: string,
  ): { state: SceneState; answer: unknown } {
    const answerFor = (state: SceneState) => ({
      state,
      answer: { frame: state.world.counters.frame },
    });
    if (type === "snapshot.restore") {
      const slot = from.slots.find((candidate) => candidate.name === name);
      if (slot) return answerFor({ ...slot.state, slots: from.slots });
      throw fault(
        { ...COMMAND, code: "NOT_FOUND", hint: 'Send "snapshot.take" first.' },
        ["slot"],
        `${show(name)} is empty`,
      );
    }
    const others = from.slots.filter((slot) => slot.name !== name);
    if (others.length === MAX_SLOTS) {
      throw new WorldforkError("LIMIT_EXCEEDED", `slot: a world has up to ${MAX_SLOTS} slots.`, {
        path: "slot",
        hint: "Use a name again, which replaces what that slot holds.",
      });
    }
    const state = { ...from, slots: [] };
    return answerFor({ ...from, slots: [...others, { name, hash: this.hash(state), state }] });
  }

  /** Adds to `terms`, and returns the frame's reward. */
  private runFrame(task: Task, action: readonly number[], terms: Float64Array): number {
    const { world } = this;
    const { drives, channels, rewards, endings } = this.model.rig;
    for (const { drive, first } of drives)
      drive.apply(world, action.slice(first, first + drive.channels.length));
    world.step();
    for (const { drive } of drives) drive.release?.(world);
    const { events } = world.core;
    this.count(task, events.slice(events.findLastIndex(({ frame }) => frame < world.frame) + 1));

    const before = task.values.slice();
    const effort = channels.map(
      ({ low, high }, i) => (2 * action[i] - low - high) / (high - low || 1),
    );
    this.measure(task, world.dt, effort);
    const paid = rewards.map(({ measure, weight, per }) =>
      per === "second"
        ? weight * task.values[measure] * world.dt
        : weight * (task.values[measure] - before[measure]),
    );
    task.terminal = endings.some((holds) => holds(task.values));
    if (this.extensions.length > 0) {
      const sight = this.sight(task, action);
      const end = (): void => {
        task.terminal = true;
      };
      paid.push(
        ...this.extensions.map((extension, index) =>
          extension.step(sight, task.extensions[index], end),
        ),
      );
    }
    let reward = 0;
    for (const [index, value] of paid.entries()) {
      terms[index] += value;
      reward += value;
    }
    return reward;
  }

  private measure({ values }: Task, elapsed: number, effort: readonly number[]): void {
    for (const [index, { read }] of this.model.rig.measures.entries()) {
      // JSON holds neither NaN nor −0.
      values[index] = read(this.world, { elapsed, effort, values, index }) || 0;
    }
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

  private sight(task: Task, action: readonly number[]): Sight {
    const { dt, frame } = this.world;
    const bodies = inspectBodies(this.world, this.model.rig).map((body) => Object.freeze(body));
    return {
      dt,
      frame,
      bodies,
      metrics: Object.freeze(this.metrics(task)),
      action: Float32Array.from(action),
    };
  }

  private writeTrace(out: Float32Array, at: number): void {
    const { bodies } = this.world;
    for (const [index, { body }] of this.model.rig.agents.entries()) {
      out.set(
        bodies.has(body) ? [...bodies.position(body), 0] : [0, 0, 0, 0],
        at + index * TRACE_WIDTH,
      );
    }
  }
}
