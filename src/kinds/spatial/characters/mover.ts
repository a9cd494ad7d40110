/** Moves an upright capsule through the colliders around it: collide and slide, steps and snapping. */
import { cos } from "../../../core/math.js";
import type { RawHit } from "../rapier/queries.js";
import {
  addScaled,
  cross,
  DOWN,
  dot,
  length,
  normalize,
  scale,
  subtract,
  type Vec3,
  Y,
} from "../vector.js";
import type { Obstacle } from "./obstacles.js";

export interface MoverSettings {
  readonly radius: number;
  readonly skin: number;
  readonly max_slope: number;
  readonly step_height: number;
}

export const MAX_SLIDES = 4;
/** Shorter moves are ignored, m. */
const MIN_MOVE = 1e-6;
/** How far past an edge its top face is looked for, m. */
const INSET = 0.01;
/** A contact whose normal has a smaller Y than this cannot carry the capsule, even on an edge. */
const LEAST_SUPPORT = 0.1;
/** The same at the end of a step up. It is stricter, or rounding could drop the capsule in the next frame. */
export const FIRM_SUPPORT = 0.3;
/** Sweeps have errors of about this, m. */
const SWEEP_ERROR = 1e-3;

/** A push moves it along what is in the way at up to 1 / this of the push's speed. Beyond, it is wedged. */
export const LEAST_YIELD = 1 / 3;

/** The horizontal part. */
export const level = (v: Vec3): Vec3 => [v[0], 0, v[2]];

/** What is left of a move along the planes in its way: along one, along the crease of two, or nothing. */
function slideAlong(move: Vec3, normal: Vec3, earlier?: Vec3): Vec3 {
  const slid = addScaled(move, normal, -Math.min(0, dot(move, normal)));
  if (!earlier || dot(slid, earlier) >= -MIN_MOVE) return slid;
  const crease = normalize(cross(normal, earlier));
  return scale(crease, dot(move, crease));
}

export class Mover {
  private readonly minNormalY: number;

  constructor(
    public obstacles: readonly Obstacle[],
    private readonly settings: MoverSettings,
    public position: Vec3,
  ) {
    this.minNormalY = cos(settings.max_slope);
  }

  isWalkable(normal: Vec3): boolean {
    return normal[1] >= this.minNormalY;
  }

  /**
   * Gets `depth` metres ahead of a plane that pushes along `normal`, sliding along what is in the way
   * and, from `ground`, up steps. Returns the depth that is left.
   */
  giveWay(normal: Vec3, depth: number, ground?: Pick<RawHit, "point">): number {
    let [direction, left] = [normal, depth];
    let earlier: Vec3 | undefined;
    for (let round = 0; round < MAX_SLIDES && dot(direction, normal) > LEAST_YIELD; round++) {
      const stop = this.advance(scale(direction, left / dot(direction, normal)));
      if (!stop) return 0;
      const from = this.position;
      const isStep = ground && !this.isWalkable(stop.hit.normal);
      left = dot(stop.left, normal);
      if (isStep && this.stepUp(level(stop.left), ground.point[1])) {
        left -= dot(subtract(this.position, from), normal);
        if (left < MIN_MOVE) return 0;
      } else {
        direction = normalize(slideAlong(normal, stop.hit.normal, earlier));
        earlier = stop.hit.normal;
      }
    }
    return left;
  }

  /** Moves freely, sliding along all that it meets, and returns those hits. */
  slide(move: Vec3): RawHit[] {
    const hits: RawHit[] = [];
    for (let left = move; hits.length < MAX_SLIDES; ) {
      const stop = this.advance(left);
      if (!stop) break;
      left = slideAlong(stop.left, stop.hit.normal, hits.at(-1)?.normal);
      hits.push(stop.hit);
    }
    return hits;
  }

  /**
   * Covers a horizontal `move`, up and down walkable slopes, and returns the hits that blocked it. Steeper
   * ones count as walls. With `ground`, the point that it stands on, it also climbs steps.
   */
  walk(move: Vec3, ground?: Pick<RawHit, "point" | "normal">): RawHit[] {
    const walls: RawHit[] = [];
    let wallNormal: Vec3 | undefined;
    let slope = ground?.normal ?? Y;
    for (let round = 0, left = move; round < MAX_SLIDES; round++) {
      const stop = this.advance([left[0], -dot(left, slope) / slope[1], left[2]]);
      if (!stop) break;
      left = level(stop.left);
      if (ground && this.stepUp(left, ground.point[1])) break;
      if (this.isWalkable(stop.hit.normal)) slope = stop.hit.normal;
      else {
        const normal = normalize(level(stop.hit.normal));
        left = slideAlong(left, normal, wallNormal);
        wallNormal = normal;
        walls.push(stop.hit);
      }
    }
    return walls;
  }

  /** Settles on ground that is within `reach` below, and returns it. If there is none, it stays. */
  snap(reach: number, least = LEAST_SUPPORT): RawHit | undefined {
    const hit = this.sweep(DOWN, reach + this.settings.skin / LEAST_SUPPORT);
    const ground = hit && hit.normal[1] >= least ? this.supportAt(hit) : undefined;
    if (!hit || !ground) return undefined;
    const drop = hit.distance - this.settings.skin / Math.max(hit.normal[1], 0.5);
    if (drop > reach + SWEEP_ERROR) return undefined;
    // Ground that has risen into it must not lift it through a ceiling.
    if (drop < -SWEEP_ERROR) this.advance([0, -drop, 0]);
    else this.position = addScaled(this.position, DOWN, drop);
    return ground;
  }

  /** The hit with the normal of what it could stand on there: on an edge, that of the top face. */
  private supportAt(hit: RawHit): RawHit | undefined {
    if (this.isWalkable(hit.normal)) return hit;
    const inside = addScaled(hit.point, normalize(level(hit.normal)), -INSET);
    const above = addScaled(inside, Y, 20 * INSET);
    const obstacle = this.obstacles.find(({ collider }) => collider === hit.collider);
    const normal = obstacle?.faceNormal(above, DOWN, 30 * INSET);
    return normal && this.isWalkable(normal) ? { ...hit, normal } : undefined;
  }

  /** Up, forward and down. It keeps the result only if that is ground no higher than a step. */
  private stepUp(move: Vec3, floor: number): boolean {
    const { step_height, skin, radius } = this.settings;
    const start = this.position;
    // A slow move is too short to get the capsule's round bottom onto the edge, so try a longer one too.
    const strides = [length(move), length(move) + skin + 0.06 * radius];
    for (const stride of step_height > 0 ? strides : []) {
      this.advance([0, step_height, 0]);
      const raised = this.position;
      this.advance(scale(normalize(move), stride));
      const isFree = length(subtract(this.position, raised)) > stride / 2;
      const ground = isFree ? this.snap(raised[1] - start[1], FIRM_SUPPORT) : undefined;
      const rise = ground ? ground.point[1] - floor : 0;
      const isOnIt = this.position[1] > start[1] + MIN_MOVE;
      if (isOnIt && ground && rise <= step_height + SWEEP_ERROR) return true;
      this.position = start;
    }
    return false;
  }

  /** Goes as far as it can in a straight line. Undefined if that is all the way. */
  private advance(move: Vec3): { hit: RawHit; left: Vec3 } | undefined {
    const reach = length(move);
    if (reach < MIN_MOVE) return undefined;
    const direction = scale(move, 1 / reach);
    const { skin } = this.settings;
    const hit = this.sweep(direction, reach + 4 * skin);
    const free = hit
      ? Math.max(0, hit.distance + skin / Math.min(-0.05, dot(direction, hit.normal)))
      : reach;
    this.position = addScaled(this.position, direction, Math.min(free, reach));
    return hit && free < reach ? { hit, left: scale(direction, reach - free) } : undefined;
  }

  private sweep(direction: Vec3, reach: number): RawHit | undefined {
    let first: RawHit | undefined;
    for (const obstacle of this.obstacles) {
      const hit = obstacle.sweep(this.position, direction, reach);
      if (hit && dot(hit.normal, direction) < 0 && hit.distance < (first?.distance ?? Infinity))
        first = hit;
    }
    return first;
  }
}
