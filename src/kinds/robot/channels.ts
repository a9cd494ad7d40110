/** A model's controls as the channels of an action. */
import { clamp } from "../../core/math.js";
import { show } from "../../core/problems.js";
import type { Channel } from "../../core/scene.js";
import type { Findings } from "../../core/validate.js";
import { type Engine, Stage } from "./mujoco/engine.js";
import type { WrittenScene } from "./schema.js";
import type { Layout } from "./state.js";
import { type Servo, type Structure, sliceOf } from "./structure.js";
import { unknown } from "./task/names.js";

export function compileChannels(
  { control_ranges: ranges }: WrittenScene,
  { controls }: Structure,
  findings: Findings,
): Channel[] {
  const names = controls.map(({ name }, index) =>
    name && controls.findIndex((each) => each.name === name) === index ? name : `ctrl${index}`,
  );
  for (const name of Object.keys(ranges)) {
    if (!names.includes(name))
      findings.error(["control_ranges", name], unknown("actuator", name, names));
  }
  const known = names.map((name, i) => {
    const { range, isLimited } = controls[i];
    if (!Object.hasOwn(ranges, name)) return range;
    if (!range || !isLimited) return ranges[name];
    const within = ranges[name].map((bound) => clamp(bound, ...range));
    if (within.some((bound, side) => bound !== ranges[name][side])) {
      const message = `the model's ctrlrange, ${range.join(" to ")}, still applies; widen it there`;
      findings.warn(["control_ranges", name], message);
    }
    return within;
  });
  const unbounded = names.filter((_, i) => !known[i]);
  if (unbounded.length > 0) {
    const more = unbounded.length > 1 ? ` and ${unbounded.length - 1} more` : "";
    const message = `the model gives no ctrlrange for ${show(unbounded[0])}${more}, so −1 to 1 is used; give one here`;
    findings.warn(["control_ranges"], message);
  }
  return names.map((name, i) => ({ name, low: known[i]?.[0] ?? -1, high: known[i]?.[1] ?? 1 }));
}

/**
 * Sets the `ctrl` of the first state to the action that does nothing. Zero would fling a position
 * servo across its range, so that holds the start pose. A keyframe's own controls come first, as they
 * may allow for gravity. In a pose of the scene's, the activations of servos start at rest too.
 */
export function restActuators(
  first: number[],
  channels: readonly Channel[],
  { controls }: Structure,
  layout: Layout,
  engine: Engine,
  isPosed: boolean,
): void {
  const given = sliceOf(first, layout.ctrl);
  const hasOwn = !isPosed && given.some((value) => value !== 0);
  engine.load(first);
  engine.update(Stage.contacts);
  const lengths: Float64Array = engine.data.actuator_length;
  const atRest = ({ offset, slope, length }: Servo): number => offset + slope * lengths[length];
  for (const [i, { servo, activation }] of controls.entries()) {
    const value = servo && !hasOwn ? atRest(servo) : given[i];
    first[layout.ctrl.first + i] = clamp(value, channels[i].low, channels[i].high) + 0;
    if (activation && isPosed) first[layout.act.first + activation.index] = atRest(activation);
  }
}
