/** The line that a path takes to its prize. It tells a sweep how far along each walker is. */

/** The least distance between two waypoints, in cells. */
const SPACING = 1;

export class Route {
  private readonly points: Float32Array[] = [];
  /** The length of the line from each waypoint to its end. */
  private readonly rest: number[] = [];

  /** `places` run from the root to where the prize was won. */
  constructor(places: readonly Float32Array[]) {
    const { points, rest } = this;
    for (const place of places.slice(0, -1)) {
      // Coming back to an earlier waypoint cuts out the loop between.
      const earlier = points.findIndex((point) => distance(point, place, 0) < SPACING);
      if (earlier < 0) points.push(place);
      else points.length = earlier + 1;
    }
    points.push(places[places.length - 1]);
    rest[points.length - 1] = 0;
    for (let i = points.length - 2; i >= 0; i--) {
      rest[i] = rest[i + 1] + distance(points[i], points[i + 1], 0);
    }
  }

  get length(): number {
    return this.rest[0];
  }

  /**
   * The waypoint to aim for after `waypoint`, from the place at `places[at]`. It moves on only one
   * by one, so a later stretch that lies just behind a wall does not count as near. It passes
   * those within `reach` cells, so a walker may cut a corner by as much.
   */
  aim(waypoint: number, places: Float32Array, at: number, reach: number): number {
    const { points } = this;
    let aim = waypoint;
    for (let gap = distance(points[aim], places, at); aim < points.length - 1; aim++) {
      const next = distance(points[aim + 1], places, at);
      if (gap > reach && next > gap) break;
      gap = next;
    }
    return aim;
  }

  /** The way left to go by `waypoint`, in cells. */
  remaining(waypoint: number, places: Float32Array, at: number): number {
    return distance(this.points[waypoint], places, at) + this.rest[waypoint];
  }
}

function distance(point: Float32Array, places: Float32Array, at: number): number {
  let squares = 0;
  for (let c = 0; c < point.length; c++) {
    const gap = point[c] - places[at + c];
    squares += gap * gap;
  }
  return Math.sqrt(squares);
}
