import { fileSink } from "./files.node.js";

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
