/**
 * The bodies that move in the coming step. A search around a character finds colliders where they
 * are now, so it must be wider where something fast is about to arrive. Made afresh in each step.
 */
import {
  compose,
  distance,
  invert,
  length,
  type Pose,
  turnBetween,
  unitQuat,
  type Vec3,
} from "../vector.js";
import type { BodySpec } from "../world/body-schema.js";
import { bodyExtent } from "../world/extents.js";
import type { Body } from "../world/handles.js";
import { awakeBodies } from "../world/sweep.js";
import type { World } from "../world/world.js";

/** Every search around a character has this much room for what is slow, m. */
export const MARGIN = 0.15;
/** A smaller radius sweeps too little new space by spinning to be worth reading its spin, m. */
const SMALL = 0.75;
/** A body that moves less than this stands still, m. */
const STILL = 1e-7;

interface FastBody {
  readonly center: Vec3;
  /** Of a ball about `center` that holds it. */
  readonly radius: number;
  /** The farthest that any of its points goes in the step. */
  readonly travel: number;
}

export class Traffic {
  /** For each kinematic body that moves, what takes its points to where they will be. */
  readonly motions = new Map<Body, Pose>();
  private readonly fast = new Map<Body, FastBody>();

  /** `skipped` are the characters' own bodies, which have yet to move. */
  constructor(
    private readonly world: World,
    skipped: { has(body: Body): boolean },
  ) {
    for (const handle of awakeBodies(world.core)) {
      const { spec } = world.core.bodies.get(handle);
      if (spec.type === "dynamic") this.watchDynamic(handle, spec);
      else if (!skipped.has(handle)) this.watchKinematic(handle, spec);
    }
  }

  isFast(body: Body): boolean {
    return this.fast.has(body);
  }

  /** From how far something can come within `size` of `point` in this step. */
  reachAt(point: Vec3, size: number): number {
    let reach = MARGIN;
    for (const { center, radius, travel } of this.fast.values()) {
      if (travel > reach && distance(center, point) < radius + travel + size) reach = travel;
    }
    return reach;
  }

  private watchDynamic(body: Body, spec: BodySpec): void {
    const { core, dt } = this.world;
    const { bodies } = core.engine;
    const radius = this.radiusOf(spec);
    const turn = radius < SMALL ? 0 : length(bodies.read("angularVelocity", body)) * dt;
    const travel = length(bodies.read("velocity", body)) * dt + turn * radius;
    if (travel > MARGIN)
      this.fast.set(body, { center: bodies.read("position", body), radius, travel });
  }

  private watchKinematic(body: Body, spec: BodySpec): void {
    const { bodies } = this.world.core.engine;
    const target = bodies.targetPose(body);
    const isZero = (field: "velocity" | "angularVelocity") =>
      length(bodies.read(field, body)) === 0;
    if (!target && isZero("velocity") && isZero("angularVelocity")) return;
    const [now, next] = [bodies.pose(body), target ?? this.world.bodies.nextPose(body)];
    const radius = this.radiusOf(spec);
    const turn = length(turnBetween(now.rotation, next.rotation));
    const travel = distance(now.position, next.position) + turn * radius;
    if (travel < STILL) return;
    this.motions.set(body, motionBetween(now, next));
    if (travel > MARGIN) this.fast.set(body, { center: now.position, radius, travel });
  }

  /** About the body's origin. */
  private radiusOf(spec: BodySpec): number {
    const { center, radius } = bodyExtent(this.world.core, spec);
    return length(center) + radius;
  }
}

/** The solver's rotations are float32. Far from the origin, their rounding would show as a shift. */
const exact = ({ position, rotation }: Pose): Pose => ({ position, rotation: unitQuat(rotation) });

/** What takes each point of a body from one pose to another. */
export const motionBetween = (now: Pose, next: Pose): Pose =>
  compose(exact(next), invert(exact(now)));
