import type { ByteSource } from "worldfork";
import { joinBytes } from "#lab-support";
import {
  appendPiece,
  holdRun,
  readPieces,
  type StoredRun,
  type Summary,
  stepsOf,
} from "./database.js";
import { newId } from "./kept.js";

/** Bytes that go into a download at a time. The browser may move a blob's parts to disk. */
const BLOB_PART = 4 * 1024 * 1024;

/** One flush of a recording, and the state of the file after it. */
export interface Piece {
  bytes: Uint8Array;
  summary: Summary;
  /** If the worker is storing it: whether that succeeds, for this piece and all before it. */
  isStored?: Promise<boolean>;
}

/** A recording's bytes: the start on this device, the rest in memory until it is stored too. */
export class RecordingFile implements ByteSource {
  /** Whether the user has chosen to go on without storing this run. */
  isAbandoned = false;
  /** Its size when it was last downloaded. */
  exportedSize = 0;
  private readonly waiting: Piece[] = [];
  private storing: Promise<unknown> = Promise.resolve();
  /** Lets any tab delete it. */
  readonly release: () => Promise<unknown>;

  /** `stored` describes the part that is on the device. */
  constructor(public stored: StoredRun) {
    this.release = holdRun(stored.id);
  }

  static blank(about: Pick<StoredRun, "name" | "planner" | "seed" | "dt">): RecordingFile {
    const empty = { frames: 0, size: 0, isComplete: false };
    return new RecordingFile({ ...about, ...empty, id: newId(), savedAt: Date.now() });
  }

  /** Describes the whole. */
  get entry(): StoredRun {
    return { ...this.stored, ...this.waiting.at(-1)?.summary };
  }

  get size(): number {
    return this.entry.size;
  }

  get bytesInMemory(): number {
    return this.size - this.stored.size;
  }

  /** Whether it has moved, and further than what is on the device. */
  get needsStoring(): boolean {
    return stepsOf(this.entry) > 0 && this.bytesInMemory > 0;
  }

  /** Whether some of it would go with this tab. */
  get isUnsaved(): boolean {
    return this.needsStoring && this.size > this.exportedSize;
  }

  add(piece: Piece): void {
    this.waiting.push(piece);
  }

  /** Moves what is in memory to the device, unless the worker does. What fails to go stays. */
  store(): Promise<void> {
    const stored = this.storing.then(async () => {
      const [pieces, { entry }] = [[...this.waiting], this];
      if (pieces.length === 0) return;
      if (!(await pieces.at(-1)?.isStored))
        await appendPiece(entry, joinBytes(pieces.map(({ bytes }) => bytes)));
      this.stored = { ...entry, name: this.stored.name };
      this.waiting.splice(0, pieces.length);
    });
    this.storing = stored.catch(() => {});
    return stored;
  }

  close(): void {
    void this.release();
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
