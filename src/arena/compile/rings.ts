/** Turns the boundary and the holes into walls, and checks that they enclose one free space. */
import { formatPath, type Path } from "../../core/problems.js";
import type { Findings } from "../../core/validate.js";
import {
  crossesRightOf,
  distanceBetween,
  distanceToSegment,
  openRing,
  signedArea,
  turn,
} from "../geometry.js";
import { MAX_RING_POINTS, MAX_WALL_POINTS } from "../schema/shapes.js";
import type { Ring, Vec } from "../spec.js";
import { boxAround, type Edge, Walls } from "../walls.js";

/** m². */
export const MIN_AREA = 1e-5;
/** Float32 resolves 0.5 mm at the far corner of the largest world; closer points are merged. */
const MIN_EDGE = 1e-3;
/** Walls nearer than this, in metres, touch. */
const TOUCH = 1e-6;

interface PlacedRing {
  readonly path: Path;
  readonly points: Ring;
}

interface WrittenWalls {
  readonly size: Vec;
  readonly boundary?: Ring;
  readonly holes: readonly Ring[];
}

export interface CompiledWalls {
  readonly boundary: Ring;
  readonly holes: readonly Ring[];
  readonly walls: Walls;
}

function rectangle([left, bottom]: Vec, [right, top]: Vec): Ring {
  return [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ];
}

/** Stands in for a faulty boundary, so that holes and bodies can still be checked. */
const EVERYWHERE: PlacedRing = { path: ["boundary"], points: rectangle([-2e9, -2e9], [2e9, 2e9]) };

/** False for the stand-in of a faulty ring. */
export function isReadable(ring: Ring): boolean {
  return ring.length > 0 && ring.every(([x, y]) => !Number.isNaN(x + y));
}

/** After errors, the faulty rings are left out. */
export function compileWalls(scene: WrittenWalls, findings: Findings): CompiledWalls {
  const outline = scene.boundary ?? rectangle([0, 0], scene.size);
  const total = scene.holes.reduce(
    (sum, hole) => sum + openRing(hole).length,
    openRing(outline).length,
  );
  if (total > MAX_WALL_POINTS) {
    findings.error(
      ["holes"],
      `found ${total} wall points in all; expected up to ${MAX_WALL_POINTS}`,
    );
  }
  const boundary = tidyRing(outline, ["boundary"], scene.size, findings) ?? EVERYWHERE;
  const holes = (total > MAX_WALL_POINTS ? [] : scene.holes)
    .flatMap((hole, index) => tidyRing(hole, ["holes", index], scene.size, findings) ?? [])
    .map(({ path, points }) => ({ path, points: points.toReversed(), order: zOrder(points[0]) }))
    .sort((a, b) => a.order - b.order);

  let rings: readonly PlacedRing[] = [boundary, ...holes];
  let walls = new Walls(rings.map((ring) => ring.points));
  for (const findFaulty of [findTouching, findMisplaced]) {
    const faulty = findFaulty(rings, walls, findings);
    if (faulty.size === 0) continue;
    rings = rings.filter((_, index) => !faulty.has(index));
    if (faulty.has(0)) rings = [EVERYWHERE, ...rings];
    walls = new Walls(rings.map((ring) => ring.points));
  }
  return { boundary: rings[0].points, holes: rings.slice(1).map((ring) => ring.points), walls };
}

/** The place of a point on a Z-order curve. Holes in that order give the wall tree tight boxes. */
function zOrder([x, y]: Vec): number {
  let order = 0;
  for (let bit = 19; bit >= 0; bit--) {
    order = 4 * order + 2 * (((y * 128) >> bit) & 1) + (((x * 128) >> bit) & 1);
  }
  return order;
}

/** The ring, open and counter-clockwise; undefined if it is faulty in itself. */
function tidyRing(
  written: Ring,
  path: Path,
  size: Vec,
  findings: Findings,
): PlacedRing | undefined {
  if (!isReadable(written) || findings.full) return undefined;
  const ring = openRing(written);
  const errorsBefore = findings.errors.length;
  if (ring.length > MAX_RING_POINTS) {
    findings.error(path, `found ${ring.length} points; expected up to ${MAX_RING_POINTS}`);
  }
  const points: Vec[] = [];
  ring.forEach((point, index) => {
    const [x, y] = point;
    if (x < 0 || y < 0 || x > size[0] || y > size[1]) {
      findings.error(
        [...path, index],
        `found [${x}, ${y}]; expected a point within the size, from [0, 0] to [${size.join(", ")}]`,
      );
    }
    if (distanceBetween(point, ring[(index + 1) % ring.length]) === 0) {
      findings.error(
        [...path, index],
        `found [${x}, ${y}] twice in a row; expected neighbours to differ`,
      );
    }
    if (index === 0 || distanceBetween(point, points[points.length - 1]) >= MIN_EDGE)
      points.push(point);
  });
  while (points.length > 1 && distanceBetween(points[0], points[points.length - 1]) < MIN_EDGE)
    points.pop();
  if (findings.errors.length > errorsBefore) return undefined;
  const area = signedArea(points);
  if (Math.abs(area) >= MIN_AREA) return { path, points: area > 0 ? points : points.reverse() };
  findings.error(
    path,
    `encloses no area, or crosses itself; expected a simple ring of at least ${MIN_AREA} m²`,
  );
  return undefined;
}

function ringOfEachEdge(rings: readonly PlacedRing[]): number[] {
  return rings.flatMap((ring, index) => ring.points.map(() => index));
}

/** Where two edges meet, other than at a corner that they share as neighbours. */
function meetingPoint(p: Edge, q: Edge): Vec | undefined {
  const sideA = turn(p.a, p.b, q.a);
  const sideB = turn(p.a, p.b, q.b);
  const margin = TOUCH * (Math.abs(p.b[0] - p.a[0]) + Math.abs(p.b[1] - p.a[1]));
  if (Math.min(sideA, sideB) > margin || Math.max(sideA, sideB) < -margin) return undefined;
  const liesOn = (end: Vec, { a, b }: Edge) =>
    end !== a && end !== b && distanceToSegment(end, a, b) < TOUCH;
  if (liesOn(q.a, p)) return q.a;
  if (liesOn(q.b, p)) return q.b;
  if (liesOn(p.a, q)) return p.a;
  if (liesOn(p.b, q)) return p.b;
  // On one straight line, the signs are only rounding noise.
  if (Math.abs(sideA - sideB) <= margin) return undefined;
  if (sideA * sideB >= 0 || turn(q.a, q.b, p.a) * turn(q.a, q.b, p.b) >= 0) return undefined;
  const share = sideA / (sideA - sideB);
  return [q.a[0] + share * (q.b[0] - q.a[0]), q.a[1] + share * (q.b[1] - q.a[1])];
}

/** The indices of rings that touch or cross themselves or an earlier ring. */
function findTouching(rings: readonly PlacedRing[], walls: Walls, findings: Findings): Set<number> {
  const ringOf = ringOfEachEdge(rings);
  const faulty = new Set<number>();
  walls.edges.forEach((edge, index) => {
    const own = ringOf[index];
    if (faulty.has(own) || findings.full) return;
    const test = (other: Edge, otherIndex: number): void => {
      const ring = ringOf[otherIndex];
      const point = faulty.has(ring) ? undefined : meetingPoint(edge, other);
      if (!point) return;
      faulty.add(ring);
      const what = ring === own ? "itself" : formatPath(rings[own].path);
      const where = point.map((value) => Number(value.toFixed(3))).join(", ");
      findings.error(
        rings[ring].path,
        `touches or crosses ${what} at [${where}]; expected walls to stay apart`,
      );
    };
    walls.forEachIn(boxAround(edge.a, edge.b, TOUCH), test, index + 1);
  });
  return faulty;
}

/** The indices of holes outside the boundary or inside another hole. No rings cross by now. */
function findMisplaced(
  rings: readonly PlacedRing[],
  walls: Walls,
  findings: Findings,
): Set<number> {
  const ringOf = ringOfEachEdge(rings);
  const faulty = new Set<number>();
  for (let hole = 1; hole < rings.length && !findings.full; hole++) {
    const { path, points } = rings[hole];
    const [x, y] = points[0];
    // The rings that a ray crosses an odd number of times. Edges come ring by ring.
    const around: number[] = [];
    walls.forEachIn([x, y, Infinity, y], ({ a, b }, index) => {
      if (ringOf[index] === hole || !crossesRightOf(points[0], a, b)) return;
      if (around.at(-1) === ringOf[index]) around.pop();
      else around.push(ringOf[index]);
    });
    if (around.length === 1 && around[0] === 0) continue;
    const place =
      around[0] === 0 ? `inside ${formatPath(rings[around[1]].path)}` : "outside the boundary";
    findings.error(path, `lies ${place}; expected a hole in free space`);
    faulty.add(hole);
  }
  return faulty;
}
