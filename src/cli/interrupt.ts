import { constants } from "node:os";
import { setImmediate } from "node:timers/promises";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const LISTEN_EVERY_MS = 20;

/** Lets busy work notice Ctrl-C, and put its files in order before it ends. */
export class Interrupt {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private listened = performance.now();

  private readonly raise = (signal: (typeof SIGNALS)[number]): void => {
    process.exitCode = 128 + constants.signals[signal];
    this.controller.abort();
  };

  constructor() {
    for (const signal of SIGNALS) process.on(signal, this.raise);
  }

  get isRaised(): boolean {
    return this.signal.aborted;
  }

  /** Whether it is time to `listen` again. */
  get isDue(): boolean {
    return performance.now() - this.listened >= LISTEN_EVERY_MS;
  }

  /** Signals arrive only through the event loop. */
  async listen(): Promise<void> {
    await setImmediate();
    this.listened = performance.now();
  }

  dispose(): void {
    for (const signal of SIGNALS) process.off(signal, this.raise);
  }
}
