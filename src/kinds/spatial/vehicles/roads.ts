/** Roads in scenes: a ribbon to drive on, and measures of the way along it. */
import * as z from "zod";
import { flagField, numberField } from "../../../core/fields.js";
import { clamp } from "../../../core/math.js";
import { fault, vectorField } from "../fields.js";
import { component, entryFields, measure, nameField, patternField } from "../scene/component.js";
import type { Names } from "../scene/names.js";
import {
  addScaled,
  cross,
  distance,
  dot,
  length,
  lerp,
  normalize,
  subtract,
  type Vec3,
  Y,
  ZERO,
} from "../vector.js";
import { surfaceSchema } from "../world/body-schema.js";
import type { Body, Handle } from "../world/handles.js";
import type { World } from "../world/world.js";

/** A road is a fixed body, under a noun of its own. */
type Road = Handle<"road">;

/** Pieces of ribbon between two points. */
const DIVISIONS = 6;
/** Progress is sought only this many pieces each way from where it was, so that no shortcut counts. */
const WINDOW = 4;

/** A Catmull-Rom spline through the points. A closed one ends where it starts. */
function centreLine(points: readonly Vec3[], closed: boolean): Vec3[] {
  const { length: count } = points;
  const at = (index: number): Vec3 =>
    points[closed ? (index + count) % count : clamp(index, 0, count - 1)];
  return Array.from({ length: DIVISIONS * (closed ? count : count - 1) + 1 }, (_, step) => {
    const t = (step % DIVISIONS) / DIVISIONS;
    const weights = [
      t * (t * (2 - t) - 1),
      t * t * (3 * t - 5) + 2,
      t * (t * (4 - 3 * t) + 1),
      t * t * (t - 1),
    ];
    const first = Math.floor(step / DIVISIONS) - 1;
    return weights.reduce((sum, weight, k) => addScaled(sum, at(first + k), weight / 2), ZERO);
  });
}

/** Two vertices, left and right, for each point of the line. */
function ribbonOf(line: readonly Vec3[], width: number, closed: boolean) {
  const last = line.length - 1;
  const vertices = line.flatMap((point, index) => {
    const before = line[index > 0 ? index - 1 : closed ? last - 1 : 0];
    const after = line[index < last ? index + 1 : closed ? 1 : last];
    const left = normalize(cross(Y, subtract(after, before)));
    return [addScaled(point, left, width / 2), addScaled(point, left, -width / 2)];
  });
  const triangles = line.slice(1).flatMap((_, index): Vec3[] => [
    [2 * index, 2 * index + 1, 2 * index + 2],
    [2 * index + 1, 2 * index + 3, 2 * index + 2],
  ]);
  return { kind: "mesh", vertices, triangles } as const;
}

class Route {
  private readonly line: Vec3[];
  /** From the start to each point of the line, m. */
  private readonly marks = [0];
  private readonly isClosed: boolean;

  constructor({ bodies, colliders }: World, road: Road) {
    const { shape } = colliders.describe(bodies.colliders(road as number as Body)[0]);
    const edges = shape.kind === "mesh" ? shape.vertices : [];
    this.line = Array.from({ length: edges.length / 2 }, (_, at) =>
      lerp(edges[2 * at], edges[2 * at + 1], 0.5),
    );
    for (const [at, point] of this.line.slice(1).entries())
      this.marks.push(this.marks[at] + distance(this.line[at], point));
    this.isClosed = distance(this.line[0], this.line[this.pieces]) === 0;
  }

  private get pieces(): number {
    return this.line.length - 1;
  }

  /** The nearest point of the line, seen from above: in laps, and how far off. `near` is in laps too. */
  locate(point: Vec3, near?: number): { laps: number; offset: number } {
    const { pieces, line, marks } = this;
    const total = marks[pieces];
    let [first, last] = [0, pieces - 1];
    if (near !== undefined) {
      const lap = this.isClosed ? Math.floor(near) : 0;
      const middle = lap * pieces + marks.findLastIndex((mark) => mark <= (near - lap) * total);
      [first, last] = [middle - WINDOW, middle + WINDOW];
      if (!this.isClosed) [first, last] = [Math.max(first, 0), Math.min(last, pieces - 1)];
    }
    let best = { laps: 0, offset: Infinity };
    for (let index = first; index <= last; index++) {
      const lap = Math.floor(index / pieces);
      const piece = index - lap * pieces;
      const from = line[piece];
      const way: Vec3 = [line[piece + 1][0] - from[0], 0, line[piece + 1][2] - from[2]];
      const away: Vec3 = [point[0] - from[0], 0, point[2] - from[2]];
      const share = clamp(dot(away, way) / dot(way, way) || 0, 0, 1);
      const offset = length(addScaled(away, way, -share));
      if (offset >= best.offset) continue;
      const along = marks[piece] + share * (marks[piece + 1] - marks[piece]);
      best = { laps: lap + along / total, offset };
    }
    return best;
  }
}

const onRoad = { body: nameField("Body", "Such as `car.chassis`."), road: nameField("Road") };

function follow(entry: { body: string; road: string }, names: Names, first: World) {
  const body = names.find("body", entry.body, "body");
  const route = new Route(first, names.find("road", entry.road, "road"));
  return ({ bodies }: World, near?: number) =>
    bodies.has(body) ? route.locate(bodies.position(body), near) : { laps: 0, offset: 0 };
}

export const roads = component({
  noun: "road",
  about: { title: "Roads", description: "Fixed ribbons along a smooth line." },
  limit: 64,
  schema: z.object({
    ...entryFields,
    look: patternField,
    points: z
      .array(vectorField(undefined, 1e5))
      .min(2)
      .max(1024)
      .meta({ title: "Points", description: "Its centre line runs through them.", unit: "m" }),
    closed: flagField({
      title: "Closed",
      description: "It runs on from the last point to the first.",
    }).default(false),
    width: numberField(0.1, 1000, {
      title: "Width",
      description: "From edge to edge.",
      unit: "m",
    }).default(8),
    surface: surfaceSchema.prefault({}),
  }),
  build(world, { points, closed, width, surface }): Road {
    const twin = points.findIndex((point, at) => at > 0 && distance(point, points[at - 1]) === 0);
    if (twin > 0)
      throw fault({ name: "The road" }, ["points", twin], "it is the same as the one before");
    const shape = ribbonOf(centreLine(points, closed), width, closed);
    const body = world.bodies.create({ type: "fixed", colliders: [{ shape, surface }] });
    return body as number as Road;
  },
  parts: (_, handle) => ({ "": handle as number as Body }),
  measures: [
    measure(
      "road_progress",
      "How far along a road a body has come, in lengths of it: laps, if it is closed.",
      onRoad,
      (entry, names, first) => {
        const locate = follow(entry, names, first);
        return (world, { values, index, isFirst }) =>
          locate(world, isFirst ? undefined : values[index]).laps;
      },
    ),
    measure(
      "road_offset",
      "How far a body is from the middle of a road, less `margin`, in metres. It is never negative.",
      {
        ...onRoad,
        margin: numberField(0, 1e4, {
          title: "Margin",
          description: "An offset up to this counts as 0.",
          unit: "m",
        }).default(0),
      },
      (entry, names, first) => {
        const locate = follow(entry, names, first);
        return (world) => Math.max(0, locate(world).offset - entry.margin);
      },
    ),
  ],
});
