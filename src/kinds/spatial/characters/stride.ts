/** One step of one character: where its capsule goes before the solver runs. */
import type * as z from "zod";
import { atan2 } from "../../../core/math.js";
import type { RawHit } from "../rapier/queries.js";
import {
  add,
  addScaled,
  dot,
  length,
  normalize,
  scale,
  subtract,
  toLocal,
  toWorld,
  turnBetween,
  UNTURNED,
  type Vec3,
  Y,
  ZERO,
} from "../vector.js";
import type { Body, Collider } from "../world/handles.js";
import { obstacleTest } from "../world/pair-filter.js";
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
  /** From the horizontal, rad. */
  readonly slope: number;
}

export interface Progress {
  /** Over the last step, in the world. */
  velocity: Vec3;
  /** What it stands on. */
  ground: Ground | null;
  /** Down a slope that is too steep. */
  sliding: boolean;
  /** Whether it jumped, and whether it hit a ceiling, in the last step. */
  jumped: boolean;
  bumpedHead: boolean;
  /** How far its platform turned it in the last step, about Y. A camera adds these up. */
  platformYaw: number;
  /** Where it last walked: the angle about Y from +Z, which turns with its platform. */
  facing: number;
}

export interface ControllerState extends Progress {
  /** The horizontal velocity that was asked for. */
  wish: Vec3;
  /** Its own horizontal velocity, that of the platform that it is or was last on, and its upward speed. */
  walk: Vec3;
  carried: Vec3;
  rise: number;
  /** Seconds for which it may still jump, and for which a jump request still counts. Negative once past. */
  coyote: number;
  press: number;
}

export const AT_REST: Readonly<ControllerState> = {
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

/** How the ground will move a point that rests on it, in the coming step. */
function groundMotion(
  { bodies }: World,
  ground: Ground | null,
  at: Vec3,
): { shift: Vec3; yaw: number } {
  if (!ground || bodies.type(ground.body) === "fixed") return { shift: ZERO, yaw: 0 };
  const [now, next] = [bodies.pose(ground.body), bodies.nextPose(ground.body)];
  return {
    shift: subtract(toWorld(next, toLocal(now, at)), at),
    yaw: turnBetween(now.rotation, next.rotation)[1],
  };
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

/** Rises or falls for one step, and returns the ground that it lands on. */
function fly(
  world: World,
  spec: CharacterSpec,
  state: ControllerState,
  mover: Mover,
): RawHit | undefined {
  const before = state.rise;
  state.rise = Math.max(-TERMINAL_SPEED, before + spec.gravity_scale * world.gravity[1] * world.dt);
  // The mean of the two speeds makes the arc exact.
  const climb = ((before + state.rise) / 2) * world.dt;
  const from = mover.position;
  const ground = climb <= 0 ? mover.snap(-climb) : undefined;
  if (ground) return ground;
  const hits = mover.slide([0, climb, 0]);
  if (climb > 0) {
    state.bumpedHead = hits.some(({ normal }) => normal[1] < CEILING);
    if (state.bumpedHead) state.rise = 0;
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

export function stepCharacter(world: World, spec: CharacterSpec, state: ControllerState): void {
  const { core, dt } = world;
  const { bodies, queries } = core.engine;
  const start = bodies.read("position", spec.body);
  if (state.ground && !core.colliders.has(state.ground.collider)) state.ground = null;
  jumpIfDue(spec, state, dt);
  const acceleration = state.ground ? spec.acceleration : spec.air_acceleration;
  state.walk = approach(state.walk, state.wish, dt * acceleration);
  const move = scale(state.ground ? state.walk : add(state.walk, level(state.carried)), dt);

  const speed =
    length(state.walk) + length(state.carried) + Math.abs(state.rise) + length(world.gravity) * dt;
  const reach = spec.radius + 8 * spec.skin + 2 * speed * dt;
  const tall = spec.height / 2 + reach + Math.max(spec.step_height, spec.snap_distance);
  const around = queries.near(start, [reach, tall, reach], obstacleTest(core, spec.collider));
  const capsule = { radius: spec.radius, height: spec.height - 2 * spec.radius };
  const obstacles = around.map((collider) => obstacleOf(world, collider, capsule));
  const mover = new Mover(obstacles, spec, start);

  mover.depenetrate();
  for (const hit of mover.walk(move, state.ground ?? undefined)) push(world, spec, state.walk, hit);
  state.sliding = state.bumpedHead = false;
  let support = state.ground ? mover.snap(spec.snap_distance) : undefined;
  if (!support && state.ground)
    mover.position = addScaled(mover.position, level(state.carried), dt);
  support ??= fly(world, spec, state, mover);
  state.ground = support ? groundOf(world, support) : null;

  // So far it has moved among colliders as they are before the step. Now moving ground carries it along.
  const { shift, yaw } = groundMotion(
    world,
    state.ground,
    addScaled(mover.position, Y, -spec.height / 2),
  );
  const { ground } = state;
  if (ground) {
    mover.obstacles = mover.obstacles.filter(
      ({ collider }) => world.colliders.body(collider) !== ground.body,
    );
    mover.slide(shift);
    state.ground = { ...ground, point: add(ground.point, shift) };
    state.carried = scale(shift, 1 / dt);
    state.rise = 0;
  }
  state.platformYaw = yaw;
  state.facing = length(state.wish) > 0 ? atan2(state.wish[0], state.wish[2]) : state.facing + yaw;
  state.velocity = scale(subtract(mover.position, start), 1 / dt);
  bodies.moveTo(spec.body, { position: mover.position, rotation: UNTURNED });
}
