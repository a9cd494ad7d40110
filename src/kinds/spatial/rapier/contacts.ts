/** The contacts of the last step, with all tiles of a level taken as one collider, as are a hull and its spokes. */
import { addScaled, dot, normalize, scale, subtract, toWorld, type Vec3, ZERO } from "../vector.js";
import type { Collider } from "../world/handles.js";
import { colliderPose } from "./colliders.js";
import type { Ids } from "./ids.js";
import type { Levels } from "./levels.js";
import { consume, readVector, scratch } from "./raw.js";
import type { Sets } from "./sets.js";
import type { Spokes } from "./spokes.js";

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
function patchOf(sets: Sets, pairs: readonly (readonly [number, number])[]): Patch | undefined {
  const sum = { point: ZERO, normal: ZERO, impulse: 0 };
  const closest = { point: ZERO, normal: ZERO, gap: Infinity };
  for (const [id1, id2] of pairs) {
    consume(sets.narrowPhase.contact_pair(id1, id2), (pair) => {
      const first = pair.collider1();
      const [pose, other] = [first, pair.collider2()].map((id) => colliderPose(sets.colliders, id));
      for (let index = 0; index < pair.numContactManifolds(); index++) {
        consume(pair.contactManifold(index), (manifold) => {
          manifold.normal(scratch);
          const outward = readVector();
          const normal = scale(outward, first === id1 ? 1 : -1);
          for (let i = manifold.num_contacts() - 1; i >= 0; i--) {
            manifold.contact_local_p1(i, scratch);
            const point = toWorld(pose, readVector());
            manifold.contact_local_p2(i, scratch);
            // Rapier keeps a contact's distance as it was while the two move only a little.
            const now = dot(subtract(toWorld(other, readVector()), point), outward);
            const gap = Math.min(now, manifold.contact_dist(i));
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

export class EngineContacts {
  constructor(
    private readonly sets: Sets,
    private readonly ids: Ids<Collider>,
    private readonly levels: Levels,
    private readonly spokes: Spokes,
  ) {}

  /** The collider that one of Rapier's ids is, or is a part of. */
  colliderOf(id: number): Collider {
    return this.levels.colliderOf(id) ?? this.spokes.ids.handleOf(id);
  }

  /** The colliders that are close enough to this one for Rapier to watch the pair. */
  neighbours(collider: Collider): Collider[] {
    const own = [this.ids.idOf(collider), ...this.levels.tilesOf(collider)];
    return [...new Set(own.flatMap((id) => this.near(id)).map((id) => this.colliderOf(id)))];
  }

  patch(a: Collider, b: Collider): Patch | undefined {
    const { levels, spokes } = this;
    const hasParts = (collider: Collider): boolean =>
      levels.specs.has(collider) || spokes.ids.has(collider);
    if (!hasParts(a) && !hasParts(b))
      return patchOf(this.sets, [[this.ids.idOf(a), this.ids.idOf(b)]]);
    // A level has many tiles, so the search starts from the other collider.
    const isTurned = levels.specs.has(a);
    const [own, other] = isTurned ? [b, a] : [a, b];
    const parts = [this.ids, spokes.ids].filter((ids) => ids.has(own)).map((ids) => ids.idOf(own));
    const pairs = parts.flatMap((part) =>
      this.near(part)
        .filter((id) => this.colliderOf(id) === other)
        .map((id): [number, number] => (isTurned ? [id, part] : [part, id])),
    );
    return patchOf(this.sets, pairs);
  }

  /** Rapier keeps the pairs of a removed collider until the next step. */
  private near(id: number): number[] {
    const found: number[] = [];
    this.sets.narrowPhase.contact_pairs_with(id, (other: number) => found.push(other));
    return found.filter((other) => this.sets.colliders.contains(other));
  }
}
