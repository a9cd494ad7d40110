/** The scene's `files`: how a model's files are kept inside its JSON. */
import * as z from "zod";
import { textField } from "../../../../core/fields.js";
import { decodeText } from "../../../../core/json.js";
import { MAX_FILES } from "../limits.js";

const storedFile = z.union([
  z.object({
    base64: textField({ title: "Bytes", description: "The file, in base 64." }).optional(),
    unread: textField({ title: "Fault", description: "Why it could not be read." }).optional(),
  }),
  z.string(),
]);

export type StoredFile = z.output<typeof storedFile>;

export const filesField = z.record(z.string(), storedFile).meta({
  title: "Files",
  description:
    "The model's files by their paths, each as text or as `{ base64 }`. Loading fills this in.",
  maxProperties: MAX_FILES,
});

/** Few enough to pass as arguments, and a multiple of three, so that no piece is padded. */
const PIECE = 3 * 4096;

export function storeBytes(bytes: Uint8Array): StoredFile {
  const pieces: string[] = [];
  for (let at = 0; at < bytes.length; at += PIECE) {
    pieces.push(btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + PIECE))));
  }
  return { base64: pieces.join("") };
}

/** Throws the reason, if the file was not read. */
export function bytesOf(file: StoredFile | undefined): Uint8Array {
  if (typeof file === "string") return new TextEncoder().encode(file);
  if (file?.base64 === undefined) throw new Error(file?.unread ?? "there is no such file");
  const binary = atob(file.base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export function textOf(file: StoredFile | undefined): string {
  return typeof file === "string" ? file : decodeText(bytesOf(file));
}

export function sizeOf(file: StoredFile): number {
  return typeof file === "string" ? file.length : 0.75 * (file.base64?.length ?? 0);
}
