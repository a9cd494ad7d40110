import * as z from "zod";
import { component, entryFields } from "../scene/component.js";
import { targeting } from "../targets.js";
import type { Cloth } from "./cloth.js";
import { clothFields, pinFields, vertexField, windField } from "./schema.js";
import type { ClothShape } from "./weave.js";

const { measure, command } = targeting("cloth", "Cloth");

export interface ClothInspection {
  /** [vertex][x, y, z]. */
  readonly positions: Float32Array;
}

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
      (world, cloth) => world.cloth.maxStretch(cloth),
    ),
  ],
  commands: [
    command(
      "cloth.pin",
      "Holds a vertex, or moves its pin.",
      { vertex: vertexField, ...pinFields(z.string()) },
      (world, cloth, { vertex, body: name, position }, names) => {
        const body = name === undefined ? name : names.find("body", name, "body");
        world.cloth.pin(cloth, vertex, { body, position });
      },
    ),
    command(
      "cloth.unpin",
      "Frees one vertex, or all if none is given.",
      { vertex: vertexField.optional() },
      (world, cloth, { vertex }) => world.cloth.unpin(cloth, vertex),
    ),
    command(
      "cloth.wind",
      "Changes a cloth's wind.",
      { wind: windField },
      (world, cloth, { wind }) => world.cloth.setWind(cloth, wind),
    ),
  ],
});
