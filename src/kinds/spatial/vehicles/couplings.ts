/** The clutch, the brakes and the differentials, as constraints (rows) of the driveline. */
import { type Driveline, ENGINE, type Row, WHEEL } from "./driveline.js";
import { ratioOf } from "./driver.js";
import type { Derived, VehicleState } from "./model.js";
import type { Axle, Design } from "./schema.js";

/** Slower than this, ABS lets the wheels stop, m/s. */
const ABS_SPEED = 1.5;

/** Ties the engine to the wheels and splits its torque among them, as open differentials do. */
export function addClutch(
  driveline: Driveline,
  design: Design,
  { corners }: Derived,
  gear: number,
  most: number,
): Row {
  const row = driveline.addRow(-most, most);
  const ratio = ratioOf(design, gear);
  row.jacobian[ENGINE] = row.direction[ENGINE] = -1;
  for (const [index, { share }] of corners.entries()) {
    row.jacobian[WHEEL + index] = ratio * share;
    row.direction[WHEEL + index] = ratio * share * design.gearbox.efficiency;
  }
  return row;
}

export function addDifferentials(
  driveline: Driveline,
  design: Design,
  state: VehicleState,
  dt: number,
): void {
  const { drive, front, rear } = design;
  const input = Math.abs(state.clutchTorque * ratioOf(design, state.gear));
  const add = (kind: Axle["differential"], share: number, weights: readonly number[]): void => {
    if (kind === "open") return;
    const most =
      kind === "locked" ? Infinity : (dt * (drive.preload + drive.locking * share * input)) / 2;
    const row = driveline.addRow(-most, most);
    row.jacobian.set(weights, WHEEL);
    row.direction.set(weights, WHEEL);
  };
  add(front.differential, drive.front_share, [1, -1, 0, 0]);
  add(rear.differential, 1 - drive.front_share, [0, 0, 1, -1]);
  if (drive.front_share > 0 && drive.front_share < 1)
    add(drive.differential, 1, [0.5, 0.5, -0.5, -0.5]);
}

/** `most` is an angular impulse. */
export function addBrake(driveline: Driveline, wheel: number, most: number): Row {
  const row = driveline.addRow(-most, most);
  row.jacobian[WHEEL + wheel] = row.direction[WHEEL + wheel] = 1;
  return row;
}

/** What ABS knows of a wheel: how its tyre's sliding follows from the velocities, and how it moves now. */
export interface Rolling {
  readonly jacobian: Float64Array;
  readonly ground: number;
  readonly speed: number;
  readonly radius: number;
}

/** Makes a brake slow its wheel to the tyre's peak slip and no further. False at speeds too low for ABS. */
export function preventLocking(row: Row, rolling: Rolling, peakSlip: number): boolean {
  const { jacobian, ground, speed, radius } = rolling;
  if (Math.abs(speed) < ABS_SPEED) return false;
  // ω − (1 − slip)·(speed over the ground)/r = 0.
  const factor = -(1 - peakSlip) / radius;
  for (let i = 0; i < WHEEL; i++) row.jacobian[i] = factor * jacobian[i];
  row.target = factor * ground;
  if (speed > 0) row.high = 0;
  else row.low = 0;
  return true;
}
