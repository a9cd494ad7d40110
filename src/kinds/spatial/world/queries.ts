import { invalidArgument } from "../../../core/arguments.js";
import {
  checkChoice,
  checkDirection,
  checkNumber,
  checkPoint,
  checkPose,
  describe,
  documented,
  MAX_COORDINATE,
  SHAPE,
} from "../fields.js";
import type { Accept } from "../rapier/queries.js";
import { ORIGIN, type Pose, type Vec3 } from "../vector.js";
import { BODY_TYPES, type BodyType } from "./body-schema.js";
import { checkBuildable } from "./colliders.js";
import type { Core } from "./core.js";
import type { Body, Collider, Handle } from "./handles.js";
import { ALL_LAYERS, type Layers, maskOf } from "./layers.js";
import { type Shape, type ShapeDescription, shapeSchema } from "./shapes.js";

const FILTER = documented("The filter", "spatial.md#queries");

export interface QueryFilter {
  /** Only colliders in one of these layers. */
  layers?: Layers;
  /** Colliders, bodies, or whole ragdolls and ropes to leave out. */
  exclude?: readonly Handle[];
  /** Whether sensors count. Default false. */
  sensors?: boolean;
  /** Only bodies of this type. */
  only?: BodyType;
}

interface Found {
  readonly collider: Collider;
  readonly body: Body;
  readonly distance: number;
  /** On the collider. */
  readonly point: Vec3;
}

/** A cast that starts inside a solid hits it at distance 0. */
export interface Hit extends Found {
  /** Out of the collider. */
  readonly normal: Vec3;
}

/** A point inside a solid is its own closest point. */
export interface ClosestPoint extends Found {
  readonly inside: boolean;
}

type Candidate = Omit<Found, "body">;

/** Questions about space: `world.queries`. They change nothing, and see new and teleported bodies at once. */
export class Queries {
  /** @internal */
  constructor(private readonly core: Core) {}

  raycast(
    origin: Vec3,
    direction: Vec3,
    maxDistance = Infinity,
    filter?: QueryFilter,
  ): Hit | undefined {
    return this.castRay(origin, direction, maxDistance, false, filter)[0];
  }

  /** One hit per collider, nearest first. */
  raycastAll(origin: Vec3, direction: Vec3, maxDistance = Infinity, filter?: QueryFilter): Hit[] {
    return this.castRay(origin, direction, maxDistance, true, filter);
  }

  /** The first thing that a shape hits as it moves from `pose` without turning. */
  shapeCast(
    shape: ShapeDescription,
    pose: Partial<Pose>,
    direction: Vec3,
    maxDistance = Infinity,
    filter?: QueryFilter,
  ): Hit | undefined {
    const hits = this.core.engine.queries.castShape(
      checkShape(shape),
      checkPose("pose", pose, ORIGIN),
      checkDirection("direction", direction),
      checkReach(maxDistance),
      this.accept(filter),
    );
    return this.nearestFirst(hits)[0];
  }

  /** The colliders that a shape overlaps, oldest first. */
  overlap(shape: ShapeDescription, pose: Partial<Pose>, filter?: QueryFilter): Collider[] {
    const place = checkPose("pose", pose, ORIGIN);
    const { queries } = this.core.engine;
    return oldestFirst(queries.overlap(checkShape(shape), place, this.accept(filter)));
  }

  /** The bodies that a shape overlaps, each once. */
  overlapBodies(shape: ShapeDescription, pose: Partial<Pose>, filter?: QueryFilter): Body[] {
    const bodies = this.overlap(shape, pose, filter).map((collider) => this.bodyOf(collider));
    return oldestFirst([...new Set(bodies)]);
  }

  closestPoint(point: Vec3, filter?: QueryFilter): ClosestPoint | undefined {
    const { queries } = this.core.engine;
    return this.nearestFirst(queries.project(checkPoint("point", point), this.accept(filter)))[0];
  }

  /** The colliders that contain a point, oldest first. */
  pointOverlap(point: Vec3, filter?: QueryFilter): Collider[] {
    const { queries } = this.core.engine;
    return oldestFirst(queries.containing(checkPoint("point", point), this.accept(filter)));
  }

  private castRay(
    origin: Vec3,
    direction: Vec3,
    reach: number,
    all: boolean,
    filter?: QueryFilter,
  ): Hit[] {
    const hits = this.core.engine.queries.castRay(
      checkPoint("origin", origin),
      checkDirection("direction", direction),
      checkReach(reach),
      all,
      this.accept(filter),
    );
    return this.nearestFirst(hits);
  }

  private nearestFirst<T extends Candidate>(hits: T[]): (T & { body: Body })[] {
    return hits
      .sort((a, b) => a.distance - b.distance || a.collider - b.collider)
      .map((hit) => ({ ...hit, body: this.bodyOf(hit.collider) }));
  }

  private bodyOf(collider: Collider): Body {
    return this.core.colliders.get(collider).spec.body;
  }

  private accept(filter: QueryFilter = {}): Accept {
    const { core } = this;
    if (typeof filter !== "object" || filter === null)
      throw invalidArgument("filter", filter, "an object");
    const { layers = ALL_LAYERS, exclude = [], sensors = false, only, ...rest } = filter;
    for (const key in rest)
      throw invalidArgument("filter", key, "layers, exclude, sensors or only");
    if (!Array.isArray(exclude))
      throw invalidArgument("filter.exclude", exclude, "a list of handles");
    if (only !== undefined) checkChoice("filter.only", only, BODY_TYPES);
    const mask = maskOf(layers, core.settings.layers, FILTER, ["filter", "layers"]);
    return (collider) => {
      const spec = core.colliders.find(collider)?.spec;
      if (!spec || (spec.sensor && !sensors)) return false;
      if (mask !== ALL_LAYERS && !(spec.layers.membership & mask)) return false;
      if (only && core.bodies.get(spec.body).spec.type !== only) return false;
      if (exclude.length === 0) return true;
      const owner = core.owners.find(spec.body)?.spec;
      return !exclude.some((each) => each === collider || each === spec.body || each === owner);
    };
  }
}

function checkShape(shape: ShapeDescription): Shape {
  const checked = describe(shapeSchema, shape, SHAPE);
  checkBuildable(checked, SHAPE, []);
  return checked;
}

function checkReach(maxDistance: number): number {
  return Math.min(checkNumber("maxDistance", maxDistance, 0, Infinity), 4 * MAX_COORDINATE);
}

function oldestFirst<H extends Handle>(handles: H[]): H[] {
  return handles.sort((a, b) => a - b);
}
