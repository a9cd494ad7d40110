/** A part of a surface, in which each triangle knows its neighbours. */
import { areaNormal, normalize, type Vec3, vectorAt } from "../vector.js";
import type { SurfaceShape } from "./shapes.js";
import { tilingOf, trianglesOf } from "./surfaces.js";

/** Three indices of vertices. Its side i runs from its corner i to the next. */
export type Face = number[];

/**
 * Its triangles share a vertex wherever their corners are at one place. None comes twice, and each
 * two neighbours face the same way.
 */
export class Patch {
  readonly vertices: Vec3[] = [];
  /** The triangles of the tile, or else of the whole surface. */
  readonly own: readonly Face[];
  /** Those of other tiles that have a corner in common with them. */
  readonly border: readonly Face[];
  private readonly byPlace = new Map<string, number>();
  private readonly byVertex: Face[][] = [];

  constructor(shape: SurfaceShape, tile?: number) {
    const { positions, indices } = trianglesOf(shape);
    const cornersOf = (triangle: number): Vec3[] =>
      vectorAt(indices, triangle).map((vertex) => vectorAt(positions, vertex));
    const tiling = tilingOf(shape);
    const leaves = tile === undefined ? tiling.leaves : [tiling.leaves[tile]];
    const { bounds } = leaves[0];
    const others = tile === undefined ? [] : tiling.search(bounds);
    const isOwn = (corner: Vec3): boolean =>
      corner.every((x, axis) => x >= bounds[axis] && x <= bounds[axis + 3]) &&
      this.byPlace.has(corner.join());
    this.own = leaves.flatMap(({ items }) => items).flatMap((item) => this.add(cornersOf(item)));
    this.border = others
      .flatMap(({ index, items }) => (index === tile ? [] : items.map(cornersOf)))
      .filter((corners) => corners.some(isOwn))
      .flatMap((corners) => this.add(corners));
    this.wind();
  }

  cornersOf(face: Face): Vec3[] {
    return face.map((vertex) => this.vertices[vertex]);
  }

  normalOf(face: Face): Vec3 {
    return normalize(areaNormal(this.cornersOf(face)));
  }

  around(vertex: number): readonly Face[] {
    return this.byVertex[vertex];
  }

  /** The other triangles that have one of its sides. */
  beyond(face: Face, side: number): Face[] {
    const end = face[(side + 1) % 3];
    return this.around(face[side]).filter((other) => other !== face && other.includes(end));
  }

  /** Gives the new face, or none. */
  private add(corners: readonly Vec3[]): Face[] {
    const face = corners.map((corner) => {
      const place = corner.join();
      if (!this.byPlace.has(place)) {
        this.byPlace.set(place, this.vertices.push(corner) - 1);
        this.byVertex.push([]);
      }
      return this.byPlace.get(place) as number;
    });
    const isTwin = this.beyond(face, 0).some((other) => other.includes(face[2]));
    if (isTwin || new Set(face).size < 3) return [];
    for (const vertex of face) this.byVertex[vertex].push(face);
    return [face];
  }

  /** Turns triangles over, so that each two neighbours run along their edge in opposite directions. */
  private wind(): void {
    const done = new Set<Face>();
    for (const first of this.own) {
      const waiting = done.has(first) ? [] : [first];
      done.add(first);
      for (const face of waiting) {
        for (const [side, from] of face.entries()) {
          for (const other of this.beyond(face, side).filter((each) => !done.has(each))) {
            if (other[(other.indexOf(from) + 1) % 3] === face[(side + 1) % 3]) other.reverse();
            done.add(other);
            waiting.push(other);
          }
        }
      }
    }
  }
}
