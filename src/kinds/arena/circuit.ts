/** Lays out a racing circuit along a centre line: straights, joined by arcs at the corners. */
import * as z from "zod";
import { Problem } from "../../core/errors.js";
import { atan2, clamp, cos, sin, tan } from "../../core/math.js";
import { problemsError } from "../../core/problems.js";
import { Findings, validate } from "../../core/validate.js";
import { compileWalls } from "./compile/rings.js";
import { distanceBetween, openRing, rounded, signedArea, wrapAngle } from "./geometry.js";
import { ringField, vecField } from "./schema/shapes.js";
import type { Ring, Vec, Zone } from "./spec.js";

export interface CircuitPlan {
  /** The centre line, in the order of driving. The start lies between the first two points. */
  readonly corners: Ring;
  /** Of the road, m. */
  readonly width: number;
  /** Of the scene, which the road must fit in. */
  readonly size: Vec;
  /** The widest that a corner is rounded, m; by default as wide as its neighbours allow. */
  readonly maxRadius?: number;
  /** Roughly, along the centre line, m; by default 1.4 widths. */
  readonly gateSpacing?: number;
}

/** The keys of a scene that make it a circuit. The last gate lies on the start line. */
export interface CircuitLayout {
  readonly size: Vec;
  readonly boundary: Ring;
  readonly holes: readonly Ring[];
  readonly gates: readonly Zone[];
  readonly environment: {
    readonly kind: "circuit";
    readonly centerline: Ring;
    readonly width: number;
    readonly start: { readonly position: Vec; readonly angle: number };
  };
}

export interface RoadFault {
  readonly cause: "tight" | "outside" | "crossing";
  readonly at: Vec;
  /** The index of the one that is too tight. */
  readonly corner?: number;
}

export interface Road {
  readonly centerline: Ring;
  /** Its outer wall, and its inner one. */
  readonly boundary: Ring;
  readonly island: Ring;
  /** At the start line. */
  readonly heading: number;
  readonly faults: readonly RoadFault[];
}

interface Station {
  readonly point: Vec;
  readonly heading: number;
}

const planSchema = z.object({
  corners: ringField(256),
  width: z.number().min(1).max(100),
  size: vecField({ title: "Size", description: "Of the scene." }, 4096, 4),
  maxRadius: z.number().positive().default(1e4),
  gateSpacing: z.number().min(1).optional(),
});

/** The most that one wall edge turns from the last: 10°, smooth to the eye and cheap to simulate. */
const ARC_STEP = Math.PI / 18;
/** The least radius of a wall on the inside of a corner, m. */
const MIN_INNER_RADIUS = 0.5;
/** The least distance between points of the centre line, m. */
const MIN_STEP = 0.2;
/** A gate's diameter as a share of the road's width. */
const GATE_SHARE = 0.9;
const MAX_GATES = 4096;

const toMillimetres = ([x, y]: Vec): Vec => [rounded(x), rounded(y)];

/** A point moved `ahead` along a heading, and `left` across it. */
function shifted({ point, heading }: Station, ahead: number, left: number): Vec {
  const [c, s] = [cos(heading), sin(heading)];
  return [point[0] + ahead * c - left * s, point[1] + ahead * s + left * c];
}

function headingOf(from: Vec, to: Vec): number {
  return atan2(to[1] - from[1], to[0] - from[0]);
}

/** Points along the rounded centre line, from the middle of the first straight. */
function roundCorners(
  corners: Ring,
  minRadius: number,
  maxRadius: number,
): { stations: Station[]; tight: number[] } {
  const at = (index: number) => (index + corners.length) % corners.length;
  const headings = corners.map((corner, i) => headingOf(corner, corners[at(i + 1)]));
  const bends = headings.map((heading, i) => wrapAngle(heading - headings[at(i - 1)]));
  // An arc of radius r takes r·tan(bend / 2) of each side, so a side limits the radii at its ends.
  const tangents = bends.map((bend) => Math.abs(tan(bend / 2)));
  const widest = corners.map(
    (corner, i) =>
      distanceBetween(corner, corners[at(i + 1)]) / (tangents[i] + tangents[at(i + 1)]),
  );
  const radii = corners.map((_, i) =>
    Math.min(widest[at(i - 1)], widest[i], Math.max(maxRadius, minRadius)),
  );
  const arcs = corners.map((corner, i) => {
    const radius = radii[i];
    const inward = Math.sign(bends[i]) * radius;
    const entry = headings[at(i - 1)];
    const centre = shifted({ point: corner, heading: entry }, -radius * tangents[i], inward);
    const steps = Math.max(1, Math.ceil(Math.abs(bends[i]) / ARC_STEP - 1e-9));
    return Array.from({ length: steps + 1 }, (_, step) => {
      const heading = entry + (bends[i] * step) / steps;
      return { point: shifted({ point: centre, heading }, 0, -inward), heading };
    });
  });
  const [exit, entry] = [arcs[0][arcs[0].length - 1], arcs[1][0]];
  const halfway = shifted(exit, distanceBetween(exit.point, entry.point) / 2, 0);
  const stations = [{ point: halfway, heading: headings[0] }];
  for (const station of [...arcs.slice(1).flat(), ...arcs[0]]) {
    const neighbours = [stations[stations.length - 1].point, halfway];
    if (neighbours.every((point) => distanceBetween(point, station.point) >= MIN_STEP))
      stations.push(station);
  }
  return { stations, tight: [...corners.keys()].filter((i) => !(radii[i] >= minRadius)) };
}

/** The sum of a closed line's edges. */
export function lengthOf(line: Ring): number {
  return line.reduce(
    (sum, point, i) => sum + distanceBetween(point, line[(i + 1) % line.length]),
    0,
  );
}

/** `count` evenly spaced points on a closed line, the last of them on its first point. */
function spread(line: Ring, count: number): Vec[] {
  const spacing = lengthOf(line) / count;
  const points: Vec[] = [];
  let ahead = spacing;
  for (let i = 0; points.length < count; i++) {
    const [from, to] = [line[i % line.length], line[(i + 1) % line.length]];
    const heading = headingOf(from, to);
    const length = distanceBetween(from, to);
    for (; ahead <= length && points.length < count; ahead += spacing) {
      points.push(shifted({ point: from, heading }, ahead, 0));
    }
    ahead -= length;
  }
  return points;
}

/** Of the points that lie farthest outside the scene, the middle one. */
function farthestOutside(wall: Ring, [width, height]: Vec): Vec | undefined {
  const beyond = ([x, y]: Vec): number => Math.max(-x, -y, x - width, y - height);
  const most = Math.max(...wall.map(beyond));
  const points = wall.filter((point) => beyond(point) === most);
  return most > 0 ? points[Math.floor(points.length / 2)] : undefined;
}

function wallFaults(boundary: Ring, island: Ring, size: Vec): RoadFault[] {
  const outside = farthestOutside([...boundary, ...island], size);
  if (outside) return [{ cause: "outside", at: outside }];
  const findings = new Findings();
  const { faultyPlaces } = compileWalls({ size, boundary, holes: [island] }, findings);
  if (findings.errors.length === 0) return [];
  return [{ cause: "crossing", at: faultyPlaces[0] ?? island[0] }];
}

function checked(plan: CircuitPlan): z.output<typeof planSchema> {
  const { value, errors } = validate(planSchema, plan);
  if (errors.length > 0) throw problemsError("INVALID_ARGUMENT", "The circuit", errors);
  return value;
}

/** The road that `layCircuit` lays, even where it would refuse to. Throws only for a faulty number. */
export function traceRoad(plan: CircuitPlan): Road {
  const { width, size, maxRadius, ...given } = checked(plan);
  const corners = openRing(given.corners);
  const { stations, tight } = roundCorners(corners, width / 2 + MIN_INNER_RADIUS, maxRadius);
  const centerline = stations.map(({ point }) => toMillimetres(point));
  const inward = ((Math.sign(signedArea(centerline)) || 1) * width) / 2;
  const wall = (left: number) =>
    stations.map((station) => toMillimetres(shifted(station, 0, left)));
  const [boundary, island] = [wall(-inward), wall(inward)];
  const faults =
    tight.length > 0
      ? tight.map((corner): RoadFault => ({ cause: "tight", corner, at: corners[corner] }))
      : wallFaults(boundary, island, size);
  return { centerline, boundary, island, heading: stations[0].heading, faults };
}

function problemOf({ cause, corner, at }: RoadFault): Problem {
  const place = `[${at.map(rounded).join(", ")}]`;
  const messages = {
    tight: "is too tight for the road; move its neighbours away, or make the road narrower",
    outside: `the road reaches ${place}; expected it to stay within the size`,
    crossing: `the road touches or crosses itself at ${place}`,
  };
  return new Problem(corner === undefined ? "corners" : `corners[${corner}]`, messages[cause]);
}

/** Throws INVALID_ARGUMENT if a corner is too tight, or the road meets itself or leaves the scene. */
export function layCircuit(plan: CircuitPlan): CircuitLayout {
  const { size, width, gateSpacing = 1.4 * width } = checked(plan);
  const { centerline, boundary, island, heading, faults } = traceRoad(plan);
  if (faults.length > 0)
    throw problemsError("INVALID_ARGUMENT", "The circuit", faults.map(problemOf));
  const count = Math.round(lengthOf(centerline) / gateSpacing);
  const marks = spread(centerline, clamp(count, 3, MAX_GATES));
  const radius = rounded((GATE_SHARE * width) / 2);
  const start = { position: centerline[0], angle: rounded(heading) };
  return {
    size,
    boundary,
    holes: [island],
    gates: marks.map((point) => ({ position: toMillimetres(point), radius })),
    environment: { kind: "circuit", centerline, width, start },
  };
}
