/** Moving and turning. A drag previews on the plan alone, and writes to the scene once, at its end. */
import type { Vec } from "worldfork/arena";
import { parsePath, wrapAngle } from "#lab-support";
import type { Json } from "../../../../state/fields.js";
import { idOf, type Plan, planOf } from "./plan.js";
import { withValue } from "./values.js";

/** A turn about `pivot`, then a shift. */
export interface Motion {
  readonly shift?: Vec;
  readonly turn?: { readonly pivot: Vec; readonly angle: number };
}

/** To a tenth of a millimetre or of a milliradian, which keeps files tidy. */
export const tidy = (value: number): number => Math.round(value * 1e4) / 1e4 + 0;

/** A `step` of 0 is no grid. */
export function snap([x, y]: Vec, step: number): Vec {
  const size = step || 0.01;
  return [tidy(Math.round(x / size) * size), tidy(Math.round(y / size) * size)];
}

export function carry([x, y]: Vec, { shift = [0, 0], turn }: Motion): Vec {
  const { pivot: [px, py] = [0, 0], angle = 0 } = turn ?? {};
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  return [
    tidy(px + c * (x - px) - s * (y - py) + shift[0]),
    tidy(py + s * (x - px) + c * (y - py) + shift[1]),
  ];
}

/** The mean, which a turn about it leaves in place. */
export function centreOf(points: readonly Vec[]): Vec {
  const mean = (axis: number) =>
    points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [mean(0), mean(1)];
}

/** Shapes that stay are the same objects as before. */
export function movePlan(plan: Plan, ids: ReadonlySet<string>, motion: Motion): Plan {
  const { turn } = motion;
  return {
    ...plan,
    discs: plan.discs.map((disc) => {
      if (!ids.has(disc.id)) return disc;
      const turned = turn && disc.angle !== undefined && tidy(wrapAngle(disc.angle + turn.angle));
      const angle = typeof turned === "number" ? turned : disc.angle;
      return { ...disc, position: carry(disc.position, motion), angle };
    }),
    walls: plan.walls.map((wall) => {
      const points = wall.points.map((point, index) =>
        ids.has(wall.id) || ids.has(idOf(wall.id, index)) ? carry(point, motion) : point,
      );
      return points.every((point, i) => point === wall.points[i]) ? wall : { ...wall, points };
    }),
  };
}

export function move(source: Json, ids: ReadonlySet<string>, motion: Motion): Json {
  const before = planOf(source);
  const after = movePlan(before, ids, motion);
  let result = source;
  after.discs.forEach((disc, i) => {
    if (disc === before.discs[i]) return;
    const { list, index, position, angle } = disc;
    result = withValue(result, [list, index, "position"], position);
    if (angle !== before.discs[i].angle) result = withValue(result, [list, index, "angle"], angle);
  });
  after.walls.forEach((wall, i) => {
    if (wall !== before.walls[i]) result = withValue(result, parsePath(wall.id), wall.points);
  });
  return result;
}
