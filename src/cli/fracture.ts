import { WorldforkError } from "../core/errors.js";
import { MAX_JSON_BYTES, readJson } from "../core/json.js";
import { Findings, isRecord } from "../core/validate.js";
import { checkAsset, type DestructibleAsset } from "../kinds/spatial/destruction/asset.js";
import { fracture } from "../kinds/spatial/destruction/fracture.js";
import { type TriangleMesh, vectorsOf } from "../kinds/spatial/destruction/mesh.js";
import type { Vec3 } from "../kinds/spatial/vector.js";
import { fileSink } from "../runs/files.node.js";
import { readMesh } from "./meshes/index.js";
import { count, FAILED, oneLine, print, printJson, reportFailure } from "./output.js";
import { checkDistinct } from "./run-files.js";
import { findingsOf, type OpenedScene, placeIn } from "./scene-file.js";

interface FractureFlags {
  out: string;
  chunks?: number;
  seed?: number;
  anchor?: boolean;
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

function optionsOf({ chunks, seed, anchor, set = {} }: FractureFlags): Tree {
  const given = {
    pattern: { kind: "uniform", count: chunks },
    seed,
    anchor: anchor ? {} : undefined,
  };
  return Object.entries(set).reduce<Tree>(
    (tree, [path, text]) => setAt(tree, path.split("."), text),
    given,
  );
}

function inMetresYUp(mesh: TriangleMesh, { scale = 1, zUp }: FractureFlags): TriangleMesh {
  const turn = ([x, y, z]: Vec3): Vec3 => (zUp ? [x, z, -y] : [x, y, z]);
  const positions = vectorsOf(mesh.positions).flatMap((point) =>
    turn(point).map((at) => at * scale),
  );
  return { ...mesh, positions, normals: mesh.normals && vectorsOf(mesh.normals).flatMap(turn) };
}

/** One line for each chunk and bond, which suits both an editor and a diff. */
function textOf({ chunks, bonds, ...head }: DestructibleAsset): string {
  const list = (items: readonly object[]): string =>
    items.map((item) => `\n${JSON.stringify(item)}`).join();
  return `${JSON.stringify(head).slice(0, -1)},\n"chunks":[${list(chunks)}],\n"bonds":[${list(bonds)}]}\n`;
}

const sizesOf = ({ chunks, bonds, anchors }: DestructibleAsset): string[] => [
  count(chunks.length, "chunk"),
  count(bonds.length, "bond"),
  count(anchors.length, "anchor"),
];

export async function fractureFile(file: string, flags: FractureFlags): Promise<void> {
  const { out } = flags;
  checkDistinct({ "The mesh": file, "--out": out });
  const asset = await fracture(inMetresYUp(await readMesh(file), flags), optionsOf(flags));
  const bytes = new TextEncoder().encode(textOf(asset));
  if (bytes.length > MAX_JSON_BYTES) {
    const message = `The asset would take ${Math.ceil(bytes.length / 2 ** 20)} MiB; the limit is 8.`;
    throw new WorldforkError("LIMIT_EXCEEDED", message, {
      hint: "Each triangle of the mesh takes up to 200 bytes, and each chunk some 2000. Decimate it, or use fewer chunks.",
    });
  }
  const sink = fileSink(out, { whole: true });
  try {
    sink.write(bytes);
    sink.close();
  } catch (error) {
    return reportFailure(error, FAILED);
  } finally {
    sink.discard();
  }
  const volume = asset.chunks.reduce((sum, chunk) => sum + chunk.volume, 0);
  const { chunks, bonds, anchors } = asset;
  const sizes = { chunks: chunks.length, bonds: bonds.length, anchors: anchors.length };
  if (flags.json) printJson({ out, ...sizes, volume });
  else print(oneLine(`${out}: ${sizesOf(asset).join(", ")}, ${Number(volume.toPrecision(4))} m³`));
}

/** For `worldfork check`, of a file that is known to be JSON. */
export function checkAssetFile(bytes: Uint8Array): OpenedScene & { facts: string[] } {
  const document = readJson(bytes);
  const findings = new Findings();
  const place = placeIn(document);
  try {
    const facts = ["destructible asset", ...sizesOf(checkAsset(document.value, findings))];
    return { errors: [], warnings: findings.warnings.map(place), facts };
  } catch (error) {
    return { ...findingsOf(error, place), warnings: findings.warnings.map(place), facts: [] };
  }
}
