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
import type { Body } from "../world/handles.js";
import type { Shape } from "../world/shapes.js";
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

function radiusOf(shape: Shape): number {
  switch (shape.kind) {
    case "box":
      return length(shape.size) / 2;
    case "sphere":
      return shape.radius;
    case "capsule":
    case "cylinder":
    case "cone":
      return shape.radius + shape.height / 2;
    case "hull":
      return shape.points.reduce((most, point) => Math.max(most, length(point)), 0);
    case "mesh":
      return shape.vertices.reduce((most, point) => Math.max(most, length(point)), 0);
  }
}

/** About the body's origin. */
const radii = new WeakMap<BodySpec, number>();

export class Traffic {
  /** For each kinematic body that moves, what takes its points to where they will be. */
  readonly motions = new Map<Body, Pose>();
  private readonly fast = new Map<Body, FastBody>();

  /** `skipped` are the characters' own bodies, which have yet to move. */
  constructor(
    private readonly world: World,
    skipped: { has(body: Body): boolean },
  ) {
    for (const { handle, spec } of world.core.bodies.values()) {
      if (spec.type === "dynamic") this.watchDynamic(handle, spec);
      else if (spec.type === "kinematic" && !skipped.has(handle)) this.watchKinematic(handle, spec);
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
    if (bodies.isSleeping(body)) return;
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

  private radiusOf(spec: BodySpec): number {
    let radius = radii.get(spec);
    if (radius !== undefined) return radius;
    radius = 0;
    for (const collider of spec.colliders) {
      const { shape, position } = this.world.core.colliders.get(collider).spec;
      radius = Math.max(radius, length(position) + radiusOf(shape));
    }
    radii.set(spec, radius);
    return radius;
  }
}

/** The solver's rotations are float32. Far from the origin, their rounding would show as a shift. */
const exact = ({ position, rotation }: Pose): Pose => ({ position, rotation: unitQuat(rotation) });

/** What takes each point of a body from one pose to another. */
export const motionBetween = (now: Pose, next: Pose): Pose =>
  compose(exact(next), invert(exact(now)));
