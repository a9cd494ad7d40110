/** How the triangles of a welded mesh hang together. */
import { dot, normalize, subtract, type Vec3 } from "../vector.js";

/** A triangle at an edge. `sense` is 1 if it runs from the lower vertex to the higher, and else −1. */
interface Use {
  readonly triangle: number;
  readonly sense: number;
}

export type Edge = readonly [from: number, to: number];

export class Edges {
  private readonly uses = new Map<number, Use[]>();

  constructor(
    private readonly vertices: readonly Vec3[],
    private readonly triangles: readonly Vec3[],
  ) {
    for (const triangle of triangles.keys()) {
      for (const [key, sense] of this.sidesOf(triangle)) {
        const use = { triangle, sense };
        this.uses.get(key)?.push(use) ?? this.uses.set(key, [use]);
      }
    }
  }

  /**
   * A closed surface uses each edge as often in one direction as in the other. These are the uses
   * that it lacks, so they run around each hole in the direction of a face that would fill it.
   */
  missing(): Edge[] {
    const count = this.vertices.length;
    return [...this.uses].flatMap(([key, uses]) => {
      const balance = uses.reduce((sum, { sense }) => sum + sense, 0);
      const [low, high] = [Math.floor(key / count), key % count];
      return Array<Edge>(Math.abs(balance)).fill(balance > 0 ? [high, low] : [low, high]);
    });
  }

  /** The missing edges, joined into loops of vertices that pass none twice. */
  holes(): number[][] {
    const { vertices } = this;
    const onward = new Map<number, number[]>();
    for (const [from, to] of this.missing()) onward.get(from)?.push(to) ?? onward.set(from, [to]);
    const heading = (from: number, to: number) => normalize(subtract(vertices[to], vertices[from]));
    const loops: number[][] = [];
    for (const [start, exits] of onward) {
      const path = [start];
      const places = new Map([[start, 0]]);
      while (path.length > 1 || exits.length > 0) {
        const at = path[path.length - 1];
        const choices = onward.get(at) as number[];
        // The sharpest turn goes back along the other side of a crack, and not on around the mesh.
        const arrival = heading(path.at(-2) ?? at, at);
        const turns = choices.map((to) => dot(arrival, heading(at, to)));
        const [next] = choices.splice(turns.indexOf(Math.min(...turns)), 1);
        const place = places.get(next);
        if (place === undefined) places.set(next, path.push(next) - 1);
        else {
          const rest = path.splice(place + 1);
          for (const vertex of rest) places.delete(vertex);
          loops.push([next, ...rest]);
        }
      }
    }
    return loops;
  }

  /**
   * The sets of triangles that hang together by edges of up to `mostUses` triangles. Each comes with
   * whether it is wound against the first of its set.
   */
  components(mostUses = Infinity): Map<number, boolean>[] {
    const left = new Set(this.triangles.keys());
    const crossed = new Set<number>();
    return Array.from(left, (first) => {
      const component = new Map([[first, false]]);
      for (const [triangle, isOpposed] of component) {
        left.delete(triangle);
        for (const [key, sense] of this.sidesOf(triangle)) {
          const uses = this.uses.get(key) as Use[];
          if (uses.length > mostUses || crossed.has(key)) continue;
          crossed.add(key);
          for (const other of uses) {
            if (!component.has(other.triangle))
              component.set(other.triangle, isOpposed !== (other.sense === sense));
          }
        }
      }
      return component;
    });
  }

  private sidesOf(triangle: number): [key: number, sense: number][] {
    const corners = this.triangles[triangle];
    return corners.map((from, at) => {
      const to = corners[(at + 1) % 3];
      return [Math.min(from, to) * this.vertices.length + Math.max(from, to), Math.sign(to - from)];
    });
  }
}
