/** Where a recording's bytes go and come from: a file, memory or a browser's database alike. */
import { invalidArgument, isTypedAs } from "../../core/arguments.js";
import { joinBytes } from "../../core/bundle.js";
import { WorldforkError } from "../../core/errors.js";
import { lastAtMost } from "../../core/numbers.js";

export const MEMORY_BUDGET = 64 * 1024 * 1024;

export interface ByteSink {
  /** Appends all of these bytes or, if it fails, none. It may keep the array. */
  write(bytes: Uint8Array): void | Promise<void>;
  /** Throws when the sink is full, so that a run stops before it has frames that do not fit. */
  ready?(): void;
  close?(): void | Promise<void>;
}

export interface ByteSource {
  /** It grows while the recording is being made. */
  readonly size: number;
  /** Never asked for bytes beyond `size`. */
  read(offset: number, length: number): Uint8Array | Promise<Uint8Array>;
  close?(): void;
}

export function checkSink(sink: ByteSink): void {
  if (typeof sink?.write === "function") return;
  const expected = "a MemoryStore, fileSink(path) or an object with write(bytes)";
  throw invalidArgument("sink", sink, expected);
}

export function toSource(input: ByteSource | Uint8Array | Blob): ByteSource {
  if (isTypedAs(input, Uint8Array)) {
    const bytes = input as Uint8Array;
    return {
      size: bytes.length,
      read: (offset, length) => bytes.subarray(offset, offset + length),
    };
  }
  if (input instanceof Blob) {
    const read = async (offset: number, length: number): Promise<Uint8Array> =>
      new Uint8Array(await input.slice(offset, offset + length).arrayBuffer());
    return { size: input.size, read };
  }
  if (typeof (input as ByteSource)?.read === "function") return input as ByteSource;
  throw invalidArgument("source", input, "a Uint8Array, a Blob, a MemoryStore or fileSource(path)");
}

/** A recording in memory, to write and to read. At its budget it stops the run, and evicts nothing. */
export class MemoryStore implements ByteSink, ByteSource {
  size = 0;
  private readonly pieces: { offset: number; bytes: Uint8Array }[] = [];

  constructor(private readonly budget = MEMORY_BUDGET) {}

  ready(): void {
    if (this.size < this.budget) return;
    const message = `The recording has reached its budget of ${this.budget} bytes of memory.`;
    throw new WorldforkError("LIMIT_EXCEEDED", message, {
      hint: "Save it and start a new run, or record to a file.",
    });
  }

  write(bytes: Uint8Array): void {
    this.pieces.push({ offset: this.size, bytes });
    this.size += bytes.length;
  }

  read(start: number, length: number): Uint8Array {
    const [first, last] = [start, start + length - 1].map((at) =>
      lastAtMost(this.pieces, at, ({ offset }) => offset),
    );
    return joinBytes(
      this.pieces
        .slice(first, last + 1)
        .map(({ offset, bytes }) =>
          bytes.subarray(Math.max(0, start - offset), start + length - offset),
        ),
    );
  }

  /** The whole file. */
  bytes(): Uint8Array {
    return this.read(0, this.size);
  }
}
