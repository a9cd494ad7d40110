/** The front end of every batch. It checks arguments and owns the results; a back end has the worlds. */
import {
  type CheckedBatchOptions,
  checkFinite,
  checkInteger,
  checkLength,
  checkPerWorld,
  invalidArgument,
  MAX_SEED,
  outputArray,
} from "../core/arguments.js";
import {
  type Batch,
  type Command,
  type Inspection,
  MAX_FRAMES,
  MAX_STEPS,
  type RolloutOptions,
  type RolloutResult,
  type StepResult,
  TRACE_WIDTH,
} from "../core/batch.js";
import { WorldforkError } from "../core/errors.js";
import { addPluginMetrics } from "../core/plugin-loader.js";
import { type Scene, tracePointsOf } from "../core/scene.js";
import type { Backend, RolloutArrays, RolloutRequest } from "./backend.js";
import { readNoise } from "./noise.js";
import { readPush } from "./push.js";

/** Frees the batches that were dropped without `dispose`. */
const abandoned = new FinalizationRegistry<{ dispose(): void }>((backend) => backend.dispose());

export class CheckedBatch<I extends Inspection, B extends Backend<I> = Backend<I>>
  implements Batch<I>
{
  readonly worlds: number;
  readonly observationNames: readonly string[];
  private readonly result: StepResult;
  /** Used again by each `step`, which then allocates nothing. */
  private readonly oneStep: RolloutRequest = { steps: 1, frames: 1, sources: undefined };
  private rolloutResult?: RolloutResult;
  private isDisposed = false;

  constructor(
    private readonly scene: Scene,
    private readonly options: CheckedBatchOptions,
    private readonly owned: B,
  ) {
    const { worlds } = options;
    this.worlds = worlds;
    this.observationNames = owned.observationNames;
    this.result = {
      reward: new Float32Array(worlds),
      frames: new Int32Array(worlds),
      terminal: new Uint8Array(worlds),
      ...(scene.reportsFailures && { failed: new Uint8Array(worlds) }),
      contacts: new Int32Array(worlds),
      terms: new Float32Array(worlds * scene.rewardTerms.length),
    };
    abandoned.register(this, owned, this);
    this.reset();
  }

  get threads(): number {
    return this.owned.threads;
  }

  step(
    actions: ArrayLike<number>,
    frames: number | ArrayLike<number> = 1,
    sources?: ArrayLike<number>,
  ): StepResult {
    this.oneStep.frames = frames;
    this.oneStep.sources = sources;
    this.advance(actions, this.oneStep);
    return this.result;
  }

  rollout(actions: ArrayLike<number>, options: RolloutOptions): RolloutResult {
    const { observe: asked = false, ...request } = options ?? {};
    const observe = asked === true ? this.options.observation : asked || undefined;
    if (observe !== undefined && observe !== "state" && observe !== "sensors") {
      throw invalidArgument("observe", observe, 'true, false, "state" or "sensors"');
    }
    const arrays = this.advance(actions, { ...request, observe });
    this.rolloutResult = {
      ...this.result,
      stepRewards: copyInto(this.rolloutResult?.stepRewards, arrays.stepRewards),
      trace: copyInto(this.rolloutResult?.trace, arrays.trace),
      observations: copyInto(this.rolloutResult?.observations, arrays.observations),
    };
    return this.rolloutResult;
  }

  gather(sources: ArrayLike<number>): void {
    this.backend.gather(this.checkSources(sources));
  }

  observe(out?: Float32Array): Float32Array {
    return this.read("observe", this.observationNames.length, out);
  }

  trace(out?: Float32Array): Float32Array {
    return this.read("trace", TRACE_WIDTH * tracePointsOf(this.scene), out);
  }

  reset(seed = this.options.seed, world?: number): void {
    const { backend } = this;
    checkInteger("seed", seed, 0, MAX_SEED);
    if (world !== undefined) backend.reset(this.checkWorld(world), seed);
    else for (let i = 0; i < this.worlds; i++) backend.reset(i, (seed + i) >>> 0);
  }

  snapshot(world = 0): Uint8Array {
    return this.backend.snapshot(this.checkWorld(world));
  }

  restore(snapshot: Uint8Array, world?: number): void {
    this.backend.restore(snapshot, world === undefined ? world : this.checkWorld(world));
  }

  adopt(snapshot: Uint8Array, world?: number): void {
    this.backend.adopt(snapshot, world === undefined ? world : this.checkWorld(world));
  }

  hash(world = 0): string {
    return this.backend.hash(this.checkWorld(world));
  }

  inspect(world = 0): I {
    const inspection = this.backend.inspect(this.checkWorld(world));
    addPluginMetrics(inspection, this.scene.plugins);
    return inspection;
  }

  command(command: Command, world = 0): unknown {
    const { backend } = this;
    this.checkWorld(world);
    if (command?.type === "push") {
      const { body, velocity } = readPush(command, backend.inspect(world).bodies.length);
      return backend.push(world, body, velocity);
    }
    if (command?.type === "noise") {
      const draw = readNoise(command);
      return draw && backend.addNoise(world, draw);
    }
    if (backend.command) return backend.command(world, command);
    const expected = '"push" or "noise", the only commands of this kind of scene';
    throw invalidArgument("type", command?.type, expected);
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    abandoned.unregister(this);
    this.owned.dispose();
  }

  protected get backend(): B {
    if (this.isDisposed) throw new WorldforkError("DISPOSED", "This batch has been disposed.");
    return this.owned;
  }

  private checkWorld(world: number): number {
    return checkInteger("world", world, 0, this.worlds - 1);
  }

  private checkSources(sources: ArrayLike<number>): ArrayLike<number> {
    checkPerWorld("sources", sources, this.worlds, this.worlds - 1);
    return sources;
  }

  private advance(actions: ArrayLike<number>, options: RolloutRequest): RolloutArrays {
    const { steps, frames, sources } = options;
    const { backend, worlds, result } = this;
    checkInteger("steps", steps, 1, MAX_STEPS);
    const shape = steps > 1 ? "worlds × steps × channels" : "worlds × channels";
    checkLength("actions", actions, worlds * steps * this.scene.channels.length, shape);
    checkFinite("actions", actions);
    if (typeof frames === "number") checkInteger("frames", frames, 0, MAX_FRAMES);
    else checkPerWorld("frames", frames, worlds, MAX_FRAMES);
    if (sources !== undefined) this.checkSources(sources);
    const arrays = backend.rollout(actions, options);
    result.reward.set(arrays.reward);
    result.frames.set(arrays.frames);
    result.terminal.set(arrays.terminal);
    if (arrays.failed) result.failed?.set(arrays.failed);
    result.contacts.set(arrays.contacts);
    result.terms.set(arrays.terms);
    return arrays;
  }

  private read(what: "observe" | "trace", perWorld: number, out?: Float32Array): Float32Array {
    const values = this.backend[what]();
    const copy = outputArray<Float32Array>(Float32Array, this.worlds * perWorld, out);
    copy.set(values);
    return copy;
  }
}

/** A copy outside the shared memory, in `kept` if that has the right length. */
function copyInto(kept: Float32Array | undefined, values: ArrayLike<number>): Float32Array {
  const copy = kept?.length === values.length ? kept : new Float32Array(values.length);
  copy.set(values);
  return copy;
}
