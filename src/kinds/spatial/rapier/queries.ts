/**
 * Rapier's tree of colliders is only brought up to date by a step. So each query asks the tree
 * about the colliders that have not been made or moved since, and tests the others one by one.
 * So it does with the levels that the search comes across, as the tree has only their stand-ins.
 */
import {
  addScaled,
  distance,
  type Pose,
  rotate,
  scale,
  toWorld,
  UNTURNED,
  type Vec3,
  ZERO,
} from "../vector.js";
import type { Collider } from "../world/handles.js";
import type { Shape } from "../world/shapes.js";
import { colliderPose } from "./colliders.js";
import type { Ids } from "./ids.js";
import type { Levels } from "./levels.js";
import { consume, rawRotation, rawVector, readVector, scratch } from "./raw.js";
import type { Sets } from "./sets.js";
import { type RawShape, rawShape } from "./shapes.js";

/** Runs inside Rapier, so it must neither throw nor call back. */
export type Accept = (collider: Collider) => boolean;

export interface RawHit {
  readonly collider: Collider;
  readonly distance: number;
  readonly point: Vec3;
  readonly normal: Vec3;
}

export interface RawProjection extends Omit<RawHit, "normal"> {
  readonly inside: boolean;
}

interface RayResult {
  time_of_impact(): number;
  normal(out: Float32Array): void;
}

/** Rapier's arguments for a filter. */
type Filter = readonly [0, undefined, undefined, undefined, (id: number) => boolean];
/** Tests one collider, which has this id in this set. */
type Test<T> = (set: Sets["colliders"], id: number, collider: Collider) => T | undefined;

export class EngineQueries {
  private readonly tree: Sets["broadPhase"];
  private readonly world: readonly [Sets["narrowPhase"], Sets["bodies"], Sets["colliders"]];

  constructor(
    private readonly sets: Sets,
    private readonly ids: Ids<Collider>,
    private readonly levels: Levels,
    private readonly moved: ReadonlySet<Collider>,
  ) {
    this.tree = sets.broadPhase;
    this.world = [sets.narrowPhase, sets.bodies, sets.colliders];
  }

  /** Candidates, in no order, that include the nearest hit or, with `all`, every hit. */
  castRay(origin: Vec3, direction: Vec3, reach: number, all: boolean, accept: Accept): RawHit[] {
    const ray = [rawVector(origin, 0), rawVector(direction, 1), reach, true] as const;
    const read = (collider: Collider, hit: RayResult): RawHit => {
      const along = hit.time_of_impact();
      hit.normal(scratch);
      const point = addScaled(origin, direction, along);
      return { collider, distance: along, point, normal: readVector() };
    };
    return this.find(
      accept,
      (set, id, collider) =>
        consume(set.coCastRayAndGetNormal(id, ...ray), (hit) => read(collider, hit)),
      (filter, hits) => {
        const keep = (found: ReturnType<Sets["broadPhase"]["castRayAndGetNormal"]>): boolean => {
          consume(found, (hit) => hits.push(read(this.ids.handleOf(hit.colliderHandle()), hit)));
          return true;
        };
        if (all) this.tree.intersectionsWithRay(...this.world, ...ray, keep, ...filter);
        else keep(this.tree.castRayAndGetNormal(...this.world, ...ray, ...filter));
      },
    );
  }

  castShape(shape: Shape, pose: Pose, direction: Vec3, reach: number, accept: Accept): RawHit[] {
    const way = [
      rawVector(pose.position, 0),
      rawRotation(pose.rotation),
      rawVector(direction, 1),
    ] as const;
    // The gap to stop at, the farthest to go, and whether an overlap at the start is a hit.
    const limits = [0, reach, true] as const;
    // Components: distance, then the points on the collider and the shape, then their normals.
    const read = (collider: Collider, hit: { getComponents(out: Float32Array): void }): RawHit => {
      hit.getComponents(scratch);
      return { collider, distance: scratch[0], point: readVector(1), normal: readVector(7) };
    };
    return withShape(shape, (raw) =>
      this.find(
        accept,
        (set, id, collider) =>
          consume(set.coCastShape(id, rawVector(ZERO, 2), raw, ...way, ...limits), (hit) => {
            // Unlike the tree, one collider answers in its own axes.
            const local = read(collider, hit);
            const place = colliderPose(set, id);
            const normal = rotate(place.rotation, local.normal);
            return { ...local, point: toWorld(place, local.point), normal };
          }),
        (filter, hits) =>
          consume(this.tree.castShape(...this.world, ...way, raw, ...limits, ...filter), (hit) =>
            hits.push(read(this.ids.handleOf(hit.colliderHandle()), hit)),
          ),
      ),
    );
  }

  overlap(shape: Shape, pose: Pose, accept: Accept): Collider[] {
    const place = [rawVector(pose.position), rawRotation(pose.rotation)] as const;
    return withShape(shape, (raw) =>
      this.collect(
        accept,
        (set, id) => set.coIntersectsShape(id, raw, ...place),
        (filter, keep) =>
          this.tree.intersectionsWithShape(...this.world, ...place, raw, keep, ...filter),
      ),
    );
  }

  /** The colliders whose bounding boxes may reach into a box, oldest first. */
  near(center: Vec3, halfSize: Vec3, accept: Accept): Collider[] {
    const box = { kind: "box", size: scale(halfSize, 2) } as const;
    const corners = [rawVector(center, 0), rawVector(halfSize, 1)] as const;
    const found = this.collect(
      accept,
      (set, id, collider) =>
        this.levels.specs.has(collider) ||
        withShape(box, (raw) => set.coIntersectsShape(id, raw, corners[0], rawRotation(UNTURNED))),
      ([, , , , isWanted], keep) => {
        const visit = (id: number): boolean => !isWanted(id) || keep(id);
        this.tree.collidersWithAabbIntersectingAabb(...this.world, ...corners, visit);
      },
    );
    return found.sort((a, b) => a - b);
  }

  containing(point: Vec3, accept: Accept): Collider[] {
    const raw = rawVector(point);
    return this.collect(
      accept,
      (set, id) => set.coContainsPoint(id, raw),
      (filter, keep) => this.tree.intersectionsWithPoint(...this.world, raw, keep, ...filter),
    );
  }

  /** Candidates that include the nearest. A point inside a collider is its own projection. */
  project(from: Vec3, accept: Accept): RawProjection[] {
    const raw = rawVector(from);
    const read = (
      collider: Collider,
      hit: { point(out: Float32Array): void; isInside(): boolean },
    ) => {
      hit.point(scratch);
      const point = readVector();
      const inside = hit.isInside();
      return { collider, point, inside, distance: inside ? 0 : distance(from, point) };
    };
    return this.find(
      accept,
      (set, id, collider) =>
        consume(set.coProjectPoint(id, raw, true), (hit) => read(collider, hit)),
      (filter, hits) =>
        consume(this.tree.projectPoint(...this.world, raw, true, ...filter), (hit) =>
          hits.push(read(this.ids.handleOf(hit.colliderHandle()), hit)),
        ),
    );
  }

  /** 0 for a point inside it. */
  distanceTo(collider: Collider, from: Vec3): number {
    this.placeColliders();
    const [set, id] = this.levels.locate(collider);
    consume(set.coProjectPoint(id, rawVector(from), true), (hit) => hit.point(scratch));
    return distance(from, readVector());
  }

  /** Moves the colliders of teleported bodies along. This changes no later step. */
  placeColliders(): void {
    if (this.moved.size > 0)
      this.sets.bodies.propagateModifiedBodyPositionsToColliders(this.sets.colliders);
  }

  /** `search` asks the tree, and adds what it finds. `test` gets the colliders that it cannot answer for. */
  private find<T>(
    accept: Accept,
    test: Test<T>,
    search: (filter: Filter, found: T[]) => void,
  ): T[] {
    const { ids, levels, moved } = this;
    this.placeColliders();
    const singles = moved.size > 0 ? [...moved].filter(accept) : [];
    const isWanted = (id: number): boolean => {
      // A tile has no handle.
      const collider = ids.handleOf(id);
      if (collider === undefined || moved.has(collider) || !accept(collider)) return false;
      if (!levels.specs.has(collider)) return true;
      if (!singles.includes(collider)) singles.push(collider);
      return false;
    };
    const found: T[] = [];
    search([0, undefined, undefined, undefined, isWanted], found);
    for (const collider of singles) {
      const [set, id] = levels.locate(collider);
      const hit = test(set, id, collider);
      if (hit !== undefined) found.push(hit);
    }
    return found;
  }

  private collect(
    accept: Accept,
    test: Test<boolean>,
    search: (filter: Filter, keep: (id: number) => boolean) => void,
  ): Collider[] {
    return this.find<Collider>(
      accept,
      (set, id, collider) => (test(set, id, collider) ? collider : undefined),
      (filter, found) => search(filter, (id) => found.push(this.ids.handleOf(id)) > 0),
    );
  }
}

function withShape<T>(shape: Shape, use: (raw: RawShape) => T): T {
  return consume(rawShape(shape), use) as T;
}
