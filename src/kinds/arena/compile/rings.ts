/** Turns the boundary and the holes into walls, and checks that they enclose one free space. */
import type { Path } from "../../../core/problems.js";
import type { Findings } from "../../../core/validate.js";
import { distanceBetween, openRing, signedArea } from "../geometry.js";
import { MAX_RING_POINTS, MAX_WALL_POINTS } from "../schema/shapes.js";
import type { Ring, Vec } from "../spec.js";
import { Walls } from "../walls.js";
import { findFaultyRings, type PlacedRing } from "./sweep.js";

/** m². */
export const MIN_AREA = 1e-5;
/** Float32 resolves 0.5 mm at the far corner of the largest world; closer points are merged. */
const MIN_EDGE = 1e-3;

interface WrittenWalls {
  readonly size: Vec;
  readonly boundary?: Ring;
  readonly holes: readonly Ring[];
}

export interface CompiledWalls {
  readonly boundary: Ring;
  readonly holes: readonly Ring[];
  readonly walls: Walls;
  /** Where walls meet, or a hole begins outside free space. */
  readonly faultyPlaces: readonly Vec[];
}

export function rectangle([left, bottom]: Vec, [right, top]: Vec): Ring {
  return [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ];
}

/** Stands in for a faulty boundary, so that holes and bodies can still be checked. */
const EVERYWHERE: PlacedRing = { path: ["boundary"], points: rectangle([-2e9, -2e9], [2e9, 2e9]) };

/** False for what validation leaves of a faulty ring: no points, or NaN. */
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
    .map(({ path, points }) => ({ path, points: points.toReversed() }));
  const faulty = findFaultyRings([boundary, ...holes], findings);
  const outer = (faulty.has(0) ? EVERYWHERE : boundary).points;
  const inner = holes
    .filter((_, index) => !faulty.has(index + 1))
    .map(({ points }) => ({ points, order: zOrder(points[0]) }))
    .sort((a, b) => a.order - b.order)
    .map(({ points }) => points);
  const walls = new Walls([outer, ...inner]);
  return { boundary: outer, holes: inner, walls, faultyPlaces: [...faulty.values()] };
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
