import { checkFinite, invalidArgument, outputArray } from "../../../core/arguments.js";
import { mix32 } from "../../../core/hash.js";
import { addScaled, distance, type Vec3 } from "../vector.js";
import type { Dent } from "./model.js";

/** How much deeper or shallower than the smooth dent a vertex may lie. */
const WRINKLE = 0.35;

/** Noise from −1 to 1 that depends on position alone, so that the split vertices of a seam stay together. */
function wrinkleAt([x, y, z]: Vec3): number {
  const mixed = mix32(
    Math.round(200 * x) + mix32(Math.round(200 * y) + mix32(Math.round(200 * z))),
  );
  return mixed / 0x80000000 - 1;
}

/** The positions of a body's mesh, x, y and z in the axes of its chassis, with dents pressed into them. */
export function crumple(
  positions: ArrayLike<number>,
  dents: readonly Dent[],
  out?: Float32Array,
): Float32Array {
  if (positions?.length % 3 !== 0)
    throw invalidArgument("positions.length", positions?.length, "three numbers per vertex");
  checkFinite("positions", positions);
  const crumpled = outputArray<Float32Array>(Float32Array, positions.length, out);
  for (let at = 0; at < positions.length; at += 3) {
    const rest: Vec3 = [positions[at], positions[at + 1], positions[at + 2]];
    let moved = rest;
    for (const { point, direction, depth, radius } of dents) {
      const away = distance(rest, point) / radius;
      const share = Math.max(0, 1 - away * away);
      moved = addScaled(moved, direction, depth * share * share * (1 + WRINKLE * wrinkleAt(rest)));
    }
    crumpled.set(moved, at);
  }
  return crumpled;
}
