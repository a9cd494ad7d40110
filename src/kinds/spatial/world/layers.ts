/** Up to 32 named layers. Layer i is bit i of a mask. */
import * as z from "zod";
import type { About } from "../../../core/fields.js";
import { type Path, show } from "../../../core/problems.js";
import { fault, type Subject } from "../fields.js";

export const ALL_LAYERS = 0xffffffff;

/** Names, or a mask of 32 bits. */
export type Layers = readonly string[] | number;

export const layerNamesField = z
  .array(z.string().min(1))
  .min(1)
  .max(32)
  .refine((names) => new Set(names).size === names.length, "expected each name once")
  .meta({ title: "Layers", description: "The names of the collision layers." })
  .default(["default"]);

export function layersField(about: About): z.ZodType<Layers, Layers> {
  return z
    .union([z.array(z.string()).max(32), z.int().min(0).max(ALL_LAYERS)])
    .meta({ ...about, expected: "a list of layer names, or a mask of 32 bits" });
}

export const collisionLayers = z
  .object({
    membership: layersField({
      title: "Membership",
      description: "The layers that it is in. If omitted: the first.",
    }).optional(),
    filter: layersField({
      title: "Filter",
      description: "The layers that it touches. If omitted: all.",
    }).optional(),
  })
  .meta({
    title: "Layers",
    description: "Two colliders touch if each is in a layer of the other's filter.",
  });

export function maskOf(
  layers: Layers,
  names: readonly string[],
  subject: Subject,
  path: Path,
): number {
  if (typeof layers === "number" && layers >>> 0 === layers) return layers;
  if (!Array.isArray(layers)) {
    throw fault(subject, path, `found ${show(layers)}; expected a list of layer names, or a mask`);
  }
  let mask = 0;
  for (const [index, name] of layers.entries()) {
    if (!names.includes(name)) {
      const message = `found ${show(name)}; expected one of the layers ${names.map(show).join(", ")}`;
      throw fault(subject, [...path, index], message);
    }
    mask |= 1 << names.indexOf(name);
  }
  return mask >>> 0;
}

export function masksOf(
  { membership = 1, filter = ALL_LAYERS }: z.output<typeof collisionLayers>,
  names: readonly string[],
  subject: Subject,
  path: Path,
): { membership: number; filter: number } {
  return {
    membership: maskOf(membership, names, subject, [...path, "membership"]),
    filter: maskOf(filter, names, subject, [...path, "filter"]),
  };
}
