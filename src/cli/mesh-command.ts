/** What the commands that turn a mesh file into JSON share. */
import { isRecord } from "../core/validate.js";
import { type TriangleMesh, vectorsOf } from "../kinds/spatial/destruction/mesh.js";
import type { Vec3 } from "../kinds/spatial/vector.js";
import { fileSink } from "../runs/files.node.js";
import { readMesh } from "./meshes/index.js";
import { FAILED, reportFailure } from "./output.js";
import { checkDistinct } from "./run-files.js";

export interface MeshFlags {
  out: string;
  scale?: number;
  zUp?: boolean;
  set?: Record<string, string>;
  json?: boolean;
}

type Tree = Record<string, unknown>;

/** `a.b=1,2` sets `{ a: { b: ["1", "2"] } }`. The schema reads numbers out of text. */
function setAt(tree: Tree, [key, ...rest]: string[], text: string): Tree {
  const inner = Object.hasOwn(tree, key) && isRecord(tree[key]) ? tree[key] : {};
  const list = text.replace(/^\[|\]$/g, "").split(",");
  const value = list.length === 3 ? list : text;
  return { ...tree, [key]: rest.length > 0 ? setAt(inner, rest, text) : value };
}

export function withSettings(given: Tree, { set = {} }: MeshFlags): Tree {
  return Object.entries(set).reduce(
    (tree, [path, text]) => setAt(tree, path.split("."), text),
    given,
  );
}

/** In metres, with Y up. */
export async function readScaledMesh(
  file: string,
  { out, scale = 1, zUp }: MeshFlags,
): Promise<TriangleMesh> {
  checkDistinct({ "The mesh": file, "--out": out });
  const mesh = await readMesh(file);
  const turn = ([x, y, z]: Vec3): Vec3 => (zUp ? [x, z, -y] : [x, y, z]);
  const positions = vectorsOf(mesh.positions).flatMap((point) =>
    turn(point).map((at) => at * scale),
  );
  return { ...mesh, positions, normals: mesh.normals && vectorsOf(mesh.normals).flatMap(turn) };
}

/** One line for each item, which suits both an editor and a diff. */
export const linesOf = (items: readonly object[]): string =>
  items.map((item) => `\n${JSON.stringify(item)}`).join();

/**
 * Reports a failure to write, and returns whether the file was written. Unlike with `writeWhole`,
 * that is told from a path that cannot be opened, which throws.
 */
export function writeResult(out: string, bytes: Uint8Array): boolean {
  const sink = fileSink(out, { whole: true });
  try {
    sink.write(bytes);
    sink.close();
    return true;
  } catch (error) {
    reportFailure(error, FAILED);
    return false;
  } finally {
    sink.discard();
  }
}
