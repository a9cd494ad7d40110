/**
 * Pacejka's magic formula (Bakker, Nyborg and Pacejka, 1987) for combined slip. Slip along and across
 * the wheel are each measured against their peak; the length ρ of that pair gives the share of the
 * grip in use, and its direction that of the force, which so stays on an ellipse.
 *
 * That force needs slip, so by itself it would let a parked vehicle creep. A standing tyre therefore
 * keeps the force of its last step, and slip only adds to it. Summed over the steps, that is a stiff
 * spring: the tread bends by a fraction of a millimetre, and then stays where it is.
 */
import { atan, clamp, hypot, sin } from "../../../core/math.js";
import type { Derived } from "./model.js";
import type { Design } from "./schema.js";

/** Slip is sliding speed ÷ rolling speed, with the latter at least this, m/s. */
const LEAST_SPEED = 0.1;

/** The share of its force that a tyre keeps for the next step. Rolling or sliding relaxes the tread. */
export const retention = (speed: number): number => Math.max(0, 1 - speed / LEAST_SPEED);

/** One tyre in one step. Its force is what it holds − rate × sliding velocity, along and across the wheel. */
export class Tyre {
  rateAlong = 0;
  rateAcross = 0;
  slipRatio = 0;
  slipAngle = 0;
  /** ρ, which is 1 at the peak of the force. */
  combinedSlip = 0;
  private readonly peakAlong: number;
  private readonly peakAcross: number;

  /** `grip` is the factor of its axle, its wear and the ground. */
  constructor(
    private readonly design: Design["tyres"],
    private readonly derived: Derived,
    load: number,
    grip: number,
  ) {
    const sensitivity = clamp(1 - design.load_sensitivity * (load / derived.restLoad - 1), 0.3, 2);
    this.peakAlong = load * grip * sensitivity * design.grip;
    this.peakAcross = load * grip * sensitivity * design.lateral_grip;
  }

  /** Takes the secant of the curve at these sliding velocities. Returns by what share the rates changed. */
  linearise(rolling: number, along: number, across: number): number {
    const { peak_slip, peak_angle, shape, curvature } = this.design;
    const speed = Math.max(Math.abs(rolling), LEAST_SPEED);
    this.slipRatio = -along / speed;
    this.slipAngle = across / speed;
    this.combinedSlip = Math.max(
      1e-6,
      hypot(this.slipRatio / peak_slip, this.slipAngle / peak_angle),
    );
    const x = this.derived.stiffness * this.combinedSlip;
    const secant =
      sin(shape * atan(curvature === 0 ? x : x - curvature * (x - atan(x)))) /
      (this.combinedSlip * speed);
    const before = this.rateAlong + this.rateAcross;
    this.rateAlong = (secant * this.peakAlong) / peak_slip;
    this.rateAcross = (secant * this.peakAcross) / peak_angle;
    return Math.abs(this.rateAlong + this.rateAcross - before) / (before || 1);
  }

  /** The factor that brings a force back into the friction ellipse. */
  limit(along: number, across: number): number {
    return 1 / Math.max(1, hypot(along / this.peakAlong || 0, across / this.peakAcross || 0));
  }
}
