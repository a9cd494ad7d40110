import * as z from "zod";
import { command, component, entryFields, measure, nameField } from "../scene/component.js";
import type { Names } from "../scene/names.js";
import type { Cloth } from "./cloth.js";
import { clothFields, pinFields, vertexField, windField } from "./schema.js";
import type { ClothShape } from "./weave.js";

const cloth = nameField("Cloth");

export interface ClothInspection {
  /** [vertex][x, y, z]. */
  readonly positions: Float32Array;
}

const find = (entry: { cloth: string }, names: Names): Cloth =>
  names.find("cloth", entry.cloth, "cloth");

export const cloths = component({
  noun: "cloth",
  about: { title: "Cloth", description: "Flags, capes and sheets." },
  limit: 64,
  schema: z.object({ ...entryFields, ...clothFields(z.string()) }),
  weigh: ({ shape }) => ({
    "cloth vertices":
      shape.kind === "mesh"
        ? shape.vertices.length
        : (shape.segments[0] + 1) * (shape.segments[1] + 1),
  }),
  build: (world, entry, names): Cloth =>
    world.cloth.create({
      ...entry,
      pins: entry.pins.map(({ body, ...pin }, at) => ({
        ...pin,
        body: body === undefined ? body : names.find("body", body, "pins", at, "body"),
      })),
    }),
  looks: (world, handle): ClothShape => world.cloth.mesh(handle),
  inspect: (world, handle): ClothInspection => ({ positions: world.cloth.positions(handle) }),
  measures: [
    measure(
      "cloth_stretch",
      "By what share a cloth's most stretched edge is too long.",
      { cloth },
      (entry, names) => {
        const handle = find(entry, names);
        return (world) => world.cloth.maxStretch(handle);
      },
    ),
  ],
  commands: [
    command(
      "cloth.pin",
      "Holds a vertex, or moves its pin.",
      { cloth, vertex: vertexField, ...pinFields(z.string()) },
      (entry, names, world) => {
        const body = entry.body === undefined ? undefined : names.find("body", entry.body, "body");
        world.cloth.pin(find(entry, names), entry.vertex, { body, position: entry.position });
      },
    ),
    command(
      "cloth.unpin",
      "Frees one vertex, or with none named, all.",
      { cloth, vertex: vertexField.optional() },
      (entry, names, world) => world.cloth.unpin(find(entry, names), entry.vertex),
    ),
    command("cloth.wind", "Changes its wind.", { cloth, wind: windField }, (entry, names, world) =>
      world.cloth.setWind(find(entry, names), entry.wind),
    ),
  ],
});
