/** Wavefront OBJ. The common readers cut every face into a fan, which folds a concave one over itself. */
import { WorldforkError } from "../../core/errors.js";
import { type Line, linesOf } from "../../core/meshes/text.js";
import { show } from "../../core/problems.js";
import { checkTriangleCount, type TriangleMesh } from "../../kinds/spatial/destruction/mesh.js";
import { loadManifold, triangulate } from "../../kinds/spatial/destruction/solid.js";
import type { Vec3 } from "../../kinds/spatial/vector.js";

interface Corner {
  readonly position: Vec3;
  readonly uv?: number[];
  readonly normal?: number[];
}

/** Indices count from 1, or back from the end. */
function pick<T>(list: readonly T[], word: string, line: Line): T {
  const item = /^-?[1-9]\d*$/.test(word)
    ? list.at(Number(word) - Number(word[0] !== "-"))
    : undefined;
  if (item !== undefined) return item;
  throw line.fault(`found ${show(word)}; expected an index from 1 to ${list.length}`);
}

export async function readObj(bytes: Uint8Array, path: string): Promise<TriangleMesh> {
  await loadManifold();
  const positions: Vec3[] = [];
  const uvs: number[][] = [];
  const normals: number[][] = [];
  const corners: Corner[] = [];
  for (const line of linesOf(bytes, path)) {
    // No triangle needs more than three of each.
    checkTriangleCount(Math.max(positions.length, uvs.length, normals.length) / 3);
    if (line.keyword === "v") positions.push(line.numbers(3) as unknown as Vec3);
    else if (line.keyword === "vt") uvs.push(line.numbers(2, 1));
    else if (line.keyword === "vn") normals.push(line.numbers(3));
    else if (line.keyword === "f") {
      if (line.words.length < 3) throw line.fault("a face needs at least three corners");
      checkTriangleCount(corners.length / 3 + line.words.length - 2);
      const face = line.words.map((word): Corner => {
        const [position, uv, normal] = word.split("/");
        return {
          position: pick(positions, position, line),
          uv: uv ? pick(uvs, uv, line) : undefined,
          normal: normal ? pick(normals, normal, line) : undefined,
        };
      });
      for (const at of triangulate(face.map(({ position }) => position)).flat())
        corners.push(face[at]);
    }
  }
  if (corners.length === 0) throw new WorldforkError("INVALID_MESH", `${path} has no faces.`);
  const listOf = (key: "uv" | "normal") =>
    corners.every((corner) => corner[key])
      ? corners.flatMap((corner) => corner[key] ?? [])
      : undefined;
  return {
    positions: corners.flatMap(({ position }) => position),
    uvs: listOf("uv"),
    normals: listOf("normal"),
  };
}
