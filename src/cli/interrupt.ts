import { constants } from "node:os";
import { setImmediate } from "node:timers/promises";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const LISTEN_EVERY_MS = 20;

/** Lets busy work notice Ctrl-C, and put its files in order before it ends. */
export class Interrupt {
  isRaised = false;
  private listened = performance.now();

  private readonly raise = (signal: (typeof SIGNALS)[number]): void => {
    this.isRaised = true;
    process.exitCode = 128 + constants.signals[signal];
  };

  constructor() {
    for (const signal of SIGNALS) process.on(signal, this.raise);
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
