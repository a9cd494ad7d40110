import type * as z from "zod";
import { clamp } from "../../../core/math.js";
import { Findings } from "../../../core/validate.js";
import { compileHull } from "../compile/hull.js";
import type { Layout } from "../compile/layout.js";
import { fullBody } from "../schema/body.js";
import type { Vec, Zone } from "../spec.js";
import { copyOf, type Draft, readLayout, removeBodies, rocksOf } from "./draft.js";
import {
  addFirstBody,
  boundsOf,
  circlesOf,
  isClear,
  type Newcomer,
  place,
  placeWithGap,
} from "./placement.js";

/** Steps of the R2 sequence (Roberts, 2018), which spreads any number of points evenly. */
const SPREAD: Vec = [0.7548776662466927, 0.5698402909980532];

/** Without the noise in the last digits, so that undoing a factor gives the written number back. */
function times(value: number, factor: number): number {
  return Number((value * factor).toPrecision(12));
}

function clampTo(field: { unwrap(): z.ZodNumber }, value: number): number {
  const { minValue, maxValue } = field.unwrap();
  return clamp(value, minValue ?? -Infinity, maxValue ?? Infinity);
}

export function setRockWeight(draft: Draft, layout: Layout, weight: number): void {
  const factor = weight / layout.scene.rock_options.weight;
  for (const index of rocksOf(layout)) {
    const { mass, inertia } = layout.resolved[index];
    const body = draft.bodies[index];
    body.mass = clampTo(fullBody.shape.mass, times(mass, factor));
    if (inertia) body.inertia = clampTo(fullBody.shape.inertia, times(inertia, factor));
  }
  draft.rock_options = { ...draft.rock_options, weight };
}

/** A polygon that would become too small or too large to be valid keeps its size. */
export function setRockSize(draft: Draft, layout: Layout, scale: number): void {
  const factor = scale / layout.scene.rock_options.scale;
  for (const index of rocksOf(layout)) {
    const { radius, vertices, inertia } = layout.resolved[index];
    const body = draft.bodies[index];
    if (vertices) {
      const scaled = vertices.map(([x, y]): Vec => [times(x, factor), times(y, factor)]);
      const inRange = fullBody.shape.vertices.safeParse(scaled).success;
      if (!inRange || !compileHull(scaled, [], new Findings())) continue;
      body.vertices = scaled;
    } else {
      body.radius = clampTo(fullBody.shape.radius, times(radius, factor));
    }
    if (inertia) body.inertia = clampTo(fullBody.shape.inertia, times(inertia, factor * factor));
  }
  draft.rock_options = { ...draft.rock_options, scale };
  if (factor > 1) makeRoom(draft, readLayout(draft));
}

/** Moves each rock that overlaps a wall or a written body to the nearest clear spot, if there is one. */
function makeRoom(draft: Draft, layout: Layout): void {
  const circles = circlesOf(layout).slice(0, layout.bodies.length);
  for (const index of rocksOf(layout)) {
    const { position, radius } = circles[index];
    const others = circles.toSpliced(index, 1);
    if (isClear(layout, circles[index], 0, others)) continue;
    const newcomer: Newcomer = { near: position, circles: [{ position: [0, 0], radius }] };
    const spot = placeWithGap(layout, [newcomer], [...others, ...layout.scene.bases], 0)?.[0];
    if (!spot) return;
    circles[index] = { position: spot, radius };
    draft.bodies[index].position = spot;
  }
}

/** Removes the last rocks, or spreads copies of the present ones over the arena, outside the bases. */
export function setRockCount(draft: Draft, layout: Layout, count: number): void {
  const rocks = rocksOf(layout);
  if (count <= rocks.length) {
    removeBodies(draft, layout, rocks.slice(count));
    return;
  }
  if (rocks.length === 0) {
    const { scale, weight } = layout.scene.rock_options;
    const rock = { cargo: true, respawn: true, radius: scale, mass: times(0.2, weight) };
    addFirstBody(draft, layout, rock, "rockCount");
    setRockCount(draft, readLayout(draft), count);
    return;
  }
  const [low, high] = boundsOf(layout);
  const newcomers = Array.from({ length: count - rocks.length }, (_, i) => {
    const original = rocks[i % rocks.length];
    const along = (axis: number) =>
      low[axis] + ((SPREAD[axis] * (rocks.length + i)) % 1) * (high[axis] - low[axis]);
    const circles: Zone[] = [{ position: [0, 0], radius: layout.bodies[original].radius }];
    return { original, near: [along(0), along(1)] as const, circles };
  });
  const obstacles = [...circlesOf(layout), ...layout.scene.bases];
  place(layout, newcomers, obstacles, "rockCount").forEach((position, i) => {
    draft.bodies.push({ ...copyOf(draft.bodies[newcomers[i].original]), position });
  });
}
