/** V-HACD only ever splits, and cuts even a box into a dozen parts. This joins them again. */
import { type Hull, hullOf } from "../destruction/solid.js";

interface Merger {
  readonly pair: readonly [Hull, Hull];
  /** The empty space that joining them takes in. */
  readonly waste: number;
}

const join = ([a, b]: Merger["pair"]): Hull => hullOf([...a.points, ...b.points]);

/** Joins the two that waste least, while that is within `tolerance` or there are more than `most`. */
export function mergeHulls(parts: readonly Hull[], most: number, tolerance: number): Hull[] {
  const hulls = new Set<Hull>();
  let mergers: Merger[] = [];
  const admit = (hull: Hull): void => {
    for (const other of hulls) {
      const pair = [other, hull] as const;
      mergers.push({ pair, waste: join(pair).volume - other.volume - hull.volume });
    }
    hulls.add(hull);
  };
  parts.forEach(admit);
  while (hulls.size > 1) {
    const { pair, waste } = mergers.reduce((best, each) => (each.waste < best.waste ? each : best));
    if (waste > tolerance && hulls.size <= most) break;
    for (const hull of pair) hulls.delete(hull);
    mergers = mergers.filter((each) => each.pair.every((hull) => hulls.has(hull)));
    admit(join(pair));
  }
  return [...hulls];
}
