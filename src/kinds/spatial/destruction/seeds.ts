/** Where the cells of a fracture start from. */
import type { Random } from "../../../core/random.js";
import { addScaled, normalize, type Vec3 } from "../vector.js";
import type { FractureSettings } from "./schema.js";
import type { Solid } from "./solid.js";

/** After this many draws that miss the solid, a seed stays outside it. Its cell may still cut a thin solid. */
const MAX_TRIES = 64;

export function scatterSeeds(
  pattern: FractureSettings["pattern"],
  solid: Solid,
  random: Random,
): Vec3[] {
  const { low, high } = solid.bounds;
  const within = (share: (axis: number) => number): Vec3 => {
    const along = (axis: number): number => low[axis] + share(axis) * (high[axis] - low[axis]);
    return [along(0), along(1), along(2)];
  };
  if (pattern.kind === "grid") {
    const { cells, jitter } = pattern;
    const strides = [1, cells[0], cells[0] * cells[1]];
    return Array.from({ length: strides[2] * cells[2] }, (_, index) =>
      within((axis) => {
        const step = Math.floor(index / strides[axis]) % cells[axis];
        return (step + 0.5 + jitter * (random.uniform() - 0.5)) / cells[axis];
      }),
    );
  }
  const inside = (draw: () => Vec3): Vec3 | undefined => {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const point = draw();
      if (solid.contains(point)) return point;
    }
    return undefined;
  };
  const anywhere = (): Vec3 => within(() => random.uniform());
  // Uniform in distance, and so ever denser towards the centre.
  const around = (center: Vec3, radius: number): Vec3 => {
    const direction = normalize([random.normal(), random.normal(), random.normal()]);
    return addScaled(center, direction, radius * random.uniform());
  };
  return Array.from({ length: pattern.count }, (_, index) => {
    const isCrowded = pattern.kind === "radial" && index < pattern.concentration * pattern.count;
    const near = isCrowded ? inside(() => around(pattern.center, pattern.radius)) : undefined;
    return near ?? inside(anywhere) ?? anywhere();
  });
}
