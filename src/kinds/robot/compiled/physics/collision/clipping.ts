/**
 * The part of a convex polygon that lies in a rectangle, without branches. The polygon is a list of
 * directed sides, in any order. Cutting it along a line shortens or removes some of them, and adds at
 * most one, from where the outline leaves to where it comes back. So each side keeps its place in the
 * list, each cut adds one place, and every corner is the start of exactly one side.
 */
import {
  abs,
  and,
  clamp,
  div,
  less,
  type Mask,
  max,
  mul,
  not,
  or,
  sub,
  type Value,
} from "../../tracer/arithmetic.js";
import { along, choose, minus, type Vector } from "../algebra.js";

interface Side {
  readonly exists: Mask;
  readonly start: Vector;
  readonly end: Vector;
}

/** Keeps what has sign × point[axis] ≤ limit. A corner that is out by less than `slack` stays. */
function cut(sides: Side[], axis: number, sign: number, limit: Value, slack: Value): Side[] {
  const beyond = (point: Vector) => sub(mul(point[axis], sign), limit);
  let closing: Side | undefined;
  const kept = sides.map(({ exists, start, end }): Side => {
    const [from, to] = [beyond(start), beyond(end)];
    const [startsOut, endsOut] = [less(slack, from), less(slack, to)];
    // This may divide by 0, but only for a side that does not cross, and is then not chosen.
    const crossing = along(start, minus(end, start), clamp(div(from, sub(from, to)), 0, 1));
    const remains = and(exists, not(and(startsOut, endsOut)));
    const [leaves, returns] = [and(remains, endsOut), and(remains, startsOut)];
    closing = {
      exists: or(closing?.exists ?? false, leaves),
      start: choose(leaves, crossing, closing?.start ?? start),
      end: choose(returns, crossing, closing?.end ?? end),
    };
    return {
      exists: remains,
      start: choose(returns, crossing, start),
      end: choose(leaves, crossing, end),
    };
  });
  return closing ? [...kept, closing] : kept;
}

/**
 * The corners, four more than were given, of the part with |x| ≤ half[0] and |y| ≤ half[1]. Corners
 * nearer to each other than `slack` count as one, and a side that runs along the rectangle's to within
 * `slack` is not cut, so that rounding adds no corners where two equal faces meet.
 */
export function clipped(
  corners: readonly Vector[],
  half: Vector,
  slack: Value,
): { exists: Mask; point: Vector }[] {
  let sides = corners.map(
    (start, k): Side => ({ exists: true, start, end: corners[(k + 1) % corners.length] }),
  );
  for (const axis of [0, 1])
    for (const sign of [1, -1]) sides = cut(sides, axis, sign, half[axis], slack);
  return sides.map(({ exists, start, end }) => ({
    exists: and(exists, less(slack, minus(end, start).map(abs).reduce(max))),
    point: start,
  }));
}
