/** Everything that changes velocities before the bodies move: fields, drag, drives and tethers. */
import { ACTUATE, callPlugins } from "../wide/group";
import {
  any,
  below,
  equals,
  greatest,
  ints,
  Mask,
  plus,
  splat,
  unless,
  where,
  zero,
} from "../wide/lanes";
import {
  abs,
  clamp,
  cosine,
  cross,
  dot,
  length,
  max,
  min,
  sine,
  sqrt,
  squared,
} from "../wide/math";
import { Arena, HOLONOMIC, KART, Tether, THRUSTERS, VECTOR, Vehicle } from "./arena";
import { Body } from "./body";

/** Short of π/2, where a multiplied steering angle would ask for endless spin. */
const MAX_STEERING: f32 = 1.5;
/** Below this length a tether has no direction to act in. */
const MIN_LENGTH: f32 = 1e-6;

/** Works out what stays the same for as long as the action is held. */
export function holdAction(vehicle: Vehicle, arena: Arena): void {
  vehicle.forceX = zero();
  vehicle.forceY = zero();
  vehicle.torque = zero();
  switch (vehicle.actuator) {
    case VECTOR:
      vehicle.forceX = vehicle.maxThrust * vehicle.input(0);
      vehicle.torque = vehicle.maxTorque * vehicle.input(1);
      break;
    case HOLONOMIC:
      vehicle.forceX = vehicle.maxThrust * vehicle.input(0);
      vehicle.forceY = vehicle.maxThrust * vehicle.input(1);
      vehicle.torque = vehicle.maxTorque * vehicle.input(2);
      break;
    case KART: {
      const steering = vehicle.input(1) * vehicle.steeringLimit;
      const angle = clamp(steering, splat(-MAX_STEERING), splat(MAX_STEERING));
      vehicle.forceX = vehicle.maxThrust * vehicle.input(0);
      vehicle.curvature = sine(angle) / (cosine(angle) * vehicle.wheelbase);
      vehicle.braking = vehicle.input(2) * vehicle.brakeDeceleration * arena.h;
      break;
    }
    case THRUSTERS:
      for (let i = 0; i < vehicle.thrusters.length; i++) {
        const thruster = vehicle.thrusters.at(i);
        vehicle.forceX += vehicle.input(i) * thruster.forward;
        vehicle.forceY += vehicle.input(i) * thruster.sideways;
        vehicle.torque += vehicle.input(i) * thruster.torque;
      }
      break;
  }
}

/** Gravity, then each well's S·d/(‖d‖² + ε²)^(3/2), then exponential drag. */
function applyFields(body: Body, arena: Arena): void {
  let vx = body.vx;
  let vy = body.vy - arena.gravityStep;
  for (let i = 0; i < arena.wells.length; i++) {
    const well = arena.wells.at(i);
    const dx = well.x - body.x;
    const dy = well.y - body.y;
    const softened = squared(dx, dy) + well.softeningSquared;
    const pull = well.pull / (softened * sqrt(softened));
    vx += dx * pull;
    vy += dy * pull;
  }
  body.vx = where(body.active, vx * body.linearDecay, body.vx);
  body.vy = where(body.active, vy * body.linearDecay, body.vy);
  body.omega = where(body.active, body.omega * body.angularDecay, body.omega);
}

/** A bicycle model: tyres bleed off the slide, and spin relaxes towards speed × curvature. */
function driveKart(kart: Vehicle, arena: Arena): void {
  const body = kart.body;
  const speed = dot(body.cos, body.sin, body.vx, body.vy);
  const slide = cross(body.cos, body.sin, body.vx, body.vy);
  const gain = kart.forceX * body.invMass * arena.h - clamp(speed, -kart.braking, kart.braking);
  const skid = slide * kart.grip;
  body.vx = plus(body.vx, gain * body.cos + skid * body.sin, body.active);
  body.vy = plus(body.vy, gain * body.sin - skid * body.cos, body.active);
  const yawError = speed * kart.curvature - body.omega;
  body.omega = plus(body.omega, yawError * kart.yawResponse, body.active);
}

function drive(vehicle: Vehicle, arena: Arena): void {
  const body = vehicle.body;
  const x = vehicle.forceX * arena.h;
  const y = vehicle.forceY * arena.h;
  const angular = vehicle.torque * arena.h;
  body.applyImpulse(body.active, x * body.cos - y * body.sin, x * body.sin + y * body.cos, angular);
}

/**
 * One implicit Euler step of a damped spring, which is stable at any stiffness. With w the speed of
 * separation and K the inverse mass along the line:
 *
 *   J = −h·[k·(ℓ − L) + (c + h·k)·w] / [1 + h·(c + h·k)·K]
 */
function spring(tether: Tether, b: Body, lanes: Mask, arena: Arena): void {
  const a = tether.a;
  const tail = tether.isCable ? a.radius : zero();
  const dx = b.x - a.x + tail * a.cos;
  const dy = b.y - a.y + tail * a.sin;
  const distance = length(dx, dy);
  const perMetre = splat(1) / max(distance, splat(MIN_LENGTH));
  const nx = dx * perMetre;
  const ny = dy * perMetre;
  const lever = tail * cross(nx, ny, a.cos, a.sin);
  const w = dot(b.vx - a.vx, b.vy - a.vy, nx, ny) - a.omega * lever;
  const K = a.invMass + b.invMass + lever * lever * a.invInertia;
  const force = tether.stiffness * (tether.restLength - distance) - tether.implicitDamping * w;
  let impulse = force * (arena.h / (splat(1) + arena.h * tether.implicitDamping * K));
  let holds = lanes & (distance >= splat(MIN_LENGTH));
  if (tether.isCable) {
    impulse = min(impulse, zero());
  } else {
    const snaps = holds & (abs(impulse) > tether.maxImpulse);
    tether.target = where(snaps, ints(-1), tether.target);
    holds = unless(holds, snaps);
  }
  a.applyImpulse(holds, -impulse * nx, -impulse * ny, -impulse * lever);
  b.applyImpulse(holds, impulse * nx, impulse * ny, zero());
}

/** Lanes may hold different bodies, so this takes one target at a time. */
function applyTether(tether: Tether, arena: Arena): void {
  let waiting = unless(tether.a.active, below(tether.target, zero()));
  while (any(waiting)) {
    const target = greatest(tether.target & waiting);
    const lanes = waiting & equals(tether.target, ints(target));
    const b = arena.bodies.at(target);
    spring(tether, b, lanes & b.active, arena);
    waiting = unless(waiting, lanes);
  }
}

export function accelerate(arena: Arena): void {
  for (let i = 0; i < arena.bodies.length; i++) applyFields(arena.bodies.at(i), arena);
  if (arena.hasPluginActuators) callPlugins(ACTUATE, arena);
  for (let i = 0; i < arena.vehicles.length; i++) {
    const vehicle = arena.vehicles.at(i);
    if (vehicle.actuator === KART) driveKart(vehicle, arena);
    else drive(vehicle, arena);
  }
  for (let i = 0; i < arena.tethers.length; i++) {
    if (arena.tethers.at(i).isSpring) applyTether(arena.tethers.at(i), arena);
  }
}
