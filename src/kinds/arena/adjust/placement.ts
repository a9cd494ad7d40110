/** Finds clear space for new bodies, with no randomness: the nearest spot on a lattice that fits. */
import { WorldforkError } from "../../../core/errors.js";
import { addHooks } from "../compile/hooks.js";
import type { Layout } from "../compile/layout.js";
import { distanceBetween, rounded } from "../geometry.js";
import type { Vec, Zone } from "../spec.js";
import type { Draft, Json } from "./draft.js";

/** Something to place: its circles, from its own centre, and the point to search from. */
export interface Newcomer {
  readonly near: Vec;
  readonly circles: readonly Zone[];
}

/** Gaps around a newcomer, in its own radii: roomy if all fit that way, otherwise tighter. */
const GAPS = [2, 0.7, 0.05];
const MIN_GAP = 0.01;
/** Lattice points from the middle to an edge. */
const REACH = 80;

/** The circles of all bodies at their start; hooks come after the written bodies. */
export function circlesOf(layout: Layout): Zone[] {
  const { bodies } = addHooks(layout, layout.hooked, layout.scene, layout.walls);
  return bodies.map(({ start, radius }) => ({ position: [start.x, start.y], radius }));
}

export function boundsOf({ boundary }: Layout): [low: Vec, high: Vec] {
  const [xs, ys] = [0, 1].map((axis) => boundary.map((point) => point[axis]));
  return [
    [Math.min(...xs), Math.min(...ys)],
    [Math.max(...xs), Math.max(...ys)],
  ];
}

export function isClear(
  { walls }: Layout,
  circle: Zone,
  gap: number,
  taken: readonly Zone[],
): boolean {
  const { position } = circle;
  const reach = circle.radius + gap;
  return (
    walls.distance(position, reach) >= reach &&
    taken.every((other) => distanceBetween(position, other.position) >= reach + other.radius) &&
    walls.contains(position)
  );
}

/** Nearest first: a fine lattice around `near`, then one that covers the whole arena. */
function* spotsFor(layout: Layout, { near, circles }: Newcomer): Generator<Vec, undefined> {
  const [low, high] = boundsOf(layout);
  const whole = distanceBetween(low, high) / REACH;
  const fine = Math.min(whole, circles[0].radius / 2);
  for (const step of [fine, whole]) {
    // Square rings, each in order of distance, so that the search can stop at the first fit.
    for (let ring = 0; ring <= REACH; ring++) {
      for (let side = 0; side <= ring; side++) {
        // The eight mirror images of the lattice point (ring, side).
        for (let mirror = 0; mirror < 8; mirror++) {
          const [i, j] = mirror < 4 ? [ring, side] : [side, ring];
          const [x, y] = [mirror & 1 ? i : -i, mirror & 2 ? -j : j];
          yield [rounded(near[0] + x * step), rounded(near[1] + y * step)];
        }
      }
    }
  }
}

/** A centre for each newcomer, clear of walls, obstacles and each other; undefined if they do not fit. */
export function placeWithGap(
  layout: Layout,
  newcomers: readonly Newcomer[],
  obstacles: readonly Zone[],
  relativeGap: number,
): Vec[] | undefined {
  const taken = [...obstacles];
  // A spot that failed stays unfit, so repeats of one newcomer go on from where the last stopped.
  const searches = new Map(newcomers.map((newcomer) => [newcomer, spotsFor(layout, newcomer)]));
  const spots: Vec[] = [];
  for (const newcomer of newcomers) {
    const gap = Math.max(MIN_GAP, relativeGap * newcomer.circles[0].radius);
    for (;;) {
      const spot = searches.get(newcomer)?.next().value;
      if (!spot) return undefined;
      const circles = newcomer.circles.map(
        ({ position: [x, y], radius }): Zone => ({ position: [spot[0] + x, spot[1] + y], radius }),
      );
      if (!circles.every((circle) => isClear(layout, circle, gap, taken))) continue;
      taken.push(...circles);
      spots.push(spot);
      break;
    }
  }
  return spots;
}

/** With the widest of `GAPS` that fits. `path` names the adjustment, for the error if none does. */
export function place(
  layout: Layout,
  newcomers: readonly Newcomer[],
  obstacles: readonly Zone[],
  path: string,
): Vec[] {
  for (const relativeGap of GAPS) {
    const spots = placeWithGap(layout, newcomers, obstacles, relativeGap);
    if (spots) return spots;
  }
  const message = `${path}: the scene has no clear space for that many.`;
  throw new WorldforkError("LIMIT_EXCEEDED", message, { path });
}

/** Appends a round body near the middle, for a scene that has none of its sort to copy. */
export function addFirstBody(
  draft: Draft,
  layout: Layout,
  body: Json & { radius: number },
  path: string,
): void {
  const [low, high] = boundsOf(layout);
  const near: Vec = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2];
  const circles: Zone[] = [{ position: [0, 0], radius: body.radius }];
  const obstacles = [...circlesOf(layout), ...layout.scene.bases];
  draft.bodies.push({ ...body, position: place(layout, [{ near, circles }], obstacles, path)[0] });
}
