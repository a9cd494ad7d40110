/** What a world of an arena scene is made of. Stored files keep these names, so they never change. */

import type { Struct } from "../../../batch/rows/image.js";
import { COUNT, type Range, WORD, within } from "../../../batch/rows/ranges.js";
import { type BoundedBlock, pluginBlock } from "../../../batch/rows/row-format.js";
import { MAX_FLOAT32 } from "../../../core/numbers.js";
import type { PluginPart } from "../../../core/plugin.js";
import { type ArenaPhysics, MAX_SPEED, MAX_SPIN } from "../spec.js";
import { structs } from "./kernel.generated.js";

/** Values of a body's `status`, as in kernels/arena/body.ts. */
export const STATUS = { free: 0, locked: 1, gone: 2 };

/** A block whose fields are those of a kernel struct. */
function block<S extends Struct>(
  name: string,
  struct: S,
  count: number,
  ranges: { [Name in keyof S["fields"]]?: Range },
): BoundedBlock {
  const fields = Object.entries(ranges as Record<string, Range>).map(([name, [low, high]]) => {
    const type = struct.fields[name].type === "Floats" ? "f32" : "i32";
    return { name, type, low, high } as const;
  });
  return { name, count, fields };
}

/** The plugin parts of a scene, each with the name of its block. */
export function pluginBlocks(physics: ArenaPhysics): { name: string; part: PluginPart }[] {
  return [
    ...physics.vehicles.flatMap(({ actuator }, index) =>
      actuator.kind === "plugin" ? [{ name: `actuator${index}`, part: actuator.part }] : [],
    ),
    ...physics.extensions.map((part, index) => ({ name: `extension${index}`, part })),
  ];
}

export function rowBlocks(physics: ArenaPhysics): BoundedBlock[] {
  const { bodies, vehicles, tethers, pickups, tanks } = physics;
  const x: Range = [0, Math.fround(physics.size[0])];
  const y: Range = [0, Math.fround(physics.size[1])];
  return [
    block("world", structs.Arena, 1, {
      frame: COUNT,
      randomLow: WORD,
      randomHigh: WORD,
      terminal: [0, 1],
      gateCount: COUNT,
      pickupCount: COUNT,
      deliveryCount: COUNT,
      wallFrames: COUNT,
    }),
    block("bodies", structs.Body, bodies.length, {
      x,
      y,
      vx: within(MAX_SPEED),
      vy: within(MAX_SPEED),
      angle: within(1e4),
      omega: within(MAX_SPIN),
      status: [STATUS.free, STATUS.gone],
    }),
    block("vehicles", structs.Vehicle, vehicles.length, {
      gatesPassed: COUNT,
      ...(tanks && {
        load: [0, 1e6],
        returning: [0, 1],
        delivered: [0, MAX_FLOAT32],
        fills: COUNT,
      }),
    }),
    block("tethers", structs.Tether, tethers.length, {
      target: [-1, bodies.length - 1],
      restLength: [0, 1e4],
    }),
    block("pickups", structs.Pickup, pickups.length, { x, y, timer: [0, 1e4] }),
    ...pluginBlocks(physics).map(({ name, part }) => pluginBlock(name, part)),
  ];
}
