/** What a character does by itself in one step, among colliders as they are before that step. */
import type { RawHit } from "../rapier/queries.js";
import {
  addScaled,
  distance,
  dot,
  length,
  normalize,
  scale,
  subtract,
  type Vec3,
  Y,
  ZERO,
} from "../vector.js";
import type { World } from "../world/world.js";
import type { Figure, Neighbour } from "./figure.js";
import { type CharacterSpec, type ControllerState, footingOf, massOf } from "./model.js";
import { FIRM_SUPPORT, level, MAX_SLIDES } from "./mover.js";
import { heightOf } from "./stance.js";

const TERMINAL_SPEED = 60;
/** A normal that points down by more than this is a ceiling's. */
export const CEILING = -0.5;
/** What it touches beside it is no ceiling, though rounding may tip its normal down by this much. */
const LEAST_OVERHANG = 0.01;

function approach(from: Vec3, to: Vec3, most: number): Vec3 {
  const way = subtract(to, from);
  return length(way) <= most ? to : addScaled(from, normalize(way), most);
}

function jumpIfDue(spec: CharacterSpec, state: ControllerState, dt: number): void {
  if (state.ground) state.coyote = spec.coyote_time;
  state.jumped = state.press >= 0 && state.coyote >= 0;
  if (state.jumped) {
    const rise = spec.jump_speed + Math.max(0, state.carried[1]);
    Object.assign(state, { rise, ground: null, press: -1, coyote: -1 });
  }
  state.coyote = Math.max(-1, state.coyote - dt);
  state.press = Math.max(-1, state.press - dt);
}

/** Sets its velocities for the step, and clears what was true of the last. */
export function prepare({ core, dt }: World, spec: CharacterSpec, state: ControllerState): void {
  if (state.ground && !core.colliders.has(state.ground.collider)) state.ground = null;
  jumpIfDue(spec, state, dt);
  const acceleration = state.ground ? spec.acceleration : spec.air_acceleration;
  state.walk = approach(state.walk, state.wish, dt * acceleration);
  state.knockback = approach(state.knockback, ZERO, footingOf(spec, state, dt));
  state.sliding = state.bumpedHead = state.squeezed = false;
}

/**
 * Gets out of one collider, and says whether it moved. Only the fixed level moves it regardless, as
 * after a teleport. Anything else might force it through the level, so that move is swept.
 */
function leave(figure: Figure, { body, role, obstacle }: Neighbour): boolean {
  const { spec, state, mover, scenery } = figure;
  const near = obstacle.gap(mover.position, spec.skin / 2);
  if (!near || !(length(near.normal) > 0)) return false;
  // A loose body may touch it, or whatever leans on it would push it away by a skin in every step.
  // One that it walks into gets its room, which a crate needs to tip over a step.
  const isLoose =
    role === "dynamic" && body !== state.ground?.body && dot(state.walk, near.normal) >= 0;
  if (role === "fixed") {
    mover.position = addScaled(mover.position, near.normal, spec.skin - near.distance);
    return true;
  }
  if (isLoose) {
    // The solver moves the body out too. The lighter of the two goes the greater part of the way.
    const mass = scenery.world.bodies.mass(body);
    const depth = (-near.distance * mass) / (mass + massOf(spec));
    if (near.distance < -spec.skin) figure.giveWay(near.normal, depth);
    return false;
  }
  const left = figure.giveWay(near.normal, spec.skin - near.distance, near.collider);
  state.squeezed ||= left > spec.skin && role !== "character";
  return left === 0;
}

function depenetrate(figure: Figure): void {
  const { mover, neighbours } = figure;
  for (let round = 0, isFree = false; round < MAX_SLIDES && !isFree; round++) {
    isFree = true;
    for (const neighbour of neighbours) if (leave(figure, neighbour)) isFree = false;
  }
  if (distance(mover.position, figure.startedAt) > figure.spec.skin) figure.lookAround();
}

/** Speeds a dynamic body up towards the character's own speed, as far as its strength allows. */
function push(world: World, spec: CharacterSpec, walk: Vec3, hit: RawHit): void {
  const { bodies, colliders, dt } = world;
  const body = colliders.body(hit.collider);
  if (bodies.type(body) !== "dynamic") return;
  const direction = scale(normalize(level(hit.normal)), -1);
  const lag = dot(subtract(walk, bodies.velocity(body)), direction);
  const impulse = Math.min(lag * bodies.mass(body), spec.push_force * dt);
  if (impulse > 0) bodies.applyImpulse(body, scale(direction, impulse));
}

/** Rises or falls for one step, and returns the ground that it lands on. */
function fly({ scenery: { world }, spec, state, mover }: Figure): RawHit | undefined {
  const before = state.rise;
  state.rise = Math.max(-TERMINAL_SPEED, before + spec.gravity_scale * world.gravity[1] * world.dt);
  // The mean of the two speeds makes the arc exact.
  const climb = ((before + state.rise) / 2) * world.dt;
  const from = mover.position;
  const ground = climb <= 0 ? mover.snap(-climb) : undefined;
  if (ground) return ground;
  const hits = mover.slide([0, climb, 0]);
  if (climb > 0) {
    const ceiling = hits.find(({ normal }) => normal[1] < CEILING);
    if (!ceiling) return undefined;
    // The ceiling of a lift rises too.
    const [, rise] = world.bodies.velocityAt(world.colliders.body(ceiling.collider), ceiling.point);
    state.rise = Math.min(state.rise, Math.max(0, rise));
    state.bumpedHead = true;
    return undefined;
  }
  if (hits.length === 0) return undefined;
  const landing = mover.snap(0);
  if (landing) return landing;
  // Wedged between steep faces, it stands as well as on a floor.
  if (hits.length > 1 && from[1] - mover.position[1] < -climb / 100)
    return { ...hits[0], normal: Y };
  // Speed along a slope is vertical speed ÷ sin(slope), and the normal's horizontal part is that sine.
  state.rise = Math.max(state.rise, -spec.slide_speed / length(level(hits[0].normal)));
  state.sliding = true;
  return undefined;
}

/** A loose body that touches its side would be the first thing that a sweep down meets, and hide the ground. */
function isAtItsSide({ state, spec, mover }: Figure, { body, role, obstacle }: Neighbour): boolean {
  if (role !== "dynamic" || body === state.ground?.body) return false;
  const normal = obstacle.gap(mover.position, spec.skin / 2)?.normal;
  if (!normal || normal[1] < CEILING) return false;
  return state.ground ? !mover.isWalkable(normal) : normal[1] < FIRM_SUPPORT;
}

export function stride(figure: Figure): void {
  const { scenery, spec, state, mover } = figure;
  const { world } = scenery;
  depenetrate(figure);
  mover.obstacles = figure.neighbours.map(({ obstacle }) => obstacle);
  const walls = mover.walk(scale(state.walk, world.dt), state.ground ?? undefined);
  for (const hit of walls) push(world, spec, state.walk, hit);
  mover.obstacles = figure.neighbours
    .filter((neighbour) => !isAtItsSide(figure, neighbour))
    .map(({ obstacle }) => obstacle);
  figure.standOn((state.ground && mover.snap(spec.snap_distance)) || fly(figure));
}

/** Whether a crouching character could stand up. Its head must be free to rise all the way. */
export function hasHeadroom(figure: Figure): boolean {
  const { spec, startedAt } = figure;
  const rise = spec.height - heightOf(spec, true);
  return figure.search(rise).every(({ obstacle }) => {
    const hit = obstacle.sweep(startedAt, Y, rise + spec.skin / 2);
    return !hit || hit.normal[1] > -LEAST_OVERHANG;
  });
}
