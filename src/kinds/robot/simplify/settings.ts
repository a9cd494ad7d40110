/** The scene's `simplify`: what to leave out of the model's physics. */
import * as z from "zod";
import { flagField, section } from "../../../core/fields.js";

export const simplifyField = section("Simplify", "Makes the model's physics cheaper.", {
  collide: z
    .array(z.string())
    .meta({
      title: "Collide",
      description:
        "Only these geoms and bodies collide. So does the scenery, unless the list is empty or names some of it.",
    })
    .optional(),
  self_collision: flagField({
    title: "Self-collision",
    description: "If false, the bodies of one tree pass through each other.",
  }).optional(),
  meshes: z
    .enum(["hull", "box"])
    .meta({ title: "Meshes", description: "The shape that a mesh collides as.", default: "hull" })
    .optional(),
  condim: z
    .literal([1, 3, 4])
    .meta({
      title: "Contact dimensions",
      description:
        "The most that a contact has: 1 has no friction, 3 resists sliding, 4 also spin.",
    })
    .optional(),
  dry_friction: flagField({
    title: "Dry friction",
    description: "If false, no joint or tendon has `frictionloss`.",
  }).optional(),
});

export type SimplifySettings = z.output<typeof simplifyField>;
