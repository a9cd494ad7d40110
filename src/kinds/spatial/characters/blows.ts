/**
 * Momentum between a character and dynamic bodies. To the solver a character is kinematic, and so
 * infinitely heavy. It gets its mass m by moving at the velocity that the collision leaves it with:
 *
 *   Δv = closing speed · M / (M + m),
 *
 * where M is the body's effective mass at the contact. The solver then slows the body to match, which
 * takes just the momentum m·Δv from it, and adds friction, bounce and events as for any contact.
 */
import type { RawHit } from "../rapier/queries.js";
import {
  add,
  addScaled,
  applyMatrix,
  cross,
  dot,
  length,
  normalize,
  scale,
  subtract,
  type Vec3,
  Y,
  ZERO,
} from "../vector.js";
import type { Body } from "../world/handles.js";
import type { World } from "../world/world.js";
import type { Figure, Neighbour } from "./figure.js";
import { driftOf, footingOf, knock, massOf } from "./model.js";
import { level } from "./mover.js";
import type { Obstacle } from "./obstacles.js";

/** The solver knows of a contact from a gap of 2 cm. This is safely less, m. */
const TOUCHING = 0.015;
/** On the ground it yields sideways only to a contact whose normal is at least this horizontal. */
const SIDEWAYS = 0.5;
/** A body whose normal points down by more than this leans or rests on it, and it bears any such weight. */
const LEANING = -0.1;
/** A body that comes at less than this share of the character's own speed counts as at rest. */
const AT_REST = 0.1;
/** A body with more than this share of the two masses drives it ahead. */
const HEAVY = 0.5;
/** The most by which a steady push speeds it up, m/s². */
const MAX_THRUST = 30;

type Touch = Pick<RawHit, "point" | "normal">;

/** A body that touches it in this step. */
interface Contact {
  readonly body: Body;
  readonly hit: RawHit;
  /** The impulse along the normal that it has been given for it so far, N·s. */
  readonly taken: number;
}

/** 1 / M: how a point of a body speeds up along `normal`, per unit of impulse there. */
function mobilityOf({ core }: World, body: Body, { point, normal }: Touch): number {
  const { bodies } = core.engine;
  const moment = cross(subtract(point, bodies.read("centerOfMass", body)), normal);
  return 1 / bodies.mass(body) + dot(moment, applyMatrix(bodies.inverseInertia(body), moment));
}

export class Blows {
  /** What it is moved by, on top of its velocity, to end the step touching the bodies that arrive. */
  nudge = ZERO;
  private readonly world: World;
  private readonly contacts: Contact[] = [];
  /** What has been taken from the velocities of those bodies for this one step. */
  private readonly loans: { body: Body; velocity: Vec3; spin: Vec3 }[] = [];

  constructor(private readonly figure: Figure) {
    this.world = figure.scenery.world;
  }

  /**
   * Before the solver runs, and after the character's own stride. Returns the bodies that it is
   * itself being knocked towards. They may be stuck, so they must stop its move; see `strike`.
   */
  receive(): Obstacle[] {
    const { neighbours, state, mover, reach } = this.figure;
    const loose = neighbours.filter(
      ({ role, body }) => role === "dynamic" && body !== state.ground?.body,
    );
    const ahead: [Neighbour, RawHit][] = [];
    for (const neighbour of loose) {
      const near = neighbour.obstacle.gap(mover.position, reach);
      if (!near || this.world.bodies.mass(neighbour.body) === 0) continue;
      const running = -dot(this.ownVelocity(), near.normal);
      const coming = dot(this.world.bodies.velocityAt(neighbour.body, near.point), near.normal);
      if (running > 0 && coming < running * AT_REST) ahead.push([neighbour, near]);
      else this.meet(neighbour, near);
    }
    // If it stopped with a body at its back, the solver would stop that body dead too.
    if (!this.figure.isPinned) return ahead.map(([{ obstacle }]) => obstacle);
    for (const [neighbour, near] of ahead) this.meet(neighbour, near);
    return [];
  }

  /** Shares its momentum with a body that has stopped its move, which the solver never sees it touch. */
  strike(hit: RawHit): void {
    const { bodies, colliders } = this.world;
    const { spec, state } = this.figure;
    const body = colliders.body(hit.collider);
    const closing = dot(
      subtract(bodies.velocityAt(body, hit.point), this.ownVelocity()),
      hit.normal,
    );
    const impulse = Math.max(0, closing) * this.reducedMass(body, hit);
    knock(state, scale(level(hit.normal), impulse / massOf(spec)));
    bodies.applyImpulse(body, scale(hit.normal, -impulse), hit.point);
  }

  /**
   * After the solver. What it put on the character beyond the foreseen impulse, such as the thrust of
   * an engine, was lost on a kinematic body. It speeds up both now, unless a wall or its footing holds.
   */
  settle(): void {
    const { world, figure } = this;
    const { bodies } = world;
    const { spec, state } = figure;
    for (const { body, velocity, spin } of this.loans) this.addMotion(body, velocity, spin);
    for (const { body, hit, taken } of this.contacts) {
      const patch =
        bodies.has(body) && world.core.engine.contacts.patch(hit.collider, spec.collider);
      if (!patch) continue;
      const way = this.wayOf(hit.normal);
      const excess = patch.impulse - taken - this.holdAgainst(way);
      if (excess <= 0 || (state.ground && hit.normal[1] < LEANING)) continue;
      if (this.isBackedUp(way)) {
        state.squeezed = true;
        continue;
      }
      // A body that is wedged against it reports a force without bound. A bounce at most doubles a blow.
      const share = this.shareOf(body, patch);
      const most = taken / massOf(spec) + MAX_THRUST * world.dt;
      const gain = Math.min((excess * (1 - share)) / massOf(spec), most);
      knock(state, scale(way, gain));
      bodies.applyImpulse(
        body,
        scale(patch.normal, (gain * dot(way, way)) / mobilityOf(world, body, patch)),
        patch.point,
      );
    }
  }

  /** Its stride has made its vertical move already, and its walk. */
  private ownVelocity(): Vec3 {
    const { state } = this.figure;
    return state.ground ? driftOf(state) : level(driftOf(state));
  }

  private meet({ body, obstacle }: Neighbour, near: RawHit): void {
    const { bodies, dt } = this.world;
    const { mover, startedAt } = this.figure;
    const velocity = subtract(bodies.velocityAt(body, near.point), this.ownVelocity());
    // The solver looks for contacts before the stride takes effect.
    const gap = near.distance - dot(subtract(mover.position, startedAt), near.normal);
    if (Math.min(gap, near.distance) < TOUCHING) {
      // The body may use up the gap, and what the stride has added to it. An overlap stays as it is.
      const room = Math.max(0, near.distance - Math.min(0, gap));
      this.collide(body, near, dot(velocity, near.normal) - room / dt);
      return;
    }
    const travel = length(velocity) * dt;
    const hit =
      travel > near.distance &&
      obstacle.sweep(mover.position, normalize(scale(velocity, -1)), travel);
    if (hit) this.arrive(body, hit, velocity);
  }

  private collide(body: Body, hit: RawHit, closing: number): void {
    const { figure, world } = this;
    const way = this.wayOf(hit.normal);
    // The impulse that stops the approach, less what its footing holds.
    const free = closing - mobilityOf(world, body, hit) * this.holdAgainst(way);
    const taken = Math.max(0, free) * this.reducedMass(body, hit);
    this.contacts.push({ body, hit, taken });
    if (taken === 0) return;
    const change = scale(way, taken / massOf(figure.spec));
    knock(figure.state, change);
    this.nudge = addScaled(this.nudge, Y, change[1] * world.dt);
    figure.isPinned ||= this.shareOf(body, hit) > HEAVY;
  }

  /**
   * A body that gets there within the step has no contact in the solver yet, and would sink in or
   * pass through. So for the rest of this step the two move as one, and the collision is in the next.
   */
  private arrive(body: Body, hit: RawHit, velocity: Vec3): void {
    const { world } = this;
    const { bodies, dt } = world;
    const late = 1 - hit.distance / (length(velocity) * dt);
    if (late * dt * dot(velocity, hit.normal) < TOUCHING || this.isShielded(hit, velocity)) return;
    const share = this.shareOf(body, hit);
    this.nudge = addScaled(this.nudge, velocity, late * dt * share);
    this.figure.isPinned ||= share > HEAVY;
    const lent = late * (1 - share);
    const loan = {
      body,
      velocity: scale(subtract(bodies.velocity(body), this.ownVelocity()), lent),
      spin: scale(bodies.angularVelocity(body), lent),
    };
    this.addMotion(body, scale(loan.velocity, -1), scale(loan.spin, -1));
    this.loans.push(loan);
  }

  /** Whether the level is between it and the point of a body that would hit it. */
  private isShielded({ point, distance }: RawHit, velocity: Vec3): boolean {
    const direction = normalize(velocity);
    return this.figure
      .search(distance)
      .some(
        ({ role, obstacle }) =>
          (role === "fixed" || role === "still") && obstacle.faceNormal(point, direction, distance),
      );
  }

  /** Whether something that does not yield is right behind it. */
  private isBackedUp(way: Vec3): boolean {
    const { mover, spec } = this.figure;
    return this.figure.search(spec.skin).some(({ role, obstacle }) => {
      if (role === "dynamic" || role === "character") return false;
      const near = obstacle.gap(mover.position, 2 * spec.skin);
      return near && dot(near.normal, way) < -Math.SQRT1_2;
    });
  }

  /** M·m / (M + m): the impulse that takes away a closing speed of 1 m/s. */
  private reducedMass(body: Body, touch: Touch): number {
    const way = this.wayOf(touch.normal);
    return 1 / (dot(way, way) / massOf(this.figure.spec) + mobilityOf(this.world, body, touch));
  }

  /** M / (M + m). It is 0 where the ground takes the blow. */
  private shareOf(body: Body, touch: Touch): number {
    return 1 - mobilityOf(this.world, body, touch) * this.reducedMass(body, touch);
  }

  /** How its momentum changes with a unit impulse along `normal`, once the ground has had its part. */
  private wayOf(normal: Vec3): Vec3 {
    if (!this.figure.state.ground) return normal;
    if (length(level(normal)) >= SIDEWAYS) return level(normal);
    return normal[1] > 0 ? normal : ZERO;
  }

  /** The impulse that it takes without moving. While it skids, its footing is spent on slowing it. */
  private holdAgainst(way: Vec3): number {
    const { spec, state } = this.figure;
    if (length(state.knockback) > 0) return 0;
    return (massOf(spec) * footingOf(spec, state, this.world.dt)) / Math.max(length(way), SIDEWAYS);
  }

  private addMotion(body: Body, velocity: Vec3, spin: Vec3): void {
    const { bodies } = this.world;
    if (!bodies.has(body)) return;
    bodies.setVelocity(body, add(bodies.velocity(body), velocity));
    bodies.setAngularVelocity(body, add(bodies.angularVelocity(body), spin));
  }
}
