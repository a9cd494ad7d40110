/** The one pool of workers that every batch of this process shares. The caller is thread 0. */
import { platform } from "#platform";
import { WorldforkError } from "../core/errors.js";
import type { Program } from "../core/kind.js";
import {
  BUSY,
  CONTROL_BYTES,
  Control,
  JOB,
  MAIL,
  MEMORY_USED,
  PROGRAM,
  PULSE,
  SPINS,
  slot,
} from "./control.js";
import { Heap } from "./memory.js";
import type { Failure, Message, Reply, WorkerHandle } from "./platform.js";

/** A busy worker is dead after this many waits with no heartbeat. Waits stop while a laptop sleeps. */
const PATIENCE = 50;
const WAIT_MS = 100;
/** A worker with no core of its own only joins a job that lasts this long, since waking it costs more than it gives. */
const LONG_JOB_MS = 1;

const errorOf = ({ code, message }: Failure): Error =>
  code ? new WorldforkError(code, message) : new Error(message);

/** The caller's end of one worker. */
class PoolThread {
  /** Why it died, once it has. */
  death?: string;
  private readonly handle: WorkerHandle;
  private readonly awaited: ((reply: Reply) => void)[] = [];

  constructor(
    private readonly control: Control,
    readonly thread: number,
  ) {
    control.clearSlot(thread);
    this.handle = platform.spawn({
      onReply: (reply) => {
        this.awaited.shift()?.(reply);
        this.handle.keepAlive(this.awaited.length > 0);
      },
      onDeath: (reason) => this.markDead(reason),
    });
  }

  send(message: Message): Promise<Reply> {
    if (this.death) return Promise.resolve({});
    Atomics.add(this.control.words, slot(this.thread) + MAIL, 1);
    this.handle.post(message);
    this.handle.keepAlive(true);
    this.control.wake(this.thread);
    return new Promise((resolve) => this.awaited.push(resolve));
  }

  /** Blocks until it holds no chunk. A blocked thread gets no events, so it watches the heartbeat. */
  waitUntilIdle(spins: number): void {
    const { words } = this.control;
    const at = slot(this.thread);
    for (let spin = 0; spin < spins; spin++) if (Atomics.load(words, at + BUSY) === 0) return;
    let pulse = Atomics.load(words, at + PULSE);
    for (let silent = 0; Atomics.load(words, at + BUSY) === 1 && !this.death; ) {
      if (Atomics.wait(words, at + BUSY, 1, WAIT_MS) !== "timed-out") continue;
      const latest = Atomics.load(words, at + PULSE);
      silent = latest === pulse ? silent + 1 : 0;
      pulse = latest;
      if (silent === PATIENCE)
        this.markDead(`it gave no sign of life for ${(PATIENCE * WAIT_MS) / 1000} s`);
    }
  }

  get deathError(): WorldforkError {
    return new WorldforkError("WORKER_DIED", `Worker thread ${this.thread} died: ${this.death}.`, {
      hint: "No world has changed. Call again to go on with fewer threads.",
    });
  }

  private markDead(reason: string): void {
    this.death ??= reason;
    this.handle.terminate();
    for (const resolve of this.awaited.splice(0)) resolve({});
  }
}

/** One program, loaded on the caller and on the first few workers. */
export class LoadedProgram {
  constructor(
    private readonly pool: Pool,
    private readonly id: number,
    private readonly program: Program,
    private workers: readonly PoolThread[],
  ) {}

  get threads(): number {
    return this.workers.length + 1;
  }

  /**
   * Runs chunks 0 to `chunks` − 1 of a job. When it returns or throws, no thread is at work. A chunk
   * must give the same result if it is run again.
   */
  run(job: number, chunks: number): void {
    const isShared = this.workers.length > 0 && chunks > 1;
    const failure = isShared ? this.share(job, chunks) : undefined;
    if (isShared && !failure) return;
    // Which chunk fails first, and on which thread, is chance. Running them again here, in order,
    // throws the very error that one thread would have met, with its class, hint and cause.
    const pulse = this.pool.control.pulseAddress(0);
    for (let chunk = 0; chunk < chunks; chunk++) this.program(job, chunk, 0, pulse);
    if (failure) throw failure.error;
  }

  unload(): void {
    this.keepFirst(0);
  }

  private share(job: number, chunks: number): { error: unknown } | undefined {
    const { control } = this.pool;
    const pulse = control.pulseAddress(0);
    this.dropDeadWorkers();
    control.words[PROGRAM] = this.id;
    control.words[JOB] = job;
    control.words[MEMORY_USED] = this.pool.heap.used;
    control.offer(chunks, this.threads);
    const { cores } = this.pool;
    this.wake(cores);
    let restAt = this.threads > cores ? performance.now() + LONG_JOB_MS : Infinity;
    let failure: { error: unknown } | undefined;
    try {
      for (let chunk = control.claim(0); chunk >= 0; chunk = control.claim(0)) {
        this.program(job, chunk, 0, pulse);
        if (restAt === Infinity || performance.now() < restAt) continue;
        this.wake(this.threads);
        restAt = Infinity;
      }
    } catch (error) {
      failure = { error };
    }
    control.withdraw();
    for (const worker of this.workers) {
      worker.waitUntilIdle(worker.thread < cores ? SPINS : 0);
      const reported = control.takeFailure(worker.thread);
      if (reported) failure ??= { error: errorOf(reported) };
    }
    this.dropDeadWorkers();
    return failure;
  }

  private wake(threads: number): void {
    for (const { thread } of this.workers) if (thread < threads) this.pool.control.wake(thread);
  }

  /** Each death is reported once. A job is open to the first n threads, so those after it go too. */
  private dropDeadWorkers(): void {
    for (const worker of this.workers) {
      if (!worker.death) continue;
      this.keepFirst(worker.thread - 1);
      throw worker.deathError;
    }
  }

  private keepFirst(count: number): void {
    for (const worker of this.workers.slice(count)) worker.send({ type: "unload", id: this.id });
    this.workers = this.workers.slice(0, count);
  }
}

export class Pool {
  readonly heap = new Heap();
  readonly control = new Control(this.heap.memory, this.heap.allocate(CONTROL_BYTES).address);
  readonly cores = platform.cores();
  private readonly workers: PoolThread[] = [];
  private programs = 0;

  /**
   * Starts as many workers as `threads` needs. The caller runs `program`, and each worker makes its
   * own from `spec`, which is plain data.
   */
  async load(program: Program, spec: unknown, threads: number): Promise<LoadedProgram> {
    const id = ++this.programs;
    this.control.words[MEMORY_USED] = this.heap.used;
    const workers = Array.from({ length: threads - 1 }, (_, index) => this.worker(index + 1));
    const loaded = new LoadedProgram(this, id, program, workers);
    const replies = await Promise.all(
      workers.map((worker) => worker.send({ type: "load", id, spec })),
    );
    const death = workers.find((worker) => worker.death)?.death;
    const failure = replies.find((reply) => reply.failure)?.failure;
    if (!death && !failure) return loaded;
    loaded.unload();
    if (failure?.code) throw errorOf(failure);
    const reason = failure?.message ?? death;
    throw new WorldforkError("WORKER_DIED", `A worker thread failed to start: ${reason}.`, {
      hint: "With threads: 1, no worker is needed.",
    });
  }

  private worker(thread: number): PoolThread {
    if (this.workers[thread] && !this.workers[thread].death) return this.workers[thread];
    const worker = new PoolThread(this.control, thread);
    // A worker with no core of its own would spin at the cost of one that has work.
    const spins = thread < this.cores ? SPINS : 0;
    const { memory } = this.heap;
    worker.send({ type: "start", memory, control: this.control.address, thread, spins });
    this.workers[thread] = worker;
    return worker;
  }
}

let shared: Pool | undefined;

export function sharedPool(): Pool {
  shared ??= new Pool();
  return shared;
}

/** How many of the threads asked for this thread can have. */
export function availableThreads(wanted: number): number {
  return platform.canUseWorkers() ? wanted : 1;
}
