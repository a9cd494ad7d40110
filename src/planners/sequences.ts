/**
 * Action sequences, which every planner with a memory keeps. A sequence is [step][channel], in units
 * that run from −1 to 1 across each channel's range.
 */
import { WorldforkError } from "../core/errors.js";
import { clamp } from "../core/math.js";
import type { Move } from "../core/planner.js";
import type { Random } from "../core/random.js";
import type { ActionSpace } from "./actions.js";

/** The most numbers in all sequences together: 128 MiB. */
const MAX_NUMBERS = 1 << 25;

export interface SequenceSettings {
  horizon: number;
  frames: number;
  origin?: "neutral" | "middle";
  tail: "repeat" | "neutral";
}

/** Multiples of a planner's noise setting. Each sample draws one, so that both fine steering and a change of mind are tried. */
export const NOISE_SCALES = [0.1, 0.3, 0.7, 1.5];

interface SplineNoise {
  /** The standard deviation at each knot. */
  sigma: number;
  /** Steps from knot to knot. */
  spacing: number;
  start: number;
  end: number;
}

export class Sequences {
  /** Numbers in one sequence. */
  readonly length: number;
  /** The sequence that a first decision starts from. */
  readonly origin: Float32Array;
  private readonly neutral: Float32Array;

  constructor(
    private readonly space: ActionSpace,
    private readonly settings: SequenceSettings,
  ) {
    this.length = settings.horizon * space.size;
    this.neutral = space.toUnits(space.neutral());
    this.origin = new Float32Array(this.length);
    if (settings.origin === "middle") return;
    for (let at = 0; at < this.length; at += space.size) this.origin.set(this.neutral, at);
  }

  /** Readies the last decision's sequence for the next one or, if that is not `warm`, starts afresh. */
  begin(sequence: Float32Array, warm: boolean): void {
    if (warm) this.shift(sequence);
    else sequence.set(this.origin);
  }

  /** Moves a sequence up one step, and fills its last. */
  shift(sequence: Float32Array): void {
    sequence.copyWithin(0, this.space.size);
    if (this.settings.tail === "neutral") sequence.set(this.neutral, this.length - this.space.size);
  }

  /** Adds noise that runs straight from knot to knot to one channel, from step `start` up to `end`. */
  addSplineNoise(
    sequence: Float32Array,
    channel: number,
    random: Random,
    noise: SplineNoise,
  ): void {
    const { size } = this.space;
    const { sigma, spacing } = noise;
    const end = noise.end * size;
    let value = sigma * random.normal();
    for (let i = noise.start * size + channel; i < end; ) {
      const slope = (sigma * random.normal() - value) / spacing;
      for (let step = 0; step < spacing && i < end; step++, i += size) {
        sequence[i] = clamp(sequence[i] + value, -1, 1);
        value += slope;
      }
    }
  }

  /** The first `steps` steps. */
  moves(sequence: Float32Array, steps: number): Move[] {
    const { space } = this;
    return Array.from({ length: steps }, (_, step) => {
      const units = sequence.subarray(step * space.size, (step + 1) * space.size);
      const action = space.fromUnits(units, new Float32Array(space.size));
      return { action, frames: this.settings.frames };
    });
  }
}

export function checkSequenceRoom(space: ActionSpace, walkers: number, horizon: number): void {
  const numbers = walkers * horizon * space.size;
  if (numbers <= MAX_NUMBERS) return;
  const message = `walkers × horizon × channels is ${numbers}; the limit is ${MAX_NUMBERS}.`;
  throw new WorldforkError("LIMIT_EXCEEDED", message, { hint: "Lower walkers or horizon." });
}

/** Views of `count` equal parts. */
export function split(values: Float32Array, count: number): Float32Array[] {
  const length = values.length / count;
  return Array.from({ length: count }, (_, i) => values.subarray(i * length, (i + 1) * length));
}

/**
 * The reward per step at which a future ends, if that is a loss. A slow loss that nothing stops,
 * such as sinking, often marks a dead end beyond the horizon. The median of the last three steps
 * ignores a single event, which does not last.
 */
export function lastingLoss(stepRewards: Float32Array, first: number, steps: number): number {
  const last = first + steps - 1;
  const a = stepRewards[last];
  const b = stepRewards[Math.max(first, last - 1)];
  const c = stepRewards[Math.max(first, last - 2)];
  return Math.min(0, clamp(a, Math.min(b, c), Math.max(b, c)));
}

/** More than any future earns, yet a sum with it keeps five decimals of the reward. */
const LOSS_PER_LOST_STEP = 1e9;

/**
 * What a future loses by failing in step `step`. It then ranks below all that fail later, and
 * among those that fail with it by its reward.
 */
export function failureLoss(step: number, horizon: number): number {
  return LOSS_PER_LOST_STEP * (horizon - step);
}
