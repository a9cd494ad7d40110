/**
 * The messages between the Python client and this process; python/src/worldfork/_wire.py is the
 * other end. Both ship in one wheel, so the format needs no version.
 *
 *   message = length of the text, length of the data (uint32, little-endian), JSON text, data
 *
 * In the text, `{ "$array": [type, offset, count] }` stands for a typed array in the data, and
 * `{ "$object": id }` for an object that this process holds for the client.
 */
import { readSync, writeSync } from "node:fs";
import { isRecord } from "../core/validate.js";

/** By NumPy's codes. */
const TYPES = {
  u1: Uint8Array,
  i4: Int32Array,
  u4: Uint32Array,
  f4: Float32Array,
  f8: Float64Array,
};
const NAMES = new Map<unknown, string>(Object.entries(TYPES).map(([name, type]) => [type, name]));
const HEADER_BYTES = 8;
const [STDIN, STDOUT] = [0, 1];

/** Each array starts at a multiple of 8. A reply pads its text with spaces to keep that so. */
const aligned = (bytes: number): number => 8 * Math.ceil(bytes / 8);

export interface Message {
  text: string;
  data: ArrayBuffer;
}

/** Blocks the thread: a stream would take longer over each message than a small step takes. */
function fill(bytes: Uint8Array): boolean {
  for (let done = 0; done < bytes.length; ) {
    try {
      const count = readSync(STDIN, bytes, done, bytes.length - done, null);
      if (count === 0) return false;
      done += count;
    } catch (error) {
      // Windows reports the end of a pipe as an error.
      if ((error as NodeJS.ErrnoException).code === "EOF") return false;
      throw error;
    }
  }
  return true;
}

/** Undefined once the client has gone. */
export function receive(): Message | undefined {
  const header = Buffer.allocUnsafe(HEADER_BYTES);
  if (!fill(header)) return undefined;
  const text = Buffer.allocUnsafe(header.readUInt32LE(0));
  const data = new Uint8Array(header.readUInt32LE(4));
  return fill(text) && fill(data) ? { text: text.toString(), data: data.buffer } : undefined;
}

export function decode({ text, data }: Message, find: (id: number) => unknown): unknown {
  return JSON.parse(text, (_, value: unknown) => {
    if (!isRecord(value)) return value;
    if (typeof value.$object === "number") return find(value.$object);
    if (!Array.isArray(value.$array)) return value;
    const [type, offset, count] = value.$array as [keyof typeof TYPES, number, number];
    return new TYPES[type](data, offset, count);
  });
}

export function encode(content: object): Buffer {
  const arrays: { offset: number; bytes: Uint8Array }[] = [];
  let size = 0;
  const text = JSON.stringify(content, (_, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value;
    const array = value as Uint8Array;
    const type = NAMES.get(array.constructor);
    if (!type) return Array.from(array);
    const offset = aligned(size);
    arrays.push({
      offset,
      bytes: new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
    });
    size = offset + array.byteLength;
    return { $array: [type, offset, array.length] };
  });
  const start = HEADER_BYTES + aligned(Buffer.byteLength(text));
  const message = Buffer.allocUnsafe(start + size).fill(" ", start - 8, start);
  message.writeUInt32LE(start - HEADER_BYTES, 0);
  message.writeUInt32LE(size, 4);
  message.write(text, HEADER_BYTES);
  for (const { offset, bytes } of arrays) message.set(bytes, start + offset);
  return message;
}

/** False if the client has gone. */
export function send(message: Buffer): boolean {
  try {
    for (let done = 0; done < message.length; ) done += writeSync(STDOUT, message, done);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return false;
    throw error;
  }
}
