/** One step of one vehicle: the force and torque that its wheels and the air put on the chassis. */
import { atan, clamp } from "../../../core/math.js";
import {
  add,
  addScaled,
  cross,
  dot,
  inverse,
  length,
  rotate,
  scale,
  type Vec3,
  ZERO,
} from "../vector.js";
import type { World } from "../world/world.js";
import { addBrake, addClutch, addDifferentials, preventLocking } from "./couplings.js";
import { ANGULAR, Driveline, ENGINE, inner, type Row, SIZE, WHEEL } from "./driveline.js";
import { operate } from "./driver.js";
import { type Derived, derive, RPM, type VehicleSpec, type VehicleState } from "./model.js";
import { type Chassis, type Footing, suspend } from "./suspension.js";
import { Tyre } from "./tyres.js";

const AIR_DENSITY = 1.2;
/** The tyres are linearised again while a rate changes by more than this share, so many times at most. */
const CONSISTENT = 0.1;
const MAX_PASSES = 3;
/** The share of its grip that a wheel has lost just before it comes off. */
const BENT_WHEEL = 0.5;

export interface Wrench {
  readonly force: Vec3;
  readonly torque: Vec3;
}

/** A tyre on the ground. Its sliding velocity each way is jacobian·u − ground. */
interface Patch {
  readonly wheel: number;
  readonly footing: Footing;
  readonly tyre: Tyre;
  readonly along: Float64Array;
  readonly across: Float64Array;
  readonly groundAlong: number;
  readonly groundAcross: number;
}

const line = new Driveline();
const jacobians = Array.from({ length: 8 }, () => new Float64Array(SIZE));

function jacobianOf(slot: number, arm: Vec3, direction: Vec3): Float64Array {
  const [jacobian, moment] = [jacobians[slot], cross(arm, direction)];
  for (let axis = 0; axis < 3; axis++) {
    jacobian[axis] = direction[axis];
    jacobian[ANGULAR + axis] = moment[axis];
  }
  return jacobian;
}

function patchOf(
  spec: VehicleSpec,
  derived: Derived,
  state: VehicleState,
  footing: Footing,
  wheel: number,
): Patch {
  const { arm, forward, left, groundVelocity, surface } = footing;
  const { axle } = derived.corners[wheel];
  const grip = axle.grip * surface.grip * (1 - BENT_WHEEL * state.wear.wheels[wheel]);
  const along = jacobianOf(2 * wheel, arm, forward);
  along[WHEEL + wheel] = -axle.radius;
  return {
    wheel,
    footing,
    tyre: new Tyre(spec.tyres, derived, state.wheels[wheel].load, grip),
    along,
    across: jacobianOf(2 * wheel + 1, arm, left),
    groundAlong: dot(groundVelocity, forward),
    groundAcross: dot(groundVelocity, left),
  };
}

const slidingAlong = (patch: Patch): number =>
  inner(patch.along, line.velocities) - patch.groundAlong;
const slidingAcross = (patch: Patch): number =>
  inner(patch.across, line.velocities) - patch.groundAcross;
const rollingSpeed = (patch: Patch): number =>
  slidingAlong(patch) - patch.along[WHEEL + patch.wheel] * line.velocities[WHEEL + patch.wheel];

/** Returns the greatest change. */
function linearise(patches: readonly Patch[]): number {
  let most = 0;
  for (const patch of patches)
    most = Math.max(
      most,
      patch.tyre.linearise(rollingSpeed(patch), slidingAlong(patch), slidingAcross(patch)),
    );
  return most;
}

/** All but the tyres' friction and gravity. */
function supportOf(
  { aero }: VehicleSpec,
  state: VehicleState,
  velocity: Vec3,
  patches: readonly Patch[],
): Wrench {
  const downforce = (AIR_DENSITY / 2) * aero.downforce_area * velocity[2] * velocity[2];
  let force = addScaled(
    [0, -downforce, 0],
    velocity,
    (-AIR_DENSITY / 2) * aero.drag_area * length(velocity),
  );
  let torque = ZERO;
  for (const { footing, wheel } of patches) {
    const push = scale(footing.normal, state.wheels[wheel].load);
    force = add(force, push);
    torque = add(torque, cross(footing.arm, push));
  }
  return { force, torque };
}

function loadLine(
  spec: VehicleSpec,
  { inertia, corners }: Derived,
  state: VehicleState,
  chassis: Chassis,
): void {
  const { masses, velocities, momenta } = line;
  for (let axis = 0; axis < 3; axis++) {
    masses[axis] = spec.mass;
    masses[ANGULAR + axis] = inertia[axis];
    velocities[axis] = chassis.velocity[axis];
    velocities[ANGULAR + axis] = chassis.spin[axis];
  }
  for (let wheel = 0; wheel < 4; wheel++) {
    masses[WHEEL + wheel] = corners[wheel].axle.inertia;
    velocities[WHEEL + wheel] = state.wheels[wheel].spin;
  }
  masses[ENGINE] = spec.engine.inertia;
  velocities[ENGINE] = state.engineSpeed;
  for (let i = 0; i < SIZE; i++) momenta[i] = masses[i] * velocities[i];
  line.clearRows();
}

/** With rolling resistance. Returns those that ABS watches. */
function addBrakes(
  spec: VehicleSpec,
  derived: Derived,
  state: VehicleState,
  patches: readonly Patch[],
  dt: number,
): Row[] {
  const watched: Row[] = [];
  for (const [wheel, { axle }] of derived.corners.entries()) {
    const patch = patches.find((candidate) => candidate.wheel === wheel);
    const resistance =
      (patch?.footing.surface.rolling_resistance ?? 0) * state.wheels[wheel].load * axle.radius;
    const [foot, hand] = [
      state.pedals.brake * axle.brake_torque,
      state.input.handbrake * axle.handbrake_torque,
    ];
    const row = addBrake(line, wheel, dt * (resistance + foot + hand));
    if (!patch || !spec.controls.abs || foot === 0 || hand > 0) continue;
    const rolling = {
      jacobian: patch.along,
      ground: patch.groundAlong,
      speed: rollingSpeed(patch),
      radius: axle.radius,
    };
    if (preventLocking(row, rolling, spec.tyres.peak_slip)) watched.push(row);
  }
  return watched;
}

function solve(patches: readonly Patch[], dt: number): void {
  linearise(patches);
  for (let pass = 1; ; pass++) {
    line.clearDampers();
    for (const { tyre, along, across, groundAlong, groundAcross } of patches) {
      line.addDamper(along, dt * tyre.rateAlong, groundAlong);
      line.addDamper(across, dt * tyre.rateAcross, groundAcross);
    }
    line.solve();
    if (pass === MAX_PASSES || linearise(patches) < CONSISTENT) return;
  }
}

function frictionOf(patch: Patch): Vec3 {
  const { tyre, footing } = patch;
  const [along, across] = [
    -tyre.rateAlong * slidingAlong(patch),
    -tyre.rateAcross * slidingAcross(patch),
  ];
  const limit = tyre.limit(along, across);
  return addScaled(scale(footing.forward, limit * along), footing.left, limit * across);
}

function keepSpins(
  { engine }: VehicleSpec,
  state: VehicleState,
  patches: readonly Patch[],
  dt: number,
): void {
  state.engineSpeed = Math.max(line.velocities[ENGINE], engine.idle_rpm * RPM);
  for (const [index, wheel] of state.wheels.entries()) {
    const tyre = patches.find((patch) => patch.wheel === index)?.tyre;
    wheel.spin = line.velocities[WHEEL + index];
    wheel.roll = (wheel.roll + wheel.spin * dt) % (2 * Math.PI);
    wheel.slipRatio = tyre?.slipRatio ?? 0;
    wheel.slipAngle = tyre ? atan(tyre.slipAngle) : 0;
    wheel.skid = tyre ? clamp((tyre.strain - 1) / 2, 0, 1) : 0;
  }
}

/** In the world's axes, about the centre of mass. */
export function driveStep(world: World, spec: VehicleSpec, state: VehicleState): Wrench {
  const { dt, core } = world;
  const { bodies } = core.engine;
  const derived = derive(spec);
  const pose = bodies.pose(spec.body);
  const back = inverse(pose.rotation);
  const velocity = rotate(back, bodies.read("velocity", spec.body));
  const chassis = { pose, velocity, spin: rotate(back, bodies.read("angularVelocity", spec.body)) };

  const power = operate(spec, derived, state, velocity[2], dt);
  const patches: Patch[] = [];
  for (const [wheel, footing] of suspend(world, spec, derived, state, chassis).entries()) {
    if (footing) patches.push(patchOf(spec, derived, state, footing, wheel));
  }
  let { force, torque } = supportOf(spec, state, velocity, patches);

  loadLine(spec, derived, state, chassis);
  const withWeight = addScaled(force, rotate(back, core.settings.gravity), spec.mass);
  for (let axis = 0; axis < 3; axis++) {
    line.momenta[axis] += dt * withWeight[axis];
    line.momenta[ANGULAR + axis] += dt * torque[axis];
  }
  line.momenta[ENGINE] += dt * power.torque;
  const clutch =
    power.clutch > 0 ? addClutch(line, spec, derived, state.gear, dt * power.clutch) : undefined;
  addDifferentials(line, spec, state, dt);
  const watched = addBrakes(spec, derived, state, patches, dt);
  solve(patches, dt);

  for (const patch of patches) {
    const friction = frictionOf(patch);
    const { arm, normal, carrier, point } = patch.footing;
    force = add(force, friction);
    torque = add(torque, cross(arm, friction));
    if (!carrier) continue;
    const push = rotate(pose.rotation, addScaled(friction, normal, state.wheels[patch.wheel].load));
    bodies.pushAt("impulse", carrier.body, scale(push, -dt * carrier.share), point);
  }
  keepSpins(spec, state, patches, dt);
  state.clutchTorque = (clutch?.impulse ?? 0) / dt;
  state.absActive = watched.some(({ impulse, low, high }) => Math.abs(impulse) < high - low);
  return { force: rotate(pose.rotation, force), torque: rotate(pose.rotation, torque) };
}
