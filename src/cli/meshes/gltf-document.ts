/** Opens the geometry of a glTF or GLB file. It reads no image and no address. */
import { dirname, resolve } from "node:path";
import {
  type Document,
  GLB_BUFFER,
  type GLTF,
  type JSONDocument,
  Logger,
  NodeIO,
} from "@gltf-transform/core";
import { decodeText } from "../../core/json.js";
import { isRecord } from "../../core/validate.js";

export type ReadFile = (path: string) => Uint8Array;

export const INSTANCING = "EXT_mesh_gpu_instancing";
const DRACO = "KHR_draco_mesh_compression";
const MESHOPT = "EXT_meshopt_compression";
/** The same layout under its ratified name. The decoder reads both. */
const KHR_MESHOPT = "KHR_meshopt_compression";
const HONOURED = [DRACO, MESHOPT, KHR_MESHOPT, INSTANCING, "KHR_mesh_quantization"];
/** Extensions that change no triangle. */
const IRRELEVANT = /^[A-Z\d]+_(materials?|texture|techniques|lights|animation|audio|xmp)(_|$)/;

/** A GLB has a header of 12 bytes, then chunks: each a length, a type and its bytes. The first is JSON. */
function unpack(bytes: Uint8Array): JSONDocument {
  const tagAt = (at: number): string => String.fromCharCode(...bytes.subarray(at, at + 4));
  if (tagAt(0) !== "glTF") return { json: JSON.parse(decodeText(bytes)), resources: {} };
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const chunkAt = (at: number) => {
    const end = at + 8 > bytes.length ? Infinity : at + 8 + view.getUint32(at, true);
    if (end > bytes.length) throw new Error("it is cut short");
    return new Uint8Array(bytes.subarray(at + 8, end));
  };
  const text = chunkAt(12);
  if (tagAt(16) !== "JSON") throw new Error("it is not of version 2");
  const next = 20 + text.length;
  const resources = tagAt(next + 4) === "BIN\0" && { [GLB_BUFFER]: chunkAt(next) };
  return { json: JSON.parse(decodeText(text)), resources: { ...resources } };
}

/** Loads the extensions that the file uses, and no other decoder. */
async function readerFor(used: readonly string[]): Promise<NodeIO> {
  const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  if (![DRACO, MESHOPT, INSTANCING].some((name) => used.includes(name))) return io;
  const { EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression } = await import(
    "@gltf-transform/extensions"
  );
  if (used.includes(DRACO)) {
    const { default: draco } = await import("draco3dgltf");
    io.registerDependencies({ "draco3d.decoder": await draco.createDecoderModule() });
  }
  if (used.includes(MESHOPT)) {
    const { MeshoptDecoder } = await import("meshoptimizer/decoder");
    await MeshoptDecoder.ready;
    io.registerDependencies({ "meshopt.decoder": MeshoptDecoder });
  }
  return io.registerExtensions([
    EXTMeshGPUInstancing,
    EXTMeshoptCompression,
    KHRDracoMeshCompression,
  ]);
}

function dropLooks(json: GLTF.IGLTF): void {
  Object.assign(json, { images: [], textures: [], materials: [] });
  for (const { primitives } of json.meshes ?? [])
    for (const primitive of primitives) delete primitive.material;
}

export async function openGltf(bytes: Uint8Array, path: string, read: ReadFile): Promise<Document> {
  const { json, resources } = unpack(bytes);
  const { extensionsRequired = [], extensionsUsed = [], buffers = [], bufferViews = [] } = json;
  const unknown = extensionsRequired.find(
    (name) => !HONOURED.includes(name) && !IRRELEVANT.test(name),
  );
  if (unknown) throw new Error(`it requires the extension ${unknown}; export it without that`);
  for (const { extensions } of [...buffers, ...bufferViews]) {
    if (extensions?.[KHR_MESHOPT]) extensions[MESHOPT] = extensions[KHR_MESHOPT];
  }
  for (const { uri, extensions } of buffers) {
    const packing = extensions?.[MESHOPT];
    // A fallback holds the same data uncompressed, and is often not shipped.
    if (!uri || uri.startsWith("data:") || (isRecord(packing) && packing.fallback)) continue;
    resources[uri] ??= new Uint8Array(read(resolve(dirname(path), decodeURIComponent(uri))));
  }
  dropLooks(json);
  const used = [...extensionsUsed, ...extensionsRequired].map((name) =>
    name === KHR_MESHOPT ? MESHOPT : name,
  );
  const io = await readerFor(used);
  return io.readJSON({
    json: { ...json, extensionsUsed: used, extensionsRequired: [] },
    resources,
  });
}
