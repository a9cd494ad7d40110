/** One step of one vehicle: the force and torque that its wheels and the air put on the chassis. */
import { atan, clamp } from "../../../core/math.js";
import type { Wrench } from "../rapier/joint-impulses.js";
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
import { applyControls } from "./driver.js";
import {
  type Derived,
  derive,
  RPM,
  type VehicleSpec,
  type VehicleState,
  type Wheel,
} from "./model.js";
import { type Chassis, type GroundContact, suspend } from "./suspension.js";
import { retention, Tyre } from "./tyres.js";

const AIR_DENSITY = 1.2;
/** The tyres are linearised again until no damping rate changes by more than this share. */
const CONVERGED = 0.1;
const MAX_PASSES = 3;
/** The share of its grip that a wheel has lost just before it comes off. */
const BENT_WHEEL = 0.5;

/** A tyre on the ground. Its sliding velocity each way is jacobian·u − ground. */
interface Patch {
  readonly wheel: number;
  readonly contact: GroundContact;
  readonly tyre: Tyre;
  readonly along: Float64Array;
  readonly across: Float64Array;
  readonly groundAlong: number;
  readonly groundAcross: number;
  /** The force that it has kept from the last step, N. */
  readonly heldAlong: number;
  readonly heldAcross: number;
}

const driveline = new Driveline();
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
  contact: GroundContact,
  wheel: number,
): Patch {
  const { arm, forward, left, groundVelocity, surface } = contact;
  const { axle } = derived.corners[wheel];
  const grip = axle.grip * surface.grip * (1 - BENT_WHEEL * state.wear.wheels[wheel]);
  const along = jacobianOf(2 * wheel, arm, forward);
  along[WHEEL + wheel] = -axle.radius;
  const { load, held } = state.wheels[wheel];
  const tyre = new Tyre(spec.tyres, derived, load, grip);
  const limit = held ? tyre.limit(...held) : 0;
  return {
    wheel,
    contact,
    tyre,
    along,
    across: jacobianOf(2 * wheel + 1, arm, left),
    groundAlong: dot(groundVelocity, forward),
    groundAcross: dot(groundVelocity, left),
    heldAlong: held ? limit * held[0] : 0,
    heldAcross: held ? limit * held[1] : 0,
  };
}

const slidingAlong = (patch: Patch): number =>
  inner(patch.along, driveline.velocities) - patch.groundAlong;
const slidingAcross = (patch: Patch): number =>
  inner(patch.across, driveline.velocities) - patch.groundAcross;
const rollingSpeed = (patch: Patch): number =>
  slidingAlong(patch) -
  patch.along[WHEEL + patch.wheel] * driveline.velocities[WHEEL + patch.wheel];

/** Returns the greatest share by which a tyre's damping rates changed. */
function linearise(patches: readonly Patch[]): number {
  let most = 0;
  for (const patch of patches) {
    const change = patch.tyre.linearise(
      rollingSpeed(patch),
      slidingAlong(patch),
      slidingAcross(patch),
    );
    most = Math.max(most, change);
  }
  return most;
}

/** The suspension, drag and downforce: everything but the tyres' friction and gravity. */
function normalAndAirForces(
  { aero }: VehicleSpec,
  state: VehicleState,
  velocity: Vec3,
  patches: readonly Patch[],
): Wrench {
  const downforce = (AIR_DENSITY / 2) * aero.downforce_area * velocity[2] * velocity[2];
  const drag = (-AIR_DENSITY / 2) * aero.drag_area * length(velocity);
  let force = addScaled([0, -downforce, 0], velocity, drag);
  let torque = ZERO;
  for (const { contact, wheel } of patches) {
    const push = scale(contact.normal, state.wheels[wheel].load);
    force = add(force, push);
    torque = add(torque, cross(contact.arm, push));
  }
  return { force, torque };
}

function setUpDriveline(
  spec: VehicleSpec,
  { inertia, corners }: Derived,
  state: VehicleState,
  chassis: Chassis,
): void {
  const { masses, velocities, momenta } = driveline;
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
  driveline.clearRows();
}

/** A row for each wheel's brakes and rolling resistance. Returns the rows that ABS limits. */
function addBrakes(
  spec: VehicleSpec,
  derived: Derived,
  state: VehicleState,
  patches: readonly Patch[],
  dt: number,
): Row[] {
  const absRows: Row[] = [];
  for (const [wheel, { axle }] of derived.corners.entries()) {
    const patch = patches.find((candidate) => candidate.wheel === wheel);
    const resistance =
      (patch?.contact.surface.rolling_resistance ?? 0) * state.wheels[wheel].load * axle.radius;
    const foot = state.pedals.brake * axle.brake_torque;
    const hand = state.input.handbrake * axle.handbrake_torque;
    const row = addBrake(driveline, wheel, dt * (resistance + foot + hand));
    // The brake starts from what the tyre holds. Started from 0, it would not quite stop the wheel.
    if (patch) row.impulse = clamp(dt * patch.heldAlong * axle.radius, row.low, row.high);
    if (!patch || !spec.controls.abs || foot === 0 || hand > 0) continue;
    const rolling = {
      jacobian: patch.along,
      ground: patch.groundAlong,
      speed: rollingSpeed(patch),
      radius: axle.radius,
    };
    if (preventLocking(row, rolling, spec.tyres.peak_slip)) absRows.push(row);
  }
  return absRows;
}

function solve(patches: readonly Patch[], dt: number): void {
  linearise(patches);
  for (let pass = 1; ; pass++) {
    driveline.clearDampers();
    for (const patch of patches) {
      const { tyre, along, across } = patch;
      driveline.addDamper(along, dt * tyre.rateAlong, patch.groundAlong, dt * patch.heldAlong);
      driveline.addDamper(across, dt * tyre.rateAcross, patch.groundAcross, dt * patch.heldAcross);
    }
    driveline.solve();
    if (pass === MAX_PASSES || linearise(patches) < CONVERGED) return;
  }
}

/** Also notes in `wheel` how much of this force its tyre keeps. */
function frictionOf(patch: Patch, wheel: Wheel): Vec3 {
  const { tyre, contact } = patch;
  const [slipAlong, slipAcross] = [slidingAlong(patch), slidingAcross(patch)];
  const along = patch.heldAlong - tyre.rateAlong * slipAlong;
  const across = patch.heldAcross - tyre.rateAcross * slipAcross;
  const limit = tyre.limit(along, across);
  const kept = limit * retention(length([rollingSpeed(patch), slipAlong, slipAcross]));
  if (kept > 0) wheel.held = [kept * along, kept * across];
  return addScaled(scale(contact.forward, limit * along), contact.left, limit * across);
}

function storeWheelMotion(
  { engine }: VehicleSpec,
  state: VehicleState,
  patches: readonly Patch[],
  dt: number,
): void {
  state.engineSpeed = Math.max(driveline.velocities[ENGINE], engine.idle_rpm * RPM);
  for (const [index, wheel] of state.wheels.entries()) {
    const tyre = patches.find((patch) => patch.wheel === index)?.tyre;
    wheel.spin = driveline.velocities[WHEEL + index];
    wheel.roll = (wheel.roll + wheel.spin * dt) % (2 * Math.PI);
    wheel.slipRatio = tyre?.slipRatio ?? 0;
    wheel.slipAngle = tyre ? atan(tyre.slipAngle) : 0;
    wheel.skid = tyre ? clamp((tyre.combinedSlip - 1) / 2, 0, 1) : 0;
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

  const power = applyControls(spec, derived, state, velocity[2], dt);
  const patches: Patch[] = [];
  for (const [wheel, contact] of suspend(world, spec, derived, state, chassis).entries()) {
    if (contact) patches.push(patchOf(spec, derived, state, contact, wheel));
  }
  let { force, torque } = normalAndAirForces(spec, state, velocity, patches);

  setUpDriveline(spec, derived, state, chassis);
  const withWeight = addScaled(force, rotate(back, core.settings.gravity), spec.mass);
  for (let axis = 0; axis < 3; axis++) {
    driveline.momenta[axis] += dt * withWeight[axis];
    driveline.momenta[ANGULAR + axis] += dt * torque[axis];
  }
  driveline.momenta[ENGINE] += dt * power.torque;
  const clutch =
    power.clutch > 0
      ? addClutch(driveline, spec, derived, state.gear, dt * power.clutch)
      : undefined;
  addDifferentials(driveline, spec, state, dt);
  const absRows = addBrakes(spec, derived, state, patches, dt);
  solve(patches, dt);

  for (const wheel of state.wheels) wheel.held &&= undefined;
  for (const patch of patches) {
    const friction = frictionOf(patch, state.wheels[patch.wheel]);
    const { arm, normal, carrier, point } = patch.contact;
    force = add(force, friction);
    torque = add(torque, cross(arm, friction));
    if (!carrier) continue;
    const push = rotate(pose.rotation, addScaled(friction, normal, state.wheels[patch.wheel].load));
    bodies.pushAt("impulse", carrier.body, scale(push, -dt * carrier.share), point);
  }
  storeWheelMotion(spec, state, patches, dt);
  state.clutchTorque = (clutch?.impulse ?? 0) / dt;
  state.absActive = absRows.some(({ impulse, low, high }) => Math.abs(impulse) < high - low);
  return { force: rotate(pose.rotation, force), torque: rotate(pose.rotation, torque) };
}
