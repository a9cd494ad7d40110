/** Brings the values of a scene's measures up to date, in place. */
import type { World } from "../world/world.js";
import type { Rig } from "./compile.js";

/** After a frame. `effort` is the action that it ran under. */
export function measureFrame(
  world: World,
  rig: Rig,
  values: number[],
  effort: readonly number[],
): void {
  for (const [index, { read }] of rig.measures.entries()) {
    // JSON holds neither NaN nor −0.
    values[index] = read(world, { isFirst: false, elapsed: world.dt, effort, values, index }) || 0;
  }
}

/** After a change that took no time. `isNew` tells the measures whose value is only a 0 so far. */
export function remeasure(
  world: World,
  rig: Rig,
  values: number[],
  isNew = (_index: number) => false,
): void {
  for (const [index, { read }] of rig.measures.entries()) {
    values[index] =
      read(world, { isFirst: isNew(index), elapsed: 0, effort: [], values, index }) || 0;
  }
}
