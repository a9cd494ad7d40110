/** Queries against one known collider, which spare a character or a cloth a search of the world for each. */
import { add, addScaled, type Pose, scale, type Vec3, ZERO } from "../vector.js";
import type { Collider } from "../world/handles.js";
import { colliderPose } from "./colliders.js";
import type { Levels } from "./levels.js";
import type { RawHit } from "./queries.js";
import { consume, RAPIER, rawRotation, rawVector, readVector, scratch, shared } from "./raw.js";
import { type RawShape, rawShape } from "./shapes.js";

/** Upright. `height` is that of the straight part. */
export interface Capsule {
  readonly radius: number;
  readonly height: number;
}

const unturned = shared(() => RAPIER.RotationOps.intoRaw({ x: 0, y: 0, z: 0, w: 1 }));
/** A character probes many times with one capsule, so the latest is kept. */
const cache = shared((): { latest?: Capsule & { readonly raw: RawShape } } => ({}));

function rawCapsule({ radius, height }: Capsule): RawShape {
  const slot = cache();
  if (slot.latest?.radius !== radius || slot.latest.height !== height) {
    slot.latest?.raw.free();
    const raw = rawShape({ kind: "capsule", radius, height }) as RawShape;
    slot.latest = { radius, height, raw };
  }
  return slot.latest.raw;
}

/** The colliders come from `EngineQueries.near`, which also puts teleported ones in their places. */
export class EngineProbes {
  constructor(private readonly levels: Levels) {}

  /** Where a moving capsule first touches the collider. The normal points out of the collider. */
  sweep(
    collider: Collider,
    capsule: Capsule,
    from: Vec3,
    direction: Vec3,
    reach: number,
  ): RawHit | undefined {
    const [set, id] = this.levels.locate(collider);
    const cast = [
      rawCapsule(capsule),
      rawVector(from, 1),
      unturned(),
      rawVector(direction, 2),
    ] as const;
    const found = set.coCastShape(id, rawVector(ZERO, 0), ...cast, 0, reach, false);
    return consume(found, (hit) => {
      // The capsule's own point and normal, whose axes are the world's.
      hit.getComponents(scratch);
      const point = add(addScaled(from, direction, scratch[0]), readVector(4));
      return { collider, distance: scratch[0], point, normal: scale(readVector(10), -1) };
    });
  }

  /** The gap between a capsule and the collider, negative if they overlap, unless it is over `reach`. */
  gap(collider: Collider, capsule: Capsule, at: Vec3, reach: number): RawHit | undefined {
    const [set, id] = this.levels.locate(collider);
    const placed = [rawCapsule(capsule), rawVector(at), unturned()] as const;
    const found = set.coContactShape(id, ...placed, reach);
    return consume(found, (contact) => {
      contact.getComponents(scratch);
      return { collider, distance: scratch[0], point: readVector(1), normal: readVector(7) };
    });
  }

  /**
   * The gap between two colliders, negative if they overlap, unless it is over `reach`. The normal
   * points out of the second. `poses` puts the two somewhere other than where they are.
   */
  separation(
    colliders: readonly [Collider, Collider],
    reach: number,
    poses?: readonly [Pose, Pose],
  ): { gap: number; normal: Vec3 } | undefined {
    const [first, second] = colliders.map((collider, slot) => {
      const [set, id] = this.levels.locate(collider);
      const { position, rotation } = poses?.[slot] ?? colliderPose(set, id);
      return [set.coShape(id), rawVector(position, slot), rawRotation(rotation, slot)] as const;
    });
    const found = second[0].contactShape(second[1], second[2], ...first, reach);
    first[0].free();
    second[0].free();
    return consume(found, (contact) => {
      contact.getComponents(scratch);
      return { gap: scratch[0], normal: readVector(7) };
    });
  }

  /** The normal of the face that a ray from outside meets. */
  faceNormal(collider: Collider, from: Vec3, direction: Vec3, reach: number): Vec3 | undefined {
    const [set, id] = this.levels.locate(collider);
    const ray = [rawVector(from, 0), rawVector(direction, 1), reach, true] as const;
    return consume(set.coCastRayAndGetNormal(id, ...ray), (hit) => {
      hit.normal(scratch);
      return readVector();
    });
  }

  /** The nearest point of the collider's surface. */
  surfacePoint(collider: Collider, from: Vec3): { point: Vec3; inside: boolean } | undefined {
    const [set, id] = this.levels.locate(collider);
    const found = set.coProjectPoint(id, rawVector(from), false);
    return consume(found, (hit) => {
      hit.point(scratch);
      return { point: readVector(), inside: hit.isInside() };
    });
  }
}
