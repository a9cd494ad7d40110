/**
 * One touching pair as a constraint on velocities, for sequential impulses (Catto 2005). Its one or
 * two points and their friction are solved together, so a lone contact needs a single pass.
 */
import { any, FAR, Floats, Ints, Mask, splat, where, zero } from "../../wide/lanes";
import { abs, clamp, cross, dot, max, min, sqrt } from "../../wide/math";
import { Body } from "../body";
import { Manifold, TOUCH } from "./manifold";
import { Row, share, turning } from "./row";

/** Slower approaches (m/s) do not bounce, which lets things come to rest. */
const BOUNCE_SPEED: f32 = 0.5;
/** Shapes this near (m) count as touching even when neither presses on the other. */
const RESTING_GAP: f32 = 1e-4;
/** Rows that act more alike than this cannot be told apart in float32. */
const MIN_CONDITION: f32 = 1e-4;
/** A contact needs no further pass while its bodies' speeds change by less than this (m/s). */
const CONVERGED: f32 = 2e-5;
/** Where friction adds load faster than it uses it up, the contact jams: its limit all but goes. */
const JAMMED: f32 = 1e-3;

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
  /** It is solved for as long as its bodies' `stir` adds up to no more than this. */
  solvedUntil: Floats;
  /** Identifies body b, or the wall's edge. */
  tag: Ints;
  a: Body;
  /** For a wall, the ground. */
  b: Body;
  isWall: bool;
  first: Row;
  second: Row;
  /** Both points lie on one line, so they share their friction. */
  sliding: Row;

  prepare(manifold: Manifold): void {
    const a = this.a;
    const material = this.isWall ? a : this.b;
    const nx = manifold.nx;
    const ny = manifold.ny;
    const restitution = min(a.restitution, material.restitution);
    this.nx = nx;
    this.ny = ny;
    this.friction = sqrt(a.friction * material.friction);
    this.place(this.sliding, manifold.x1, manifold.y1, -ny, nx);
    this.place(this.first, manifold.x1, manifold.y1, nx, ny);
    const speed = this.aim(this.first, manifold.gap1, restitution);
    this.isResting =
      (manifold.gap1 < splat(-RESTING_GAP)) |
      ((manifold.gap1 <= splat(RESTING_GAP)) & (speed <= splat(BOUNCE_SPEED)));
    this.hasSecond = manifold.hasTwoPoints ? this.lanes & (manifold.gap2 <= splat(TOUCH)) : zero();
    if (any(this.hasSecond)) {
      this.place(this.second, manifold.x2, manifold.y2, nx, ny);
      this.aim(this.second, manifold.gap2, restitution);
    }
    this.weigh(~zero(), ~zero());
    this.restart();
  }

  restart(): void {
    this.first.impulse = zero();
    this.second.impulse = zero();
    this.sliding.impulse = zero();
    this.solvedUntil = splat(-FAR);
  }

  /** Works out the responses. Outside its mask, a body counts as immovable. */
  weigh(movesA: Mask, movesB: Mask): void {
    const first = this.first;
    const second = this.second;
    const turnA = this.a.invInertia & movesA;
    const turnB = this.b.invInertia & movesB;
    const invMass = (this.a.invMass & movesA) + (this.b.invMass & movesB);
    this.sliding.response = invMass + turning(this.sliding, this.sliding, turnA, turnB);
    this.weighRow(first, invMass, turnA, turnB);
    if (!any(this.hasSecond)) return;
    this.weighRow(second, invMass, turnA, turnB);
    this.coupling = invMass + turning(first, second, turnA, turnB);
  }

  get isUnsolved(): Mask {
    return this.lanes & (this.a.stir + this.b.stir > this.solvedUntil);
  }

  get isLoaded(): Mask {
    return this.lanes & (this.first.impulse + this.second.impulse > zero());
  }

  get bounces(): Mask {
    return (this.first.target > zero()) | (this.hasSecond & (this.second.target > zero()));
  }

  /** Whether the shapes really met, and did not just come near. */
  get touched(): Mask {
    return (this.lanes & this.isResting) | this.isLoaded;
  }

  /**
   * Finds the normal impulse x and the friction f afresh. `need` is the speed that the point lacks
   * without them, and `slip` how fast it would slide. To hold the point, x = load − lean·f.
   */
  solve(movesA: Mask, movesB: Mask): void {
    const first = this.first;
    const sliding = this.sliding;
    const lanes = movesA | movesB;
    const need = this.need(first);
    const slip =
      this.speed(sliding, -this.ny, this.nx) -
      (first.drag * first.impulse + sliding.response * sliding.impulse);
    const load = max(need * first.mass, zero());
    const lean = first.drag * first.mass;
    let friction = this.rub(slip + first.drag * load, load, lean, first.drag * lean);
    let normal = max(load - lean * friction, zero());

    let doubt = zero();
    const paired = any(lanes & this.hasSecond) ? lanes & this.areDistinct() : zero();
    if (any(paired)) {
      doubt = this.solveBoth(need, slip) & paired;
      friction = where(paired, sliding.trial, friction);
      normal = where(paired, first.trial, normal);
      this.apply(this.second, this.second.trial, sliding.impulse, paired & movesA, paired & movesB);
    }
    this.apply(first, normal, friction, movesA, movesB);
    const until = this.a.stir + this.b.stir + (splat(CONVERGED) - doubt);
    this.solvedUntil = where(lanes, until, this.solvedUntil);
  }

  /** Raises a point's impulse and the friction to these totals. */
  private apply(row: Row, normal: Floats, friction: Floats, movesA: Mask, movesB: Mask): void {
    const sliding = this.sliding;
    const lanes = movesA | movesB;
    const push = normal - row.impulse;
    const rub = friction - sliding.impulse;
    row.impulse = where(lanes, normal, row.impulse);
    sliding.impulse = where(lanes, friction, sliding.impulse);
    const x = push * this.nx - rub * this.ny;
    const y = push * this.ny + rub * this.nx;
    const change = (abs(push) * row.response + abs(rub) * sliding.response) & lanes;
    this.a.kick(movesA, x, y, push * row.leverA + rub * sliding.leverA);
    this.a.stir += change;
    if (this.isWall) return;
    this.b.kick(movesB, -x, -y, -(push * row.leverB + rub * sliding.leverB));
    this.b.stir += change;
  }

  /**
   * The friction that stops the slip, within |f| ≤ μ·(load − lean·f). `held` is the part of the
   * sliding response that the normal impulses take back.
   */
  private rub(slip: Floats, load: Floats, lean: Floats, held: Floats): Floats {
    const mu = this.friction;
    const response = this.sliding.response;
    const mass = splat(-1) / max(response - held, response * splat(MIN_CONDITION));
    const low = mu / min(mu * lean - splat(1), splat(-JAMMED));
    const high = mu / max(mu * lean + splat(1), splat(JAMMED));
    return clamp(slip * mass, load * low, load * high);
  }

  /**
   * The same for two points, into each row's `trial`. It takes it that friction will not change
   * which points bear load, and returns by how much (m/s) that was wrong.
   */
  private solveBoth(needAlone: Floats, slipAlone: Floats): Floats {
    const first = this.first;
    const second = this.second;
    const before = this.sliding.impulse;
    const need1 = needAlone + this.coupling * second.impulse;
    const need2 = this.need(second) + this.coupling * first.impulse;
    share(first, second, this.coupling, need1 - first.drag * before, need2 - second.drag * before);

    const bears1 = first.trial > zero();
    const bears2 = second.trial > zero();
    const ratio = (this.coupling * first.mass) & bears1;
    const lean2 =
      ((second.drag - ratio * first.drag) / (second.response - ratio * this.coupling)) & bears2;
    const lean1 = (first.drag * first.mass - ratio * lean2) & bears1;
    const load1 = first.trial + lean1 * before;
    const load2 = second.trial + lean2 * before;
    const slip = slipAlone + first.drag * load1 + second.drag * (load2 - second.impulse);
    const held = first.drag * lean1 + second.drag * lean2;
    const friction = this.rub(slip, max(load1 + load2, zero()), lean1 + lean2, held);

    this.sliding.trial = friction;
    share(
      first,
      second,
      this.coupling,
      need1 - first.drag * friction,
      need2 - second.drag * friction,
    );
    const miss1 = abs(load1 - lean1 * friction - first.trial);
    const miss2 = abs(load2 - lean2 * friction - second.trial);
    return miss1 * first.response + miss2 * second.response;
  }

  private areDistinct(): Mask {
    const product = this.first.response * this.second.response;
    return this.hasSecond & (this.coupling * this.coupling < product * splat(1 - MIN_CONDITION));
  }

  /** What a point lacks of its target, without its own impulse and the friction. */
  private need(row: Row): Floats {
    const own = row.target + row.response * row.impulse + row.drag * this.sliding.impulse;
    return own - this.speed(row, this.nx, this.ny);
  }

  private place(row: Row, x: Floats, y: Floats, dx: Floats, dy: Floats): void {
    const a = this.a;
    const b = this.b;
    // A circle's normal passes through its centre; rounding must not give it a lever.
    const isSliding = row === this.sliding;
    row.leverA = isSliding || a.isPolygon ? cross(x, y, dx, dy) : zero();
    row.leverB =
      isSliding || b.isPolygon ? cross(x + (a.x - b.x), y + (a.y - b.y), dx, dy) : zero();
  }

  private weighRow(row: Row, invMass: Floats, turnA: Floats, turnB: Floats): void {
    row.response = invMass + turning(row, row, turnA, turnB);
    row.mass = splat(1) / row.response;
    row.drag = turning(row, this.sliding, turnA, turnB);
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
}
