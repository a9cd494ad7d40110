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
import { TURNS } from "./joint-schema.js";
import { fixedObstacleTest, pairFilter } from "./pair-filter.js";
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

function areJoined(core: Core, a: Body, b: Body): boolean {
  for (const { spec } of core.joints.values()) {
    const ends = [spec.body1, spec.body2];
    if (!spec.contacts && ends.includes(a) && ends.includes(b)) return true;
  }
  return false;
}

/** For each two colliders of these bodies that meet in the step. */
function impactsBetween(core: Core, a: Sweep, b: Sweep): Impact[] {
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
  return impacts.length > 0 && areJoined(core, a.body, b.body) ? [] : impacts;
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

/** How hard a body is to take off its course. One with `ccd` gives way to one without. */
function firmnessOf(core: Core, { body, spec }: Sweep): number {
  if (spec.type !== "dynamic") return Infinity;
  return spec.ccd ? core.engine.bodies.mass(body) : Number.MAX_VALUE;
}

/** The firmer takes the other along. Two with `ccd` share the way, so that their centre of mass keeps its course. */
function carry(core: Core, light: Sweep, heavy: Sweep, time: number): void {
  const { bodies } = core.engine;
  const carrier = bodies.pose(heavy.body);
  const pose = compose(carrier, relativeTo(poseAt(heavy, time), poseAt(light, time)));
  const isShared = heavy.spec.ccd && heavy.spec.type === "dynamic";
  const [small, large] = [bodies.mass(light.body), bodies.mass(heavy.body)];
  const share = isShared ? small / (small + large) || 0 : 0;
  const given = scale(subtract(bodies.pose(light.body).position, pose.position), share);
  place(core, light, time, { ...pose, position: add(pose.position, given) });
  if (isShared) place(core, heavy, time, { ...carrier, position: add(carrier.position, given) });
}

/** The solver tells of an overlap with a sensor only if it lasts to the end of the step. */
function raiseCrossing(core: Core, { colliders, pair: [a, b] }: Impact): void {
  if (core.engine.probes.separation(colliders, 0)) return;
  for (const type of ["collisionStarted", "collisionStopped"] as const)
    core.raise({ type, colliders, bodies: [a.body, b.body], sensor: true });
}

/** Just after the step. `moved` are the ways of the bodies that have not stood all but still. */
export function undoTunnelling(core: Core, moved: readonly Sweep[]): void {
  const stopped = new Set<Body>();
  const crossings: Impact[] = [];
  for (const impact of findImpacts(core, moved)) {
    const [a, b] = impact.pair;
    const [light, heavy] = firmnessOf(core, a) < firmnessOf(core, b) ? [a, b] : [b, a];
    if (stopped.has(light.body)) continue;
    if (impact.sensor) crossings.push(impact);
    else {
      carry(core, light, heavy, impact.time);
      stopped.add(light.body);
    }
  }
  if (crossings.length > 0) core.engine.queries.placeColliders();
  for (const crossing of crossings) raiseCrossing(core, crossing);
}
