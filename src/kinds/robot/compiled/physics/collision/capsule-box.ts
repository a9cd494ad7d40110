/**
 * A capsule against a box. Two of the capsule's balls touch it: the nearest, and one as far along the
 * capsule as still lies over the box, which lets it rest.
 *
 * The work is done in the box's frame, mirrored so that the capsule's axis u rises in x, y and z. A box is
 * where three slabs overlap, and the capsule's centre line p + t u crosses each of them once.
 *
 * An exactly level capsule with neither end over a face has no one nearest ball. MuJoCo then often keeps
 * a single contact, for the one step that it takes to tip; this usually keeps both.
 */
import {
  abs,
  add,
  and,
  clamp,
  div,
  less,
  type Mask,
  max,
  min,
  mul,
  neg,
  not,
  or,
  select,
  signOf,
  square,
  sub,
  sum,
  type Value,
  within,
} from "../../tracer/arithmetic.js";
import {
  along,
  choose,
  combine,
  cross,
  dot,
  IDENTITY,
  minus,
  norm,
  plus,
  project,
  scaled,
  unit,
  type Vector,
} from "../algebra.js";
import type { Shape, Touch } from "./shape.js";

/** The least part of u. It tilts a level capsule too little to show, but so that one end is nearer. */
const LEAST_SLOPE = 1e-12;

/** A centre line that is nearer to the box than this gives no normal in single precision. */
const GRAZING = 1e-5;

interface Slab {
  /** The t at which the line enters, and that at which it leaves. */
  readonly entry: Value;
  readonly exit: Value;
  /** The square of u's part across it. */
  readonly weight: Value;
}

/** Whether a point of the line has yet to enter a slab, or has left it. */
interface Side {
  readonly isBefore: Mask;
  readonly isAfter: Mask;
}

const isOutside = ({ isBefore, isAfter }: Side): Mask => or(isBefore, isAfter);

/**
 * The shortest move that takes a segment out of a box: its direction, and its length, which is negative
 * if the segment is outside already. It is along an axis of the box, or at right angles to one and to u.
 */
function wayOut(p: Vector, u: Vector, half: Value, size: Vector): [Vector, Value] {
  const overlap = (direction: Vector, reach: Value): [Vector, Value] => [
    direction,
    sub(add(dot(direction.map(abs), size), reach), abs(dot(direction, p))),
  ];
  const [direction, depth] = [
    ...IDENTITY.map((axis, i) => overlap(axis, mul(u[i], half))),
    ...IDENTITY.map((axis) => overlap(unit(cross(axis, u)), 0)),
  ].reduce(([best, least], [other, depth]) => [
    choose(less(depth, least), other, best),
    min(least, depth),
  ]);
  return [scaled(direction, signOf(dot(direction, p))), depth];
}

/**
 * The sides on which the segment's nearest point lies. The squared distance to the box is
 * Σ weight (t − clamp(t, entry, exit))², whose slope only grows with t, so its sign at an entry or exit
 * tells which way the nearest point is from there. That holds however nearly level the capsule is.
 */
function sidesOfNearest(slabs: readonly Slab[], half: Value): Side[] {
  return slabs.map((slab) => {
    const others = slabs.filter((other) => other !== slab);
    const slopeAt = (t: Value) =>
      sum(others.map(({ entry, exit, weight }) => mul(weight, sub(t, clamp(t, entry, exit)))));
    const { entry, exit } = slab;
    return {
      isBefore: or(less(half, entry), and(less(neg(half), entry), less(0, slopeAt(entry)))),
      isAfter: or(less(exit, neg(half)), and(less(exit, half), less(slopeAt(exit), 0))),
    };
  });
}

/** The t at which the endless line is nearest to the endless face or edge, or the corner, on those sides. */
function nearestOnLine(slabs: readonly Slab[], sides: readonly Side[]): Value {
  const weights = slabs.map(({ weight }, i) => select(isOutside(sides[i]), weight, 0));
  const bounds = slabs.map(({ entry, exit }, i) => select(sides[i].isBefore, entry, exit));
  return div(dot(weights, bounds), max(sum(weights), square(LEAST_SLOPE)));
}

/**
 * The t of the second ball, given the first's, and the lanes that have one.
 *
 * Over a face the first ball is an end, and the second lies towards the other. At an edge or a corner
 * there is a second only if each way along the capsule leads into some slab; it lies the way whose slabs
 * weigh more. It goes no further than the capsule's end, the exit of a slab that it starts in, or the
 * thickness of a slab that it heads for.
 */
function secondBall(
  slabs: readonly Slab[],
  nearest: readonly Side[],
  onLine: Value,
  half: Value,
): [Value, Mask] {
  const first = within(onLine, half);
  const [x, y, z] = nearest.map(isOutside);
  const isOverFace = not(or(and(x, y), and(z, or(x, y))));
  // MuJoCo takes an edge for its corner if the endless line passes the edge beyond that corner.
  const sides = nearest.map((side, i): Side => {
    const isAlongEdge = not(or(isOverFace, isOutside(side)));
    return {
      isBefore: or(side.isBefore, and(isAlongEdge, less(onLine, slabs[i].entry))),
      isAfter: or(side.isAfter, and(isAlongEdge, less(slabs[i].exit, onLine))),
    };
  });
  const ahead = sum(slabs.map(({ weight }, i) => select(sides[i].isBefore, weight, 0)));
  const behind = sum(slabs.map(({ weight }, i) => select(sides[i].isAfter, weight, 0)));
  const goesOn = less(select(isOverFace, first, sub(behind, ahead)), 0);
  const reach = slabs.reduce(
    (least, { entry, exit }, i) => {
      const { isBefore, isAfter } = sides[i];
      const across = sub(exit, entry);
      const onwards = select(isBefore, across, select(isAfter, least, sub(exit, first)));
      const backwards = select(isAfter, across, select(isBefore, least, sub(first, entry)));
      return min(least, select(goesOn, onwards, backwards));
    },
    add(half, select(goesOn, neg(first), first)),
  );
  return [
    add(first, select(goesOn, reach, neg(reach))),
    or(isOverFace, less(0, min(ahead, behind))),
  ];
}

/**
 * A capsule whose centre line is in the box is first moved out until it just touches. The distances
 * found there are then less that move, and the points go back by half of it.
 */
export function capsuleBox(capsule: Shape, box: Shape): Touch[] {
  const [radius, half] = capsule.size;
  const axis = project(box.rotation, capsule.rotation[2]);
  const axes = box.rotation.map((each, i) => scaled(each, select(less(0, axis[i]), 1, -1)));
  const u = axis.map((part) => max(abs(part), LEAST_SLOPE));
  const centre = project(axes, minus(capsule.position, box.position));

  const [out, depth] = wayOut(centre, u, half, box.size);
  const move = select(less(-GRAZING, depth), add(depth, radius), 0);
  const p = along(centre, out, move);

  const slabs = u.map(
    (slope, i): Slab => ({
      entry: div(neg(add(box.size[i], p[i])), slope),
      exit: div(sub(box.size[i], p[i]), slope),
      weight: square(slope),
    }),
  );
  const sides = sidesOfNearest(slabs, half);
  const onLine = nearestOnLine(slabs, sides);

  const ballAt = (t: Value, exists: Mask): Touch => {
    const point = along(p, u, t);
    const gap = point.map((part, i) => sub(within(part, box.size[i]), part));
    const [length, normal] = [norm(gap), unit(gap)];
    const midway = along(along(point, normal, mul(add(length, radius), 0.5)), out, mul(move, -0.5));
    return {
      exists,
      distance: sub(length, add(radius, move)),
      position: plus(box.position, combine(axes, midway)),
      normal: combine(axes, normal),
    };
  };
  return [ballAt(within(onLine, half), true), ballAt(...secondBall(slabs, sides, onLine, half))];
}
