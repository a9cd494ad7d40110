import * as z from "zod";
import { command, component, entryFields, measure, nameField } from "../scene/component.js";
import type { Names } from "../scene/names.js";
import { shapeSchema } from "../world/shapes.js";
import type { DestructibleAsset } from "./asset.js";
import type { Breakage } from "./destructibles.js";
import { fractureNow } from "./fracture.js";
import { fractureSchema, impactSchema, placementSchema } from "./schema.js";
import { loadManifold } from "./solid.js";
import type { Destructible } from "./structure.js";

const destructible = nameField("Destructible");

export interface DestructibleInspection {
  /** As `world.destructibles.chunkPoses` gives them. */
  readonly chunks: Float32Array;
  readonly brokenBonds: number;
  readonly debris: number;
}

const find = (entry: { destructible: string }, names: Names): Destructible =>
  names.find("destructible", entry.destructible, "destructible");
const answer = ({ bonds, pieces }: Breakage) => ({ bonds, pieces: pieces.length });

export const destructibles = component({
  noun: "destructible",
  about: { title: "Destructibles", description: "Structures that break into debris." },
  limit: 64,
  schema: z
    .object({
      ...entryFields,
      shape: shapeSchema.optional(),
      fracture: fractureSchema
        .meta({ title: "Fracture", description: "How `shape` is cut when the scene loads." })
        .optional(),
      asset: z
        .looseObject({})
        .meta({ title: "Asset", description: "The JSON of an asset, in place of those two." })
        .optional(),
      ...placementSchema.shape,
    })
    .refine(
      ({ shape, fracture, asset }) => (asset ? !shape && !fracture : shape),
      "expected either a `shape`, with or without `fracture`, or an `asset`",
    ),
  weigh({ asset, fracture: { pattern } = fractureSchema.parse({}) }) {
    if (asset) return { chunks: Array.isArray(asset.chunks) ? asset.chunks.length : 0 };
    return {
      chunks: pattern.kind === "grid" ? pattern.cells.reduce((a, b) => a * b) : pattern.count,
    };
  },
  prepare: async (entries) => (entries.some(({ shape }) => shape) ? loadManifold() : undefined),
  build: (
    world,
    { shape, fracture = fractureSchema.parse({}), asset, ...placement },
  ): Destructible =>
    world.destructibles.create({
      ...placement,
      asset: shape ? fractureNow(shape, fracture) : (asset as DestructibleAsset),
    }),
  looks: (world, handle): DestructibleAsset => world.destructibles.asset(handle),
  inspect: ({ destructibles: all }, handle): DestructibleInspection => ({
    chunks: all.chunkPoses(handle),
    brokenBonds: all.brokenBonds(handle),
    debris: all.debris(handle).length,
  }),
  counters: {
    brokenBonds: { event: "bondBroken" },
    detachedPieces: { event: "piecesDetached", marker: "Pieces broke off" },
  },
  measures: [
    measure(
      "destruction",
      "The share of a destructible's bonds that are broken, from 0 to 1.",
      { destructible },
      (entry, names, first) => {
        const handle = find(entry, names);
        const bonds = first.destructibles.asset(handle).bonds.length || 1;
        return (world) => world.destructibles.brokenBonds(handle) / bonds;
      },
    ),
  ],
  commands: [
    command(
      "destructible.damage",
      "Weakens the bonds around a point. Answers `{ bonds, pieces }`: how many broke and came loose.",
      { destructible, ...impactSchema.shape },
      (entry, names, world) =>
        answer(world.destructibles.damage(find(entry, names), impactSchema.parse(entry))),
    ),
    command(
      "destructible.shatter",
      "Breaks it all. Answers likewise.",
      { destructible },
      (entry, names, world) => answer(world.destructibles.shatter(find(entry, names))),
    ),
  ],
});
