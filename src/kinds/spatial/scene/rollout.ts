/** The arrays of one rollout. They may lie in shared memory, where every thread lays them out alike. */
import { TRACE_WIDTH } from "../../../core/batch.js";
import type { Scene } from "../../../core/scene.js";

export interface RolloutShape {
  readonly worlds: number;
  readonly steps: number;
  readonly hasTrace: boolean;
}

/** One world's share. The player fills in all but `actions` and `frames`. */
export interface Errand {
  /** [step][channel]. */
  readonly actions: Float32Array;
  readonly frames: number;
  /** [step]. */
  readonly stepRewards: Float32Array;
  readonly terms: Float32Array;
  /** [step][agent][TRACE_WIDTH], or empty. */
  readonly trace: Float32Array;
  /** Frames run, whether the world has ended, and contacts. */
  readonly counts: Int32Array;
}

const COUNTS = 3;

function wordsPerWorld(scene: Scene, { steps, hasTrace }: RolloutShape) {
  return {
    actions: steps * scene.channels.length,
    frames: 1,
    stepRewards: steps,
    terms: scene.rewardTerms.length,
    trace: hasTrace ? steps * scene.agents.length * TRACE_WIDTH : 0,
    counts: COUNTS,
  };
}

export function rolloutBytes(scene: Scene, shape: RolloutShape): number {
  return 4 * shape.worlds * Object.values(wordsPerWorld(scene, shape)).reduce((a, b) => a + b);
}

/** Each array is [world][…]. */
export class Rollout {
  readonly bytes: Uint8Array;
  readonly actions: Float32Array;
  readonly frames: Int32Array;
  readonly stepRewards: Float32Array;
  readonly terms: Float32Array;
  readonly trace: Float32Array;
  readonly counts: Int32Array;

  constructor(
    scene: Scene,
    readonly shape: RolloutShape,
    buffer: ArrayBufferLike = new ArrayBuffer(rolloutBytes(scene, shape)),
    address = 0,
  ) {
    const words = wordsPerWorld(scene, shape);
    let at = address;
    const next = (perWorld: number) => {
      const place = [buffer, at, shape.worlds * perWorld] as const;
      at += 4 * place[2];
      return place;
    };
    this.actions = new Float32Array(...next(words.actions));
    this.frames = new Int32Array(...next(words.frames));
    this.stepRewards = new Float32Array(...next(words.stepRewards));
    this.terms = new Float32Array(...next(words.terms));
    this.trace = new Float32Array(...next(words.trace));
    this.counts = new Int32Array(...next(words.counts));
    this.bytes = new Uint8Array(buffer, address, at - address);
  }

  errand(world: number): Errand {
    const share = <T extends Float32Array | Int32Array>(values: T): T => {
      const size = values.length / this.shape.worlds;
      return values.subarray(world * size, (world + 1) * size) as T;
    };
    return {
      actions: share(this.actions),
      frames: this.frames[world],
      stepRewards: share(this.stepRewards),
      terms: share(this.terms),
      trace: share(this.trace),
      counts: share(this.counts),
    };
  }
}
