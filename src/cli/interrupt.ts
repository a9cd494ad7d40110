import { constants } from "node:os";
import { setImmediate } from "node:timers/promises";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Lets busy work notice Ctrl-C, and put its files in order before it ends. */
export class Interrupt {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;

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

  /** Signals arrive only through the event loop. */
  listen(): Promise<void> {
    return setImmediate();
  }

  dispose(): void {
    for (const signal of SIGNALS) process.off(signal, this.raise);
  }
}
