/** Turns meshes as tools save them into what MuJoCo reads. Any that it reads already stay as they are. */
import { decodeText } from "../../../../core/json.js";
import { readCollada } from "../../../../core/meshes/collada.js";
import { binarySize, countBinaryTriangles, readStl } from "../../../../core/meshes/stl.js";

export interface Content {
  readonly bytes: Uint8Array;
  readonly extension: string;
}

/** MuJoCo's, for STL alone. */
const MAX_STL_TRIANGLES = 200_000;
/** A generous guess for other formats, with each vertex's share of the faces or tetrahedra. */
const BYTES_PER_VERTEX = 200;

/** MuJoCo's own format: the counts of vertices, normals, UVs and faces, then those lists. */
function writeMsh(corners: ArrayLike<number>): Uint8Array {
  const points = Float32Array.from(corners);
  const indices = new Map<string, number>();
  const vertices: number[] = [];
  const faces = Int32Array.from({ length: 3 * Math.floor(points.length / 9) }, (_, corner) => {
    const point = [points[3 * corner], points[3 * corner + 1], points[3 * corner + 2]];
    const key = point.join();
    if (!indices.has(key)) indices.set(key, vertices.push(...point) / 3 - 1);
    return indices.get(key) as number;
  });
  const words = new Int32Array(4 + vertices.length + faces.length);
  words.set([indices.size, 0, 0, faces.length / 3]);
  new Float32Array(words.buffer).set(vertices, 4);
  words.set(faces, 4 + vertices.length);
  return new Uint8Array(words.buffer);
}

export function mendStl(bytes: Uint8Array): Content {
  const count = countBinaryTriangles(bytes);
  if (count > 0 && count <= MAX_STL_TRIANGLES) {
    return { bytes: bytes.subarray(0, binarySize(count)), extension: ".stl" };
  }
  return { bytes: writeMsh(readStl(bytes, "it")), extension: ".msh" };
}

export function convertCollada(bytes: Uint8Array): Content {
  return { bytes: writeMsh(readCollada(bytes)), extension: ".msh" };
}

/**
 * MuJoCo reads only an OBJ's first object or group, where ROS takes all of them. Their normals and
 * UVs go too, since it refuses a mesh in which some faces have them and others do not.
 */
export function joinObjects(bytes: Uint8Array): Uint8Array {
  return new TextEncoder().encode(decodeText(bytes).replace(/^[ \t]*(o|g|vt|vn)\b.*|\/\S*/gm, ""));
}

/** Roughly, and without reading the mesh. */
export function countVertices({ bytes, extension }: Content): number {
  if (extension === ".stl") return countBinaryTriangles(bytes) / 2;
  if (extension === ".obj") return decodeText(bytes).match(/^[ \t]*v\s/gm)?.length ?? 0;
  return bytes.length / BYTES_PER_VERTEX;
}
