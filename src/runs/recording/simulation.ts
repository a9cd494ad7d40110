import type { Batch, BatchOptions } from "../../core/batch.js";
import { messageOf, WorldforkError } from "../../core/errors.js";
import { show } from "../../core/problems.js";
import type { Scene } from "../../core/scene.js";
import { engineChanges, hasSameHashes, loadStoredScene, type SceneLoader } from "../state.js";
import type { RecordedFrame } from "./format.js";
import type { Recording } from "./recording.js";

/** A plugin's metric may use maths that engines round differently. The world's own hash is exact. */
const METRIC_TOLERANCE = 1e-12;

/** The first frame at which a simulation does not do what was recorded. */
export interface Mismatch {
  frame: number;
  /** Such as `the hash is "…", not "…" as recorded`. */
  message: string;
}

/**
 * Says where `found` differs from what was recorded. Fields that only one of them has do not count:
 * later releases add some, and a plugin's metrics need not be loaded.
 */
export function difference(found: unknown, recorded: unknown, path: string): string | undefined {
  if (found === recorded || Object.is(found, recorded)) return undefined;
  if (typeof found !== "object" || typeof recorded !== "object" || !found || !recorded) {
    const gap = Math.abs(Number(found) / Number(recorded) - 1);
    if (path.startsWith("world.metrics.") && gap < METRIC_TOLERANCE) return undefined;
    return `${path} is ${show(found)}, not ${show(recorded)} as recorded`;
  }
  const [ours, theirs] = [found, recorded] as Record<string, unknown>[];
  const isList = Array.isArray(found) || ArrayBuffer.isView(found);
  if (isList && ours.length !== theirs.length)
    return difference(ours.length, theirs.length, `${path}.length`);
  for (const key in theirs) {
    if (ours[key] === theirs[key] || !(key in ours)) continue;
    const place = isList ? `${path}[${key}]` : `${path}${path && "."}${key}`;
    const fault = difference(ours[key], theirs[key], place);
    if (fault) return fault;
  }
  return undefined;
}

export class MismatchError extends WorldforkError {
  constructor(
    readonly mismatch: Mismatch,
    changes: readonly string[],
    hint?: string,
  ) {
    const message = `The recording differs from its simulation at frame ${mismatch.frame}: ${mismatch.message}.`;
    super("MISMATCH", [message, ...changes].join(" "), { hint });
  }
}

/** Runs a recording's commands and actions again in one world, and throws where they disagree. */
export class Simulation {
  private totalReward?: number;

  private constructor(
    private readonly recording: Recording,
    private readonly load: SceneLoader,
    private readonly options: BatchOptions,
    public scene: Scene,
    public world: Batch,
  ) {}

  /** Its world is the seed's start until `arrive` has been called for frame 0. */
  static async start(
    recording: Recording,
    load: SceneLoader,
    options?: BatchOptions,
  ): Promise<Simulation> {
    const { setup } = recording;
    const scene = await loadStoredScene(setup, setup.scene, load);
    const jitter = setup.conditions?.jitter as boolean | undefined;
    const seeded = { ...options, seed: setup.seed, jitter };
    return new Simulation(recording, load, seeded, scene, await scene.createBatch(seeded));
  }

  get changes(): string[] {
    return engineChanges(this.recording.setup, this.scene);
  }

  isAt(frame: RecordedFrame): boolean {
    return (
      this.hash(frame) === frame.hash && !difference(this.world.inspect(0), frame.world, "world")
    );
  }

  /** The first half of a frame. */
  sendCommands(index: number, { commands }: RecordedFrame): void {
    for (const [at, { command, answer }] of commands.entries()) {
      const found = this.attempt(index, () => this.world.command?.(command, 0));
      const asStored = JSON.parse(JSON.stringify({ answer: found })).answer;
      this.expect(index, difference(asStored, answer, `commands[${at}].answer`));
    }
  }

  /** The second half: the step or the cut. */
  async arrive(index: number, frame: RecordedFrame): Promise<void> {
    const { recording } = this;
    let reward = 0;
    if (frame.cut) {
      // A rewind takes back the reward since that frame, and can claim no more than was there.
      const { from } = frame.cut;
      if (from !== undefined && from < index)
        this.totalReward = (await recording.frame(from)).totalReward;
      if (index > 0 && recording.sceneStart(index) === index) await this.changeScene(index);
    } else {
      const result = this.attempt(index, () => this.world.step(frame.action, 1));
      reward = result.reward[0];
      const found = {
        hash: this.hash(frame),
        reward,
        terms: result.terms,
        contacts: result.contacts[0],
      };
      const { hash, terms, contacts } = frame;
      this.expect(index, difference(found, { hash, reward: frame.reward, terms, contacts }, ""));
    }
    if (frame.cut || recording.lastKeyframe(index) === index) {
      const { world } = await recording.keyframe(index);
      this.attempt(index, () => this.world.restore(world));
      this.expect(index, difference(this.hash(frame), frame.hash, "the keyframe's hash"));
    }
    this.totalReward =
      this.totalReward === undefined ? frame.totalReward : this.totalReward + reward;
    this.expect(index, difference(this.totalReward, frame.totalReward, "totalReward"));
    this.expect(index, difference(this.world.inspect(0), frame.world, "world"));
  }

  dispose(): void {
    this.world.dispose();
  }

  private hash(recorded: RecordedFrame): string {
    return hasSameHashes(this.recording.setup, this.scene) ? this.world.hash(0) : recorded.hash;
  }

  private async changeScene(index: number): Promise<void> {
    const { recording } = this;
    this.scene = await loadStoredScene(recording.setup, await recording.scene(index), this.load);
    const world = await this.scene.createBatch(this.options);
    this.world.dispose();
    this.world = world;
  }

  private attempt<T>(index: number, call: () => T): T {
    try {
      return call();
    } catch (error) {
      if (!(error instanceof WorldforkError) || error.code === "PLUGIN_FAILED") throw error;
      const message = `the world refuses it (${messageOf(error)})`;
      throw new MismatchError({ frame: index, message }, this.changes);
    }
  }

  private expect(frame: number, message: string | undefined): void {
    if (message) throw new MismatchError({ frame, message }, this.changes);
  }
}
