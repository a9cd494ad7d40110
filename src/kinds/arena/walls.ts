import { hypot } from "../../core/math.js";
import { crossesRightOf, distanceBetween, distanceToSegment } from "./geometry.js";
import type { Ring, Vec } from "./spec.js";

/** Runs from `a` to `b` with free space on its left. Its neighbours are given by index. */
export interface Edge {
  readonly a: Vec;
  readonly b: Vec;
  readonly previous: number;
  readonly next: number;
}

export interface RayHit {
  readonly distance: number;
  readonly point: Vec;
  /** Of unit length, on the side that the ray came from. */
  readonly normal: Vec;
}

type Box = [minX: number, minY: number, maxX: number, maxY: number];

const BRANCHES = 4;
/** Lets a ray through a corner meet one of its two edges in spite of rounding. */
const SLACK = 1e-9;

function boxAround(a: Vec, b: Vec): Box {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[0], b[0]), Math.max(a[1], b[1])];
}

function parentLevel(boxes: Float64Array): Float64Array {
  const parents = new Float64Array(4 * Math.ceil(boxes.length / 4 / BRANCHES));
  for (let at = 0; at < boxes.length; at++) {
    const side = at % 4;
    const child = (at - side) / 4;
    const parent = 4 * Math.floor(child / BRANCHES) + side;
    const widen = side < 2 ? Math.min : Math.max;
    parents[parent] = child % BRANCHES === 0 ? boxes[at] : widen(parents[parent], boxes[at]);
  }
  return parents;
}

/**
 * The walls of an arena, in a tree of boxes. Edges that follow each other in a ring lie close
 * together, so grouping them in order gives tight boxes with no sorting and no pointers.
 */
export class Walls {
  /** Ring after ring, each in its own order. */
  readonly edges: readonly Edge[];
  /**
   * Boxes as minX, minY, maxX, maxY. Level 0 has one per edge; box i of each next level covers boxes
   * 4i to 4i + 3 of the level below; the last level has at most four.
   */
  readonly levels: readonly Float64Array[];

  /** The boundary and the holes, each with free space on its left. */
  constructor(rings: readonly Ring[]) {
    const edges: Edge[] = [];
    for (const ring of rings) {
      const first = edges.length;
      ring.forEach((a, i) => {
        const next = (i + 1) % ring.length;
        const previous = (i + ring.length - 1) % ring.length;
        edges.push({ a, b: ring[next], previous: first + previous, next: first + next });
      });
    }
    const levels: Float64Array[] = [new Float64Array(edges.flatMap(({ a, b }) => boxAround(a, b)))];
    for (let top = levels[0]; top.length > 4 * BRANCHES; levels.push(top)) top = parentLevel(top);
    this.edges = edges;
    this.levels = levels;
  }

  /** Whether a point lies in free space. */
  contains(point: Vec): boolean {
    let inside = false;
    const [x, y] = point;
    this.search(
      (_minX, minY, maxX, maxY) => maxX >= x && minY <= y && maxY >= y,
      ({ a, b }) => {
        if (crossesRightOf(point, a, b)) inside = !inside;
      },
    );
    return inside;
  }

  /** To the nearest wall, from either side; `limit` if none is nearer, which saves time. */
  distance(point: Vec, limit = Infinity): number {
    const [x, y] = point;
    let nearest = Math.min(limit, distanceBetween(point, this.edges[0].a));
    this.search(
      (minX, minY, maxX, maxY) =>
        hypot(Math.max(minX - x, 0, x - maxX), Math.max(minY - y, 0, y - maxY)) < nearest,
      ({ a, b }) => {
        nearest = Math.min(nearest, distanceToSegment(point, a, b));
      },
    );
    return nearest;
  }

  /** The first wall along a ray. `direction` may have any length but zero. */
  raycast(origin: Vec, direction: Vec, maxDistance = Infinity): RayHit | undefined {
    const [x, y] = origin;
    const length = hypot(direction[0], direction[1]);
    const [dx, dy] = [direction[0] / length, direction[1] / length];
    let reach = maxDistance;
    let hit: RayHit | undefined;
    this.search(
      (minX, minY, maxX, maxY) => {
        // Measure the box along and across the ray, which needs no division.
        const [cx, cy] = [(minX + maxX) / 2 - x, (minY + maxY) / 2 - y];
        const [w, h] = [(maxX - minX) / 2 + SLACK, (maxY - minY) / 2 + SLACK];
        const along = cx * dx + cy * dy;
        const depth = w * Math.abs(dx) + h * Math.abs(dy);
        const onLine = Math.abs(cy * dx - cx * dy) <= w * Math.abs(dy) + h * Math.abs(dx);
        return onLine && along + depth >= 0 && along - depth <= reach;
      },
      ({ a, b }) => {
        const [ex, ey] = [b[0] - a[0], b[1] - a[1]];
        const [ax, ay] = [a[0] - x, a[1] - y];
        const facing = dx * ey - dy * ex;
        const distance = (ax * ey - ay * ex) / facing;
        const share = (ax * dy - ay * dx) / facing;
        if (!(distance >= 0 && distance <= reach && Math.abs(share - 0.5) <= 0.5 + SLACK)) return;
        const scale = Math.sign(facing) / hypot(ex, ey);
        reach = distance;
        hit = {
          distance: distance + 0,
          point: [x + distance * dx, y + distance * dy],
          normal: [-ey * scale + 0, ex * scale + 0],
        };
      },
    );
    return hit;
  }

  private search(enters: (...box: Box) => boolean, visit: (edge: Edge) => void): void {
    const descend = (level: number, parent: number): void => {
      const boxes = this.levels[level];
      const end = Math.min(BRANCHES * (parent + 1), boxes.length / 4);
      for (let i = BRANCHES * parent; i < end; i++) {
        if (!enters(boxes[4 * i], boxes[4 * i + 1], boxes[4 * i + 2], boxes[4 * i + 3])) continue;
        if (level === 0) visit(this.edges[i]);
        else descend(level - 1, i);
      }
    };
    descend(this.levels.length - 1, 0);
  }
}
