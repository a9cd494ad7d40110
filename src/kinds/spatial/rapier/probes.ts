/** Many small questions to a few known colliders, without the cost of a search through the world for each. */
import { add, addScaled, scale, UNTURNED, type Vec3, ZERO } from "../vector.js";
import type { Collider } from "../world/handles.js";
import { type RawShape, rawShape } from "./colliders.js";
import type { Ids } from "./ids.js";
import type { RawHit } from "./queries.js";
import {
  consume,
  RAPIER,
  type RawRotation,
  rawVector,
  readVector,
  scratch,
  shared,
} from "./raw.js";
import type { Sets } from "./sets.js";

/** Upright. `height` is that of the straight part. */
export interface Capsule {
  readonly radius: number;
  readonly height: number;
}

const unturned = shared(() => {
  const [x, y, z, w] = UNTURNED;
  return RAPIER.RotationOps.intoRaw({ x, y, z, w });
});
const kept = shared((): { latest?: { readonly capsule: Capsule; readonly raw: RawShape } } => ({}));

function rawCapsule(capsule: Capsule): readonly [RawShape, RawRotation] {
  const slot = kept();
  if (
    slot.latest?.capsule.radius !== capsule.radius ||
    slot.latest.capsule.height !== capsule.height
  ) {
    slot.latest?.raw.free();
    slot.latest = { capsule, raw: rawShape({ kind: "capsule", ...capsule }) as RawShape };
  }
  return [slot.latest.raw, unturned()];
}

/** The colliders come from `EngineQueries.near`, which also puts teleported ones in their places. */
export class EngineProbes {
  constructor(
    private readonly sets: Sets,
    private readonly ids: Ids<Collider>,
  ) {}

  /** Where a moving capsule first touches the collider. The normal points out of the collider. */
  sweep(
    collider: Collider,
    capsule: Capsule,
    from: Vec3,
    direction: Vec3,
    reach: number,
  ): RawHit | undefined {
    const [shape, rotation] = rawCapsule(capsule);
    const way = [rawVector(from, 1), rotation, rawVector(direction, 2)] as const;
    const id = this.ids.idOf(collider);
    return consume(
      this.sets.colliders.coCastShape(id, rawVector(ZERO, 0), shape, ...way, 0, reach, false),
      (hit) => {
        // The capsule's own point and normal, whose axes are the world's.
        hit.getComponents(scratch);
        const point = add(addScaled(from, direction, scratch[0]), readVector(4));
        return { collider, distance: scratch[0], point, normal: scale(readVector(10), -1) };
      },
    );
  }

  /** The gap between a capsule and the collider, negative if they overlap, unless it is over `reach`. */
  gap(collider: Collider, capsule: Capsule, at: Vec3, reach: number): RawHit | undefined {
    const [shape, rotation] = rawCapsule(capsule);
    const found = this.sets.colliders.coContactShape(
      this.ids.idOf(collider),
      shape,
      rawVector(at),
      rotation,
      reach,
    );
    return consume(found, (contact) => {
      contact.getComponents(scratch);
      return { collider, distance: scratch[0], point: readVector(1), normal: readVector(7) };
    });
  }

  /** The normal of the face that a ray from outside meets. */
  faceNormal(collider: Collider, from: Vec3, direction: Vec3, reach: number): Vec3 | undefined {
    const ray = [rawVector(from, 0), rawVector(direction, 1), reach, true] as const;
    return consume(
      this.sets.colliders.coCastRayAndGetNormal(this.ids.idOf(collider), ...ray),
      (hit) => {
        hit.normal(scratch);
        return readVector();
      },
    );
  }

  /** The nearest point of the collider's surface. */
  surfacePoint(collider: Collider, from: Vec3): { point: Vec3; inside: boolean } | undefined {
    return consume(
      this.sets.colliders.coProjectPoint(this.ids.idOf(collider), rawVector(from), false),
      (hit) => {
        hit.point(scratch);
        return { point: readVector(), inside: hit.isInside() };
      },
    );
  }
}
