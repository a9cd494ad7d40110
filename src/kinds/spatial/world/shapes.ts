import * as z from "zod";
import { type About, numberField, wholeField } from "../../../core/fields.js";
import { vectorField } from "../fields.js";
import { cross, distance, dot, length, normalize, subtract, type Vec3 } from "../vector.js";

export const MIN_SIZE = 1e-4;
export const MAX_SIZE = 1e5;
const MAX_HULL_POINTS = 65_536;
const MAX_TRIANGLES = 500_000;
const MAX_HEIGHTS = 1025 * 1025;

function sizeField(title: string, description: string, low = MIN_SIZE): z.ZodNumber {
  return numberField(low, MAX_SIZE, { title, description, unit: "m" });
}

const side = z.number().min(MIN_SIZE).max(MAX_SIZE);
const size: z.ZodType<Vec3, Vec3> = z.tuple([side, side, side]).meta({
  title: "Size",
  description: "The whole width, height and depth.",
  unit: "m",
  expected: `[x, y, z], each from ${MIN_SIZE} to ${MAX_SIZE}`,
});
const radius = sizeField("Radius", "Around the centre, or the Y axis.");
const height = sizeField("Height", "Along Y, half of it on each side of the centre.");
const index = z.int().nonnegative();
const triangle: z.ZodType<Vec3, Vec3> = z.tuple([index, index, index]);

/** Points or triangles. They may also come as one flat list or typed array, of three numbers each. */
function triples(item: z.ZodType<Vec3, Vec3>, least: number, most: number, about: About) {
  const list = z
    .array(item)
    .min(least)
    .max(most)
    .meta({ ...about, flatWidth: 3 });
  return list as z.ZodType as z.ZodType<Vec3[], readonly Vec3[] | ArrayLike<number>>;
}

/** The thickness of the widest tetrahedron that a greedy search finds among the points. */
export function thicknessOf(points: readonly Vec3[]): number {
  const [origin] = points;
  const farthest = (measure: (offset: Vec3) => number): Vec3 =>
    points
      .map((point) => subtract(point, origin))
      .reduce((best, offset) => (measure(offset) > measure(best) ? offset : best));
  const edge = farthest(length);
  const side = farthest((offset) => length(cross(edge, offset)));
  const normal = normalize(cross(edge, side));
  const heightOf = (offset: Vec3): number => Math.abs(dot(normal, offset));
  return heightOf(farthest(heightOf));
}

/** Whether points span a volume that float32 can tell from a plane. */
export function spansVolume(points: readonly Vec3[]): boolean {
  if (points.length < 4) return false;
  const reach = points.reduce((most, point) => Math.max(most, distance(point, points[0])), 0);
  return thicknessOf(points) >= Math.max(MIN_SIZE, 1e-5 * reach);
}

const hull = z
  .object({
    kind: z.literal("hull"),
    points: triples(vectorField(), 4, MAX_HULL_POINTS, {
      title: "Points",
      description: "The shape is their convex hull.",
      unit: "m",
    }),
  })
  .refine(({ points }) => spansVolume(points), {
    path: ["points"],
    message: "they all lie in one plane; expected points that span a volume",
  });

const mesh = z
  .object({
    kind: z.literal("mesh"),
    vertices: triples(vectorField(), 3, 3 * MAX_TRIANGLES, {
      title: "Vertices",
      description: "The corners of the triangles.",
      unit: "m",
    }),
    triangles: triples(triangle, 1, MAX_TRIANGLES, {
      title: "Triangles",
      description: "Three indices each. A mesh is a hollow surface, and cannot be dynamic.",
    }),
  })
  .superRefine(({ vertices, triangles }, context) => {
    const at = triangles.findIndex((corners) => Math.max(...corners) >= vertices.length);
    if (at < 0) return;
    const message = `found [${triangles[at].join(", ")}]; expected indices below ${vertices.length}`;
    context.addIssue({ code: "custom", path: ["triangles", at], message });
  });

const heights = z.array(z.number().min(-MAX_SIZE).max(MAX_SIZE)).min(4).max(MAX_HEIGHTS).meta({
  title: "Heights",
  description: "Along Y, row after row. A row runs along X, and the first is at the least Z.",
  unit: "m",
  flatWidth: 1,
}) as z.ZodType as z.ZodType<number[], ArrayLike<number>>;

export const columnsOf = (field: { heights: ArrayLike<number>; columns?: number }): number =>
  field.columns ?? Math.sqrt(field.heights.length);

const heightfield = z
  .object({
    kind: z.literal("heightfield"),
    size: z.tuple([side, side]).meta({
      title: "Size",
      description: "Along X and Z, half of it on each side of the centre. It cannot be dynamic.",
      unit: "m",
      expected: "[width, depth]",
    }),
    heights,
    columns: wholeField(2, MAX_HEIGHTS, {
      title: "Columns",
      description: "The heights in one row. If omitted: as many as there are rows.",
    }).optional(),
  })
  .superRefine((field, context) => {
    const [columns, { length }] = [columnsOf(field), field.heights];
    if (Number.isInteger(columns) && length % columns === 0 && length >= 2 * columns) return;
    const expected = field.columns
      ? `two or more rows of ${columns}`
      : 'a square number, or "columns"';
    const message = `found ${length} heights; expected ${expected}`;
    context.addIssue({ code: "custom", path: ["heights"], message });
  });

export const shapeSchema = z
  .discriminatedUnion("kind", [
    z.object({ kind: z.literal("box"), size }),
    z.object({ kind: z.literal("sphere"), radius }),
    z.object({
      kind: z.literal("capsule"),
      radius,
      height: sizeField("Height", "Of the straight part between the two caps, along Y.", 0),
    }),
    z.object({ kind: z.literal("cylinder"), radius, height }),
    z.object({ kind: z.literal("cone"), radius, height }),
    hull,
    mesh,
    heightfield,
  ])
  .meta({ title: "Shape", description: "Its geometry.", expected: "a shape" });

export type Shape = z.output<typeof shapeSchema>;
/** A shape as it may be given. */
export type ShapeDescription = z.input<typeof shapeSchema>;
export type Heightfield = z.output<typeof heightfield>;
export type SurfaceShape = z.output<typeof mesh> | Heightfield;

/** Whether it is triangles with no inside. */
export const isSurface = (shape: Shape): shape is SurfaceShape =>
  shape.kind === "mesh" || shape.kind === "heightfield";

/** What of a shape goes into a handle's hash. For a hull or a mesh, a count and a checksum will do. */
export function identityOf(shape: Shape): unknown {
  if (shape.kind === "heightfield")
    return [shape.size, shape.heights.length, shape.heights.reduce((sum, y) => sum + y * y, 0)];
  if (shape.kind !== "hull" && shape.kind !== "mesh") return Object.values(shape);
  const points = shape.kind === "hull" ? shape.points : shape.vertices;
  const checksum = points.reduce((sum, [x, y, z]) => sum + x * x + 2 * y * y + 3 * z * z, 0);
  return [shape.kind, points.length, checksum];
}
