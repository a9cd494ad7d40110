import * as z from "zod";
import { flagField, numberField, positiveField, wholeField } from "../../../core/fields.js";
import { bodyHandleField, directionField, rotationField, vectorField } from "../fields.js";
import { UNTURNED, Y, ZERO } from "../vector.js";
import { dampingField, gravityScaleField } from "../world/body-schema.js";
import { layersField } from "../world/layers.js";
import { shapeSchema } from "../world/shapes.js";

export const MAX_PARTICLES = 66_049;
export const EDGES = ["left", "right", "bottom", "top", "back", "front"] as const;

const side = z.number().min(0.01).max(1000);
const segments = z.int().min(1).max(256);
const [box, sphere, capsule, , , , mesh] = shapeSchema.options;

const grid = z.object({
  kind: z.literal("grid"),
  size: z.tuple([side, side]).meta({
    title: "Size",
    description: "Along X, and along Z or, if upright, Y.",
    unit: "m",
    expected: "[width, length]",
  }),
  segments: z
    .tuple([segments, segments])
    .meta({
      title: "Segments",
      description: "Each way. Vertices count along X first.",
      expected: "[nx, ny], each from 1 to 256",
    })
    .default([16, 16]),
  upright: flagField({
    title: "Upright",
    description: "If true it stands in the XY plane, and otherwise it lies in XZ.",
  }).default(false),
});

const place = {
  position: vectorField({ title: "Position", description: "In the world.", unit: "m" }).default(
    ZERO,
  ),
  rotation: rotationField({ title: "Rotation", description: "About that position." }).default(
    UNTURNED,
  ),
};

const plane = z.object({
  kind: z.literal("plane"),
  normal: directionField({ title: "Normal", description: "The cloth stays on this side." }).default(
    Y,
  ),
});

export const clothCollidersField = z
  .array(
    z.object({
      shape: z.discriminatedUnion("kind", [box, sphere, capsule, plane]).meta({
        title: "Shape",
        description: "A box, sphere, capsule or plane.",
        expected: "a shape",
      }),
      ...place,
    }),
  )
  .max(256)
  .meta({ title: "Colliders", description: "Shapes that only this cloth meets." });

export const windField = vectorField(
  { title: "Wind", description: "The velocity of the air.", unit: "m/s" },
  1000,
);
export const vertexField = wholeField(0, MAX_PARTICLES - 1, {
  title: "Vertex",
  description: "Its index.",
});

const compliance = (title: string, description: string) =>
  numberField(0, 1e6, { title, description, unit: "m/N" });

/** `body` is how a pin refers to a body: by handle in a call, by name in a scene. */
export function clothFields<Reference extends z.ZodType>(body: Reference) {
  const pin = z
    .object({
      vertices: z
        .array(vertexField)
        .max(MAX_PARTICLES)
        .meta({ title: "Vertices", description: "By index." })
        .optional(),
      edge: z
        .enum(EDGES)
        .meta({
          title: "Edge",
          description: "The mesh's vertices of least or most X, Y or Z, in this order.",
        })
        .optional(),
      body: body
        .meta({ title: "Body", description: "That they move with. If omitted: the world." })
        .optional(),
    })
    .refine(({ vertices, edge }) => vertices ?? edge, "expected `vertices`, `edge` or both");
  return {
    shape: z.discriminatedUnion("kind", [grid, mesh]).meta({
      title: "Shape",
      description: "A grid, or any triangles that share their vertices.",
      expected: "a grid or a mesh",
    }),
    ...place,
    density: numberField(0.001, 1000, {
      title: "Density",
      description: "Per area.",
      unit: "kg/m²",
    }).default(0.2),
    stretch_compliance: compliance(
      "Stretch",
      "How an edge gives way. 0 is as stiff as the solver can make it.",
    ).default(0),
    bend_compliance: compliance(
      "Bend",
      "How the distance between the far corners of two neighbouring triangles gives way.",
    ).default(2),
    damping: dampingField("Damping").default(0.3),
    gravity_scale: gravityScaleField,
    wind: windField.default(ZERO),
    gusts: numberField(0, 1, {
      title: "Gusts",
      description: "How much the wind varies, as a share of its speed.",
    }).default(0),
    drag: numberField(0, 100, {
      title: "Drag",
      description: "The coefficient for air that meets it head-on.",
    }).default(1.2),
    skin_drag: numberField(0, 100, {
      title: "Skin drag",
      description: "The coefficient for air from any side.",
    }).default(0.05),
    thickness: positiveField(1, {
      title: "Thickness",
      description: "The gap that it keeps to colliders.",
      unit: "m",
    }).default(0.01),
    friction: numberField(0, 100, { title: "Friction", description: "Against colliders." }).default(
      0.5,
    ),
    pins: z
      .array(pin)
      .max(1024)
      .meta({ title: "Pins", description: "Vertices that are held where they start." })
      .default([]),
    colliders: clothCollidersField.default([]),
    collides_with: layersField({
      title: "Collides with",
      description: "The layers of the world's colliders that it meets. If omitted: all.",
    }).optional(),
    substeps: wholeField(1, 100, {
      title: "Substeps",
      description: "Per step. More make it stiffer.",
    }).default(10),
    iterations: wholeField(1, 64, {
      title: "Iterations",
      description: "Passes over the edges in each substep.",
    }).default(4),
  };
}

export const clothSchema = z.object(clothFields(bodyHandleField));
export type ClothDescription = z.input<typeof clothSchema>;
export type ClothSettings = z.output<typeof clothSchema>;
export type ClothCollider = z.input<typeof clothCollidersField>[number];

export function pinFields<Reference extends z.ZodType>(body: Reference) {
  return {
    body: body
      .meta({ title: "Body", description: "That it moves with. If omitted: the world." })
      .optional(),
    position: vectorField({
      title: "Position",
      description: "In the world; it gets there in the next step. If omitted: where it is.",
      unit: "m",
    }).optional(),
  };
}

export const pinSchema = z.object(pinFields(bodyHandleField));
export type PinTarget = z.input<typeof pinSchema>;
