/** One ray per wheel: where it meets the ground, and how hard its spring, damper and bar push there. */
import { cos, sin } from "../../../core/math.js";
import type { RawHit } from "../rapier/queries.js";
import {
  add,
  addScaled,
  cross,
  DOWN,
  dot,
  inverse,
  normalize,
  type Pose,
  rotate,
  scale,
  subtract,
  toWorld,
  type Vec3,
  ZERO,
} from "../vector.js";
import { type Surface, surfaceSchema } from "../world/body-schema.js";
import type { Body } from "../world/handles.js";
import { obstacleTest } from "../world/pair-filter.js";
import type { World } from "../world/world.js";
import type { Corner, Derived, VehicleSpec, VehicleState } from "./model.js";

/** The motion of a chassis. Its velocities are in its own axes. */
export interface Chassis {
  readonly pose: Pose;
  readonly velocity: Vec3;
  readonly spin: Vec3;
}

/** Where a tyre meets the ground, in the axes of the chassis. */
export interface GroundContact {
  /** From the centre of mass. */
  readonly arm: Vec3;
  readonly normal: Vec3;
  /** In the ground's plane: where the wheel rolls, and to its left. */
  readonly forward: Vec3;
  readonly left: Vec3;
  readonly groundVelocity: Vec3;
  readonly surface: Surface;
  /** In the world. */
  readonly point: Vec3;
  /** A dynamic body under the wheel, and the share of the wheel's force that it gets. */
  readonly carrier?: { readonly body: Body; readonly share: number };
}

const ROAD = surfaceSchema.parse({});
/** The least cosine between the ground's normal and the suspension. Anything steeper is a wall. */
const STEEPEST = 0.3;
const BUMP_STOP_START = 0.8;

/**
 * The tyres match this velocity at the end of the step. Ground that turns has another velocity where
 * the chassis will be by then, and without that lead a parked vehicle would spiral off a turntable.
 * The solver moves at the velocity of each substep's end, which is half a substep of lead already.
 */
function groundVelocityAt(world: World, chassis: Body, ground: Body, point: Vec3): Vec3 {
  const { bodies, dt, core } = world;
  const lead = dt * (1 - 0.5 / core.settings.substeps);
  const over = subtract(bodies.velocity(chassis), bodies.velocity(ground));
  const turning = cross(bodies.angularVelocity(ground), over);
  return addScaled(bodies.velocityAt(ground, point), turning, lead);
}

function groundContactOf(
  world: World,
  spec: VehicleSpec,
  pose: Pose,
  corner: Corner,
  steer: number,
  hit: RawHit,
): GroundContact {
  const { bodies, core } = world;
  const back = inverse(pose.rotation);
  const { body, surface = ROAD } = core.colliders.get(hit.collider).spec;
  const normal = rotate(back, hit.normal);
  const forward = normalize(cross(steer === 0 ? [1, 0, 0] : [cos(steer), 0, -sin(steer)], normal));
  const type = bodies.type(body);
  // A body lighter than this corner gets less of the force, or a pebble would shoot away in one step.
  const share = type === "dynamic" ? Math.min(1, bodies.mass(body) / corner.mass) : 1;
  return {
    arm: subtract(addScaled(corner.mount, DOWN, hit.distance), spec.center_of_mass),
    normal,
    forward,
    left: cross(normal, forward),
    groundVelocity:
      type === "fixed"
        ? ZERO
        : rotate(back, scale(groundVelocityAt(world, spec.body, body, hit.point), share)),
    surface,
    point: hit.point,
    carrier: type === "dynamic" ? { body, share } : undefined,
  };
}

/** The velocity of the chassis at the point of contact, relative to the ground. */
function velocityOver({ arm, groundVelocity }: GroundContact, velocity: Vec3, spin: Vec3): Vec3 {
  return subtract(add(velocity, cross(spin, arm)), groundVelocity);
}

/**
 * The force is held for a whole step, so it is taken at the compression halfway through. Stiffness
 * and damping are capped at what an explicit step of this length keeps stable.
 */
function loadOf(
  { axle, mass }: Corner,
  compression: number,
  opposite: number,
  rate: number,
  dt: number,
): number {
  const omega = 2 * Math.PI * axle.frequency;
  const stiffest = mass / (dt * dt);
  const spring = Math.min(mass * omega * omega, stiffest / 4);
  const ratio = rate > 0 ? axle.bump_damping : axle.rebound_damping;
  const damper = Math.min(2 * ratio * mass * omega, (0.6 * mass) / dt);
  const midway = compression + (rate * dt) / 2;
  const stop =
    Math.min(axle.bump_stop * spring, stiffest / 2) *
    Math.max(0, midway - BUMP_STOP_START * axle.travel);
  const bar = Math.min(axle.anti_roll * spring, stiffest / 8) * (midway - opposite);
  return Math.max(0, spring * midway + damper * rate + stop + bar);
}

/** Sets each wheel's compression, load and surface. A wheel in the air has no contact. */
export function suspend(
  world: World,
  spec: VehicleSpec,
  { corners }: Derived,
  { wheels, wear }: VehicleState,
  { pose, velocity, spin }: Chassis,
): (GroundContact | undefined)[] {
  const { core, dt } = world;
  const down = rotate(pose.rotation, DOWN);
  const accept = obstacleTest(core, spec.collider);
  const rates = [0, 0, 0, 0];
  const contacts = corners.map((corner, index) => {
    const { travel, radius } = corner.axle;
    const wheel = wheels[index];
    const ray = [toWorld(pose, corner.mount), down, travel + radius] as const;
    const isAttached = wear.wheels[index] < 1;
    const hits = isAttached ? core.engine.queries.castRay(...ray, false, accept) : [];
    const hit = hits.reduce<(typeof hits)[number] | undefined>(
      (best, next) => (next && next.distance < (best?.distance ?? Infinity) ? next : best),
      undefined,
    );
    const stands = hit && -dot(hit.normal, down) > STEEPEST;
    wheel.compression = stands ? travel + radius - hit.distance : 0;
    if (!stands) return undefined;
    const contact = groundContactOf(world, spec, pose, corner, wheel.steer, hit);
    rates[index] = -dot(velocityOver(contact, velocity, spin), contact.normal) / contact.normal[1];
    return contact;
  });
  for (const [index, wheel] of wheels.entries()) {
    const opposite = wheels[index ^ 1].compression + (rates[index ^ 1] * dt) / 2;
    wheel.load = contacts[index]
      ? loadOf(corners[index], wheel.compression, opposite, rates[index], dt)
      : 0;
    wheel.surface = contacts[index]?.surface.name ?? null;
  }
  return contacts;
}
