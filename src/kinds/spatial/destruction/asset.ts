/** A solid cut into chunks, and the bonds that hold them together. Plain JSON, with a version. */
import * as z from "zod";
import {
  numberField,
  positiveField,
  schemaLinkField,
  section,
  wholeField,
} from "../../../core/fields.js";
import { readJson } from "../../../core/json.js";
import { problemsError } from "../../../core/problems.js";
import { Findings, isRecord, validate } from "../../../core/validate.js";
import { MAX_COORDINATE, MAX_MAGNITUDE, magnitudeField, vectorField } from "../fields.js";

export const MAX_CHUNKS = 4096;
const MAX_BONDS = 32 * MAX_CHUNKS;
const MAX_NUMBERS = 3_000_000;

export const densityField = numberField(1, 1e5, {
  title: "Density",
  description: "Of the material.",
  unit: "kg/m³",
}).default(2000);

export const damageSchema = section("Damage", "What contacts do to the bonds.", {
  threshold: magnitudeField({
    title: "Threshold",
    description: "A contact that pushes a chunk less than this does no damage. Nor does weight.",
    unit: "N",
  }).default(20_000),
  impulse_to_damage: numberField(0, 1e6, {
    title: "Damage per impulse",
    description: "A contact does this × (force − threshold) × dt. 0 turns contact damage off.",
    unit: "1/(N·s)",
  }).default(1),
  radius: positiveField(1e4, {
    title: "Radius",
    description: "How far the damage of a contact reaches.",
    unit: "m",
  }).default(0.5),
  graph_decay: numberField(0, 0.99, {
    title: "Graph decay",
    description: "As in an impact. It lets a harder blow make a wider hole.",
  }).default(0.12),
  follow_through: numberField(0, 1, {
    title: "Follow-through",
    description:
      "When a body knocks pieces out of a fixed structure, it and they go on with this share of the momentum that it lost.",
  }).default(0.8),
});

export const debrisSchema = section("Debris", "What becomes of loose pieces.", {
  lifetime: positiveField(1e9, {
    title: "Lifetime",
    description: "A loose piece is removed at this age.",
    unit: "s",
  }).default(20),
  lifetime_jitter: numberField(0, 1, {
    title: "Lifetime jitter",
    description: "Each piece loses up to this share of it, by `world.random`.",
  }).default(0.25),
  fade_time: numberField(0, 1e9, {
    title: "Fade time",
    description: "Its `fade` goes from 1 to 0 over this last part of its life.",
    unit: "s",
  }).default(1),
  sleep_aging: numberField(1, 1000, {
    title: "Aging at rest",
    description: "A sleeping piece ages this many times as fast.",
  }).default(2),
  max_active: wholeField(1, MAX_CHUNKS, {
    title: "Budget",
    description: "With more loose pieces than this, the oldest are removed.",
  }).default(256),
});

const numbers = (item: z.ZodNumber, least: number, title: string, description: string) =>
  z.array(item).min(least).max(MAX_NUMBERS).meta({ title, description });
const coordinate = z.number().min(-MAX_COORDINATE).max(MAX_COORDINATE);
const chunkIndex = (title: string) =>
  wholeField(0, MAX_CHUNKS - 1, { title, description: "An index into `chunks`." });

const chunkSchema = z.object({
  centroid: vectorField({ title: "Centroid", description: "Within the whole.", unit: "m" }),
  volume: positiveField(1e15, { title: "Volume", description: "Gives its mass.", unit: "m³" }),
  vertices: numbers(coordinate, 12, "Vertices", "x, y, z of each, from the centroid."),
  triangles: numbers(z.int().min(0), 12, "Triangles", "Three indices each, wound outward."),
  surface_triangles: wholeField(0, MAX_NUMBERS, {
    title: "Surface triangles",
    description:
      "This many, at the start of the list, lie on the outside of the whole. The rest are cut faces.",
  }),
  uvs: numbers(coordinate, 0, "UVs", "u, v of each corner of each surface triangle.").optional(),
  normals: numbers(
    coordinate,
    0,
    "Normals",
    "x, y, z of each corner of each surface triangle.",
  ).optional(),
});

const bondSchema = z.object({
  a: chunkIndex("One chunk"),
  b: chunkIndex("The other chunk"),
  area: positiveField(MAX_MAGNITUDE, { title: "Area", description: "Of the face.", unit: "m²" }),
  health: positiveField(1e24, { title: "Health", description: "The damage that breaks it." }),
  center: vectorField({ title: "Centre", description: "Within the whole.", unit: "m" }),
});

export const assetSchema = z
  .object({
    $schema: schemaLinkField,
    kind: z.literal("destructible").meta({ title: "Kind", description: "Tells it from a scene." }),
    version: z.literal(1).meta({ title: "Version", description: "Of the format." }),
    density: densityField,
    damage: damageSchema.prefault({}),
    debris: debrisSchema.prefault({}),
    anchors: z
      .array(chunkIndex("Chunk"))
      .max(MAX_CHUNKS)
      .meta({ title: "Anchors", description: "The chunks that are fixed to the world." })
      .default([]),
    repairs: z
      .array(z.string())
      .max(16)
      .meta({ title: "Repairs", description: "What was done to close the mesh, if anything." })
      .optional(),
    chunks: z
      .array(chunkSchema)
      .min(1)
      .max(MAX_CHUNKS)
      .meta({ title: "Chunks", description: "Closed meshes that fill the solid." }),
    bonds: z
      .array(bondSchema)
      .max(MAX_BONDS)
      .meta({ title: "Bonds", description: "One for each two chunks that share a face." })
      .default([]),
  })
  .meta({ title: "Worldfork destructible asset" });

export type DestructibleAsset = z.output<typeof assetSchema>;
export type Chunk = z.output<typeof chunkSchema>;
export type Bond = z.output<typeof bondSchema>;

/** Assets that have passed their checks. They are frozen, so they need no second one. */
const checked = new WeakSet<object>();

function freeze(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  for (const item of Object.values(Object.freeze(value))) freeze(item);
}

export function sealAsset(asset: DestructibleAsset): DestructibleAsset {
  freeze(asset);
  checked.add(asset);
  return asset;
}

function checkChunk(chunk: Chunk, report: (key: keyof Chunk, message: string) => void): void {
  for (const key of ["vertices", "triangles"] as const) {
    const { length } = chunk[key];
    if (length % 3 !== 0) report(key, `found ${length} numbers; expected a multiple of 3`);
  }
  const count = Math.floor(chunk.vertices.length / 3);
  const stray = chunk.triangles.find((index) => index >= count);
  if (stray !== undefined) report("triangles", `found ${stray}; expected indices below ${count}`);
  const corners = 3 * chunk.surface_triangles;
  if (corners > chunk.triangles.length) {
    report("surface_triangles", `found ${corners / 3}, more than the chunk has triangles`);
  }
  for (const [key, width] of [
    ["uvs", 2],
    ["normals", 3],
  ] as const) {
    const length = chunk[key]?.length ?? width * corners;
    if (length !== width * corners)
      report(key, `found ${length} numbers; expected ${width * corners}`);
  }
}

function checkReferences({ chunks, bonds, anchors }: DestructibleAsset, findings: Findings): void {
  const checkIndex = (index: number, ...path: (string | number)[]): void => {
    if (index >= chunks.length)
      findings.error(path, `found ${index}; expected a chunk's index, below ${chunks.length}`);
  };
  for (const [at, chunk] of chunks.entries())
    checkChunk(chunk, (key, message) => findings.error(["chunks", at, key], message));
  for (const [at, chunk] of anchors.entries()) checkIndex(chunk, "anchors", at);
  for (const [at, { a, b }] of bonds.entries()) {
    checkIndex(a, "bonds", at, "a");
    checkIndex(b, "bonds", at, "b");
    if (a === b) findings.error(["bonds", at, "b"], `it bonds chunk ${a} to itself`);
  }
}

/** Checks parsed JSON, and returns it frozen, with its defaults. `findings` gets the warnings. */
export function checkAsset(data: unknown, findings = new Findings()): DestructibleAsset {
  if (isRecord(data) && checked.has(data)) return data as DestructibleAsset;
  const { value, errors } = validate(assetSchema, data, findings);
  if (errors.length === 0) checkReferences(value, findings);
  if (errors.length === 0) return sealAsset(value);
  const isNewer = isRecord(data) && Number(data.version) > 1;
  const hint = isNewer ? "Upgrade Worldfork." : 'Make it again with "worldfork fracture".';
  throw problemsError("INVALID_ASSET", "The asset", errors, hint);
}

/** Reads the text or bytes of an asset file, once for any number of destructibles. */
export function readAsset(file: string | Uint8Array): DestructibleAsset {
  return checkAsset(readJson(file).value);
}
