/** The plan's picture: the shapes, which of them are selected, and which have errors. */
import type { Problem } from "worldfork";
import type { Ring, Vec } from "worldfork/arena";
import { type Road, rectangle } from "#lab-support";
import { centreOf } from "../model/motion.js";
import { isActive, linkLines } from "../model/picking.js";
import { type Disc, idAt, idOf, NOUNS, type Plan, pointsOf } from "../model/plan.js";
import { type Remark, ROAD_FAULTS } from "../model/wording.js";
import { COLORS, type Pen } from "./pen.js";

/** Points along +x, within a radius of 1. */
const DART: Ring = [
  [1, 0],
  [-0.7, 0.65],
  [-0.35, 0],
  [-0.7, -0.65],
];
/** In pixels: the least size of a body, of a grid cell, and of a zone that bears its name or number. */
const MIN_RADIUS = 3.5;
const MIN_CELL = 12;
const MIN_NAMED = 22;
const MIN_NUMBERED = 6;
const FAULT_RADIUS = 10;
const MAX_TAGS = 3;
const MAX_TAG_LETTERS = 52;

const pixelsOf = (pen: Pen, { radius }: Disc) => Math.max(MIN_RADIUS, radius * pen.camera.scale);

/** A grid that is too fine to see shows every second line, or fourth, and so on. */
function paintGrid(pen: Pen, [width, height]: Vec, step: number): void {
  const cell = step * 2 ** Math.max(0, Math.ceil(Math.log2(MIN_CELL / (step * pen.camera.scale))));
  for (let x = cell; x < width; x += cell) pen.segment(x, 0, x, height);
  for (let y = cell; y < height; y += cell) pen.segment(0, y, width, y);
  if (cell < Math.max(width, height)) pen.stroke(COLORS.wall, 1, { alpha: 0.12 });
}

function paintBody(pen: Pen, body: Disc): void {
  const { position, angle = 0, vertices, isVehicle } = body;
  const color = body.color || (isVehicle ? COLORS.vehicle : COLORS.bodies);
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  const placed = (ring: Ring, size: number): Ring =>
    ring.map(([x, y]) => [
      position[0] + size * (c * x - s * y),
      position[1] + size * (s * x + c * y),
    ]);
  const pixels = pixelsOf(pen, body);
  const size = pixels / pen.camera.scale;
  if (vertices) pen.ring(placed(vertices, size / body.radius));
  else pen.circle(position, pixels);
  pen.fill(color, isVehicle ? 0.25 : 0.85);
  if (isVehicle) pen.ring(placed(DART, size)).fill(color);
}

function paintZone(pen: Pen, zone: Disc): void {
  const { list, position, index } = zone;
  const [color, pixels] = [COLORS[list], pixelsOf(pen, zone)];
  pen.circle(position, pixels).fill(color, list === "pickups" ? 0.6 : 0.12);
  pen.stroke(color, 1.5, { alpha: 0.8, dash: list === "gravity" ? 4 : 0 });
  if (list === "gates" && pixels >= MIN_NUMBERED) pen.text(String(index + 1), position, color);
  else if (pixels >= MIN_NAMED) pen.text(NOUNS[list], position, color);
}

export function paintPlan(pen: Pen, plan: Plan, grid: number): void {
  const { size, walls, discs, centreLine } = plan;
  const traceWalls = () => walls.reduce((path, { points }) => path.ring(points), pen.line([]));
  pen.ring(rectangle([0, 0], size)).stroke(COLORS.wall, 1, { alpha: 0.4, dash: 4 });
  traceWalls().fill(COLORS.floor);
  if (grid > 0) paintGrid(pen, size, grid);
  traceWalls().stroke(COLORS.wall, 2);
  if (centreLine) pen.ring(centreLine).stroke(COLORS.wall, 1, { alpha: 0.6, dash: 6 });
  for (const disc of discs) if (disc.list !== "bodies") paintZone(pen, disc);
  for (const { list, ends, b } of linkLines(plan)) {
    pen.line(ends).stroke(COLORS[list], 1.5, { dash: list === "tethers" ? 0 : 5 });
    if (!b) pen.circle(ends[1], 3).fill(COLORS[list]);
  }
  for (const disc of discs) if (disc.list === "bodies") paintBody(pen, disc);
}

export function paintHandle(pen: Pen, at: Vec, color: string, isSolid = false): void {
  pen
    .circle(at, 4)
    .fill(isSolid ? color : COLORS.rock)
    .stroke(color);
}

/** Outlines the shapes and points among `ids`. */
export function paintOutlines(pen: Pen, plan: Plan, ids: ReadonlySet<string>, color: string): void {
  if (ids.size === 0) return;
  for (const disc of plan.discs) {
    if (ids.has(disc.id)) pen.circle(disc.position, pixelsOf(pen, disc) + 3).stroke(color, 2);
  }
  for (const { id, ends } of linkLines(plan)) if (ids.has(id)) pen.line(ends).stroke(color, 3);
  for (const wall of plan.walls.filter((wall) => isActive(wall, ids))) {
    pen.ring(wall.points).stroke(color, ids.has(wall.id) ? 2.5 : 1);
    wall.points.forEach((point, i) => {
      paintHandle(pen, point, color, ids.has(idOf(wall.id, i)));
    });
  }
}

function paintFault(pen: Pen, at: Vec): void {
  pen.circle(at, FAULT_RADIUS).fill(COLORS.faulty, 0.25).stroke(COLORS.faulty, 2);
}

/** Outlines every shape that has an error, and says on the first few what it is. */
export function paintErrors(
  pen: Pen,
  plan: Plan,
  errors: readonly Problem[],
  remarks: readonly Remark[],
): void {
  paintOutlines(pen, plan, new Set(errors.map(({ path }) => idAt(path))), COLORS.faulty);
  for (const at of plan.faultyPlaces) paintFault(pen, at);
  const tagged = remarks.filter(({ shape, problem }) => shape && errors.includes(problem));
  const byShape = new Map(tagged.map(({ problem, text }) => [idAt(problem.path), text]));
  for (const [id, text] of [...byShape].slice(0, MAX_TAGS)) {
    const disc = plan.discs.find((disc) => disc.id === id);
    const points =
      linkLines(plan).find((link) => link.id === id)?.ends ?? pointsOf(plan, new Set([id]));
    // A longer text is left to the list under the plan.
    if (points.length === 0 || text.length > MAX_TAG_LETTERS) continue;
    pen.tag(text, centreOf(points), disc ? pixelsOf(pen, disc) + 2 : 4, COLORS.faulty);
  }
}

/** A circuit as it would be laid, with the places that keep it from that. */
export function paintRoad(pen: Pen, { boundary, island, centerline, faults }: Road): void {
  pen.ring(boundary).ring(island).fill(COLORS.selected, 0.15).stroke(COLORS.selected, 1.5);
  pen.ring(centerline).stroke(COLORS.selected, 1, { alpha: 0.6, dash: 6 });
  for (const { at } of faults) paintFault(pen, at);
  if (faults.length > 0)
    pen.tag(ROAD_FAULTS[faults[0].cause].label, faults[0].at, FAULT_RADIUS, COLORS.faulty);
}
