/** One touching pair as a constraint on velocities, for sequential impulses (Catto 2005). */
import { any, Floats, Ints, Mask, splat, where, zero } from "../../wide/lanes";
import { abs, clamp, cross, dot, max, min, sqrt } from "../../wide/math";
import { Body } from "../body";
import { Manifold, TOUCH } from "./manifold";

/** Slower approaches (m/s) do not bounce, which lets things come to rest. */
const BOUNCE_SPEED: f32 = 0.5;
/** Shapes this near (m) count as touching even when neither presses on the other. */
const RESTING_GAP: f32 = 1e-4;
/** Two points that act more alike than this count as one. */
const MIN_CONDITION: f32 = 1e-4;

/** A direction in which impulses act, at one point. */
@unmanaged
export class Row {
  /** r × direction, for each body. */
  leverA: Floats;
  leverB: Floats;
  /** The speed that a unit impulse adds, and its inverse. */
  response: Floats;
  mass: Floats;
  /** Accumulated over the passes. */
  impulse: Floats;
  gap: Floats;
  /** The least speed of separation. */
  target: Floats;
}

@unmanaged
export class Contact {
  lanes: Mask;
  nx: Floats;
  ny: Floats;
  friction: Floats;
  isResting: Mask;
  /** Where the second point is in use. */
  hasSecond: Mask;
  /** The speed that a unit impulse at one point adds at the other. */
  coupling: Floats;
  /** Identifies body b, or the wall's edge. */
  tag: Ints;
  a: Body;
  b: Body;
  first: Row;
  second: Row;
  /** Both points lie on one line, so they share their friction. */
  sliding: Row;

  /** For a wall, `b` is the ground, and `material` is `a` itself. */
  prepare(manifold: Manifold, material: Body): void {
    const a = this.a;
    const nx = manifold.nx;
    const ny = manifold.ny;
    const restitution = min(a.restitution, material.restitution);
    this.nx = nx;
    this.ny = ny;
    this.friction = sqrt(a.friction * material.friction);
    this.prepareRow(this.sliding, manifold.x1, manifold.y1, -ny, nx);
    this.prepareRow(this.first, manifold.x1, manifold.y1, nx, ny);
    const speed = this.aim(this.first, manifold.gap1, restitution);
    this.isResting =
      (manifold.gap1 < splat(-RESTING_GAP)) |
      ((manifold.gap1 <= splat(RESTING_GAP)) & (speed <= splat(BOUNCE_SPEED)));

    const first = this.first;
    const second = this.second;
    second.impulse = zero();
    this.hasSecond = manifold.hasTwoPoints ? this.lanes & (manifold.gap2 <= splat(TOUCH)) : zero();
    if (!any(this.hasSecond)) return;
    this.prepareRow(second, manifold.x2, manifold.y2, nx, ny);
    this.aim(second, manifold.gap2, restitution);
    this.coupling = this.responseBetween(first, second);
    const product = first.response * second.response;
    this.hasSecond &= this.coupling * this.coupling < product * splat(1 - MIN_CONDITION);
  }

  /** One pass. Returns the largest change of speed that it made. */
  solve(lanes: Mask): Floats {
    const normalChange = this.solveNormal(lanes);
    const row = this.sliding;
    const limit = this.friction * (this.first.impulse + this.second.impulse);
    const wanted = row.impulse - this.speed(row, -this.ny, this.nx) * row.mass;
    return max(
      normalChange,
      this.apply(row, lanes, clamp(wanted, -limit, limit), -this.ny, this.nx),
    );
  }

  /**
   * Two points are solved together, or a resting box would rock between them. Their impulses x ≥ 0
   * must leave speeds K·x − need ≥ 0, with no impulse where there is speed to spare: try both
   * points, then the second alone, then the first alone.
   */
  solveNormal(lanes: Mask): Floats {
    const first = this.first;
    const nx = this.nx;
    const ny = this.ny;
    const lack1 = first.target - this.speed(first, nx, ny);
    const alone = max(first.impulse + lack1 * first.mass, zero());
    const paired = lanes & this.hasSecond;
    if (!any(paired)) return this.apply(first, lanes, alone, nx, ny);

    const second = this.second;
    const k11 = first.response;
    const k12 = this.coupling;
    const k22 = second.response;
    const lack2 = second.target - this.speed(second, nx, ny);
    const need1 = lack1 + k11 * first.impulse + k12 * second.impulse;
    const need2 = lack2 + k12 * first.impulse + k22 * second.impulse;
    const inverse = splat(1) / (k11 * k22 - k12 * k12);
    const both1 = first.impulse + (k22 * lack1 - k12 * lack2) * inverse;
    const both2 = second.impulse + (k11 * lack2 - k12 * lack1) * inverse;
    const useBoth = (both1 >= zero()) & (both2 >= zero());
    const only2 = need2 * second.mass;
    const useSecond = (only2 > zero()) & (k12 * only2 >= need1);
    const x1 = where(useBoth, both1, max(need1 * first.mass, zero()) & ~useSecond);
    const x2 = where(useBoth, both2, only2 & useSecond);
    const change = this.apply(first, lanes, where(paired, x1, alone), nx, ny);
    return max(change, this.apply(second, paired, x2, nx, ny));
  }

  /** Whether the shapes really met, and did not just come near. */
  get touched(): Mask {
    return this.lanes & (this.isResting | (this.first.impulse + this.second.impulse > zero()));
  }

  private prepareRow(row: Row, x: Floats, y: Floats, dx: Floats, dy: Floats): void {
    const a = this.a;
    const b = this.b;
    // A circle's normal passes through its centre; rounding must not give it a lever.
    const isSliding = row === this.sliding;
    row.leverA = isSliding || a.isPolygon ? cross(x, y, dx, dy) : zero();
    row.leverB =
      isSliding || b.isPolygon ? cross(x + (a.x - b.x), y + (a.y - b.y), dx, dy) : zero();
    row.response = this.responseBetween(row, row);
    row.mass = splat(1) / row.response;
    row.impulse = zero();
  }

  private responseBetween(one: Row, other: Row): Floats {
    const turnA = one.leverA * other.leverA * this.a.invInertia;
    const turnB = one.leverB * other.leverB * this.b.invInertia;
    return this.a.invMass + this.b.invMass + turnA + turnB;
  }

  /** A point that is about to hit hard bounces; any other may just close its gap. */
  private aim(row: Row, gap: Floats, restitution: Floats): Floats {
    const speed = this.speed(row, this.nx, this.ny);
    const closing = -max(gap, zero()) / max(this.a.left, this.b.left);
    row.gap = gap;
    row.target = where(speed < min(closing, splat(-BOUNCE_SPEED)), -restitution * speed, closing);
    return speed;
  }

  /** Of a relative to b, at the row's point, along (dx, dy). */
  private speed(row: Row, dx: Floats, dy: Floats): Floats {
    const a = this.a;
    const b = this.b;
    return dot(a.vx - b.vx, a.vy - b.vy, dx, dy) + (a.omega * row.leverA - b.omega * row.leverB);
  }

  /** Raises the row's impulse to `total`, and returns the size of the change of speed. */
  private apply(row: Row, lanes: Mask, total: Floats, dx: Floats, dy: Floats): Floats {
    const change = (total - row.impulse) & lanes;
    row.impulse = where(lanes, total, row.impulse);
    this.a.kick(lanes, change * dx, change * dy, change * row.leverA);
    this.b.kick(lanes, -change * dx, -change * dy, -change * row.leverB);
    return (abs(change) * row.response) & lanes;
  }
}
