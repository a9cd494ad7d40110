/** Reads the mesh files that modelling tools save. */
import { extname } from "node:path";
import { usageError } from "../../core/arguments.js";
import { WorldforkError } from "../../core/errors.js";
import { readStl } from "../../core/meshes/stl.js";
import { checkTriangleCount, type TriangleMesh } from "../../kinds/spatial/destruction/mesh.js";
import { fileSource } from "../../runs/files.node.js";
import { readObj } from "./obj.js";

const MAX_BYTES = 128 * 2 ** 20;

type Reader = (bytes: Uint8Array, path: string) => TriangleMesh | Promise<TriangleMesh>;

const readGltf: Reader = async (bytes, path) =>
  (await import("./gltf.js")).readGltf(bytes, path, readWhole);
const READERS: Record<string, Reader> = {
  ".obj": readObj,
  ".stl": (bytes, path) => ({ positions: readStl(bytes, path, checkTriangleCount) }),
  ".gltf": readGltf,
  ".glb": readGltf,
};

function readWhole(path: string): Uint8Array {
  const source = fileSource(path);
  try {
    if (source.size <= MAX_BYTES) return source.read(0, source.size) as Uint8Array;
    throw new WorldforkError("LIMIT_EXCEEDED", `${path} is larger than the limit of 128 MiB.`);
  } finally {
    source.close();
  }
}

export async function readMesh(path: string): Promise<TriangleMesh> {
  const read = READERS[extname(path).toLowerCase()];
  if (read) return read(readWhole(path), path);
  const endings = Object.keys(READERS).join(", ");
  throw usageError(`Found ${path}; expected a name that ends in one of ${endings}.`);
}
