/** V-HACD only ever splits, and cuts even a box into a dozen parts. This joins them again. */
import { type Hull, hullOf } from "../destruction/solid.js";

/** The hull around some of the parts. */
interface Group extends Hull {
  /** The volume of those parts. The rest of the hull's is empty space. */
  readonly filled: number;
}

interface Merger {
  readonly pair: readonly [Group, Group];
  readonly empty: number;
}

function join([a, b]: Merger["pair"]): Group {
  return { ...hullOf([...a.points, ...b.points]), filled: a.filled + b.filled };
}

/** Joins the two that enclose the least empty space, while that is within `tolerance` or there are more than `most`. */
export function mergeHulls(parts: readonly Hull[], most: number, tolerance: number): Hull[] {
  const groups = new Set<Group>();
  let mergers: Merger[] = [];
  const admit = (group: Group): void => {
    for (const other of groups) {
      const { volume, filled } = join([other, group]);
      mergers.push({ pair: [other, group], empty: volume - filled });
    }
    groups.add(group);
  };
  for (const part of parts) admit({ ...part, filled: part.volume });
  while (groups.size > 1) {
    const { pair, empty } = mergers.reduce((best, each) => (each.empty < best.empty ? each : best));
    if (empty > tolerance && groups.size <= most) break;
    for (const group of pair) groups.delete(group);
    mergers = mergers.filter((each) => each.pair.every((group) => groups.has(group)));
    admit(join(pair));
  }
  return [...groups];
}
