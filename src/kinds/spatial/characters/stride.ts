/** One step of one character: where its capsule goes before the solver runs. */
import type * as z from "zod";
import { atan2 } from "../../../core/math.js";
import type { RawHit } from "../rapier/queries.js";
import {
  add,
  addScaled,
  dot,
  inverse,
  length,
  multiply,
  normalize,
  scale,
  subtract,
  toLocal,
  toRotationVector,
  toWorld,
  UNTURNED,
  type Vec3,
  Y,
  ZERO,
} from "../vector.js";
import type { Body, Collider } from "../world/handles.js";
import { obstacleTest } from "../world/obstacles.js";
import type { World } from "../world/world.js";
import { level, Mover } from "./mover.js";
import { obstacleOf } from "./obstacles.js";
import type { characterSchema } from "./schema.js";

export interface CharacterSpec extends Readonly<z.output<typeof characterSchema>> {
  readonly body: Body;
  readonly collider: Collider;
}

export interface Ground {
  readonly collider: Collider;
  readonly body: Body;
  readonly point: Vec3;
  readonly normal: Vec3;
  /** From the level, rad. */
  readonly slope: number;
}

export interface Progress {
  /** Over the last step, in the world. */
  velocity: Vec3;
  /** What it stands on. */
  ground: Ground | null;
  /** Down a slope that is too steep. */
  sliding: boolean;
  /** These two tell of the last step only. */
  jumped: boolean;
  bumpedHead: boolean;
  /** How far its platform turned it in the last step, about Y. A camera adds these up. */
  platformYaw: number;
  /** Where it last walked: the angle about Y from +Z, which turns with its platform. */
  facing: number;
}

export interface Legs extends Progress {
  wish: Vec3;
  /** Its own level velocity, and that which it kept from the platform that it left. */
  walk: Vec3;
  carried: Vec3;
  rise: number;
  /** Seconds for which it may still jump, and for which a press still counts. Negative once past. */
  coyote: number;
  press: number;
}

export const AT_REST: Readonly<Legs> = {
  velocity: ZERO,
  ground: null,
  sliding: false,
  jumped: false,
  bumpedHead: false,
  platformYaw: 0,
  facing: 0,
  wish: ZERO,
  walk: ZERO,
  carried: ZERO,
  rise: 0,
  coyote: -1,
  press: -1,
};

const TERMINAL_SPEED = 60;
/** A normal that points down by more than this is a ceiling's. */
const CEILING = -0.5;

function approach(from: Vec3, to: Vec3, most: number): Vec3 {
  const way = subtract(to, from);
  return length(way) <= most ? to : addScaled(from, normalize(way), most);
}

function groundOf(world: World, { collider, point, normal }: RawHit): Ground {
  const slope = atan2(length(level(normal)), normal[1]);
  return { collider, body: world.colliders.body(collider), point, normal, slope };
}

/** Speeds a dynamic body up towards the walker's own speed, as far as its strength allows. */
function push(
  { bodies, colliders, dt }: World,
  spec: CharacterSpec,
  walk: Vec3,
  hit: RawHit,
): void {
  const body = colliders.body(hit.collider);
  if (bodies.type(body) !== "dynamic") return;
  const direction = scale(normalize(level(hit.normal)), -1);
  const lag = dot(subtract(walk, bodies.velocity(body)), direction);
  const impulse = Math.min(lag * bodies.mass(body), spec.push_force * dt);
  if (impulse > 0) bodies.applyImpulse(body, scale(direction, impulse));
}

/** How the ground will move a point that rests on it, in the coming step. */
function rideOf({ bodies }: World, ground: Ground | null, at: Vec3): { shift: Vec3; yaw: number } {
  if (!ground || bodies.type(ground.body) === "fixed") return { shift: ZERO, yaw: 0 };
  const [now, next] = [bodies.pose(ground.body), bodies.nextPose(ground.body)];
  return {
    shift: subtract(toWorld(next, toLocal(now, at)), at),
    yaw: toRotationVector(multiply(next.rotation, inverse(now.rotation)))[1],
  };
}

function jumpIfDue(spec: CharacterSpec, legs: Legs, dt: number): void {
  if (legs.ground) legs.coyote = spec.coyote_time;
  legs.jumped = legs.press >= 0 && legs.coyote >= 0;
  if (legs.jumped) {
    const rise = spec.jump_speed + Math.max(0, legs.carried[1]);
    Object.assign(legs, { rise, ground: null, press: -1, coyote: -1 });
  }
  legs.coyote = Math.max(-1, legs.coyote - dt);
  legs.press = Math.max(-1, legs.press - dt);
}

/** Returns what it lands on. */
function fly(world: World, spec: CharacterSpec, legs: Legs, mover: Mover): RawHit | undefined {
  const before = legs.rise;
  legs.rise = Math.max(-TERMINAL_SPEED, before + spec.gravity_scale * world.gravity[1] * world.dt);
  // The mean of the two speeds makes the arc exact.
  const climb = ((before + legs.rise) / 2) * world.dt;
  const from = mover.position;
  const ground = climb <= 0 ? mover.snap(-climb) : undefined;
  if (ground) return ground;
  const hits = mover.slide([0, climb, 0]);
  if (climb > 0) {
    legs.bumpedHead = hits.some(({ normal }) => normal[1] < CEILING);
    if (legs.bumpedHead) legs.rise = 0;
    return undefined;
  }
  if (hits.length === 0) return undefined;
  const landing = mover.snap(0);
  if (landing) return landing;
  // Wedged between steep faces, it stands as well as on a floor.
  if (hits.length > 1 && from[1] - mover.position[1] < -climb / 100)
    return { ...hits[0], normal: Y };
  // The fall's share along the slope is the sine of the slope.
  legs.rise = Math.max(legs.rise, -spec.slide_speed / length(level(hits[0].normal)));
  legs.sliding = true;
  return undefined;
}

export function stride(world: World, spec: CharacterSpec, legs: Legs): void {
  const { core, dt } = world;
  const { bodies, queries } = core.engine;
  const start = bodies.read("position", spec.body);
  if (legs.ground && !core.colliders.has(legs.ground.collider)) legs.ground = null;
  jumpIfDue(spec, legs, dt);
  legs.walk = approach(
    legs.walk,
    legs.wish,
    dt * (legs.ground ? spec.acceleration : spec.air_acceleration),
  );
  const move = scale(legs.ground ? legs.walk : add(legs.walk, level(legs.carried)), dt);

  const speed =
    length(legs.walk) + length(legs.carried) + Math.abs(legs.rise) + length(world.gravity) * dt;
  const reach = spec.radius + 8 * spec.skin + 2 * speed * dt;
  const tall = spec.height / 2 + reach + Math.max(spec.step_height, spec.snap_distance);
  const around = queries.near(start, [reach, tall, reach], obstacleTest(core, spec.collider));
  const capsule = { radius: spec.radius, height: spec.height - 2 * spec.radius };
  const mover = new Mover(
    around.map((collider) => obstacleOf(world, collider, capsule)),
    spec,
    start,
  );

  mover.escape();
  for (const hit of mover.walk(move, legs.ground ?? undefined)) push(world, spec, legs.walk, hit);
  legs.sliding = legs.bumpedHead = false;
  let support = legs.ground ? mover.snap(spec.snap_distance) : undefined;
  if (!support && legs.ground) mover.position = addScaled(mover.position, level(legs.carried), dt);
  support ??= fly(world, spec, legs, mover);
  legs.ground = support ? groundOf(world, support) : null;

  // All of that was among colliders that have not moved yet. Now the ground takes it along.
  const { shift, yaw } = rideOf(world, legs.ground, addScaled(mover.position, Y, -spec.height / 2));
  const { ground } = legs;
  if (ground) {
    mover.obstacles = mover.obstacles.filter(
      ({ collider }) => world.colliders.body(collider) !== ground.body,
    );
    mover.slide(shift);
    legs.ground = { ...ground, point: add(ground.point, shift) };
    legs.carried = scale(shift, 1 / dt);
    legs.rise = 0;
  }
  legs.platformYaw = yaw;
  legs.facing = length(legs.wish) > 0 ? atan2(legs.wish[0], legs.wish[2]) : legs.facing + yaw;
  legs.velocity = scale(subtract(mover.position, start), 1 / dt);
  bodies.moveTo(spec.body, { position: mover.position, rotation: UNTURNED });
}
