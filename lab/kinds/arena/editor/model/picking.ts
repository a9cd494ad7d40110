/** What lies under the pointer. `reach` is how far a pointer may miss, in metres. */
import type { Ring, Vec } from "worldfork/arena";
import { crossesRightOf, distanceBetween, distanceToSegment } from "#lab-support";
import { carry } from "./motion.js";
import { type Disc, idOf, type Link, type Plan, type Wall } from "./plan.js";

export interface Hit {
  readonly id: string;
  /** The point of the shape that snaps to the grid in a drag. */
  readonly anchor: Vec;
}

/** How far a loose tether is drawn from its holder's rim, m. */
const LOOSE_LENGTH = 1.8;

export const edgesOf = (ring: Ring): [Vec, Vec][] =>
  ring.map((point, index) => [point, ring[(index + 1) % ring.length]]);

/** The links whose bodies exist, with their two ends. */
export function linkLines({ discs, links }: Plan): (Link & { ends: [Vec, Vec] })[] {
  const byId = new Map(discs.map((disc) => [disc.id, disc]));
  return links.flatMap((link) => {
    const from = byId.get(link.a);
    if (!from) return [];
    const { position, radius, angle = 0 } = from;
    const tail: Vec = [position[0] - radius - LOOSE_LENGTH, position[1]];
    const to =
      byId.get(link.b ?? "")?.position ?? carry(tail, { turn: { pivot: position, angle } });
    return [{ ...link, ends: [position, to] }];
  });
}

/** Whether the wall or a point of it is selected, which shows its handles. */
export function isActive({ id, points }: Wall, ids: ReadonlySet<string>): boolean {
  return ids.has(id) || points.some((_, index) => ids.has(idOf(id, index)));
}

function nearest<T>(items: readonly T[], distance: (item: T) => number, limit: number) {
  let found: T | undefined;
  let least = limit;
  for (const item of items) {
    const own = distance(item);
    if (own <= least) [found, least] = [item, own];
  }
  return found;
}

export function bodyAt({ discs }: Plan, at: Vec, reach: number): Disc | undefined {
  const bodies = discs.filter(({ list }) => list === "bodies");
  return nearest(bodies, ({ position, radius }) => distanceBetween(position, at) - radius, reach);
}

/** Small things win over large ones: points, bodies, lines, zones, and last the inside of a hole. */
export function hitAt(plan: Plan, at: Vec, reach: number): Hit | undefined {
  const ofDisc = (disc?: Disc) => disc && { id: disc.id, anchor: disc.position };
  const corners = plan.walls.flatMap(({ id, points }) =>
    points.map((anchor, index) => ({ id: idOf(id, index), anchor })),
  );
  const lines = [
    ...linkLines(plan),
    ...plan.walls.flatMap(({ id, points }) => edgesOf(points).map((ends) => ({ id, ends }))),
  ].map(({ id, ends }) => ({ id, anchor: ends[0], ends }));
  const zones = plan.discs.filter(
    ({ position, radius }) => distanceBetween(position, at) <= Math.max(radius, reach),
  );
  const hole = plan.walls.findLast(
    ({ id, points }) =>
      id !== "boundary" && edgesOf(points).filter(([a, b]) => crossesRightOf(at, a, b)).length % 2,
  );
  return (
    nearest(corners, ({ anchor }) => distanceBetween(anchor, at), reach) ??
    ofDisc(bodyAt(plan, at, reach / 2)) ??
    nearest(lines, ({ ends }) => distanceToSegment(at, ...ends), reach) ??
    ofDisc(nearest(zones, ({ radius }) => radius, Infinity)) ??
    (hole && { id: hole.id, anchor: hole.points[0] })
  );
}

/** The handles that add a point: the middle of each edge of an active wall that has room for one. */
export function midpointsOf({ walls }: Plan, ids: ReadonlySet<string>, reach: number) {
  return walls
    .filter((wall) => isActive(wall, ids))
    .flatMap(({ id, points }) =>
      edgesOf(points).flatMap(([a, b], after) => {
        const point: Vec = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
        return distanceBetween(a, b) > 4 * reach ? [{ wall: id, after, point }] : [];
      }),
    );
}

/** Discs by their centres, whole holes, and the single points of walls that are `active`. */
export function idsInBox(plan: Plan, a: Vec, b: Vec, active: ReadonlySet<string>): string[] {
  const inside = (point: Vec) => [0, 1].every((i) => (point[i] - a[i]) * (point[i] - b[i]) <= 0);
  return [
    ...plan.discs.filter(({ position }) => inside(position)).map(({ id }) => id),
    ...plan.walls.flatMap((wall) => {
      const { id, points } = wall;
      if (id !== "boundary" && points.every(inside)) return [id];
      if (!isActive(wall, active)) return [];
      return points.flatMap((point, index) => (inside(point) ? [idOf(id, index)] : []));
    }),
  ];
}
