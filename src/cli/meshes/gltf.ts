/** glTF 2: all the triangles of its scene, where its nodes put them. */
import { dirname, resolve } from "node:path";
import {
  type Accessor,
  type GLTF,
  type JSONDocument,
  Logger,
  type Node,
  NodeIO,
  Primitive,
} from "@gltf-transform/core";
import { messageOf, WorldforkError } from "../../core/errors.js";
import { decodeText } from "../../core/json.js";
import { checkTriangleCount, type TriangleMesh } from "../../kinds/spatial/destruction/mesh.js";
import {
  addScaled,
  cross,
  dot,
  normalize,
  scale,
  type Vec3,
  ZERO,
} from "../../kinds/spatial/vector.js";

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
const COMPRESSION = /draco|meshopt/i;

type ReadFile = (path: string) => Uint8Array;

/** Only the geometry's own files are read, and no image or address. */
async function documentOf(
  io: NodeIO,
  bytes: Uint8Array,
  path: string,
  read: ReadFile,
): Promise<JSONDocument> {
  const isBinary = String.fromCharCode(...bytes.subarray(0, 4)) === "glTF";
  const { json, resources }: JSONDocument = isBinary
    ? await io.binaryToJSON(bytes)
    : { json: JSON.parse(decodeText(bytes)) as GLTF.IGLTF, resources: {} };
  const packing = json.extensionsRequired?.find((name) => COMPRESSION.test(name));
  if (packing) throw new Error(`it is compressed with ${packing}; export it without compression`);
  for (const { uri } of json.buffers ?? []) {
    if (!uri || uri.startsWith("data:") || uri in resources) continue;
    resources[uri] = new Uint8Array(read(resolve(dirname(path), decodeURIComponent(uri))));
  }
  const bare = {
    ...json,
    extensionsUsed: [],
    extensionsRequired: [],
    images: [],
    textures: [],
    materials: [],
  };
  for (const { primitives } of json.meshes ?? [])
    for (const primitive of primitives) delete primitive.material;
  return { json: bare, resources };
}

function cornersOf(primitive: Primitive): number[] {
  const count = (primitive.getIndices() ?? primitive.getAttribute("POSITION"))?.getCount() ?? 0;
  const mode = primitive.getMode();
  const triangles =
    mode === TRIANGLES ? count / 3 : [TRIANGLE_STRIP, TRIANGLE_FAN].includes(mode) ? count - 2 : 0;
  checkTriangleCount(triangles);
  const places = (at: number): number[] => {
    if (mode === TRIANGLES) return [3 * at, 3 * at + 1, 3 * at + 2];
    return mode === TRIANGLE_FAN ? [0, at + 1, at + 2] : [at + (at % 2), at + 1 - (at % 2), at + 2];
  };
  return Array.from({ length: triangles }, (_, at) => places(at))
    .flat()
    .map((place) => primitive.getIndices()?.getScalar(place) ?? place);
}

function meshOf(
  node: Node,
  primitive: Primitive,
): { positions: number[]; uvs?: number[]; normals?: number[] } {
  const matrix = node.getWorldMatrix();
  const [x, y, z, shift] = [0, 4, 8, 12].map(
    (at): Vec3 => [matrix[at], matrix[at + 1], matrix[at + 2]],
  );
  const mix = (axes: Vec3[], start: Vec3, weights: number[]): Vec3 =>
    axes.reduce((sum, axis, at) => addScaled(sum, axis, weights[at]), start);
  // A mirrored node has its faces wound the other way.
  const hand = Math.sign(dot(x, cross(y, z)));
  const cofactors = [cross(y, z), cross(z, x), cross(x, y)].map((axis) => scale(axis, hand));
  const corners = hand < 0 ? cornersOf(primitive).reverse() : cornersOf(primitive);
  const gather = (accessor: Accessor | null, map: (values: number[]) => readonly number[]) =>
    accessor ? corners.flatMap((index) => map(accessor.getElement(index, []))) : undefined;
  return {
    positions:
      gather(primitive.getAttribute("POSITION"), (point) => mix([x, y, z], shift, point)) ?? [],
    uvs: gather(primitive.getAttribute("TEXCOORD_0"), (uv) => uv),
    normals: gather(primitive.getAttribute("NORMAL"), (normal) =>
      normalize(mix(cofactors, ZERO, normal)),
    ),
  };
}

export async function readGltf(
  bytes: Uint8Array,
  path: string,
  read: ReadFile,
): Promise<TriangleMesh> {
  const parts: ReturnType<typeof meshOf>[] = [];
  try {
    const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT));
    const root = (await io.readJSON(await documentOf(io, bytes, path, read))).getRoot();
    let numbers = 0;
    (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => {
      for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
        const part = meshOf(node, primitive);
        numbers += part.positions.length;
        checkTriangleCount(numbers / 9);
        parts.push(part);
      }
    });
  } catch (cause) {
    if (cause instanceof WorldforkError) throw cause;
    throw new WorldforkError("INVALID_MESH", `Cannot read ${path} as glTF: ${messageOf(cause)}`, {
      cause,
    });
  }
  const join = (key: "uvs" | "normals") =>
    parts.every((part) => part[key]) ? parts.flatMap((part) => part[key] ?? []) : undefined;
  return {
    positions: parts.flatMap(({ positions }) => positions),
    uvs: join("uvs"),
    normals: join("normals"),
  };
}
