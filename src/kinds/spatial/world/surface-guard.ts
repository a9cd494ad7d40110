/** After a step, mends what the solver gets wrong between a body and a mesh or heightfield. */
import {
  add,
  addScaled,
  compose,
  distance,
  dot,
  length,
  normalize,
  scale,
  subtract,
  toLocal,
  toWorld,
  type Vec3,
} from "../vector.js";
import { overlap } from "./bounds.js";
import { contactsOf } from "./contacts.js";
import type { Core } from "./core.js";
import { colliderExtent } from "./extents.js";
import type { Body, Collider } from "./handles.js";
import { fixedObstacleTest, obstacleTest } from "./pair-filter.js";
import { isSurface } from "./shapes.js";
import { type Sweep, shiftBody } from "./sweep.js";

/** A collider that moves by less than this share of its thickness is still held by its contacts. */
export const HELD_SHARE = 1 / 16;
/** A body whose velocity changes by less than this share has met nothing. */
const STEADY_SHARE = 0.1;
/** A sliding body is less deep in its ground than this share of its thickness. */
const LIFT_SHARE = 1 / 8;

const hasSurface = (core: Core, collider: Collider): boolean =>
  isSurface(core.colliders.get(collider).spec.shape);

/** Whether it is a kinematic body with a surface. */
export function isLift(core: Core, body: Body): boolean {
  const { type, colliders } = core.bodies.get(body).spec;
  return type === "kinematic" && colliders.some((collider) => hasSurface(core, collider));
}

/**
 * A surface has no inside, so once a blow has driven a thin body half way through, the solver
 * pushes it out on the far side. This puts back a body of which any collider's centre has crossed
 * a surface of one moving `lift`, or without that any surface of none of the `lifts`.
 */
function undoCrossing(core: Core, sweep: Sweep, lifts: readonly Sweep[], lift?: Sweep): boolean {
  const { body, spec, start, end } = sweep;
  for (const collider of spec.colliders) {
    const part = core.colliders.get(collider).spec;
    const { center, thickness } = colliderExtent(part);
    const [origin, to] = [toWorld(start, center), toWorld(end, center)];
    // Where it would be if it had moved with the surface.
    const from = lift ? toWorld(lift.end, toLocal(lift.start, origin)) : origin;
    if (part.sensor || distance(from, to) <= HELD_SHARE * thickness) continue;
    const isObstacle = obstacleTest(core, collider);
    const accept = (other: Collider): boolean => {
      const owner = core.colliders.get(other).spec.body;
      return (
        hasSurface(core, other) &&
        lifts.find((each) => each.body === owner) === lift &&
        isObstacle(other)
      );
    };
    const way = subtract(to, from);
    const hits = core.engine.queries.castRay(from, normalize(way), length(way), false, accept);
    const [hit] = hits.sort((a, b) => a.distance - b.distance);
    if (!hit) continue;
    const back = scale(hit.normal, dot(hit.normal, way) < 0 ? 1 : -1);
    shiftBody(core, body, subtract(addScaled(hit.point, back, thickness / 2), to));
    return true;
  }
  return false;
}

/**
 * The solver's sweep of a fast body can take the edge of the next triangle under it for an obstacle,
 * and end its step there. This takes it the rest of the way, as far as that is free just above.
 */
function resumeSlide(
  core: Core,
  { body, spec, start, end, thickness }: Sweep,
  before: Vec3,
): boolean {
  const { bodies, queries } = core.engine;
  if (length(before) * core.settings.dt <= HELD_SHARE * thickness) return false;
  const velocity = bodies.read("velocity", body);
  if (!(distance(velocity, before) < STEADY_SHARE * length(velocity))) return false;
  const way = scale(add(before, velocity), core.settings.dt / 2);
  const direction = normalize(way);
  const center = bodies.read("centerOfMass", body);
  let left = length(way) - dot(subtract(center, toWorld(start, toLocal(end, center))), direction);
  if (left < (STEADY_SHARE / 2) * length(way)) return false;
  const ground = contactsOf(core, body).find(({ otherCollider }) =>
    hasSurface(core, otherCollider),
  );
  if (!ground) return false;
  const lifted = {
    ...end,
    position: addScaled(end.position, ground.normal, -LIFT_SHARE * thickness),
  };
  for (const collider of spec.colliders) {
    const part = core.colliders.get(collider).spec;
    if (part.sensor) continue;
    const accept = fixedObstacleTest(core, collider);
    const hits = queries.castShape(part.shape, compose(lifted, part), direction, left, accept);
    left = Math.min(left, ...hits.map((hit) => hit.distance));
  }
  if (left > 0) shiftBody(core, body, scale(direction, left));
  return left > 0;
}

/**
 * `velocity` is the one that the body had before the step, and `lifts` are the ways of the kinematic
 * surfaces that are awake. Returns whether it was moved.
 */
export function guardSurfaces(
  core: Core,
  sweep: Sweep,
  velocity: Vec3,
  lifts: readonly Sweep[],
): boolean {
  if (sweep.spec.type !== "dynamic") return false;
  return (
    undoCrossing(core, sweep, lifts) ||
    lifts.some(
      (lift) => overlap(lift.bounds, sweep.bounds) && undoCrossing(core, sweep, lifts, lift),
    ) ||
    resumeSlide(core, sweep, velocity)
  );
}
