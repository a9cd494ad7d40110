/** Many worlds of a 3D scene. Each is a stored state, which is loaded into a live world to be stepped. */
import {
  type CheckedBatchOptions,
  checkBatchOptions,
  checkFinite,
  checkInteger,
  checkLength,
  checkPerWorld,
  MAX_SEED,
  outputArray,
} from "../../../core/arguments.js";
import {
  type Batch,
  type BatchOptions,
  type Command,
  MAX_BATCH_BYTES,
  MAX_FRAMES,
  MAX_STEPS,
  type RolloutOptions,
  type RolloutResult,
  type StepResult,
  TRACE_WIDTH,
} from "../../../core/batch.js";
import { WorldforkError } from "../../../core/errors.js";
import { addPluginMetrics } from "../../../core/plugin-loader.js";
import { availableThreads } from "../../../threads/pool.js";
import { tryOut } from "../world/trial.js";
import { worldAt } from "../world/world.js";
import { Held } from "./held.js";
import { inspectComponents, MOTION_FIELDS, type SpatialInspection } from "./inspection.js";
import type { Model, SceneState } from "./model.js";
import { Player } from "./player.js";
import { Rollout, rolloutBytes } from "./rollout.js";
import { readState, writeState } from "./state-file.js";
import { Team } from "./team.js";

export interface SpatialBatch extends Batch<SpatialInspection> {
  command(command: Command, world?: number): unknown;
}

/** Snapshots that were written or have been tried here, so that a rollback pays for no trial. */
const trusted = new WeakSet<Uint8Array>();

function checkSize(what: string, bytes: number, hint: string): void {
  if (bytes <= MAX_BATCH_BYTES) return;
  const mebibytes = (count: number): number => Math.ceil(count / 1048576);
  const message = `${what} would need ${mebibytes(bytes)} MiB; the limit is ${mebibytes(MAX_BATCH_BYTES)}.`;
  throw new WorldforkError("LIMIT_EXCEEDED", message, { hint });
}

/** @internal */
export async function createSpatialBatch(
  model: Model,
  given?: BatchOptions,
): Promise<SpatialBatch> {
  const options = checkBatchOptions(given);
  checkSize(
    `${options.worlds} worlds of this scene`,
    options.worlds * model.first.engine.bytes.length,
    "Use fewer worlds.",
  );
  const threads = Math.min(availableThreads(options.threads), options.worlds);
  return new StoredWorlds(
    model,
    options,
    threads > 1 ? await Team.hire(model, threads) : undefined,
  );
}

class StoredWorlds implements SpatialBatch {
  readonly worlds: number;
  readonly observationNames: readonly string[];
  private held: Held[] = [];
  private live?: Player;
  private readonly result: StepResult;
  /** Indices into the scene's parts, for the `state` observation. */
  private readonly moving: number[];

  constructor(
    private readonly model: Model,
    private readonly options: CheckedBatchOptions,
    private readonly team?: Team,
  ) {
    const { rig, scene, extensions } = model;
    const { worlds } = options;
    this.worlds = worlds;
    this.live = new Player(model);
    this.result = {
      reward: new Float32Array(worlds),
      frames: new Int32Array(worlds),
      terminal: new Uint8Array(worlds),
      contacts: new Int32Array(worlds),
      terms: new Float32Array(worlds * scene.rewardTerms.length),
    };
    const shifted = new Set(rig.jitters.flatMap(({ bodies }) => bodies));
    this.moving = rig.parts.flatMap(({ handle }, index) => {
      return scene.looks.bodies[index].type !== "fixed" || shifted.has(handle) ? [index] : [];
    });
    this.observationNames = [
      ...(options.observation === "state"
        ? this.moving.flatMap((index) =>
            MOTION_FIELDS.map((field) => `${rig.parts[index].name}.${field}`),
          )
        : rig.observed.map((index) => rig.measures[index].name)),
      ...extensions.flatMap(({ kind, sensors }) => sensors.map((name) => `${kind}.${name}`)),
    ];
    this.reset();
  }

  get threads(): number {
    return this.team?.threads ?? 1;
  }

  step(
    actions: ArrayLike<number>,
    frames: number | ArrayLike<number> = 1,
    sources?: ArrayLike<number>,
  ): StepResult {
    this.rollout(actions, { steps: 1, frames, sources });
    return this.result;
  }

  rollout(actions: ArrayLike<number>, options: RolloutOptions): RolloutResult {
    const { player, worlds, result, model } = this;
    const { channels } = model.scene;
    const { steps, frames, sources, trace: wantsTrace } = { ...options };
    checkInteger("steps", steps, 1, MAX_STEPS);
    checkLength(
      "actions",
      actions,
      worlds * steps * channels.length,
      steps > 1 ? "worlds × steps × channels" : "worlds × channels",
    );
    checkFinite("actions", actions);
    if (typeof frames === "number") checkInteger("frames", frames, 0, MAX_FRAMES);
    else checkPerWorld("frames", frames, worlds, MAX_FRAMES);
    const from = sources === undefined ? this.held : this.pick(sources);
    const shape = { worlds, steps, hasTrace: Boolean(wantsTrace) };
    checkSize("This rollout", rolloutBytes(model.scene, shape), "Use fewer steps.");
    const rollout = new Rollout(model.scene, shape);
    rollout.actions.set(actions);
    if (typeof frames === "number") rollout.frames.fill(frames);
    else rollout.frames.set(frames);

    this.held =
      this.team?.run(player, from, rollout) ??
      from.map(({ state }, world) => new Held(model, player.run(state, rollout.errand(world))));
    for (let world = 0; world < worlds; world++) {
      const { stepRewards, counts } = rollout.errand(world);
      result.reward[world] = stepRewards.reduce((sum, reward) => sum + reward, 0);
      [result.frames[world], result.terminal[world], result.contacts[world]] = counts;
    }
    result.terms.set(rollout.terms);
    return { ...result, stepRewards: rollout.stepRewards.slice(), trace: rollout.trace.slice() };
  }

  gather(sources: ArrayLike<number>): void {
    this.held = this.pick(sources);
  }

  observe(out?: Float32Array): Float32Array {
    const { player, observationNames, moving } = this;
    const values = outputArray<Float32Array>(
      Float32Array,
      this.worlds * observationNames.length,
      out,
    );
    const own = (state: SceneState): number[] => {
      if (this.options.observation === "sensors")
        return this.model.rig.observed.map((index) => state.task.values[index]);
      const bodies = player.bodies(state);
      return moving.flatMap((index) => MOTION_FIELDS.map((field) => bodies[index][field]));
    };
    values.set(this.held.flatMap((held) => [...own(held.state), ...player.sense(held.state)]));
    return values;
  }

  trace(out?: Float32Array): Float32Array {
    const { player, traceSize } = this;
    const values = outputArray<Float32Array>(Float32Array, this.worlds * traceSize, out);
    for (const [world, held] of this.held.entries())
      player.trace(held.state, values, world * traceSize);
    return values;
  }

  reset(seed = this.options.seed, world?: number): void {
    const { player } = this;
    checkInteger("seed", seed, 0, MAX_SEED);
    const start = (offset: number) =>
      new Held(this.model, () => player.start((seed + offset) >>> 0, this.options.jitter));
    if (world === undefined)
      this.held = Array.from({ length: this.worlds }, (_, index) => start(index));
    else this.held[this.checkWorld(world)] = start(0);
  }

  snapshot(world = 0): Uint8Array {
    const bytes = writeState(this.model, this.stateOf(world), (state) =>
      this.player.plainMotion(state),
    );
    trusted.add(bytes);
    return bytes;
  }

  restore(snapshot: Uint8Array, world?: number): void {
    const { player } = this;
    if (world !== undefined) this.checkWorld(world);
    const state = readState(this.model, snapshot);
    if (!trusted.has(snapshot)) {
      const { rig } = this.model;
      tryOut(
        () => worldAt(state.world),
        (copy) => inspectComponents(copy, rig),
      );
      trusted.add(snapshot);
    }
    player.load(state);
    if (world === undefined) this.held.fill(new Held(this.model, state));
    else this.held[world] = new Held(this.model, state);
  }

  hash(world = 0): string {
    return this.player.hash(this.stateOf(world));
  }

  inspect(world = 0): SpatialInspection {
    const inspection = this.player.inspect(this.stateOf(world));
    addPluginMetrics(inspection, this.model.scene.plugins);
    return inspection;
  }

  command(command: Command, world = 0): unknown {
    const { state, answer } = this.player.command(this.stateOf(world), command);
    this.held[world] = new Held(this.model, state);
    return answer;
  }

  dispose(): void {
    this.team?.release();
    this.live?.dispose();
    this.live = undefined;
    this.held = [];
  }

  private get player(): Player {
    this.assertAlive();
    return this.live as Player;
  }

  private assertAlive(): void {
    if (!this.live) throw new WorldforkError("DISPOSED", "This batch has been disposed.");
  }

  private get traceSize(): number {
    return TRACE_WIDTH * this.model.scene.agents.length;
  }

  private checkWorld(world: number): number {
    this.assertAlive();
    return checkInteger("world", world, 0, this.worlds - 1);
  }

  private stateOf(world: number): SceneState {
    return this.held[this.checkWorld(world)].state;
  }

  private pick(sources: ArrayLike<number>): Held[] {
    this.assertAlive();
    checkPerWorld("sources", sources, this.worlds, this.worlds - 1);
    return Array.from(sources, (source) => this.held[source]);
  }
}
