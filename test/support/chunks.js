/** Takes files apart and seals them again as docs/formats.md says, with none of the library's code. */
import { crc32, deflateRawSync, inflateRawSync } from "node:zlib";

export function chunksOf(bytes) {
  const file = Buffer.from(bytes);
  const chunks = [];
  for (let at = 12; at < file.length; at = chunks.at(-1).end) {
    const length = file.readUInt32LE(at + 4);
    const payload = file.subarray(at + 8, at + 8 + length);
    const end = at + 12 + 4 * Math.ceil(length / 4);
    chunks.push({ tag: file.toString("latin1", at, at + 4), start: at, end, payload });
  }
  return chunks;
}

export const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/** A recording's chunk with valid checksums, whatever it holds. */
export function sealChunk(tag, first, count, bundle, claimedLength = bundle.length) {
  const deflated = deflateRawSync(bundle);
  const label = Buffer.concat([
    Buffer.from(tag),
    words(16 + deflated.length, first, count, claimedLength),
  ]);
  const chunk = Buffer.concat([
    label,
    words(crc32(label)),
    deflated,
    Buffer.alloc(-deflated.length & 3),
  ]);
  return Buffer.concat([chunk, words(crc32(chunk))]);
}

/** Rewrites the `nth` chunk with a tag. `edit` may change its bundle's `data` and `arrays` bytes. */
export function rewrite(bytes, tag, edit, nth = 0) {
  const { start, end, payload } = chunksOf(bytes).filter((chunk) => chunk.tag === tag)[nth];
  const bundle = inflateRawSync(payload.subarray(16));
  const split = 4 + bundle.readUInt32LE(0);
  const json = JSON.parse(bundle.toString("utf8", 4, split));
  const claimedLength = edit(json.data, bundle.subarray(split))?.claimedLength;
  const text = Buffer.from(JSON.stringify(json));
  const edited = Buffer.concat([words(text.length), text, bundle.subarray(split)]);
  const chunk = sealChunk(
    tag,
    payload.readUInt32LE(0),
    payload.readUInt32LE(4),
    edited,
    claimedLength,
  );
  return Buffer.concat([bytes.subarray(0, start), chunk, bytes.subarray(end)]);
}
