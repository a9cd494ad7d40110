/** glTF 2: all the triangles of its scene, as a viewer shows them before any animation. */
import { type Node, Primitive } from "@gltf-transform/core";
import { messageOf, WorldforkError } from "../../core/errors.js";
import { checkTriangleCount, type TriangleMesh } from "../../kinds/spatial/destruction/mesh.js";
import { openGltf, type ReadFile } from "./gltf-document.js";
import { handOf, moveNormal, movePoint, type Placement, placementsOf } from "./gltf-placement.js";

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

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

/** Reads an attribute at a vertex, with the morph targets added by the weights that the node starts with. */
function attributeOf(node: Node, primitive: Primitive, name: string) {
  const accessor = primitive.getAttribute(name);
  if (!accessor) return undefined;
  const weights = node.getWeights().length > 0 ? node.getWeights() : node.getMesh()?.getWeights();
  const morphs = primitive.listTargets().flatMap((target, at) => {
    const [offsets, weight] = [target.getAttribute(name), weights?.[at]];
    return offsets && weight ? [{ offsets, weight }] : [];
  });
  return (vertex: number): number[] =>
    morphs.reduce(
      (values, { offsets, weight }) => {
        const offset = offsets.getElement<number[]>(vertex, []);
        return values.map((value, at) => value + weight * offset[at]);
      },
      accessor.getElement<number[]>(vertex, []),
    );
}

function meshOf(
  node: Node,
  primitive: Primitive,
  corners: readonly number[],
  placement: Placement,
): { positions: number[]; uvs?: number[]; normals?: number[] } {
  const wound = handOf(placement(corners[0])) < 0 ? [...corners].reverse() : corners;
  const gather = (name: string, move?: typeof movePoint) => {
    const read = attributeOf(node, primitive, name);
    return (
      read && wound.flatMap((vertex) => move?.(placement(vertex), read(vertex)) ?? read(vertex))
    );
  };
  return {
    positions: gather("POSITION", movePoint) ?? [],
    uvs: gather("TEXCOORD_0"),
    normals: gather("NORMAL", moveNormal),
  };
}

export async function readGltf(
  bytes: Uint8Array,
  path: string,
  read: ReadFile,
): Promise<TriangleMesh> {
  const parts: ReturnType<typeof meshOf>[] = [];
  try {
    const root = (await openGltf(bytes, path, read)).getRoot();
    let triangles = 0;
    (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => {
      for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
        const corners = primitive.getAttribute("POSITION") ? cornersOf(primitive) : [];
        for (const placement of corners.length > 0 ? placementsOf(node, primitive) : []) {
          triangles += corners.length / 3;
          checkTriangleCount(triangles);
          parts.push(meshOf(node, primitive, corners, placement));
        }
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
