import { messageOf, WorldforkError } from "../../core/errors.js";
import { type ByteSink, MEMORY_BUDGET } from "./bytes.js";

/** Hands pieces to a sink in order. A piece that the sink refuses stays, to be tried again. */
export class Outbox {
  /** What the sink has not taken yet. */
  readonly pieces: Uint8Array[] = [];
  private failure?: WorldforkError;
  private writing?: Promise<void>;

  constructor(private readonly sink: ByteSink) {}

  ready(): void {
    if (this.failure) throw this.failure;
    this.sink.ready?.();
    if (this.pieces.reduce((sum, { length }) => sum + length, 0) < MEMORY_BUDGET) return;
    throw new WorldforkError("LIMIT_EXCEEDED", "Storage cannot keep up with the recording.", {
      hint: "Await the recorder's flush() now and then.",
    });
  }

  send(piece: Uint8Array): void {
    this.pieces.push(piece);
    this.pump();
  }

  /** Tries again after a failure, and settles once the sink has taken everything. */
  async drain(): Promise<void> {
    this.failure = undefined;
    this.pump();
    while (this.writing) await this.writing;
    if (this.failure) throw this.failure;
  }

  /** A synchronous sink is served at once, so that pieces do not pile up in a loop that never yields. */
  private pump(): void {
    try {
      while (this.pieces.length > 0 && !this.writing && !this.failure) {
        const written = this.sink.write(this.pieces[0]);
        if (written instanceof Promise) this.writing = this.await(written);
        else this.pieces.shift();
      }
    } catch (error) {
      this.fail(error);
    }
  }

  private async await(written: Promise<void>): Promise<void> {
    try {
      await written;
      this.pieces.shift();
    } catch (error) {
      this.fail(error);
    }
    this.writing = undefined;
    this.pump();
  }

  private fail(cause: unknown): void {
    const message = `Cannot store the recording: ${messageOf(cause)}`;
    this.failure =
      cause instanceof WorldforkError
        ? cause
        : new WorldforkError("STORAGE_FAILED", message, { cause });
  }
}
