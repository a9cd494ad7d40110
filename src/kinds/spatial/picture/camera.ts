/** The view of a 3D scene: the scene's own, or one of all that moves, or one that follows its agent. */
import { type Camera, direction, fit, follow, keepInView } from "../../../core/raster/camera.js";
import { boundsOf, type Solid } from "../../../core/raster/solids.js";
import type { SpatialInspection } from "../scene/inspection.js";
import type { SpatialLooks } from "../scene/looks.js";
import { add, distance, length, normalize, scale, subtract, type Vec3, Y } from "../vector.js";

const USUAL_BACK = direction(Y, 30, 24);
/** A camera that follows is this many of the agent's radii away. */
const FOLLOW_DISTANCE = 9;
/** From further than this many of its radii, a vehicle or a character is too small to watch. */
const TOO_FAR = 50;
/** Scenery that reaches further than this many radii of all that moves need not fit. */
const SCENERY = 4;

/** Around all that moves, the ground beneath it, and the scenery nearby. */
function actionOf(moving: readonly Solid[], fixed: readonly Solid[]) {
  const bounds = boundsOf(moving);
  const { centre, radius, isEmpty } = bounds;
  let ground = -Infinity;
  for (const solid of fixed) {
    const around = boundsOf([solid]);
    const isNear = distance(around.centre, centre) + around.radius < SCENERY * radius;
    if (isEmpty || (isNear && !solid.isGround)) bounds.include(around.corners);
    const isUnder = [0, 2].every(
      (at) => Math.abs(around.centre[at] - centre[at]) <= around.reach[at],
    );
    if (isUnder && around.high[1] < centre[1]) ground = Math.max(ground, around.high[1]);
  }
  if (ground > -Infinity) bounds.include([centre[0], ground, centre[2]]);
  // What is alone gets room to move.
  const room = scale([1, 1, 1], 0.15 * bounds.radius);
  return isEmpty
    ? bounds
    : bounds.include([...add(bounds.high, room), ...subtract(bounds.low, room)]);
}

export interface Cast {
  /** The solids of the first world. */
  moving: readonly Solid[];
  fixed: readonly Solid[];
  /** The first agent's body or else the first that moves, and its radius, m. */
  lead: number;
  radius: number;
}

export function cameraFor(
  { camera: given, things, bodies }: SpatialLooks,
  start: SpatialInspection,
  { moving, fixed, lead, radius }: Cast,
): (world: SpatialInspection) => Camera {
  const offset = given ? subtract(given.position, given.target) : ([0, 0, 0] as const);
  const wide: Camera =
    given && length(offset) > 0
      ? { target: given.target, back: normalize(offset), distance: length(offset), up: Y }
      : fit(actionOf(moving, fixed), USUAL_BACK, Y);
  if (lead < 0) return () => wide;
  const isLead = ({ name }: { name: string }): boolean => name === bodies[lead].owner;
  const travels = things.vehicles.some(isLead) || things.characters.some(isLead);
  // A body that has been removed has no place, so the camera goes back to where it started.
  const place = (world: SpatialInspection): Vec3 => {
    const { x, y, z } = (world.bodies[lead].present ? world : start).bodies[lead];
    return [x, y, z];
  };
  if (given?.follow || (travels && (!given || wide.distance > TOO_FAR * radius))) {
    const close = { ...wide, target: place(start), distance: FOLLOW_DISTANCE * (radius || 1) };
    return (world) => follow(close, place(start), place(world), [0, radius, 0]);
  }
  return given ? () => wide : (world) => keepInView(wide, place(world), radius);
}
