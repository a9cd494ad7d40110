import type { ByteSource } from "worldfork";
import { joinBytes } from "#lab-support";
import { appendPiece, holdRun, readPieces, type StoredRun } from "./database.js";

/** Bytes that go into a download at a time. The browser may move a blob's parts to disk. */
const BLOB_PART = 4 * 1024 * 1024;

/** One flush of a recording, and the state of the file after it. */
export interface Piece {
  bytes: Uint8Array;
  frames: number;
  isComplete: boolean;
}

/** A recording's bytes: the start on this device, the rest in memory until it is stored too. */
export class RecordingFile implements ByteSource {
  size: number;
  /** Whether the user has chosen to go on without storing this run. */
  isAbandoned = false;
  private readonly waiting: Piece[] = [];
  private storing: Promise<unknown> = Promise.resolve();
  readonly close: () => void;

  /** `stored` describes the part that is on the device. */
  constructor(public stored: StoredRun) {
    this.size = stored.size;
    this.close = holdRun(stored.id);
  }

  static blank(about: Pick<StoredRun, "name" | "planner" | "seed" | "dt">): RecordingFile {
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    return new RecordingFile({ ...about, id, frames: 0, size: 0, isComplete: false, savedAt: 0 });
  }

  get frames(): number {
    return (this.waiting.at(-1) ?? this.stored).frames;
  }

  get bytesInMemory(): number {
    return this.size - this.stored.size;
  }

  add(piece: Piece): void {
    this.waiting.push(piece);
    this.size += piece.bytes.length;
  }

  /** Moves what is in memory to the device. What fails to go stays where it is. */
  store(): Promise<void> {
    const stored = this.storing.then(async () => {
      for (; this.waiting.length > 0; this.waiting.shift()) {
        const [{ bytes, ...state }] = this.waiting;
        const size = this.stored.size + bytes.length;
        const next = { ...this.stored, ...state, size, savedAt: Date.now() };
        await appendPiece(next, bytes);
        this.stored = next;
      }
    });
    this.storing = stored.catch(() => {});
    return stored;
  }

  async read(start: number, length: number): Promise<Uint8Array> {
    const end = start + length;
    const { id, size: boundary } = this.stored;
    // Take the part in memory first: it may move to the device while that is being read.
    const parts: Uint8Array[] = [];
    let offset = boundary;
    for (const { bytes } of this.waiting) {
      if (offset >= end) break;
      if (offset + bytes.length > start)
        parts.push(bytes.subarray(Math.max(0, start - offset), end - offset));
      offset += bytes.length;
    }
    if (start < boundary)
      parts.unshift(await readPieces(id, start, Math.min(end, boundary) - start));
    return joinBytes(parts);
  }
}

export async function toBlob(source: ByteSource): Promise<Blob> {
  const { size } = source;
  const parts: Blob[] = [];
  for (let at = 0; at < size; at += BLOB_PART) {
    parts.push(new Blob([new Uint8Array(await source.read(at, Math.min(BLOB_PART, size - at)))]));
  }
  return new Blob(parts);
}
