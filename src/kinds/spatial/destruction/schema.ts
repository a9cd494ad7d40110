import * as z from "zod";
import { flagField, numberField, positiveField, wholeField } from "../../../core/fields.js";
import { directionField, MAX_COORDINATE, magnitudeField, vectorField } from "../fields.js";
import { Y, ZERO } from "../vector.js";
import { BODY_TYPES, bodySchema, frictionField, restitutionField } from "../world/body-schema.js";
import { collisionLayers } from "../world/layers.js";
import {
  type DestructibleAsset,
  damageSchema,
  debrisSchema,
  densityField,
  MAX_CHUNKS,
} from "./asset.js";

const count = wholeField(1, MAX_CHUNKS, {
  title: "Cells",
  description: "Each gives a chunk, or several where the solid is not convex.",
}).default(40);
const side = z.int().min(1).max(MAX_CHUNKS);

const pattern = z
  .discriminatedUnion("kind", [
    z.object({ kind: z.literal("uniform"), count }),
    z.object({
      kind: z.literal("radial"),
      count,
      center: vectorField({
        title: "Centre",
        description: "Where the chunks are smallest.",
        unit: "m",
      }).default(ZERO),
      radius: positiveField(1e5, {
        title: "Radius",
        description: "Of the finely broken part.",
        unit: "m",
      }).default(1),
      concentration: numberField(0, 1, {
        title: "Concentration",
        description: "The share of the cells that crowd into it.",
      }).default(0.7),
    }),
    z
      .object({
        kind: z.literal("grid"),
        cells: z
          .tuple([side, side, side])
          .meta({ title: "Cells", description: "Along X, Y and Z.", expected: "[nx, ny, nz]" }),
        jitter: numberField(0, 1, {
          title: "Jitter",
          description: "0 gives bricks, and 1 moves each cell's seed anywhere in its brick.",
        }).default(0),
      })
      .refine(({ cells: [x, y, z] }) => x * y * z <= MAX_CHUNKS, {
        path: ["cells"],
        message: `expected up to ${MAX_CHUNKS} cells in all`,
      }),
  ])
  .meta({ title: "Pattern", description: "How the cells are spread.", expected: "a pattern" });

const anchor = z
  .object({
    normal: directionField({ title: "Normal", description: "Points out of the ground." }).default(
      Y,
    ),
    offset: numberField(-MAX_COORDINATE, MAX_COORDINATE, {
      title: "Offset",
      description: "Of the plane, along the normal. If omitted: the solid's lowest point.",
      unit: "m",
    }).optional(),
  })
  .meta({
    title: "Anchor",
    description: "Chunks that reach this plane are fixed to the world. If omitted: none.",
  });

/** Closes the open end of a pillar, and not that of a cup or a cube. */
export const DEFAULT_MAX_HOLE = 0.15;

export const maxHoleField = numberField(0, 1, {
  title: "Largest hole",
  description: "A hole in a mesh is closed if its area is at most this share of the mesh's.",
});

export const fractureSchema = z.object({
  pattern: pattern.prefault({ kind: "uniform" }),
  seed: wholeField(0, 0xffffffff, { title: "Seed", description: "Of the pattern." }).default(7),
  relax_iterations: wholeField(0, 16, {
    title: "Relaxation",
    description: "Rounds that even out the sizes of the chunks. Each costs one more fracture.",
  }).default(0),
  anchor: anchor.optional(),
  // These two have no default in the schema, which would change the fingerprints of stored scenes.
  max_hole: maxHoleField
    .meta({
      ...maxHoleField.meta(),
      description: `${maxHoleField.description} If omitted: ${DEFAULT_MAX_HOLE}.`,
    })
    .optional(),
  hull: flagField({
    title: "Hull",
    description: "Cuts the convex hull of a mesh, which then need not be closed.",
  }).optional(),
  density: densityField,
  bond_health_per_area: positiveField(1e12, {
    title: "Bond strength",
    description: "A bond's health is this times its area.",
    unit: "1/m²",
  }).default(10_000),
  damage: damageSchema.prefault({}),
  debris: debrisSchema.prefault({}),
});

export type FractureOptions = z.input<typeof fractureSchema>;
export type FractureSettings = z.output<typeof fractureSchema>;

const { position, rotation, velocity, angular_velocity } = bodySchema.shape;

/** All but the asset. */
export const placementSchema = z.object({
  type: z
    .enum(BODY_TYPES)
    .meta({ title: "Type", description: "Of its body. With anchors, it is always fixed." })
    .default("dynamic"),
  position,
  rotation,
  velocity,
  angular_velocity,
  friction: frictionField.default(0.7),
  restitution: restitutionField.default(0),
  layers: collisionLayers.prefault({}),
});

export type DestructibleDescription = z.input<typeof placementSchema> & {
  /** What `fracture` returned, or the parsed JSON of an asset file. */
  asset: DestructibleAsset;
};

export const impactSchema = z.object({
  point: vectorField({ title: "Point", description: "In the world.", unit: "m" }),
  radius: positiveField(1e5, {
    title: "Radius",
    description: "A bond at distance d takes damage × (1 − (d / radius)²).",
    unit: "m",
  }).default(1),
  damage: magnitudeField({ title: "Damage", description: "At the point itself." }),
  graph_decay: numberField(0, 0.99, {
    title: "Graph decay",
    description:
      "A bond h bonds beyond the nearest chunk takes at least damage × decay^(h + 1), down to 2%.",
  }).default(0),
  radial_impulse: magnitudeField({
    title: "Radial impulse",
    description: "Shared by the pieces that come loose, away from the point.",
    unit: "N·s",
  }).default(0),
  impulse: vectorField({
    title: "Impulse",
    description: "Shared by the pieces that come loose, in one direction.",
    unit: "N·s",
  }).default(ZERO),
});

export type Impact = z.input<typeof impactSchema>;
