import * as z from "zod";
import { numberField, section, wholeField } from "../../../core/fields.js";
import { bodyHandleField, vectorField } from "../fields.js";
import { dampingField, frictionField } from "../world/body-schema.js";
import { breakForceField } from "../world/joint-schema.js";
import { collisionLayers } from "../world/layers.js";

export const MAX_SEGMENTS = 1024;
/** Leaves room for the sag within the bounds of the world. */
const MAX_END = 1e5;

/** `body` is how an attachment refers to a body: by handle in a call, by name in a scene. */
export function ropeFields<Reference extends z.ZodType>(body: Reference) {
  const attachment = (end: string) =>
    section(`At the ${end}`, "What holds it. If omitted, that end is free.", {
      body: body.meta({ title: "Body", description: "If omitted: the world." }).optional(),
      anchor: vectorField({
        title: "Anchor",
        description: "Within that body. If omitted: where the rope's end is.",
        unit: "m",
      }).optional(),
    }).optional();
  return {
    kind: z
      .enum(["rope", "chain"])
      .meta({ title: "Kind", description: "A chain's links bend by up to 60°, and hardly twist." })
      .default("rope"),
    start: vectorField({ title: "Start", description: "In the world.", unit: "m" }, MAX_END),
    end: vectorField({ title: "End", description: "In the world.", unit: "m" }, MAX_END),
    sag: numberField(0, 1e4, {
      title: "Sag",
      description: "How far its middle starts below the straight line.",
      unit: "m",
    }).default(0),
    segments: wholeField(1, MAX_SEGMENTS, {
      title: "Segments",
      description: "Rigid links.",
    }).default(16),
    radius: numberField(0.001, 10, {
      title: "Radius",
      description: "Half its thickness.",
      unit: "m",
    }).default(0.03),
    mass: numberField(0.01, 1e6, {
      title: "Mass",
      description: "Of all its links.",
      unit: "kg",
    }).default(2),
    friction: frictionField.default(0.5),
    damping: dampingField("Damping").default(0.05),
    layers: collisionLayers.prefault({}),
    break_force: breakForceField.optional(),
    attach_start: attachment("start"),
    attach_end: attachment("end"),
  };
}

export const ropeSchema = z.object(ropeFields(bodyHandleField));
export type RopeDescription = z.input<typeof ropeSchema>;
