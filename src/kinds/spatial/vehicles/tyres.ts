/**
 * Pacejka's magic formula (Bakker, Nyborg and Pacejka, 1987) for combined slip. Slip along and across
 * the wheel are each measured against their peak; the length ρ of that pair gives the share of the
 * grip in use, and its direction that of the force, which so stays on an ellipse.
 */
import { atan, clamp, hypot, sin } from "../../../core/math.js";
import type { Derived } from "./model.js";
import type { Design } from "./schema.js";

/** Slip is a ratio to the rolling speed, but to no less than this, m/s. It bounds the creep at rest. */
const LEAST_SPEED = 0.1;

/** One tyre in one step. Its force is −rate × sliding velocity, along and across the wheel. */
export class Tyre {
  rateAlong = 0;
  rateAcross = 0;
  slipRatio = 0;
  slipAngle = 0;
  /** ρ: 1 at the peak. */
  strain = 0;
  private readonly mostAlong: number;
  private readonly mostAcross: number;

  /** `grip` is the factor of its axle, its wear and the ground. */
  constructor(
    private readonly design: Design["tyres"],
    private readonly derived: Derived,
    load: number,
    grip: number,
  ) {
    const sensitivity = clamp(1 - design.load_sensitivity * (load / derived.restLoad - 1), 0.3, 2);
    this.mostAlong = load * grip * sensitivity * design.grip;
    this.mostAcross = load * grip * sensitivity * design.lateral_grip;
  }

  /** Takes the secant of the curve at these sliding velocities. Returns by what share the rates changed. */
  linearise(rolling: number, along: number, across: number): number {
    const { peak_slip, peak_angle, shape, curvature } = this.design;
    const speed = Math.max(Math.abs(rolling), LEAST_SPEED);
    this.slipRatio = -along / speed;
    this.slipAngle = across / speed;
    this.strain = Math.max(1e-6, hypot(this.slipRatio / peak_slip, this.slipAngle / peak_angle));
    const x = this.derived.stiffness * this.strain;
    const secant =
      sin(shape * atan(curvature === 0 ? x : x - curvature * (x - atan(x)))) /
      (this.strain * speed);
    const before = this.rateAlong + this.rateAcross;
    this.rateAlong = (secant * this.mostAlong) / peak_slip;
    this.rateAcross = (secant * this.mostAcross) / peak_angle;
    return Math.abs(this.rateAlong + this.rateAcross - before) / (before || 1);
  }

  /** The factor that brings a force back into the friction ellipse. */
  limit(along: number, across: number): number {
    return 1 / Math.max(1, hypot(along / this.mostAlong || 0, across / this.mostAcross || 0));
  }
}
