/** How a scene is drawn. Only `flight` and `downward_gravity` reach the physics. */
import * as z from "zod";
import {
  flagField,
  numberField,
  positiveField,
  section,
  textField,
  withoutDefaults,
} from "../../../core/fields.js";
import { ringField, vecField } from "./shapes.js";

const color = z
  .string()
  .regex(/^#([\da-fA-F]{3,4}|[\da-fA-F]{6}|[\da-fA-F]{8})$/)
  .meta({ title: "Colour", description: "Of the paint.", expected: 'a colour such as "#ff8800"' });

function triple(title: string, description: string) {
  const part = z.number().min(-1e4).max(1e4);
  return z
    .tuple([part, part, part])
    .meta({ title, description, expected: "three numbers [x, y, z]" })
    .default([0, 0, 0]);
}

const part = z.object({
  shape: z
    .enum(["box", "sphere", "cylinder", "cone", "ring"])
    .meta({ title: "Shape", description: "The solid to draw." }),
  size: z
    .array(z.number().positive().max(100))
    .min(1)
    .max(3)
    .meta({
      title: "Size",
      description:
        "Box: its sides. Sphere: radius. Cylinder, cone: radius, height. Ring: radius, tube radius.",
    })
    .default([1, 1, 1]),
  position: triple("Position", "In the model's own frame, with z up."),
  rotation: triple("Rotation", "Angles about x, y and z, in radians."),
  color: color.optional(),
  emissive: flagField({ title: "Glows", description: "Gives off light." }).default(false),
  motion: z
    .enum(["thrust", "steer", "wheel", "rotor"])
    .meta({ title: "Motion", description: "What animates the part." })
    .optional(),
});

export const visual = z
  .object(
    withoutDefaults({
      model: textField({
        title: "Model",
        description:
          "`rocket`, `kart`, `drone`, `harvester`, `kit`, or a plugin's. If omitted: `kart` in a `forage` task, otherwise `rocket`.",
      })
        .min(1)
        .optional(),
      color: color.optional(),
      scale: positiveField(100, {
        title: "Scale",
        description: "The model is drawn at scale × radius / 0.8.",
      }).default(1),
      parts: z
        .array(part)
        .min(1)
        .max(128)
        .meta({ title: "Parts", description: "The solids that make up a `kit`." })
        .optional(),
    }),
  )
  .meta({ title: "Looks", description: "How a vehicle is drawn." });

const place = vecField({ title: "Position", description: "Where it is drawn.", unit: "m" });

export const environment = section("Environment", "Flight mode and scenery.", {
  flight: flagField({
    title: "Flight mode",
    description: "A side view with gravity. If omitted: on when a vehicle is `flight_capable`.",
  }).optional(),
  downward_gravity: numberField(0, 1000, {
    title: "Gravity",
    description: "In flight mode only.",
    unit: "m/s²",
  }).default(9.81),
  kind: textField({
    title: "Scenery",
    description:
      "`arena`, `circuit`, or a plugin's. A `circuit` needs `boundary`, `centerline` and `width`.",
  })
    .min(1)
    .default("arena"),
  centerline: ringField(4096, {
    title: "Centre line",
    description: "The middle of the road.",
    unit: "m",
  }).optional(),
  width: numberField(1, 100, {
    title: "Road width",
    description: "As drawn; the walls are set apart from it.",
    unit: "m",
  }).optional(),
  start: section("Start line", "Painted on a circuit.", {
    position: place,
    angle: numberField(-1e4, 1e4, {
      title: "Angle",
      description: "The direction of travel.",
      unit: "rad",
    }).default(0),
  }).optional(),
  sponsor: section("Emblem", "Painted beside a circuit.", {
    position: place,
    size: positiveField(100, { title: "Size", description: "Its width.", unit: "m" }).default(11),
  }).optional(),
});

const source = z.looseObject({
  url: textField({
    title: "Address",
    description: "Linked only if it starts with `https://`.",
  }).optional(),
});

export const circuit = section("Circuit", "Labels of a racing circuit.", {
  id: textField({
    title: "Id",
    description: "The circuit's entry in a track picker.",
  }).optional(),
  name: textField({ title: "Name", description: "If omitted: the scene's." }).optional(),
  description: textField({ title: "Description", description: "How it drives." }).default(""),
  difficulty: textField({
    title: "Difficulty",
    description: "`Easy`, `Medium` or `Hard`; anything else is unrated.",
  }).optional(),
  direction: textField({
    title: "Direction",
    description: "`clockwise` or `counterclockwise`. The gates decide.",
  }).optional(),
  sources: z
    .array(source)
    .max(64)
    .meta({ title: "Sources", description: "Where the layout comes from. The first is linked." })
    .default([]),
});

export type VisualPart = z.output<typeof part>;
