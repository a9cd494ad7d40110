/** The one pool of workers that every batch of this process shares. The caller is thread 0. */
import { platform } from "#platform";
import { WorldforkError } from "../core/errors.js";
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
import type { Message, Reply, WorkerHandle } from "./platform.js";
import { loadProgram, type Program, type ProgramSpec } from "./program.js";

/** A busy worker is dead after this many waits with no heartbeat. Waits stop while a laptop sleeps. */
const PATIENCE = 50;
const WAIT_MS = 100;
/** A worker with no core of its own only joins a job that lasts this long, since waking it costs more than it gives. */
const LONG_JOB_MS = 1;

/** The caller's end of one worker. */
class Member {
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
      onDeath: (reason) => this.bury(reason),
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
        this.bury(`it gave no sign of life for ${(PATIENCE * WAIT_MS) / 1000} s`);
    }
  }

  get deathError(): WorldforkError {
    return new WorldforkError("WORKER_DIED", `Worker thread ${this.thread} died: ${this.death}.`, {
      hint: "No world has changed. Call again to go on with fewer threads.",
    });
  }

  private bury(reason: string): void {
    this.death ??= reason;
    this.handle.terminate();
    for (const resolve of this.awaited.splice(0)) resolve({});
  }
}

/** One program, loaded on the caller and on the first few workers. */
export class Crew {
  constructor(
    private readonly pool: Pool,
    private readonly id: number,
    private readonly program: Program,
    private members: readonly Member[],
  ) {}

  get threads(): number {
    return this.members.length + 1;
  }

  /** Runs chunks 0 to `chunks` − 1 of a job. When it returns or throws, no thread is at work. */
  run(job: number, chunks: number): void {
    const { control } = this.pool;
    const pulse = control.pulseAddress(0);
    if (this.members.length === 0 || chunks === 1) {
      for (let chunk = 0; chunk < chunks; chunk++) this.program(job, chunk, 0, pulse);
      return;
    }
    this.dropTheDead();
    control.words[PROGRAM] = this.id;
    control.words[JOB] = job;
    control.words[MEMORY_USED] = this.pool.heap.used;
    control.offer(chunks, this.threads);
    const { cores } = this.pool;
    this.wake(cores);
    let restAt = this.threads > cores ? performance.now() + LONG_JOB_MS : Infinity;
    let failure: string | undefined;
    try {
      for (let chunk = control.claim(0); chunk >= 0; chunk = control.claim(0)) {
        this.program(job, chunk, 0, pulse);
        if (restAt === Infinity || performance.now() < restAt) continue;
        this.wake(this.threads);
        restAt = Infinity;
      }
    } finally {
      control.withdraw();
      for (const member of this.members) {
        member.waitUntilIdle(member.thread < cores ? SPINS : 0);
        failure = control.takeFailure(member.thread) ?? failure;
      }
    }
    this.dropTheDead();
    if (failure !== undefined) throw new WorldforkError("PLUGIN_FAILED", failure);
  }

  release(): void {
    this.keepFirst(0);
  }

  private wake(threads: number): void {
    for (const { thread } of this.members) if (thread < threads) this.pool.control.wake(thread);
  }

  /** Each death is reported once. A job is open to the first n threads, so those after it go too. */
  private dropTheDead(): void {
    for (const member of this.members) {
      if (!member.death) continue;
      this.keepFirst(member.thread - 1);
      throw member.deathError;
    }
  }

  private keepFirst(count: number): void {
    for (const member of this.members.slice(count)) member.send({ type: "unload", id: this.id });
    this.members = this.members.slice(0, count);
  }
}

export class Pool {
  readonly heap = new Heap();
  readonly control = new Control(this.heap.memory, this.heap.allocate(CONTROL_BYTES).address);
  readonly cores = platform.cores();
  private readonly members: Member[] = [];
  private programs = 0;

  /**
   * Loads a program on `threads` threads, and starts workers for that where there are none. The
   * caller runs `own` instead, if that is given.
   */
  async hire(spec: ProgramSpec, threads: number, own?: Program): Promise<Crew> {
    const id = ++this.programs;
    const program = own ?? (await loadProgram(this.heap.memory, spec));
    this.control.words[MEMORY_USED] = this.heap.used;
    const members = Array.from({ length: threads - 1 }, (_, index) => this.member(index + 1));
    const crew = new Crew(this, id, program, members);
    const replies = await Promise.all(
      members.map((member) => member.send({ type: "load", id, spec })),
    );
    const dead = members.find((member) => member.death);
    const failure = replies.find((reply) => reply.error)?.error;
    if (!dead && failure === undefined) return crew;
    crew.release();
    if (failure !== undefined) throw new WorldforkError("PLUGIN_FAILED", failure);
    throw new WorldforkError("WORKER_DIED", `A worker thread failed to start: ${dead?.death}.`, {
      hint: "With threads: 1, no worker is needed.",
    });
  }

  private member(thread: number): Member {
    if (this.members[thread] && !this.members[thread].death) return this.members[thread];
    const member = new Member(this.control, thread);
    // A worker with no core of its own would spin at the cost of one that has work.
    const spins = thread < this.cores ? SPINS : 0;
    const { memory } = this.heap;
    member.send({ type: "start", memory, control: this.control.address, thread, spins });
    this.members[thread] = member;
    return member;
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
