/** The keys of a robot scene that say what its model is. */
import type * as z from "zod";
import { factorsField } from "../../../core/factors.js";
import { textField } from "../../../core/fields.js";
import { simplifyField } from "../simplify/settings.js";
import { filesField } from "./files/stored.js";
import { optionsField } from "./options.js";
import { urdfField } from "./urdf/settings.js";

export const modelFields = {
  model: textField({
    title: "Model",
    description: "An MJCF or URDF file, by its path from the scene's file.",
  }).optional(),
  xml: textField({
    title: "XML",
    description: "The model's text, in place of `model`.",
  }).optional(),
  files: filesField.optional(),
  options: optionsField.optional(),
  urdf: urdfField.optional(),
  simplify: simplifyField.optional(),
  factors: factorsField({
    mass: "Of every body, with its inertia and each armature.",
    friction: "Of every contact, and the dry friction of joints and tendons.",
    thrust: "The force of every actuator, and its limit. A servo keeps its setpoint.",
    damping: "Of joints, tendons and flexes, and the density and viscosity of the air.",
    gravity: "The option `gravity`.",
  }),
};

export type WrittenModel = z.output<z.ZodObject<typeof modelFields>>;
