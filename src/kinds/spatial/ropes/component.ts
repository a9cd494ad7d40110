import * as z from "zod";
import { wholeField } from "../../../core/fields.js";
import { component, entryFields } from "../scene/component.js";
import { targeting } from "../targets.js";
import type { Rope } from "./ropes.js";
import { MAX_SEGMENTS, ropeFields } from "./schema.js";

const { measure, command } = targeting("rope", "Rope");

export interface RopeInspection {
  /** The greatest, N. */
  readonly tension: number;
  readonly length: number;
  /** Places at which it has snapped or been cut. */
  readonly breaks: number;
}

export const ropes = component({
  noun: "rope",
  about: {
    title: "Ropes",
    description: "Ropes and chains. Their links are named `NAME.0` and so on.",
  },
  limit: 256,
  schema: z.object({ ...entryFields, ...ropeFields(z.string()) }),
  weigh: ({ segments }) => ({ colliders: segments }),
  build(world, entry, names): Rope {
    const [attach_start, attach_end] = (["attach_start", "attach_end"] as const).map((key) => {
      const name = entry[key]?.body;
      const body = name === undefined ? name : names.find("body", name, key, "body");
      return entry[key] && { ...entry[key], body };
    });
    return world.ropes.create({ ...entry, attach_start, attach_end });
  },
  parts: (world, handle) => Object.fromEntries(world.ropes.links(handle).entries()),
  inspect: (world, handle): RopeInspection => ({
    tension: world.ropes.maxTension(handle),
    length: world.ropes.length(handle),
    breaks: world.ropes.breaks(handle).length,
  }),
  measures: [
    measure("rope_tension", "The greatest tension in a rope, in newtons.", (world, rope) =>
      world.ropes.maxTension(rope),
    ),
  ],
  commands: [
    command(
      "rope.cut",
      "Cuts a rope. Answers `{ cut }`, which is false if it was already apart there.",
      {
        node: wholeField(0, MAX_SEGMENTS, {
          title: "Node",
          description: "From 0, its start, to `segments`.",
        }),
      },
      (world, rope, { node }) => ({ cut: world.ropes.cut(rope, node) }),
    ),
  ],
});
