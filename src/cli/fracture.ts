import { WorldforkError } from "../core/errors.js";
import { MAX_JSON_BYTES, readJson } from "../core/json.js";
import { Findings } from "../core/validate.js";
import { checkAsset, type DestructibleAsset } from "../kinds/spatial/destruction/asset.js";
import { fracture } from "../kinds/spatial/destruction/fracture.js";
import {
  linesOf,
  type MeshFlags,
  readScaledMesh,
  withSettings,
  writeResult,
} from "./mesh-command.js";
import { complain, count, oneLine, print, printJson } from "./output.js";
import { findingsOf, type OpenedScene, placeIn } from "./scene-file.js";

interface FractureFlags extends MeshFlags {
  chunks?: number;
  seed?: number;
  anchor?: boolean;
  hull?: boolean;
}

function textOf({ chunks, bonds, ...head }: DestructibleAsset): string {
  return `${JSON.stringify(head).slice(0, -1)},\n"chunks":[${linesOf(chunks)}],\n"bonds":[${linesOf(bonds)}]}\n`;
}

const sizesOf = ({ chunks, bonds, anchors }: DestructibleAsset): string[] => [
  count(chunks.length, "chunk"),
  count(bonds.length, "bond"),
  count(anchors.length, "anchor"),
];

export async function fractureFile(file: string, flags: FractureFlags): Promise<void> {
  const { out, seed, hull } = flags;
  const pattern = { kind: "uniform", count: flags.chunks };
  const options = withSettings(
    { pattern, seed, hull, anchor: flags.anchor ? {} : undefined },
    flags,
  );
  const asset = await fracture(await readScaledMesh(file, flags), options);
  for (const repair of asset.repairs ?? []) complain(oneLine(`${file}: warning: ${repair}`));
  const bytes = new TextEncoder().encode(textOf(asset));
  if (bytes.length > MAX_JSON_BYTES) {
    const message = `The asset would take ${Math.ceil(bytes.length / 2 ** 20)} MiB; the limit is 8.`;
    throw new WorldforkError("LIMIT_EXCEEDED", message, {
      hint: "Each triangle of the mesh takes up to 200 bytes, and each chunk some 2000. Decimate it, or use fewer chunks.",
    });
  }
  if (!writeResult(out, bytes)) return;
  const volume = asset.chunks.reduce((sum, chunk) => sum + chunk.volume, 0);
  const { chunks, bonds, anchors, repairs } = asset;
  const sizes = { chunks: chunks.length, bonds: bonds.length, anchors: anchors.length };
  if (flags.json) printJson({ out, ...sizes, volume, repairs });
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
