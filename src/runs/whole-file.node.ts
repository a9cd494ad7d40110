import { type FileSink, fileSink } from "./files.node.js";

/** A failure spares whatever was at `path`. */
export function writeWhole(path: string, bytes: Uint8Array): void {
  const sink = fileSink(path, { whole: true });
  try {
    sink.write(bytes);
    sink.close();
  } finally {
    sink.discard();
  }
}

/** Like `writeWhole`, for bytes that `write` makes piece by piece. Returns what that returns. */
export async function streamWhole<T>(
  path: string,
  write: (sink: FileSink) => Promise<T>,
): Promise<T> {
  const sink = fileSink(path, { whole: true });
  try {
    const result = await write(sink);
    sink.close();
    return result;
  } finally {
    sink.discard();
  }
}

/** Finds an unwritable path before any work is done. */
export function checkWritable(path: string): void {
  fileSink(path, { whole: true }).discard();
}
