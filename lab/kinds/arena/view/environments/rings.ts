/** Walking along walls. A wall's ring has free space on its left. */
import type { Ring } from "worldfork/arena";
import type { Triple } from "../../../../render/framing.js";
import type { Modeller } from "../../../../render/models/modeller.js";
import type { Pair } from "../../../../render/models/shapes.js";
import type { Finish } from "../../../../render/theme.js";

export interface Station {
  readonly x: number;
  readonly y: number;
  /** The direction of the edge that starts here, in radians. */
  readonly heading: number;
  /** The move that takes this point one metre to the left of both its edges. */
  readonly left: Pair;
  /** Radians turned here, to the left. */
  readonly bend: number;
}

/** Every corner of a ring, and points between them at most `step` apart. */
export function stations(ring: Ring, step: number): Station[] {
  const at = (i: number) => ring[(i + ring.length) % ring.length];
  const headingOf = (i: number) => Math.atan2(at(i + 1)[1] - at(i)[1], at(i + 1)[0] - at(i)[0]);
  return ring.flatMap(([x, y], i) => {
    const [dx, dy] = [at(i + 1)[0] - x, at(i + 1)[1] - y];
    const heading = headingOf(i);
    const turned = heading - headingOf(i - 1);
    const count = Math.max(1, Math.ceil(Math.hypot(dx, dy) / step));
    return Array.from({ length: count }, (_, k) => {
      const bend = k === 0 ? Math.atan2(Math.sin(turned), Math.cos(turned)) : 0;
      // The mitre of a sharp corner is cut short.
      const reach = 1 / Math.max(0.5, Math.cos(bend / 2));
      const left = [
        -reach * Math.sin(heading - bend / 2),
        reach * Math.cos(heading - bend / 2),
      ] as const;
      return { x: x + (dx * k) / count, y: y + (dy * k) / count, heading, left, bend };
    });
  });
}

/** Points of a ring about `gap` apart, whatever its corners. */
export function spaced(ring: Ring, gap: number): Station[] {
  let last: Station | undefined;
  return stations(ring, gap / 4).filter((station, i, all) => {
    const from = (other: Station) => Math.hypot(station.x - other.x, station.y - other.y);
    if (last && (from(last) < gap || (i > all.length - 4 && from(all[0]) < gap / 2))) return false;
    last = station;
    return true;
  });
}

export function beside({ x, y, left }: Station, offset: number, z: number): Triple {
  return [x + left[0] * offset, y + left[1] * offset, z];
}

/** Draws a profile of [metres to the left, z] along a closed path. Its points run from left to right. */
export function sweep(
  m: Modeller,
  finish: Finish | ((edge: number) => Finish | undefined),
  path: readonly Station[],
  profile: readonly Pair[],
): void {
  for (const [i, from] of path.entries()) {
    const to = path[(i + 1) % path.length];
    const own = typeof finish === "function" ? finish(i) : finish;
    for (let k = 1; own && k < profile.length; k++) {
      const [near, far] = [profile[k - 1], profile[k]];
      m.face(own, [
        beside(from, ...near),
        beside(from, ...far),
        beside(to, ...far),
        beside(to, ...near),
      ]);
    }
  }
}

/** A profile for `sweep`: most of a circle. */
export function pipeProfile(offset: number, z: number, radius: number): Pair[] {
  return [-1, 0, 1, 2, 3, 4, 5].map((i) => [
    offset + radius * Math.cos((i * Math.PI) / 4),
    z + radius * Math.sin((i * Math.PI) / 4),
  ]);
}

export function boundsOf(ring: Ring) {
  const [xs, ys] = [ring.map(([x]) => x), ring.map(([, y]) => y)];
  const [left, right, bottom, top] = [
    Math.min(...xs),
    Math.max(...xs),
    Math.min(...ys),
    Math.max(...ys),
  ];
  return {
    x: (left + right) / 2,
    y: (bottom + top) / 2,
    halfWidth: (right - left) / 2,
    halfHeight: (top - bottom) / 2,
  };
}
