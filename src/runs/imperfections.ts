/**
 * What lies between a run's driver and its world: noise on what it sees, and a delay and noise on
 * what it does. Each draw follows from the seed and the frame alone, so a run that is continued goes
 * on alike, and two planners with one seed meet the same errors.
 */
import type { Batch } from "../core/batch.js";
import { mix32 } from "../core/hash.js";
import type { Move } from "../core/planner.js";
import { Random } from "../core/random.js";
import { actionFramesOf, type Scene } from "../core/scene.js";
import { ActionSpace } from "../planners/actions.js";
import { type Conditions, changesActions } from "./conditions.js";

/** Keep these draws apart from each other, and from the planner's. */
const STREAMS = { state: 1, action: 2 };

export class Imperfections {
  /** Actions on their way to the world, the next one first. */
  private queue: Float32Array[] = [];
  private readonly space: ActionSpace;
  /** An error lasts as long as an action does. Drawn anew in each frame, it would average out. */
  private readonly errorFrames: number;

  /** `seen` is a spare world, for a run with noise on its state. */
  private constructor(
    scene: Scene,
    private readonly conditions: Conditions,
    private readonly seed: number,
    private readonly seen?: Batch,
  ) {
    this.space = new ActionSpace(scene.channels, scene.neutralAction);
    this.errorFrames = actionFramesOf(scene);
    this.resume();
  }

  static async create(scene: Scene, conditions: Conditions, seed: number) {
    const seen = conditions.state_noise ? await scene.createBatch() : undefined;
    return new Imperfections(scene, conditions, seed, seen);
  }

  /** [frame][channel], or undefined with no delay. */
  get delayed(): Float32Array | undefined {
    if (this.queue.length === 0) return undefined;
    return Float32Array.from(this.queue.flatMap((action) => [...action]));
  }

  /** Takes the actions that were on their way. Neutral ones make up for any that are missing. */
  resume(delayed: Float32Array = new Float32Array(0)): void {
    const { space } = this;
    this.queue = Array.from({ length: this.conditions.delay_frames ?? 0 }, (_, frame) => {
      const action = delayed.slice(frame * space.size, (frame + 1) * space.size);
      return action.length === space.size ? action : space.neutral();
    });
  }

  /** The world as the driver sees it in this frame. */
  perceive(world: Batch, frame: number): Batch {
    const { seen } = this;
    if (!seen) return world;
    seen.restore(world.snapshot(0));
    const seed = this.seedFor("state", frame);
    seen.command?.({ type: "noise", sigma: this.conditions.state_noise, seed });
    return seen;
  }

  /** What the world gets in this frame. It is `intended` itself if nothing is in the way. */
  deliver(intended: Float32Array, frame: number, queue = this.queue): Float32Array {
    const { space } = this;
    const action = queue[0] ?? intended;
    const sigma = this.conditions.action_noise;
    if (!sigma) return action;
    const random = new Random(this.seedFor("action", Math.floor(frame / this.errorFrames)));
    const disturb = (value: number, c: number) =>
      value + sigma * space.halfRange[c] * random.normal();
    return space.clamp(space.clamp(action).map(disturb));
  }

  /** Once the frame has run. */
  advance(intended: Float32Array, queue = this.queue): void {
    if (queue.shift()) queue.push(intended.slice());
  }

  /** The moves that the world will get if these are made from `frame` on. */
  foresee(moves: readonly Move[], frame: number): readonly Move[] {
    if (!changesActions(this.conditions)) return moves;
    const queue = [...this.queue];
    const eachFrame = moves.flatMap(({ action, frames }) => Array(frames).fill(action));
    return eachFrame.map((intended: Float32Array, ahead) => {
      const action = this.deliver(intended, frame + ahead, queue);
      this.advance(intended, queue);
      return { action, frames: 1 };
    });
  }

  dispose(): void {
    this.seen?.dispose();
  }

  private seedFor(stream: keyof typeof STREAMS, count: number): number {
    return mix32(mix32(mix32(this.seed) + STREAMS[stream]) + count) >>> 0;
  }
}
