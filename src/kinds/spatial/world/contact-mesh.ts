/**
 * The form of a surface on which bodies slide without a hop. The solver allows a contact only the
 * normals that lie between those of a triangle and its neighbours, and takes an edge with no
 * neighbour to be flat. So neighbours must share their vertices and face the same way.
 */
import {
  areaNormal,
  cross,
  dot,
  length,
  lerp,
  normalize,
  subtract,
  type Vec3,
  vectorAt,
} from "../vector.js";
import type { SurfaceShape } from "./shapes.js";
import { type Triangles, tilingOf, trianglesOf } from "./surfaces.js";

/** Three indices of vertices. Its side i runs from its corner i to the next. */
type Face = number[];

/** Two triangles lie in one plane if the sine of the angle between them is less than this. */
const FLAT = 1e-6;
/** A crease is sharp if its sine is more than this: 15°. */
const SHARP = 0.26;
/** A corner is blunt if its cosine is less than this: 95°. */
const BLUNT = -0.087;

/** One number for the two vertices of a side, in either order. */
function edgeOf(face: Face, side: number): number {
  const [a, b] = [face[side], face[(side + 1) % 3]];
  return Math.min(a, b) * 0x1000000 + Math.max(a, b);
}

/** Triangles that share a vertex wherever their corners are at one place, with no triangle twice. */
class Patch {
  private readonly vertices: Vec3[] = [];
  private readonly byPlace = new Map<string, number>();
  private readonly faces: Face[] = [];
  private readonly byEdge = new Map<number, Face[]>();

  add(corners: readonly Vec3[]): void {
    const face = corners.map((corner) => {
      const place = corner.join();
      if (!this.byPlace.has(place)) this.byPlace.set(place, this.vertices.push(corner) - 1);
      return this.byPlace.get(place) as number;
    });
    const isTwin = this.along(face, 0).some((other) => other.includes(face[2]));
    if (isTwin || new Set(face).size < 3) return;
    this.faces.push(face);
    for (let side = 0; side < 3; side++)
      this.byEdge.set(edgeOf(face, side), [...this.along(face, side), face]);
  }

  /** Whether a triangle shares an edge with one in the patch, and lies in another plane. */
  makesCrease(corners: readonly Vec3[]): boolean {
    const face = corners.map((corner) => this.byPlace.get(corner.join()) ?? Number.NaN);
    return face.some((_, side) => this.bendAt(corners, face, side) > FLAT);
  }

  finish(): Triangles {
    this.wind();
    const faces = this.faces.flatMap((face) => this.sharpen(face));
    return {
      positions: Float32Array.from(this.vertices.flat()),
      // The solver needs at least one triangle, even if it has no area.
      indices: Uint32Array.from(faces.length > 0 ? faces.flat() : [0, 0, 0]),
    };
  }

  /** Turns triangles over, so that each two neighbours run along their edge in opposite directions. */
  private wind(): void {
    const done = new Set<Face>();
    for (const first of this.faces) {
      const waiting = done.has(first) ? [] : [first];
      done.add(first);
      for (const face of waiting) {
        for (const [side, from] of face.entries()) {
          for (const other of this.along(face, side).filter((each) => !done.has(each))) {
            if (other[(other.indexOf(from) + 1) % 3] === face[(side + 1) % 3]) other.reverse();
            done.add(other);
            waiting.push(other);
          }
        }
      }
    }
  }

  /**
   * The solver tells by a contact's normal alone which side of a triangle it is on. The two sides of
   * a blunt corner face much the same way, so it would take a flat one for the sharp crease beside
   * it. Such a triangle is cut in two from that corner. A sliver keeps the crease of the side that is cut.
   */
  private sharpen(face: Face): Face[] {
    const corners = face.map((vertex) => this.vertices[vertex]);
    const toward = (from: number, step: number): Vec3 =>
      subtract(corners[(from + step) % 3], corners[from]);
    const at = corners.findIndex(
      (_, i) => dot(normalize(toward(i, 1)), normalize(toward(i, 2))) < BLUNT,
    );
    if (at < 0) return [face];
    const [before, opposite, after] = [0, 1, 2].map((step) =>
      this.bendAt(corners, face, (at + step) % 3),
    );
    if (Math.max(before, after) < SHARP) return [face];
    const [tip, from, to] = [0, 1, 2].map((step) => face[(at + step) % 3]);
    const base = subtract(toward(at, 2), toward(at, 1));
    const foot = lerp(
      this.vertices[from],
      this.vertices[to],
      -dot(toward(at, 1), base) / dot(base, base),
    );
    const middle = this.vertices.push(foot) - 1;
    const halves = [
      [tip, from, middle],
      [tip, middle, to],
    ];
    if (opposite <= FLAT) return halves;
    return [...halves, [this.vertices.push(lerp(foot, corners[at], 0.25)) - 1, from, to]];
  }

  /** The sine of the sharpest crease at one side of a triangle. */
  private bendAt(corners: readonly Vec3[], face: Face, side: number): number {
    const normalOf = (points: readonly Vec3[]): Vec3 => normalize(areaNormal(points));
    const bends = this.along(face, side).map((other) =>
      length(cross(normalOf(corners), normalOf(other.map((vertex) => this.vertices[vertex])))),
    );
    return Math.max(0, ...bends);
  }

  private along(face: Face, side: number): Face[] {
    return this.byEdge.get(edgeOf(face, side)) ?? [];
  }
}

/** One tile with the triangles beyond the creases of its border, or else the whole. */
export function contactMesh(shape: SurfaceShape, tile?: number): Triangles {
  const { positions, indices } = trianglesOf(shape);
  const cornersOf = (triangle: number): Vec3[] =>
    vectorAt(indices, triangle).map((vertex) => vectorAt(positions, vertex));
  const tiling = tilingOf(shape);
  const own = tile === undefined ? tiling.leaves : [tiling.leaves[tile]];
  const patch = new Patch();
  for (const { items } of own) for (const triangle of items) patch.add(cornersOf(triangle));
  const around = tile === undefined ? [] : tiling.search(own[0].bounds);
  const border = around.flatMap(({ index, items }) =>
    index === tile ? [] : Array.from(items, cornersOf),
  );
  for (const corners of border.filter((each) => patch.makesCrease(each))) patch.add(corners);
  return patch.finish();
}
