/**
 * Continuous collision between moving bodies. The solver's own takes the other body to stand where
 * the step leaves it, and never sweeps two `ccd` bodies, so it is used only against fixed ones. After
 * a step, this follows each pair that may have passed through each other to their first touch. From
 * there to the end of the step the two go together, and the next step resolves their contact.
 */
import {
  add,
  addScaled,
  compose,
  length,
  lerp,
  normalize,
  type Pose,
  relativeTo,
  rotate,
  scale,
  subtract,
  toWorld,
  vectorAt,
} from "../vector.js";
import { type BodySpec, isLocked } from "./body-schema.js";
import { BoundsTree } from "./bounds.js";
import type { Core } from "./core.js";
import type { Body, Collider } from "./handles.js";
import { type JointSpec, TURNS } from "./joint-schema.js";
import { fixedObstacleTest, jointsWithoutContacts, pairFilter } from "./pair-filter.js";
import { canSweep, poseAt, type Sweep, shiftBody, sweepOf, timeOfImpact } from "./sweep.js";

/** The solver has already dealt with two solids that began the step this close, m. */
const KNOWN_GAP = 0.015;

interface Impact {
  /** As a share of the step. */
  readonly time: number;
  readonly pair: readonly [Sweep, Sweep];
  readonly colliders: readonly [Collider, Collider];
  readonly sensor: boolean;
}

/** For each two colliders of these bodies that meet in the step. */
function impactsBetween(core: Core, a: Sweep, b: Sweep): Impact[] {
  if (jointsWithoutContacts(core).get(a.body)?.includes(b.body)) return [];
  const impacts: Impact[] = [];
  const mayTouch = pairFilter(core);
  for (const first of a.spec.colliders) {
    for (const second of b.spec.colliders) {
      if (!mayTouch(first, second, first, second)) continue;
      const colliders = [first, second] as const;
      const sensor = colliders.some((collider) => core.colliders.get(collider).spec.sensor);
      const time = timeOfImpact(core, [a, b], colliders, sensor ? 0 : KNOWN_GAP);
      if (time <= 1) impacts.push({ time, pair: [a, b], colliders, sensor });
    }
  }
  return impacts;
}

/** In the order of their times. Of each pair, one body is fast, one is dynamic, and one has `ccd`. */
function findImpacts(core: Core, moved: readonly Sweep[]): Impact[] {
  const fast = moved.filter(({ isFast }) => isFast);
  if (fast.length === 0) return [];
  const sweeps = new Map(moved.map((sweep) => [sweep.body, sweep]));
  const specOf = (body: Body): BodySpec => core.bodies.get(body).spec;
  const sweepFor = (body: Body): Sweep => sweeps.get(body) ?? sweepOf(core, body);
  // The solver's tree knows where bodies end up, which will do for those that are slow.
  const slowNear = ({ bounds }: Sweep): Sweep[] => {
    const [low, high] = [vectorAt(bounds, 0), vectorAt(bounds, 1)];
    const bodyOf = (collider: Collider): Body => core.colliders.get(collider).spec.body;
    const isSlow = (collider: Collider): boolean =>
      specOf(bodyOf(collider)).type !== "fixed" && !sweeps.get(bodyOf(collider))?.isFast;
    const near = core.engine.queries.near(
      lerp(low, high, 0.5),
      scale(subtract(high, low), 0.5),
      isSlow,
    );
    return Array.from(new Set(near.map(bodyOf)), sweepFor);
  };
  const targets = [...fast];
  for (const { handle, spec } of fast.every(({ spec }) => spec.ccd) ? [] : core.bodies.values()) {
    if (spec.ccd && canSweep(spec) && !sweeps.get(handle)?.isFast) targets.push(sweepFor(handle));
  }
  const tree = new BoundsTree(targets.flatMap(({ bounds }) => Array.from(bounds)));
  const impacts = fast.flatMap((sweep) => {
    const { body, spec, bounds } = sweep;
    const others = tree
      .search(bounds)
      .map(({ items }) => targets[items[0]])
      .filter((other) =>
        other.isFast ? other.body > body && (spec.ccd || other.spec.ccd) : !spec.ccd,
      );
    return [...others, ...(spec.ccd ? slowNear(sweep) : [])]
      .filter((other) => spec.type === "dynamic" || other.spec.type === "dynamic")
      .flatMap((other) => impactsBetween(core, sweep, other));
  });
  return impacts.sort((a, b) => a.time - b.time);
}

/** Puts a body at a pose, or as near to it as its locks and the fixed colliders on the way allow. */
function place(core: Core, sweep: Sweep, time: number, pose: Pose): void {
  const { engine } = core;
  const { body, spec, center, thickness } = sweep;
  const touch = poseAt(sweep, time);
  const from = toWorld(touch, center);
  const way = subtract(toWorld(pose, center), from);
  const isWall = fixedObstacleTest(core, spec.colliders[0]);
  const walls =
    length(way) > 0 ? engine.queries.castRay(from, normalize(way), length(way), false, isWall) : [];
  const free = Math.min(length(way), ...walls.map(({ distance }) => distance - thickness / 2));
  const { rotation } = TURNS.some((axis) => isLocked(spec, axis)) ? touch : pose;
  const position = subtract(
    addScaled(from, normalize(way), Math.max(0, free)),
    rotate(rotation, center),
  );
  shiftBody(core, body, subtract(position, engine.bodies.pose(body).position), rotation);
}

const massOf = (core: Core, { body, spec }: Sweep): number =>
  spec.type === "dynamic" ? core.engine.bodies.mass(body) : Infinity;

const jointedOf = (joints: readonly JointSpec[]): ReadonlySet<Body | null> =>
  new Set(joints.flatMap(({ body1, body2 }) => [body1, body2]));

/** Whether it may be put anywhere, as no joint or lock holds it. */
const isFree = (core: Core, { body, spec }: Sweep): boolean =>
  spec.type === "dynamic" && !spec.locks?.length && !core.joints.derive(jointedOf).has(body);

/**
 * The one that gives way, and the one that takes it along. The lighter gives way, unless it is not
 * free and has moved less: then the other is held back.
 */
function rolesOf(core: Core, [a, b]: Impact["pair"]): [Sweep, Sweep] {
  const [light, heavy] = massOf(core, a) < massOf(core, b) ? [a, b] : [b, a];
  const wayOf = ({ shift, swing }: Sweep): number => length(shift) + swing;
  const holds =
    heavy.spec.type === "dynamic" && !isFree(core, light) && wayOf(light) < wayOf(heavy);
  return holds ? [heavy, light] : [light, heavy];
}

/** A free carrier with `ccd` shares the way, so that the centre of mass of the two keeps its course. */
function carry(core: Core, load: Sweep, carrier: Sweep, time: number): void {
  const { bodies } = core.engine;
  const end = bodies.pose(carrier.body);
  const pose = compose(end, relativeTo(poseAt(carrier, time), poseAt(load, time)));
  const isShared = carrier.spec.ccd && isFree(core, carrier);
  const [small, large] = [bodies.mass(load.body), bodies.mass(carrier.body)];
  const share = isShared ? small / (small + large) || 0 : 0;
  const given = scale(subtract(bodies.pose(load.body).position, pose.position), share);
  place(core, load, time, { ...pose, position: add(pose.position, given) });
  if (isShared) place(core, carrier, time, { ...end, position: add(end.position, given) });
}

/** The solver tells of an overlap with a sensor only if it lasts to the end of the step. */
function raiseCrossing(core: Core, { colliders, pair: [a, b] }: Impact): void {
  if (core.engine.probes.separation(colliders, 0)) return;
  for (const type of ["collisionStarted", "collisionStopped"] as const)
    core.raise({ type, colliders, bodies: [a.body, b.body], sensor: true });
}

/** Just after the step. `moved` are the ways of the bodies that have not stood all but still. */
export function undoTunnelling(core: Core, moved: readonly Sweep[]): void {
  const carried = new Map<Body, [load: Sweep, carrier: Sweep, time: number]>();
  const crossings: Impact[] = [];
  for (const impact of findImpacts(core, moved)) {
    const [load, carrier] = rolesOf(core, impact.pair);
    // A fast body that has been stopped never gets this far.
    if (carried.has(load.body) || (carrier.isFast && carried.has(carrier.body))) continue;
    if (impact.sensor) crossings.push(impact);
    else carried.set(load.body, [load, carrier, impact.time]);
  }
  // A carrier that is carried too has to find its own place first.
  const settle = (body: Body): void => {
    const ride = carried.get(body);
    if (!ride) return;
    carried.delete(body);
    settle(ride[1].body);
    carry(core, ...ride);
  };
  for (const body of carried.keys()) settle(body);
  if (crossings.length > 0) core.engine.queries.placeColliders();
  for (const crossing of crossings) raiseCrossing(core, crossing);
}
