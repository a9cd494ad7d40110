/** A model's controls as the channels of an action. */
import { clamp } from "../../core/math.js";
import { show } from "../../core/problems.js";
import type { Channel } from "../../core/scene.js";
import type { Findings } from "../../core/validate.js";
import { type Engine, Stage } from "./mujoco/engine.js";
import type { WrittenScene } from "./schema.js";
import type { Layout, RobotState } from "./state.js";
import { type Structure, sliceOf } from "./structure.js";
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
  const known = names.map((name, i) =>
    Object.hasOwn(ranges, name) ? ranges[name] : controls[i].range,
  );
  const unbounded = names.filter((_, i) => !known[i]);
  if (unbounded.length > 0) {
    const more = unbounded.length > 1 ? ` and ${unbounded.length - 1} more` : "";
    const message = `the model gives no ctrlrange for ${show(unbounded[0])}${more}, so −1 to 1 is used; give one here`;
    findings.warn(["control_ranges"], message);
  }
  return names.map((name, i) => ({ name, low: known[i]?.[0] ?? -1, high: known[i]?.[1] ?? 1 }));
}

/**
 * The action that does nothing. Zero would fling a position servo across its range, so that holds
 * the start pose. A keyframe's own controls come first, as they may allow for gravity.
 */
export function neutralActionOf(
  first: RobotState,
  channels: readonly Channel[],
  { controls, keyframes }: Structure,
  keyframe: number,
  layout: Layout,
  engine: Engine,
  isPosed: boolean,
): number[] {
  const hasOwn = !isPosed && keyframes[keyframe]?.ctrl.some((value) => value !== 0);
  const given = sliceOf(first, layout.ctrl);
  engine.load(first);
  engine.update(Stage.contacts);
  const lengths: Float64Array = engine.data.actuator_length;
  return controls.map(({ servo }, i) => {
    const value = servo && !hasOwn ? servo.offset + servo.slope * lengths[servo.length] : given[i];
    return clamp(value, channels[i].low, channels[i].high) + 0;
  });
}
