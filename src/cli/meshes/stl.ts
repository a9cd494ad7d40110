import { WorldforkError } from "../../core/errors.js";
import { checkTriangleCount, type TriangleMesh } from "../../kinds/spatial/destruction/mesh.js";
import { linesOf } from "./text.js";

const HEADER = 84;
/** A normal, three corners and two spare bytes. */
const RECORD = 50;

function readBinary(view: DataView, count: number): TriangleMesh {
  checkTriangleCount(count);
  const positions = Float32Array.from({ length: 9 * count }, (_, at) =>
    view.getFloat32(HEADER + RECORD * Math.floor(at / 9) + 12 + 4 * (at % 9), true),
  );
  return { positions };
}

/** A binary file may start with "solid" too, so its length tells the two kinds apart. */
export function readStl(bytes: Uint8Array, path: string): TriangleMesh {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = bytes.length >= HEADER ? view.getUint32(HEADER - 4, true) : 0;
  if (count > 0 && bytes.length >= HEADER + RECORD * count) return readBinary(view, count);
  const positions: number[] = [];
  for (const line of linesOf(bytes, path)) {
    if (line.keyword === "vertex") checkTriangleCount(positions.push(...line.numbers(3)) / 9);
  }
  if (positions.length > 0) return { positions };
  throw new WorldforkError(
    "INVALID_MESH",
    `${path} has no triangles: it is empty, cut short or no STL file.`,
  );
}
