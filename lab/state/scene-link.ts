/** A scene, or a state file, as the fragment of a link. docs/formats.md fixes the format. */
import { strToU8, zlibSync } from "fflate";
import { readJson, WorldforkError } from "worldfork";
import { isRecord, MAX_JSON_BYTES, show } from "#lab-support";
import { slugOf } from "../ui/files.js";
import type { Json } from "./fields.js";

type Cargo = "scene" | "state";

const VERSION = 1;
/** Every current browser opens an address of this length. */
const MAX_CHARACTERS = 60_000;
const MAX_BYTES = 0.75 * MAX_CHARACTERS;
const SAMPLE = 8 * MAX_CHARACTERS;

export const holds = (cargo: Cargo, fragment: string): boolean => fragment.startsWith(`#${cargo}=`);

function pack(cargo: Cargo, data: Uint8Array): string | undefined {
  // Megabytes of meshes take seconds to pack, and their start already shows that they will not fit.
  if (data.length > SAMPLE && zlibSync(data.subarray(0, SAMPLE)).length > MAX_BYTES)
    return undefined;
  const bytes = zlibSync(data);
  if (bytes.length > MAX_BYTES) return undefined;
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${cargo}=${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replace(/=+$/, "")}`;
}

/** These two give `undefined` for what is too large for a link. */
export const fragmentOf = (source: Json) => pack("scene", strToU8(JSON.stringify(source)));
export const fragmentOfState = (file: Uint8Array) => pack("state", file);

export const linkTo = (fragment?: string): string | undefined =>
  fragment && location.origin + location.pathname + fragment;

/** Stops just past the most that `readJson` takes. The platform's inflater checks the checksum. */
async function inflate(base64url: string): Promise<Uint8Array> {
  const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts: BlobPart[] = [];
  for (let size = 0; size <= MAX_JSON_BYTES; ) {
    const { value } = await reader.read();
    if (!value) break;
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

/** Throws INVALID_SCENE unless the JSON is an object. */
export function asScene(value: unknown): Json {
  if (isRecord(value)) return value;
  throw new WorldforkError("INVALID_SCENE", `Found ${show(value)}; expected an object.`);
}

async function unpack(cargo: Cargo, fragment: string): Promise<Uint8Array> {
  // What follows the data is the punctuation of the sentence that the link stood in.
  const [, version, data = ""] = /^#\w+=(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > VERSION) {
    throw new WorldforkError("INVALID_FILE", "The link is from a newer release of Worldfork.");
  }
  const bytes = await inflate(data).catch(() => new Uint8Array());
  if (bytes.length > 0) return bytes;
  throw new WorldforkError("INVALID_FILE", `The ${cargo} in the link is cut short or damaged.`, {
    hint: `Copy the whole link again, or ask for the ${cargo} as a file.`,
  });
}

export const stateIn = (fragment: string): Promise<Uint8Array> => unpack("state", fragment);

export async function sceneIn(fragment: string): Promise<Json> {
  return asScene(readJson(await unpack("scene", fragment)).value);
}

export function fileNameOf(source: Json | undefined): string {
  return `${slugOf(typeof source?.name === "string" ? source.name : "", "scene")}.json`;
}
