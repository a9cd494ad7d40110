/** The random actions of `explore`. */
import { clamp } from "../../core/math.js";
import type { Random } from "../../core/random.js";
import type { Agent } from "../../core/scene.js";
import type { ActionSpace } from "../actions.js";

/**
 * Draws come from a range this many times as wide as the channel's, and are clamped: quick paths
 * are mostly at full power, which a plain uniform draw never gives.
 */
const STRETCH = 1.5;

/** Draws new values for some channels of the action that starts at `actions[at]`. */
export function redraw(
  { low, high, halfRange }: ActionSpace,
  random: Random,
  actions: Float32Array,
  at: number,
  { firstChannel, channelCount }: Agent,
): void {
  for (let c = firstChannel; c < firstChannel + channelCount; c++) {
    const value = low[c] + halfRange[c] * (1 + STRETCH * (2 * random.uniform() - 1));
    actions[at + c] = clamp(value, low[c], high[c]);
  }
}

/** Adds noise to them instead. A `size` of 1 is half a channel's range. */
export function nudge(
  { low, high, halfRange }: ActionSpace,
  random: Random,
  actions: Float32Array,
  at: number,
  { firstChannel, channelCount }: Agent,
  size: number,
): void {
  for (let c = firstChannel; c < firstChannel + channelCount; c++) {
    const value = actions[at + c] + size * halfRange[c] * random.normal();
    actions[at + c] = clamp(value, low[c], high[c]);
  }
}
