/** Points, rings and zones, and the limits on how many of anything a scene may hold. */
import * as z from "zod";
import { type About, numberField } from "../../../core/fields.js";

/** Also the limit of tethers, of wells and of each kind of zone. */
export const MAX_BODIES = 4096;
export const MAX_CHANNELS = 8192;
export const MAX_RING_POINTS = 10_000;
export const MAX_WALL_POINTS = 32_768;
export const MAX_HULL_POINTS = 32;
/** Far enough for any use, and near enough that a cubed distance is finite in float32. */
const FAR = 1e9;

function pair(low: number, high: number) {
  const part = z.number().min(low).max(high);
  const range = high === FAR ? "" : `, each from ${low} to ${high}`;
  return z.tuple([part, part]).meta({ expected: `two numbers [x, y]${range}` });
}

export function vecField(about: About, high = FAR, low = -high) {
  const vec = pair(low, high);
  return vec.meta({ ...vec.meta(), ...about });
}

/** One more point is let in, since the last may repeat the first. */
export function ringField(points: number, about?: About, reach = FAR) {
  return z
    .array(pair(-reach, reach))
    .min(3)
    .max(points + 1)
    .meta({ ...about, expected: `a list of 3 to ${points} points [x, y]` });
}

export function listField<Item extends z.ZodType>(item: Item, about: About, limit = MAX_BODIES) {
  return z.array(item).max(limit).meta(about).default([]);
}

export const zone = z.object({
  position: vecField({
    title: "Position",
    description: "The centre, in free space.",
    unit: "m",
  }).default([0, 0]),
  radius: numberField(0.01, 1000, {
    title: "Radius",
    description: "The zone's reach.",
    unit: "m",
  }).default(1),
});
