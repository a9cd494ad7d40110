/** The `noise` command. */
import { clamp, cos, hypot, sin } from "../../../core/math.js";
import type { Fields } from "../../../core/plugin.js";
import { canHoldCentre } from "../compile/bodies.js";
import { wrapAngle } from "../geometry.js";
import { type ArenaSpec, MAX_SPEED, MAX_SPIN, type Vec } from "../spec.js";
import type { Walls } from "../walls.js";
import { STATUS } from "./rows.js";

/** How much of a move is tried, in turn. */
const SHARES = [1, 0.5, 0.25];
/** m. Float32 rounds a place by less, even in the largest arena. */
const ROUNDING = 5e-4;

/** Moves a body unless that takes it through a wall, or further into one. */
function tryMove(walls: Walls, body: Fields, radius: number, [dx, dy]: Vec): boolean {
  const from: Vec = [body.x, body.y];
  const to: Vec = [Math.fround(body.x + dx), Math.fround(body.y + dy)];
  const isClear =
    canHoldCentre(walls, to) &&
    walls.distance(to, radius) >= walls.distance(from, radius) - 1e-9 &&
    !walls.raycast(from, [dx, dy], hypot(dx, dy));
  if (isClear) [body.x, body.y] = to;
  return isClear;
}

/** From a hook to the tail of its vehicle. */
function toTail(hook: Fields, { x, y, angle }: Fields, radius: number): Vec {
  return [x - radius * cos(angle) - hook.x, y - radius * sin(angle) - hook.y];
}

/** Takes and returns the records of a row's bodies. */
export function addNoise(
  spec: ArenaSpec,
  walls: Walls,
  before: readonly Fields[],
  draw: () => number,
): Fields[] {
  const after = before.map((old, index) => {
    const body = { ...old };
    if (body.status === STATUS.gone) return body;
    // One axis at a time, so that a body that rests on a floor can still move along it.
    for (const [dx, dy] of [
      [draw(), 0],
      [0, draw()],
    ]) {
      const { radius } = spec.bodies[index];
      SHARES.some((share) => tryMove(walls, body, radius, [share * dx, share * dy]));
    }
    body.angle = wrapAngle(body.angle + draw());
    body.vx = clamp(body.vx + draw(), -MAX_SPEED, MAX_SPEED);
    body.vy = clamp(body.vy + draw(), -MAX_SPEED, MAX_SPEED);
    body.omega = clamp(body.omega + draw(), -MAX_SPIN, MAX_SPIN);
    return body;
  });

  // No cable is stretched further than it was. Where a wall holds a hook back, its rig stays put.
  const cables = spec.tethers.filter(({ cable }) => cable);
  const stuck = cables.filter(({ a, b, restLength }) => {
    const { radius } = spec.bodies[a];
    const reach = Math.max(restLength, hypot(...toTail(before[b], before[a], radius)));
    const [dx, dy] = toTail(after[b], after[a], radius);
    if (hypot(dx, dy) <= reach + ROUNDING) return false;
    const excess = 1 - reach / hypot(dx, dy);
    return !tryMove(walls, after[b], 0, [excess * dx, excess * dy]);
  });
  for (const { a, b } of cables.filter(({ a }) => stuck.some((cable) => cable.a === a))) {
    for (const index of [a, b]) {
      const { x, y, angle } = before[index];
      Object.assign(after[index], { x, y, angle });
    }
  }
  return after;
}
