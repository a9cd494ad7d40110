/** Finds which pieces of a fracture share a face. */
import { add, addScaled, areaNormal, dot, length, scale, type Vec3, ZERO } from "../vector.js";
import { bisector } from "./cells.js";
import type { Piece } from "./solid.js";

export interface CellPiece extends Piece {
  /** The index of its Voronoi cell, and those of the cells next to that. */
  readonly cell: number;
  readonly neighbours: readonly number[];
}

export interface SharedFace {
  readonly a: number;
  readonly b: number;
  area: number;
  center: Vec3;
}

type Triangle = readonly Vec3[];

const areaOf = (triangle: Triangle): number => length(areaNormal(triangle)) / 2;
const middleOf = (triangle: Triangle): Vec3 => scale(triangle.reduce(add), 1 / 3);

/** 0 for a point within the triangle, and more the farther out it is. */
function excess(point: Vec3, [a, b, c]: Triangle): number {
  return areaOf([point, b, c]) + areaOf([a, point, c]) + areaOf([a, b, point]) - areaOf([a, b, c]);
}

function least<T>(items: readonly T[], measure: (item: T) => number): T {
  const values = items.map(measure);
  return items[values.indexOf(values.reduce((a, b) => Math.min(a, b), Infinity))];
}

/** A piece's cut triangles, by the cell that lies beyond them. */
function sortCuts(piece: CellPiece, seeds: readonly Vec3[]): Map<number, Triangle[]> {
  const planes = piece.neighbours.map((cell) => ({
    cell,
    ...bisector(seeds[piece.cell], seeds[cell]),
  }));
  const faces = new Map<number, Triangle[]>();
  for (const corners of planes.length > 0 ? piece.cut : []) {
    const triangle = corners.map((index) => piece.vertices[index]);
    const middle = middleOf(triangle);
    const { cell } = least(planes, ({ normal, offset }) => Math.abs(dot(normal, middle) - offset));
    faces.get(cell)?.push(triangle) ?? faces.set(cell, [triangle]);
  }
  return faces;
}

export function findSharedFaces(
  pieces: readonly CellPiece[],
  seeds: readonly Vec3[],
): SharedFace[] {
  const faces = pieces.map((piece) => sortCuts(piece, seeds));
  const piecesOf = seeds.map((): number[] => []);
  for (const [index, { cell }] of pieces.entries()) piecesOf[cell].push(index);
  const shared = new Map<number, SharedFace>();
  for (const [a, { cell }] of pieces.entries()) {
    for (const [beyond, triangles] of faces[a]) {
      if (beyond < cell) continue;
      const facing = piecesOf[beyond].flatMap((b) =>
        (faces[b].get(cell) ?? []).map((triangle) => ({ b, triangle })),
      );
      for (const triangle of facing.length > 0 ? triangles : []) {
        const [middle, area] = [middleOf(triangle), areaOf(triangle)];
        // The cell beyond may hold several pieces; take the one whose face covers this triangle.
        const { b } =
          piecesOf[beyond].length === 1
            ? facing[0]
            : least(facing, (other) => excess(middle, other.triangle));
        const face = shared.get(a * pieces.length + b) ?? { a, b, area: 0, center: ZERO };
        face.center = addScaled(face.center, middle, area);
        face.area += area;
        shared.set(a * pieces.length + b, face);
      }
    }
  }
  return [...shared.values()]
    .filter(({ area }) => area > 0)
    .map((face) => ({ ...face, center: scale(face.center, 1 / face.area) }));
}
