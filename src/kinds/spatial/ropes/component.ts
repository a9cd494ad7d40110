import * as z from "zod";
import { wholeField } from "../../../core/fields.js";
import { command, component, entryFields, measure, nameField } from "../scene/component.js";
import type { Rope } from "./ropes.js";
import { MAX_SEGMENTS, ropeFields } from "./schema.js";

const rope = nameField("Rope");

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
    const held = (key: "attach_start" | "attach_end") => {
      const name = entry[key]?.body;
      return (
        entry[key] && {
          ...entry[key],
          body: name === undefined ? name : names.find("body", name, key, "body"),
        }
      );
    };
    return world.ropes.create({
      ...entry,
      attach_start: held("attach_start"),
      attach_end: held("attach_end"),
    });
  },
  parts: (world, handle) => Object.fromEntries(world.ropes.links(handle).entries()),
  inspect: (world, handle): RopeInspection => ({
    tension: world.ropes.maxTension(handle),
    length: world.ropes.length(handle),
    breaks: world.ropes.breaks(handle).length,
  }),
  measures: [
    measure("rope_tension", "The greatest in a rope, in newtons.", { rope }, (entry, names) => {
      const handle = names.find("rope", entry.rope, "rope");
      return (world) => world.ropes.maxTension(handle);
    }),
  ],
  commands: [
    command(
      "rope.cut",
      "Parts a rope. Answers `{ cut }`, false if it was apart there.",
      {
        rope,
        node: wholeField(0, MAX_SEGMENTS, {
          title: "Node",
          description: "From 0, its start, to `segments`.",
        }),
      },
      (entry, names, world) => ({
        cut: world.ropes.cut(names.find("rope", entry.rope, "rope"), entry.node),
      }),
    ),
  ],
});
