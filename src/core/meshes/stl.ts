import { viewOf } from "../bundle.js";
import { WorldforkError } from "../errors.js";
import { linesOf } from "./text.js";

const HEADER = 84;
/** A normal, three corners and two spare bytes. */
const RECORD = 50;

/** 0 for any other file. A binary one may start with "solid" too, so its length tells them apart. */
export function countBinaryTriangles(bytes: Uint8Array): number {
  const count = bytes.length >= HEADER ? viewOf(bytes).getUint32(HEADER - 4, true) : 0;
  return bytes.length >= binarySize(count) ? count : 0;
}

export function binarySize(triangles: number): number {
  return HEADER + RECORD * triangles;
}

/** Returns [triangle][corner][x, y, z]. `checkCount` may throw to end the reading early. */
export function readStl(
  bytes: Uint8Array,
  path: string,
  checkCount: (triangles: number) => void = () => {},
): ArrayLike<number> {
  const count = countBinaryTriangles(bytes);
  if (count > 0) {
    checkCount(count);
    const view = viewOf(bytes);
    return Float32Array.from({ length: 9 * count }, (_, at) =>
      view.getFloat32(binarySize(Math.floor(at / 9)) + 12 + 4 * (at % 9), true),
    );
  }
  const positions: number[] = [];
  for (const line of linesOf(bytes, path)) {
    if (line.keyword === "vertex") checkCount(positions.push(...line.numbers(3)) / 9);
  }
  if (positions.length > 0) return positions;
  throw new WorldforkError(
    "INVALID_MESH",
    `${path} has no triangles: it is empty, cut short or no STL file.`,
  );
}
