import { addScaled, normalize, scale, toWorld, type Vec3, ZERO } from "../vector.js";
import { colliderPose } from "./colliders.js";
import { consume, readVector, scratch } from "./raw.js";
import type { Sets } from "./sets.js";

/** All the contact points between two colliders, as one. */
export interface Patch {
  /** The centre of pressure, or else the deepest point. */
  readonly point: Vec3;
  /** From the first collider to the second. */
  readonly normal: Vec3;
  /** Along the normal, over the last step, in N·s. Rapier reports none for most mesh contacts. */
  readonly impulse: number;
  /** Of the closest point; negative where the two overlap. */
  readonly gap: number;
}

/** Over pairs of ids. Undefined if Rapier holds no contact point for any. */
export function patchOf(
  sets: Sets,
  pairs: readonly (readonly [number, number])[],
): Patch | undefined {
  const sum = { point: ZERO, normal: ZERO, impulse: 0 };
  const closest = { point: ZERO, normal: ZERO, gap: Infinity };
  for (const [id1, id2] of pairs) {
    consume(sets.narrowPhase.contact_pair(id1, id2), (pair) => {
      const first = pair.collider1();
      const pose = colliderPose(sets.colliders, first);
      for (let index = 0; index < pair.numContactManifolds(); index++) {
        consume(pair.contactManifold(index), (manifold) => {
          manifold.normal(scratch);
          const normal = scale(readVector(), first === id1 ? 1 : -1);
          for (let i = manifold.num_contacts() - 1; i >= 0; i--) {
            manifold.contact_local_p1(i, scratch);
            const point = toWorld(pose, readVector());
            const gap = manifold.contact_dist(i);
            if (gap < closest.gap) Object.assign(closest, { point, normal, gap });
            const impulse = manifold.contact_impulse(i);
            sum.point = addScaled(sum.point, point, impulse);
            sum.normal = addScaled(sum.normal, normal, impulse);
            sum.impulse += impulse;
          }
        });
      }
    });
  }
  if (closest.gap === Infinity) return undefined;
  const { impulse } = sum;
  if (!(impulse > 0)) return { ...closest, impulse };
  const point = scale(sum.point, 1 / impulse);
  return { point, normal: normalize(sum.normal), impulse, gap: closest.gap };
}
