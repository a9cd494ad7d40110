/**
 * Rapier's tree of colliders is only brought up to date by a step. So each query asks the tree
 * about the colliders that have not been made or moved since, and tests the others one by one.
 */
import {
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
import { colliderPose, type RawShape, rawShape } from "./colliders.js";
import type { Ids } from "./ids.js";
import { consume, rawRotation, rawVector, readVector, scratch } from "./raw.js";
import type { Sets } from "./sets.js";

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

type Found<T> = (T | undefined)[];

export class EngineQueries {
  private readonly tree: Sets["broadPhase"];
  private readonly colliders: Sets["colliders"];
  private readonly world: readonly [Sets["narrowPhase"], Sets["bodies"], Sets["colliders"]];

  constructor(
    private readonly sets: Sets,
    private readonly ids: Ids<Collider>,
    private readonly moved: ReadonlySet<Collider>,
  ) {
    this.tree = sets.broadPhase;
    this.colliders = sets.colliders;
    this.world = [sets.narrowPhase, sets.bodies, sets.colliders];
  }

  /** Candidates, in no order, that include the nearest hit or, with `all`, every hit. */
  castRay(
    origin: Vec3,
    direction: Vec3,
    reach: number,
    all: boolean,
    accept: Accept,
  ): Found<RawHit> {
    const ray = [rawVector(origin, 0), rawVector(direction, 1), reach, true] as const;
    const read = (id: number, hit: RayResult): RawHit => {
      const along = hit.time_of_impact();
      hit.normal(scratch);
      const point = origin.map((start, i) => start + along * direction[i]) as unknown as Vec3;
      return { collider: this.ids.handleOf(id), distance: along, point, normal: readVector() };
    };
    const hits = this.testMoved(accept, (id) =>
      consume(this.colliders.coCastRayAndGetNormal(id, ...ray), (hit) => read(id, hit)),
    );
    const keep = (found: ReturnType<Sets["broadPhase"]["castRayAndGetNormal"]>): boolean =>
      hits.push(consume(found, (hit) => read(hit.colliderHandle(), hit))) > 0;
    if (all) this.tree.intersectionsWithRay(...this.world, ...ray, keep, ...this.filter(accept));
    else keep(this.tree.castRayAndGetNormal(...this.world, ...ray, ...this.filter(accept)));
    return hits;
  }

  castShape(
    shape: Shape,
    pose: Pose,
    direction: Vec3,
    reach: number,
    accept: Accept,
  ): Found<RawHit> {
    const way = [
      rawVector(pose.position, 0),
      rawRotation(pose.rotation),
      rawVector(direction, 1),
    ] as const;
    // The gap to stop at, the farthest to go, and whether an overlap at the start is a hit.
    const limits = [0, reach, true] as const;
    // Components: distance, then the points on the collider and the shape, then their normals.
    const read = (id: number): RawHit => ({
      collider: this.ids.handleOf(id),
      distance: scratch[0],
      point: readVector(1),
      normal: readVector(7),
    });
    return withShape(shape, (raw) => {
      const hits = this.testMoved(accept, (id) => {
        const found = this.colliders.coCastShape(id, rawVector(ZERO, 2), raw, ...way, ...limits);
        return consume(found, (hit) => {
          hit.getComponents(scratch);
          // Unlike the tree, one collider answers in its own axes.
          const local = read(id);
          const place = colliderPose(this.sets, id);
          const normal = rotate(place.rotation, local.normal);
          return { ...local, point: toWorld(place, local.point), normal };
        });
      });
      const filter = this.filter(accept);
      const found = this.tree.castShape(...this.world, ...way, raw, ...limits, ...filter);
      const nearest = consume(found, (hit) => {
        hit.getComponents(scratch);
        return read(hit.colliderHandle());
      });
      return [...hits, nearest];
    });
  }

  overlap(shape: Shape, pose: Pose, accept: Accept): Collider[] {
    const place = [rawVector(pose.position), rawRotation(pose.rotation)] as const;
    const filter = this.filter(accept);
    return withShape(shape, (raw) =>
      this.collect(
        accept,
        (id) => this.colliders.coIntersectsShape(id, raw, ...place),
        (keep) => this.tree.intersectionsWithShape(...this.world, ...place, raw, keep, ...filter),
      ),
    );
  }

  /** The colliders whose bounding boxes may reach into a box, oldest first. */
  near(center: Vec3, halfSize: Vec3, accept: Accept): Collider[] {
    const box = { kind: "box", size: scale(halfSize, 2) } as const;
    const touchesBox = (id: number): boolean =>
      withShape(box, (raw) =>
        this.colliders.coIntersectsShape(id, raw, rawVector(center), rawRotation(UNTURNED)),
      );
    const found = this.collect(accept, touchesBox, (keep) => {
      const [, , , , isWanted] = this.filter(accept);
      const corners = [rawVector(center, 0), rawVector(halfSize, 1)] as const;
      const visit = (id: number): boolean => !isWanted(id) || keep(id);
      this.tree.collidersWithAabbIntersectingAabb(...this.world, ...corners, visit);
    });
    return found.sort((a, b) => a - b);
  }

  containing(point: Vec3, accept: Accept): Collider[] {
    const raw = rawVector(point);
    return this.collect(
      accept,
      (id) => this.colliders.coContainsPoint(id, raw),
      (keep) => this.tree.intersectionsWithPoint(...this.world, raw, keep, ...this.filter(accept)),
    );
  }

  /** Candidates that include the nearest. A point inside a collider is its own projection. */
  project(from: Vec3, accept: Accept): Found<RawProjection> {
    const raw = rawVector(from);
    const read = (id: number, hit: { point(out: Float32Array): void; isInside(): boolean }) => {
      hit.point(scratch);
      const point = readVector();
      const inside = hit.isInside();
      const gap = inside ? 0 : distance(from, point);
      return { collider: this.ids.handleOf(id), point, inside, distance: gap };
    };
    const hits = this.testMoved(accept, (id) =>
      consume(this.colliders.coProjectPoint(id, raw, true), (hit) => read(id, hit)),
    );
    const found = this.tree.projectPoint(...this.world, raw, true, ...this.filter(accept));
    return [...hits, consume(found, (hit) => read(hit.colliderHandle(), hit))];
  }

  /** 0 for a point inside it. */
  distanceTo(collider: Collider, from: Vec3): number {
    this.placeColliders();
    const found = this.colliders.coProjectPoint(this.ids.idOf(collider), rawVector(from), true);
    consume(found, (hit) => hit.point(scratch));
    return distance(from, readVector());
  }

  /** Moves the colliders of teleported bodies along. This changes no later step. */
  placeColliders(): void {
    if (this.moved.size > 0)
      this.sets.bodies.propagateModifiedBodyPositionsToColliders(this.colliders);
  }

  /** Rapier's arguments for a filter. The tree has stale places for moved colliders, so it skips them. */
  private filter(accept: Accept) {
    const predicate = (id: number): boolean => {
      const collider = this.ids.handleOf(id);
      return !this.moved.has(collider) && accept(collider);
    };
    return [0, undefined, undefined, undefined, predicate] as const;
  }

  private testMoved<T>(accept: Accept, test: (id: number) => T): T[] {
    this.placeColliders();
    return [...this.moved].filter(accept).map((collider) => test(this.ids.idOf(collider)));
  }

  private collect(
    accept: Accept,
    test: (id: number) => boolean,
    search: (keep: (id: number) => boolean) => void,
  ): Collider[] {
    const found: Collider[] = [];
    const keep = (id: number): boolean => found.push(this.ids.handleOf(id)) > 0;
    this.testMoved(accept, (id) => test(id) && keep(id));
    search(keep);
    return found;
  }
}

function withShape<T>(shape: Shape, use: (raw: RawShape) => T): T {
  return consume(rawShape(shape), use) as T;
}
