/**
 * Which contacts harm a destructible. Force alone cannot tell: weight grows with the cube of a
 * solid's size and passes any threshold. So a load counts only if it is a blow, or if it crushes.
 */
import {
  add,
  addScaled,
  cross,
  distance,
  dot,
  length,
  normalize,
  scale,
  subtract,
  type Vec3,
  ZERO,
} from "../vector.js";
import type { WorldEvent } from "../world/events.js";
import type { Body } from "../world/handles.js";
import type { World } from "../world/world.js";
import type { Piece, Structure } from "./structure.js";

/** Bodies that meet more slowly than this, m/s, or than after a fall of this height, m, only settle. */
const SETTLING = { speed: 1, height: 0.05 };

/** The sum of one body's contacts with one piece in a step. */
export interface ContactLoad {
  readonly piece: Piece;
  readonly other: Body;
  /** Into the piece, N·s. */
  impulse: Vec3;
  /** The force beyond the threshold, and the sum of the points weighted by it. */
  excess: number;
  moment: Vec3;
}

export const pointOf = ({ moment, excess }: ContactLoad): Vec3 => scale(moment, 1 / excess);

export function contactLoads(
  { asset, state }: Structure,
  events: readonly WorldEvent[],
  dt: number,
): ContactLoad[] {
  const loads = new Map<string, ContactLoad>();
  for (const event of events) {
    if (event.type !== "contactForce" || event.force <= asset.damage.threshold) continue;
    for (const [side, body] of event.bodies.entries()) {
      const piece = state.pieces.find((candidate) => candidate.body === body);
      if (!piece || piece.chunks.length === 1) continue;
      const other = event.bodies[1 - side];
      const key = `${body} ${other}`;
      const load = loads.get(key) ?? { piece, other, impulse: ZERO, excess: 0, moment: ZERO };
      const excess = event.force - asset.damage.threshold;
      const impulse = (2 * side - 1) * event.force * dt;
      load.impulse = addScaled(load.impulse, event.normal, impulse);
      load.moment = addScaled(load.moment, event.point, excess);
      load.excess += excess;
      loads.set(key, load);
    }
  }
  return [...loads.values()];
}

/** How the bodies moved just before the solver ran. It lasts for one step, so no snapshot needs it. */
export class Approach {
  private readonly motions = new Map<Body, { velocity: Vec3; spin: Vec3 }>();
  /** In m/s. A falling body gains up to g·dt more before its contact is found. */
  private readonly settlingSpeed: number;

  constructor(private readonly world: World) {
    const { bodies } = world.core.engine;
    for (const { handle, spec } of world.core.bodies.values()) {
      if (spec.type === "fixed" || bodies.isSleeping(handle)) continue;
      const velocity = bodies.read("velocity", handle);
      this.motions.set(handle, { velocity, spin: bodies.read("angularVelocity", handle) });
    }
    const g = length(world.gravity);
    this.settlingSpeed =
      Math.max(SETTLING.speed, Math.sqrt(2 * g * SETTLING.height)) + g * world.dt;
  }

  isBlow(load: ContactLoad): boolean {
    const point = pointOf(load);
    const [own, other] = [load.piece.body, load.other].map((body) => this.velocityAt(body, point));
    return dot(subtract(other, own), normalize(load.impulse)) > this.settlingSpeed;
  }

  /**
   * Whether it is more than could come from the two bodies and all that lies on them: from their
   * weight, their settling, and their being carried along as the piece was.
   */
  isCrushing({ piece, other, impulse }: ContactLoad): boolean {
    const { bodies, core } = this.world;
    const before = this.motions.get(piece.body)?.velocity ?? ZERO;
    const change = this.settlingSpeed + distance(before, bodies.velocity(piece.body));
    let unexplainedMass = length(impulse) / change;
    const pile = new Set([piece.body, other]);
    for (const body of pile) {
      if (bodies.type(body) !== "dynamic") continue;
      unexplainedMass -= bodies.mass(body);
      if (unexplainedMass <= 0) return false;
      for (const near of bodies
        .colliders(body)
        .flatMap((own) => core.engine.contacts.neighbours(own)))
        pile.add(core.colliders.get(near).spec.body);
    }
    return true;
  }

  private velocityAt(body: Body, point: Vec3): Vec3 {
    const { bodies } = this.world;
    const { velocity, spin } = this.motions.get(body) ?? { velocity: ZERO, spin: ZERO };
    // Another destructible may have retired this body since the solver ran.
    if (!bodies.has(body)) return velocity;
    return add(velocity, cross(spin, subtract(point, bodies.centerOfMass(body))));
  }
}
