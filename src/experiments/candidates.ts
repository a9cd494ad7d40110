/** The settings that tuning tries for one variant on one scene. */
import { Random } from "../core/random.js";
import type { Scene } from "../core/scene.js";
import { Findings } from "../core/validate.js";
import { checkSettings, NO_SETTINGS } from "../planners/settings.js";
import { choosePlanner } from "../runs/choose.js";
import {
  plannerSettings,
  type Settings,
  schemaFor,
  type TuneGrid,
  takenSettings,
} from "./variants.js";

/** A point of a grid: for each key, the index of its value. */
type Point = number[];

/** All that the planner would get on this scene, defaults included. */
export function effectiveSettings(scene: Scene, variant: Settings, findings = new Findings()) {
  const schema = schemaFor(scene, variant) ?? NO_SETTINGS;
  const given = takenSettings(schema, plannerSettings(variant));
  const { id, settings } = choosePlanner(scene, undefined, given);
  return checkSettings(id, schema, settings, findings).settings;
}

/** One point at a time, since a grid may be too large to list. The last axis varies fastest. */
function* pointsOf([first, ...rest]: readonly number[][]): Generator<Point> {
  if (!first) yield [];
  else for (const index of first) for (const tail of pointsOf(rest)) yield [index, ...tail];
}

/**
 * Up to `count` points besides `start`, in the grid's order. As in a Latin hypercube, each takes
 * the values that have been used least, and equals are drawn by lot so that no two keys move in
 * step. Journals number their trials by this sample, so it must never change.
 */
function spread(sizes: readonly number[], start: Point, count: number): Point[] {
  const random = new Random(1);
  const points = [start];
  const tried = new Set([start.join()]);
  const uses = sizes.map((size, axis) =>
    Array.from({ length: size }, (_, index) => Number(index === start[axis])),
  );
  function untried(): Point | undefined {
    const leastUsedFirst = uses.map((counts) => {
      const ranks = counts.map((used) => used + random.uniform());
      return [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]);
    });
    for (const point of pointsOf(leastUsedFirst)) if (!tried.has(point.join())) return point;
    return undefined;
  }
  while (points.length <= count) {
    const point = untried();
    if (!point) break;
    points.push(point);
    tried.add(point.join());
    for (const [axis, index] of point.entries()) uses[axis][index]++;
  }
  return points.slice(1).sort((a, b) => a.map((at, axis) => at - b[axis]).find(Boolean) ?? 0);
}

/** Each has a value for the keys of `grid` that the planner knows. The first has the variant's own. */
export function candidatesOf(scene: Scene, variant: Settings, grid: TuneGrid, most: number) {
  const { shape } = schemaFor(scene, variant) ?? NO_SETTINGS;
  const axes = Object.entries(grid).filter(([key]) => Object.hasOwn(shape, key));
  const own = effectiveSettings(scene, variant);
  const sizes = axes.map(([, values]) => values.length);
  const start = axes.map(([key, values]) => values.indexOf(own[key]));
  const others = spread(sizes, start, most - 1).map((point) =>
    axes.map(([key, values], axis) => [key, values[point[axis]]] as const),
  );
  const first = axes.flatMap(([key]) => (key in own ? [[key, own[key]] as const] : []));
  return [first, ...others].map((entries): Settings => Object.fromEntries(entries));
}
