/** Boxes along the axes, and a tree that finds those which reach into another. */
import { type Pose, rotate, toWorld, type Vec3, X, Y, Z } from "../vector.js";

/** The least x, y and z, and then the greatest. */
export type Bounds = ArrayLike<number>;
export const BOUNDS_WIDTH = 6;

/** Around a ball that goes from one point to another. */
export function sweptBounds(from: Vec3, to: Vec3, radius: number): Bounds {
  return [
    Math.min(from[0], to[0]) - radius,
    Math.min(from[1], to[1]) - radius,
    Math.min(from[2], to[2]) - radius,
    Math.max(from[0], to[0]) + radius,
    Math.max(from[1], to[1]) + radius,
    Math.max(from[2], to[2]) + radius,
  ];
}

/** Around a box that has been put at a pose. */
export function placedBounds(pose: Pose, box: Bounds): Bounds {
  const mid = (axis: number): number => (box[axis] + box[axis + 3]) / 2;
  const center = toWorld(pose, [mid(0), mid(1), mid(2)]);
  const edges = [X, Y, Z].map((unit) => rotate(pose.rotation, unit));
  const reach = center.map((_, axis) =>
    edges.reduce((sum, edge, i) => sum + Math.abs(edge[axis]) * (box[i + 3] - mid(i)), 0),
  );
  return [...center.map((at, i) => at - reach[i]), ...center.map((at, i) => at + reach[i])];
}

export const overlap = (a: Bounds, b: Bounds): boolean =>
  a[0] <= b[3] && b[0] <= a[3] && a[1] <= b[4] && b[1] <= a[4] && a[2] <= b[5] && b[2] <= a[5];

/** Boxes that lie close together. */
export interface Leaf {
  readonly bounds: Bounds;
  /** Its place in `leaves`. */
  readonly index: number;
  /** The boxes, by their places in the list that the tree was made from. */
  readonly items: readonly number[];
}

type Node = Leaf | { readonly bounds: Bounds; readonly halves: readonly [Node, Node] };

/** A bounding volume hierarchy. Each node is halved across the longest side of its boxes' centres. */
export class BoundsTree {
  readonly leaves: Leaf[] = [];
  private readonly root: Node;

  /** `boxes` has six numbers for each. No leaf gets more than `leafSize` of them. */
  constructor(boxes: ArrayLike<number>, leafSize = 1) {
    const items = Array.from({ length: boxes.length / BOUNDS_WIDTH }, (_, item) => item);
    this.root = this.split(boxes, items, leafSize);
  }

  get bounds(): Bounds {
    return this.root.bounds;
  }

  /** The leaves that reach into a box, in the order of `leaves`. */
  search(box: Bounds, found: Leaf[] = [], node = this.root): Leaf[] {
    if (!overlap(node.bounds, box)) return found;
    if ("items" in node) found.push(node);
    else for (const half of node.halves) this.search(box, found, half);
    return found;
  }

  private split(boxes: ArrayLike<number>, items: readonly number[], leafSize: number): Node {
    const centerOf = (item: number, axis: number): number =>
      (boxes[BOUNDS_WIDTH * item + axis] + boxes[BOUNDS_WIDTH * item + axis + 3]) / 2;
    const bounds = [0, 0, 0, 0, 0, 0];
    let cut = { axis: 0, at: 0, spread: 0 };
    for (let axis = 0; axis < 3; axis++) {
      let [low, high, first, last] = [Infinity, -Infinity, Infinity, -Infinity];
      for (let i = 0; i < items.length; i++) {
        low = Math.min(low, boxes[BOUNDS_WIDTH * items[i] + axis]);
        high = Math.max(high, boxes[BOUNDS_WIDTH * items[i] + axis + 3]);
        first = Math.min(first, centerOf(items[i], axis));
        last = Math.max(last, centerOf(items[i], axis));
      }
      [bounds[axis], bounds[axis + 3]] = [low, high];
      if (last - first > cut.spread) cut = { axis, at: (first + last) / 2, spread: last - first };
    }
    if (items.length <= leafSize) {
      this.leaves.push({ bounds, index: this.leaves.length, items });
      return this.leaves[this.leaves.length - 1];
    }
    const sides: number[][] = [[], []];
    for (const item of items) sides[centerOf(item, cut.axis) < cut.at ? 0 : 1].push(item);
    // No plane parts boxes that share one centre.
    const isParted = sides[0].length > 0 && sides[1].length > 0;
    const [first, second] = isParted
      ? sides
      : [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
    return {
      bounds,
      halves: [this.split(boxes, first, leafSize), this.split(boxes, second, leafSize)],
    };
  }
}
