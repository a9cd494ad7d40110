/** A pool worker. It lives in `serve`, and returns to its event loop only to read its mail. */
import { messageOf, WorldforkError } from "../core/errors.js";
import type { Program } from "../core/kind.js";
import { ASLEEP, BUSY, Control, JOB, MAIL, MEMORY_USED, PROGRAM, slot } from "./control.js";
import type { Failure, Message, Reply } from "./platform.js";

const failureOf = (error: unknown): Failure => ({
  code: error instanceof WorldforkError ? error.code : undefined,
  message: messageOf(error),
});

class PoolWorker {
  readonly programs = new Map<number, Program>();
  private readonly control: Control;
  private readonly slot: number;
  private visibleBytes = 0;

  constructor(private readonly setup: Extract<Message, { type: "start" }>) {
    this.control = new Control(setup.memory, setup.control);
    this.slot = slot(setup.thread);
  }

  get memory(): WebAssembly.Memory {
    return this.setup.memory;
  }

  /** Works and sleeps until there are more messages than it has read. */
  serve(messagesRead: number): void {
    const { words } = this.control;
    const { thread, spins } = this.setup;
    const hasMail = (): boolean => Atomics.load(words, this.slot + MAIL) !== messagesRead;
    for (let idle = 0; !hasMail(); idle++) {
      if (this.control.hasWork(thread)) {
        this.work();
        idle = 0;
      } else if (idle >= spins) {
        // Say so first and look again, or a job offered in between would find nobody to wake.
        Atomics.store(words, this.slot + ASLEEP, 1);
        if (!this.control.hasWork(thread) && !hasMail()) Atomics.wait(words, this.slot + ASLEEP, 1);
        Atomics.store(words, this.slot + ASLEEP, 0);
        idle = 0;
      }
    }
  }

  /** Another thread may have grown the memory; growing it by nothing brings this one up to date. */
  refreshMemory(): void {
    if (this.control.words[MEMORY_USED] <= this.visibleBytes) return;
    this.memory.grow(0);
    this.visibleBytes = this.memory.buffer.byteLength;
  }

  private work(): void {
    const { control } = this;
    const { words } = control;
    const { thread } = this.setup;
    Atomics.store(words, this.slot + BUSY, 1);
    try {
      for (let chunk = control.claim(thread); chunk >= 0; chunk = control.claim(thread)) {
        this.refreshMemory();
        const program = this.programs.get(words[PROGRAM]) as Program;
        program(words[JOB], chunk, thread, control.pulseAddress(thread));
      }
    } catch (error) {
      control.reportFailure(thread, failureOf(error));
      control.withdraw();
    }
    Atomics.store(words, this.slot + BUSY, 0);
    Atomics.notify(words, this.slot + BUSY);
  }
}

/** Returns the handler for a worker's messages, which takes them strictly in order. */
export function createReceiver(
  loadProgram: (memory: WebAssembly.Memory, spec: unknown) => Promise<Program>,
  reply: (reply: Reply) => void,
): (message: Message) => void {
  let worker: PoolWorker;
  let messagesRead = 0;
  let queue = Promise.resolve();

  async function handle(message: Message): Promise<void> {
    if (message.type === "start") worker = new PoolWorker(message);
    else if (message.type === "unload") {
      worker.programs.get(message.id)?.dispose?.();
      worker.programs.delete(message.id);
    } else {
      worker.refreshMemory();
      worker.programs.set(message.id, await loadProgram(worker.memory, message.spec));
    }
  }

  return (message) => {
    queue = queue
      .then(() => handle(message))
      .then(
        () => reply({}),
        (error) => reply({ failure: failureOf(error) }),
      )
      .then(() => worker.serve(++messagesRead));
  };
}
