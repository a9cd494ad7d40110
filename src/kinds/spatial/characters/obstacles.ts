/** The colliders around a character, and how far its capsule is from each. */
import { clamp } from "../../../core/math.js";
import type { Capsule, EngineProbes } from "../rapier/probes.js";
import type { RawHit } from "../rapier/queries.js";
import {
  addScaled,
  distance,
  dot,
  inverse,
  invert,
  length,
  normalize,
  type Pose,
  type Quat,
  rotate,
  scale,
  subtract,
  toLocal,
  toWorld,
  unitQuat,
  type Vec3,
  Y,
} from "../vector.js";
import type { Collider } from "../world/handles.js";
import type { World } from "../world/world.js";

/** A sweep has arrived when the gap is less than this, m. */
const TOUCHING = 1e-5;
const MAX_ADVANCES = 12;

/** A collider as one capsule meets it. Normals point out of the collider. */
export interface Obstacle {
  readonly collider: Collider;
  /** Negative if the two overlap. Undefined if it is over `reach`. */
  gap(at: Vec3, reach: number): RawHit | undefined;
  /** Where the moving capsule first touches it. */
  sweep(from: Vec3, direction: Vec3, reach: number): RawHit | undefined;
  /** The normal of the face that a ray from outside meets. */
  faceNormal(from: Vec3, direction: Vec3, reach: number): Vec3 | undefined;
}

/** Whether it is a turn about Y alone. */
export const isUpright = ([x, , z]: Quat): boolean => x === 0 && z === 0;

/** The point of a capsule's axis that is nearest to `point`. */
export function axisPoint({ height }: Capsule, center: Vec3, point: Vec3): Vec3 {
  return addScaled(center, Y, clamp(point[1] - center[1], -height / 2, height / 2));
}

/** A collider of any shape, probed through the solver. */
class Probed implements Obstacle {
  constructor(
    protected readonly probes: EngineProbes,
    readonly collider: Collider,
    protected readonly capsule: Capsule,
  ) {}

  gap(at: Vec3, reach: number): RawHit | undefined {
    return this.probes.gap(this.collider, this.capsule, at, reach);
  }

  /** The solver's sweep can be centimetres off on a large face, so the nearest point corrects it. */
  sweep(from: Vec3, direction: Vec3, reach: number): RawHit | undefined {
    const { collider, capsule, probes } = this;
    const rough = probes.sweep(collider, capsule, from, direction, reach);
    if (!rough) return undefined;
    const at = addScaled(from, direction, rough.distance);
    const onAxis = axisPoint(capsule, at, rough.point);
    const nearest = probes.surfacePoint(collider, onAxis);
    if (!nearest || nearest.inside) return rough;
    const gap = distance(onAxis, nearest.point);
    const normal = scale(subtract(onAxis, nearest.point), 1 / gap);
    const closing = -dot(normal, direction);
    if (!(closing > 0.1)) return rough;
    const travel = rough.distance + (gap - capsule.radius) / closing;
    return { collider, point: nearest.point, normal, distance: travel };
  }

  faceNormal(from: Vec3, direction: Vec3, reach: number): Vec3 | undefined {
    return this.probes.faceNormal(this.collider, from, direction, reach);
  }
}

/** A convex shape whose gap is worked out here, exactly. */
class Convex extends Probed {
  /** Newton's method. The gap is convex along the way, so no step overshoots. */
  override sweep(from: Vec3, direction: Vec3, reach: number): RawHit | undefined {
    for (let round = 0, way = 0; way <= reach; round++) {
      const near = this.gap(addScaled(from, direction, way), reach - way);
      const closing = near ? -dot(near.normal, direction) : 0;
      if (!near || closing <= 0) return undefined;
      if (near.distance < TOUCHING || round === MAX_ADVANCES)
        return { collider: near.collider, distance: way, point: near.point, normal: near.normal };
      way += near.distance / closing;
    }
    return undefined;
  }
}

/** An upright capsule, such as another character. */
class Pillar extends Convex {
  constructor(
    probes: EngineProbes,
    collider: Collider,
    capsule: Capsule,
    private readonly center: Vec3,
    private readonly shape: Capsule,
  ) {
    super(probes, collider, capsule);
  }

  override gap(at: Vec3, reach: number): RawHit | undefined {
    const { collider, capsule, shape } = this;
    const nearest = axisPoint(shape, this.center, at);
    const out = subtract(axisPoint(capsule, at, nearest), nearest);
    const gap = length(out) - shape.radius - capsule.radius;
    if (gap > reach) return undefined;
    const normal = normalize(out);
    return { collider, distance: gap, point: addScaled(nearest, normal, shape.radius), normal };
  }
}

/** Floors and walls are mostly boxes, and often huge. Worked out here, they are exact and cheap. */
class Box extends Convex {
  /** The capsule's axis, in the box's axes. */
  private readonly up: Vec3;

  constructor(
    probes: EngineProbes,
    collider: Collider,
    capsule: Capsule,
    private readonly pose: Pose,
    private readonly half: Vec3,
  ) {
    super(probes, collider, capsule);
    this.up = rotate(inverse(pose.rotation), Y);
  }

  override gap(at: Vec3, reach: number): RawHit | undefined {
    const center = toLocal(this.pose, at);
    if (this.isBeyondAFace(center, reach)) return undefined;
    const onAxis = addScaled(center, this.up, this.nearestOnAxis(center));
    const nearest = this.clampInto(onAxis);
    const apart = distance(onAxis, nearest);
    if (apart === 0) return super.gap(at, reach);
    if (apart - this.capsule.radius > reach) return undefined;
    const normal = rotate(this.pose.rotation, scale(subtract(onAxis, nearest), 1 / apart));
    const point = toWorld(this.pose, nearest);
    return { collider: this.collider, distance: apart - this.capsule.radius, point, normal };
  }

  /** A quick test that settles most questions: the whole capsule is over `reach` outside one face. */
  private isBeyondAFace(center: Vec3, reach: number): boolean {
    const { up, half, capsule } = this;
    for (let axis = 0; axis < 3; axis++) {
      const extent = half[axis] + (Math.abs(up[axis]) * capsule.height) / 2;
      if (Math.abs(center[axis]) - extent > Math.max(0, capsule.radius + reach)) return true;
    }
    return false;
  }

  private clampInto(point: Vec3): Vec3 {
    const { half } = this;
    return [
      clamp(point[0], -half[0], half[0]),
      clamp(point[1], -half[1], half[1]),
      clamp(point[2], -half[2], half[2]),
    ];
  }

  /**
   * How far along the capsule's axis its nearest point to the box is. The derivative of the squared
   * distance rises along the axis, and is linear between the planes of the faces: this finds its zero.
   */
  private nearestOnAxis(center: Vec3): number {
    const { up, half } = this;
    const slopeAt = (along: number): number => {
      const point = addScaled(center, up, along);
      return dot(subtract(point, this.clampInto(point)), up);
    };
    let high = this.capsule.height / 2;
    let low = -high;
    if (slopeAt(low) >= 0) return low;
    if (slopeAt(high) <= 0) return high;
    for (let face = 0; face < 6; face++) {
      const axis = face >> 1;
      const crossing = ((face & 1 ? half[axis] : -half[axis]) - center[axis]) / up[axis];
      if (!(crossing > low && crossing < high)) continue;
      if (slopeAt(crossing) < 0) low = crossing;
      else high = crossing;
    }
    return low + ((high - low) * slopeAt(low)) / (slopeAt(low) - slopeAt(high));
  }
}

/**
 * An obstacle where the step will have taken it. The solver knows it only where it is now, so each
 * question is moved back by `motion`, and each answer forward.
 */
export class Displaced implements Obstacle {
  readonly collider: Collider;
  private readonly back: Pose;

  constructor(
    private readonly present: Obstacle,
    private readonly motion: Pose,
    private readonly capsule: Capsule,
  ) {
    this.collider = present.collider;
    this.back = invert(motion);
  }

  /** Probes are upright, so a motion that tilts would tilt the capsule too. This takes that out. */
  gap(at: Vec3, reach: number): RawHit | undefined {
    const { capsule, motion } = this;
    const center = toWorld(this.back, at);
    const tilt = subtract(Y, rotate(motion.rotation, Y));
    const near = this.present.gap(center, reach + (length(tilt) * capsule.height) / 2);
    if (!near) return undefined;
    const hit = this.forward(near);
    const along = axisPoint(capsule, center, near.point)[1] - center[1];
    const distance = near.distance + along * dot(tilt, hit.normal);
    return distance > reach ? undefined : { ...hit, distance };
  }

  sweep(from: Vec3, direction: Vec3, reach: number): RawHit | undefined {
    const { back } = this;
    const hit = this.present.sweep(toWorld(back, from), rotate(back.rotation, direction), reach);
    return hit && this.forward(hit);
  }

  faceNormal(from: Vec3, direction: Vec3, reach: number): Vec3 | undefined {
    const { back } = this;
    const way = rotate(back.rotation, direction);
    const normal = this.present.faceNormal(toWorld(back, from), way, reach);
    return normal && rotate(this.motion.rotation, normal);
  }

  private forward(hit: RawHit): RawHit {
    const { motion } = this;
    return {
      ...hit,
      point: toWorld(motion, hit.point),
      normal: rotate(motion.rotation, hit.normal),
    };
  }
}

export function obstacleOf(world: World, collider: Collider, capsule: Capsule): Obstacle {
  const { probes } = world.core.engine;
  const { shape } = world.core.colliders.get(collider).spec;
  if (shape.kind !== "box" && shape.kind !== "capsule")
    return new Probed(probes, collider, capsule);
  const { position, rotation } = world.colliders.pose(collider);
  if (shape.kind === "box") {
    const pose = { position, rotation: unitQuat(rotation) };
    return new Box(probes, collider, capsule, pose, scale(shape.size, 0.5));
  }
  return isUpright(rotation)
    ? new Pillar(probes, collider, capsule, position, shape)
    : new Probed(probes, collider, capsule);
}
