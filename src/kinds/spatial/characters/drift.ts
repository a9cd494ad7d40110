/** The moves that a character does not choose: it is knocked back, carried, and shoved by kinematic bodies. */
import type { RawHit } from "../rapier/queries.js";
import {
  add,
  addScaled,
  DOWN,
  dot,
  length,
  normalize,
  type Pose,
  scale,
  subtract,
  toWorld,
  turnBetween,
  UNTURNED,
  type Vec3,
  ZERO,
} from "../vector.js";
import type { Body } from "../world/handles.js";
import type { Blows } from "./blows.js";
import type { Figure } from "./figure.js";
import { level, Mover } from "./mover.js";
import { Displaced, isUpright } from "./obstacles.js";
import { CEILING } from "./stride.js";
import { motionBetween } from "./traffic.js";

/** What is left of a velocity beside a wall. */
function stopAt(velocity: Vec3, { normal }: RawHit): Vec3 {
  const out = normalize(level(normal));
  return addScaled(velocity, out, -Math.min(0, dot(velocity, out)));
}

/** Moves by its knock-back, by the nudge of `blows` and, in the air, with the platform that it left. */
export function skid(figure: Figure, blows: Blows): void {
  const ahead = blows.receive();
  const { scenery, spec, state } = figure;
  const { ground, knockback, carried } = state;
  const move = addScaled(
    blows.nudge,
    ground ? knockback : add(knockback, level(carried)),
    scenery.world.dt,
  );
  if (length(move) === 0) return;
  const mover = figure.confine(2 * length(move), ground?.body);
  mover.obstacles = [...mover.obstacles, ...ahead];
  const walls = mover.walk(level(move), ground ?? undefined);
  for (const hit of walls) {
    if (ahead.some(({ collider }) => collider === hit.collider)) blows.strike(hit);
    else state.knockback = stopAt(state.knockback, hit);
  }
  if (ground) figure.standOn(mover.snap(spec.snap_distance));
  else mover.slide([0, move[1], 0]);
}

const feetOf = ({ mover, capsule }: Figure): Vec3 =>
  addScaled(mover.position, DOWN, capsule.height / 2 + capsule.radius);

/** How a body moves in the step. Undefined if it does not. */
function motionOf({ scenery: { world, traffic } }: Figure, body: Body): Pose | undefined {
  const { bodies } = world;
  if (bodies.type(body) !== "dynamic") return traffic.motions.get(body);
  return motionBetween(bodies.pose(body), bodies.nextPose(body));
}

/** Goes along with its ground. */
export function ride(figure: Figure): void {
  const { scenery, state } = figure;
  const { ground } = state;
  state.platformYaw = 0;
  if (!ground) return;
  state.carried = ZERO;
  const motion = motionOf(figure, ground.body);
  if (!motion) return;
  const feet = feetOf(figure);
  const shift = subtract(toWorld(motion, feet), feet);
  figure.confine(length(shift)).slide(shift);
  state.ground = { ...ground, point: add(ground.point, shift) };
  state.carried = scale(shift, 1 / scenery.world.dt);
  state.platformYaw = turnBetween(UNTURNED, motion.rotation)[1];
}

/** A floor that meets it becomes its ground, and a ceiling ends its rise. */
function meet(figure: Figure, hit: RawHit, motion: Pose): void {
  const { scenery, state, mover } = figure;
  const velocity = scale(subtract(toWorld(motion, hit.point), hit.point), 1 / scenery.world.dt);
  if (mover.isWalkable(hit.normal)) {
    figure.standOn(hit);
    state.carried = velocity;
  } else if (hit.normal[1] < CEILING) {
    state.bumpedHead = true;
    if (!state.ground) state.rise = Math.min(state.rise, velocity[1]);
  } else state.knockback = stopAt(state.knockback, hit);
}

/**
 * Gets out of the way of one kinematic body. Seen from that body, the character goes from where it
 * was (`from`) to where it has drifted. A sweep along that line misses nothing at any speed.
 */
function dodge(figure: Figure, body: Body, motion: Pose, from: Vec3): void {
  const { spec, state, mover, capsule } = figure;
  const parts = figure.neighbours
    .filter((neighbour) => neighbour.body === body)
    .map(({ obstacle }) => new Displaced(obstacle, motion, capsule));
  const relative = new Mover(parts, spec, toWorld(motion, from));
  const hits = relative.slide(subtract(mover.position, relative.position));
  // A body that tilts swings towards the head or the feet, which the sweep of the centre leaves out.
  for (const part of isUpright(motion.rotation) ? [] : parts) {
    const near = part.gap(relative.position, spec.skin / 2);
    if (!near || !(length(near.normal) > 0)) continue;
    relative.position = addScaled(relative.position, near.normal, spec.skin - near.distance);
    hits.push(near);
  }
  if (hits.length > 0) {
    const push = subtract(relative.position, mover.position);
    const left = figure.giveWay(normalize(push), length(push));
    state.squeezed ||= left > spec.skin;
    figure.isPinned = true;
    for (const hit of hits) meet(figure, hit, motion);
  }
  figure.passed.push(...parts);
}

/** Its ground comes first, so that no other body can push it through that. */
export function dodgeAll(figure: Figure, from: Vec3, onGround: Vec3): void {
  const ground = figure.state.ground?.body;
  const driven = figure.neighbours.filter(({ role }) => role === "driven").map(({ body }) => body);
  if (driven.length === 0) return;
  for (const body of new Set([...driven.filter((each) => each === ground), ...driven]))
    dodge(figure, body, motionOf(figure, body) as Pose, body === ground ? onGround : from);
}
