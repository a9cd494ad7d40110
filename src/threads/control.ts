/**
 * The words that threads meet on. A job is a number of chunks; every thread, the caller included,
 * takes chunks from one counter until none is left, so a slow or absent worker delays nobody.
 */
import { MAX_THREADS } from "../core/batch.js";
import type { ErrorCode } from "../core/errors.js";
import type { Failure } from "./platform.js";

/** `threads << 16 | chunks left`, in one word so that a late worker cannot join the wrong job. */
const TICKET = 0;
export const PROGRAM = 16;
export const JOB = 17;
export const MEMORY_USED = 18;

// Words of each thread's slot, on cache lines by who writes them and how often.
/** 1 while the worker may hold a chunk. */
export const BUSY = 0;
/** The length of the text at `TEXT`, once a chunk has failed. */
const FAILURE = 1;
export const ASLEEP = 16;
/** Messages sent to the worker so far. */
export const MAIL = 17;
export const PULSE = 32;
const TEXT = 48;
const SLOT_WORDS = 512;

export const CONTROL_BYTES = 4 * SLOT_WORDS * (MAX_THREADS + 1);

/** Polls before a thread goes to sleep: about 100 µs, as a whole step can be shorter than a wake-up. */
export const SPINS = 30_000;

export function slot(thread: number): number {
  return SLOT_WORDS * (thread + 1);
}

export class Control {
  readonly words: Int32Array;

  constructor(
    memory: WebAssembly.Memory,
    readonly address: number,
  ) {
    this.words = new Int32Array(memory.buffer, address, CONTROL_BYTES / 4);
  }

  pulseAddress(thread: number): number {
    return this.address + 4 * (slot(thread) + PULSE);
  }

  /** Opens a job to the first `threads` threads. */
  offer(chunks: number, threads: number): void {
    Atomics.store(this.words, TICKET, (threads << 16) | chunks);
  }

  withdraw(): void {
    Atomics.store(this.words, TICKET, 0);
  }

  hasWork(thread: number): boolean {
    return isOpenTo(thread, Atomics.load(this.words, TICKET));
  }

  /** Takes a chunk, or returns −1. The job stays as it is until that chunk is done. */
  claim(thread: number): number {
    for (;;) {
      const ticket = Atomics.load(this.words, TICKET);
      if (!isOpenTo(thread, ticket)) return -1;
      const seen = Atomics.compareExchange(this.words, TICKET, ticket, ticket - 1);
      if (seen === ticket) return (ticket & 0xffff) - 1;
    }
  }

  wake(thread: number): void {
    const at = slot(thread) + ASLEEP;
    if (Atomics.exchange(this.words, at, 0) === 1) Atomics.notify(this.words, at);
  }

  clearSlot(thread: number): void {
    this.words.fill(0, slot(thread), slot(thread + 1));
  }

  /** A waiting caller gets no messages, so a worker leaves its error here. */
  reportFailure(thread: number, { code, message }: Failure): void {
    const text = `${code ?? ""} ${message}`;
    const length = Math.min(text.length, SLOT_WORDS - TEXT);
    for (let i = 0; i < length; i++) this.words[slot(thread) + TEXT + i] = text.charCodeAt(i);
    Atomics.store(this.words, slot(thread) + FAILURE, length);
  }

  takeFailure(thread: number): Failure | undefined {
    const at = slot(thread);
    if (Atomics.load(this.words, at + FAILURE) === 0) return undefined;
    const length = Atomics.exchange(this.words, at + FAILURE, 0);
    const text = String.fromCharCode(...this.words.subarray(at + TEXT, at + TEXT + length));
    const [code, ...words] = text.split(" ");
    return { code: (code as ErrorCode) || undefined, message: words.join(" ") };
  }
}

function isOpenTo(thread: number, ticket: number): boolean {
  return (ticket & 0xffff) > 0 && thread < ticket >> 16;
}
