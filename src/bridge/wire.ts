/**
 * The messages between the Python client and this process; python/src/worldfork/_wire.py is the
 * other end. Both ship in one wheel, so the format needs no version.
 *
 *   message = length of the bundle (uint32, little-endian), a bundle as in src/core/bundle.ts
 *
 * cost.ts has the only messages that are not bundles.
 */
import { readSync, writeSync } from "node:fs";

const [STDIN, STDOUT] = [0, 1];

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
export function receive(): Uint8Array | undefined {
  const header = Buffer.allocUnsafe(4);
  if (!fill(header)) return undefined;
  const bundle = Buffer.allocUnsafe(header.readUInt32LE());
  return fill(bundle) ? bundle : undefined;
}

/** False if the client has gone. */
export function send(...parts: Uint8Array[]): boolean {
  const message = Buffer.concat([Buffer.allocUnsafe(4), ...parts]);
  message.writeUInt32LE(message.length - 4);
  try {
    for (let done = 0; done < message.length; ) done += writeSync(STDOUT, message, done);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return false;
    throw error;
  }
}
