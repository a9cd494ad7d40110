/** Runs a task on an engine. The worlds of a batch are loaded into it in turn; each thread has its own. */

import type { Velocity } from "../../batch/backend.js";
import type { SharedView } from "../../batch/extensions.js";
import type { LiveWorld, Simulator } from "../../batch/stored/model.js";
import type { Command, ObservationSet } from "../../core/batch.js";
import { clamp } from "../../core/math.js";
import { isStorable } from "../../core/plugin-parts.js";
import { applyCommand } from "./commands.js";
import type { Robot } from "./compile.js";
import { describeEnding, end } from "./endings.js";
import { Extensions } from "./extensions.js";
import type { Quaternion, RobotInspection, Vec3 } from "./inspection.js";
import { inspectContacts } from "./mujoco/contacts.js";
import { Engine, Stage } from "./mujoco/engine.js";
import { inputReader } from "./mujoco/inputs.js";
import { inspectBodies, inspectDeformables, responseTo } from "./mujoco/motion.js";
import { addNoise } from "./noise.js";
import { stateObservation } from "./observations.js";
import { startOf } from "./start.js";
import { ENDING, FRAME, MAX_MAGNITUDE, put, type RobotState, TIME } from "./state.js";
import {
  adoptState,
  decodeState,
  encodeState,
  hashState,
  readState,
  writeState,
} from "./state-file.js";
import { sliceOf } from "./structure.js";
import { type NodeId, nodesOf } from "./task/graph.js";
import { Program } from "./task/program.js";

export class RobotSimulator implements Simulator<RobotState, RobotInspection> {
  readonly hash = hashState;
  readonly encode = encodeState;
  readonly decode = decodeState;
  private readonly engine: Engine;
  private readonly extensions?: Extensions;
  /** Both `frame` and `before` give the rewards' values and `atGoal`; `frame` then `terminal` and the memory. */
  private readonly programs: Record<"frame" | "metrics" | "sensors" | "trace", Program> & {
    before?: Program;
  };
  /** Indices into a state. */
  private readonly observed: readonly number[];
  /** The world that is being stepped. After a fault it stays at its last sound frame. */
  private world: number[] = [];
  /** Each reward's value, then `atGoal`, at the end of the last frame. */
  private readonly lastValues: Float64Array;
  private readonly frame: ReturnType<LiveWorld<RobotState>["step"]>;
  private readonly live: LiveWorld<RobotState> = {
    step: (action) => this.step(action),
    trace: () => this.trace(),
    observe: (set) => this.observe(this.world, set),
    save: () => this.world,
  };

  constructor(private readonly robot: Robot) {
    const { task, layout, scene } = robot;
    const engine = new Engine(robot.models.acquire(), layout, robot.substeps);
    const program = (outputs: readonly NodeId[]) =>
      new Program(task.graph, outputs, layout, (inputs) => inputReader(engine, inputs));
    const zero = task.graph.constant(0);
    const changes = task.rewards.map(({ per, node }) => (per === "change" ? node : zero));
    const compared = [...changes, task.atGoal];
    this.engine = engine;
    this.programs = {
      frame: program([...nodesOf(task.rewards), task.atGoal, task.terminal, ...task.graph.memory]),
      before: compared.some((node) => node !== zero) ? program(compared) : undefined,
      metrics: program(nodesOf(task.metrics)),
      sensors: program(nodesOf(task.observations)),
      trace: program(task.trace),
    };
    this.observed = stateObservation(task, layout).map(({ index }) => index);
    this.lastValues = new Float64Array(compared.length);
    this.frame = {
      terms: scene.rewardTerms.map(() => 0),
      contacts: 0,
      terminal: false,
      failed: false,
    };
    if (robot.extensions.length > 0)
      this.extensions = new Extensions(robot.extensions, scene.plugins, layout);
  }

  start(seed: number, jitter?: boolean): RobotState {
    return startOf(this.robot, seed, jitter);
  }

  isTerminal(state: RobotState): boolean {
    return state[ENDING] !== 0;
  }

  resume(from: RobotState): LiveWorld<RobotState> {
    this.world = from.slice();
    this.engine.load(from);
    // Worked out anew, so that moving a target or a joint by command earns nothing.
    const { before } = this.programs;
    if (before) this.lastValues.set(this.evaluate(before, from));
    return this.live;
  }

  /** The result is overwritten by the next step. */
  step(action: readonly number[]): typeof this.frame {
    const { engine, world, frame } = this;
    const program = this.programs.frame;
    world[FRAME]++;
    let fault = engine.step(action);
    if (!fault) {
      engine.store(world);
      fault = program.run(world, this.robot.scene.dt);
    }
    if (fault) end(world, fault);
    if (fault || !this.settle(program.results, action)) {
      frame.terms.fill(0);
      frame.failed = true;
    }
    if (fault) engine.load(world);
    frame.contacts = fault ? 0 : engine.contacts;
    frame.terminal = this.isTerminal(world);
    return frame;
  }

  /** Of a state, or else of the world that is being stepped. */
  trace(state?: RobotState): number[] {
    if (this.robot.scene.agents.length === 0) return [];
    if (state) this.engine.load(state);
    const point = this.evaluate(this.programs.trace, state ?? this.world);
    return [point[0], point[1], point[2], 0];
  }

  observe(state: RobotState, set: ObservationSet): number[] {
    const { extensions } = this;
    if (set === "sensors" || extensions) this.engine.load(state);
    const own =
      set === "state"
        ? this.observed.map((index) => state[index])
        : Array.from(this.evaluate(this.programs.sensors, state));
    if (!extensions) return own;
    return own.concat(
      extensions.sense(this.view(state, new Float32Array(this.robot.layout.ctrl.count)), state),
    );
  }

  inspect(state: RobotState): RobotInspection {
    const { engine } = this;
    const { layout, task } = this.robot;
    engine.load(state);
    const [bodies, deformables, metrics] = [
      inspectBodies(engine),
      inspectDeformables(engine),
      this.metrics(state),
    ];
    const part = (field: "target_pos" | "target_quat", index: number, count: number) =>
      sliceOf(state, { first: layout[field].first + index * count, count });
    const targets = task.targets.map(({ name }, index) => [
      name,
      {
        position: part("target_pos", index, 3) as Vec3,
        quaternion: part("target_quat", index, 4) as Quaternion,
      },
    ]);
    const parameters = task.parameters.map(({ name }, index) => [
      name,
      state[layout.parameters.first + index],
    ]);
    return {
      ...{
        frame: state[FRAME],
        time: state[TIME],
        terminal: this.isTerminal(state),
        bodies,
        metrics,
      },
      qpos: sliceOf(state, layout.qpos),
      qvel: sliceOf(state, layout.qvel),
      act: sliceOf(state, layout.act),
      ctrl: sliceOf(state, layout.ctrl),
      contacts: engine.update(Stage.forces) ? [] : inspectContacts(engine),
      targets: Object.fromEntries(targets),
      parameters: Object.fromEntries(parameters),
      ...deformables,
      ...describeEnding(state, task),
    };
  }

  /** A robot that is free to move gets the velocity as a whole. */
  push(from: RobotState, index: number, velocity: Velocity): RobotState {
    const { layout, task } = this.robot;
    const { bodies, joints } = task.graph.structure;
    const { root, canMove } = bodies[index + 1];
    if (!canMove) return from;
    const free = joints.find(({ body, type }) => body === root && type === "free");
    this.engine.load(from);
    const change = free ? velocity : responseTo(this.engine, index + 1, velocity);
    const first = layout.qvel.first + (free?.qvel.first ?? 0);
    const state = from.slice();
    put(
      state,
      first,
      change.map((each, i) => clamp(from[first + i] + (each || 0), -MAX_MAGNITUDE, MAX_MAGNITUDE)),
    );
    return state;
  }

  addNoise(from: RobotState, draw: () => number): RobotState {
    return addNoise(this.robot, from, draw);
  }

  command(from: RobotState, command: Command): { state: RobotState; answer: undefined } {
    const state = from.slice();
    applyCommand(state, command, this.robot.task, this.robot.layout);
    return { state, answer: undefined };
  }

  snapshot(state: RobotState): Uint8Array {
    return writeState(this.robot, state);
  }

  restore(snapshot: Uint8Array): RobotState {
    return readState(this.robot, snapshot);
  }

  adopt(snapshot: Uint8Array): RobotState {
    return adoptState(this.robot, snapshot);
  }

  dispose(): void {
    this.robot.models.release();
  }

  /** Pays a frame's rewards, and ends the world if it is due. False if a value is not finite. */
  private settle(values: Float64Array, action: readonly number[]): boolean {
    const { world, lastValues, frame, extensions } = this;
    const { task, layout, scene } = this.robot;
    const { length } = task.rewards;
    for (let i = 0; i < layout.memory.count; i++) {
      const value = values[length + 2 + i];
      if (!Number.isFinite(value)) return end(world, "reward", length);
      world[layout.memory.first + i] = value;
    }
    if (Number.isNaN(values[length + 1])) return end(world, "reward", length);
    if (values[length + 1] !== 0) end(world, "terminal");
    if (extensions) {
      const paid = extensions.step(this.view(world, Float32Array.from(action)), world);
      put(frame.terms, length, paid);
    }
    let prize = 0;
    for (let i = 0; i < length; i++) {
      const { weight, per } = task.rewards[i];
      const value = values[i];
      const amount =
        per === "second"
          ? value * scene.dt
          : per === "change"
            ? value - lastValues[i]
            : this.isTerminal(world)
              ? value
              : 0;
      frame.terms[i] = weight * amount;
      lastValues[i] = value;
      if (!isStorable(frame.terms[i])) return end(world, "reward", i);
      if (per === "end") prize += frame.terms[i];
    }
    // A goal that was met before does not excuse a fall, which would then be a way to end all costs.
    const hasWon = prize > 0 || values[length] > lastValues[length];
    lastValues[length] = values[length];
    frame.failed = this.isTerminal(world) && !hasWon;
    return true;
  }

  /** For the world that the engine holds. Where MuJoCo fails on it, there is nothing but zeros to show. */
  private evaluate(program: Program, state: RobotState): Float64Array {
    if (!program.run(state)) return program.results;
    this.engine.load(state);
    return program.results.fill(0);
  }

  private metrics(state: RobotState): Record<string, number> {
    const values = this.evaluate(this.programs.metrics, state);
    return Object.fromEntries(
      this.robot.task.metrics.map(({ name }, index) => [name, values[index]]),
    );
  }

  private view(state: RobotState, action: Float32Array): SharedView {
    const bodies = inspectBodies(this.engine).map((body) => Object.freeze(body));
    const metrics = Object.freeze(this.metrics(state));
    return { dt: this.robot.scene.dt, frame: state[FRAME], bodies, metrics, action };
  }
}
