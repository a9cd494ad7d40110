import * as z from "zod";
import { isRecord } from "../../../core/validate.js";
import { component, entryFields, patternField } from "../scene/component.js";
import { targeting } from "../targets.js";
import { shapeSchema } from "../world/shapes.js";
import type { DestructibleAsset } from "./asset.js";
import type { Breakage } from "./destructibles.js";
import { fractureNow } from "./fracture.js";
import { flatten } from "./mesh.js";
import { fractureSchema, impactSchema, placementSchema } from "./schema.js";
import { loadManifold } from "./solid.js";
import type { Destructible } from "./structure.js";

const { measure, command } = targeting("destructible", "Destructible");

export interface DestructibleInspection {
  /** As `world.destructibles.chunkPoses` gives them. */
  readonly chunks: Float32Array;
  readonly brokenBonds: number;
  readonly debris: number;
}

const answer = ({ bonds, pieces }: Breakage) => ({ bonds, pieces: pieces.length });

export const destructibles = component({
  noun: "destructible",
  about: { title: "Destructibles", description: "Structures that break into debris." },
  limit: 64,
  schema: z
    .object({
      ...entryFields,
      look: patternField,
      shape: shapeSchema.optional(),
      fracture: fractureSchema
        .meta({ title: "Fracture", description: "How `shape` is cut when the scene loads." })
        .optional(),
      asset: z
        .union([z.looseObject({}), z.string()])
        .meta({
          title: "Asset",
          description:
            "An asset's JSON, or its file's path from the scene's folder, in place of `shape` and `fracture`.",
        })
        .optional(),
      ...placementSchema.shape,
    })
    .refine(
      ({ shape, fracture, asset }) => (asset ? !shape && !fracture : shape),
      "expected either a `shape`, with or without `fracture`, or an `asset`",
    ),
  weigh({ asset, fracture: { pattern } = fractureSchema.parse({}) }) {
    if (isRecord(asset)) return { chunks: Array.isArray(asset.chunks) ? asset.chunks.length : 0 };
    return {
      chunks: pattern.kind === "grid" ? pattern.cells.reduce((a, b) => a * b) : pattern.count,
    };
  },
  prepare: async (entries) => (entries.some(({ shape }) => shape) ? loadManifold() : undefined),
  build(world, { shape, fracture = fractureSchema.parse({}), asset, ...placement }): Destructible {
    const made = shape ? fractureNow(flatten(shape), fracture) : (asset as DestructibleAsset);
    return world.destructibles.create({ ...placement, asset: made });
  },
  warnings: (world, handle) => world.destructibles.asset(handle).repairs ?? [],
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
      ({ destructibles: all }, handle) =>
        all.brokenBonds(handle) / (all.asset(handle).bonds.length || 1),
    ),
  ],
  commands: [
    command(
      "destructible.damage",
      "Weakens the bonds around a point. Answers `{ bonds, pieces }`: how many broke and came loose.",
      impactSchema.shape,
      (world, handle, impact) => answer(world.destructibles.damage(handle, impact)),
    ),
    command(
      "destructible.shatter",
      "Breaks every bond. Answers `{ bonds, pieces }`.",
      {},
      (world, handle) => answer(world.destructibles.shatter(handle)),
    ),
  ],
});
