/** The page's end of the worker, and the watch on its health. */
import { type Remote, wrap } from "comlink";
import type { Host } from "./worker/host.js";
import workerUrl from "./worker/index.ts?entry";

const PING_MS = 1000;
/** Pings are counted, not timed, so a laptop that wakes from sleep raises no alarm. */
const MAX_MISSED_PINGS = 8;

export interface ConnectionEvents {
  onCrash(reason: string): void;
  /** The worker has stopped answering pings, or has begun again. */
  onSilence(silent: boolean): void;
}

export class HostConnection {
  private readonly worker = new Worker(workerUrl, {
    type: "module",
    name: "simulation",
  });
  private readonly host = wrap<Host>(this.worker);
  private readonly timer: ReturnType<typeof setInterval>;
  private readonly waiting = new Set<(error: Error) => void>();
  /** Why it was closed, once it is. */
  closed?: string;

  constructor({ onCrash, onSilence }: ConnectionEvents) {
    this.worker.onerror = (event) => {
      event.preventDefault();
      const reason = event.message ?? "Its script failed to load.";
      this.close(reason);
      onCrash(reason);
    };
    let unanswered = 0;
    this.timer = setInterval(async () => {
      if (++unanswered === MAX_MISSED_PINGS) onSilence(true);
      await this.host.ping();
      if (unanswered >= MAX_MISSED_PINGS) onSilence(false);
      unanswered = 0;
    }, PING_MS);
  }

  /** A call to a dead worker would never settle, so this fails it. */
  call<T>(action: (host: Remote<Host>) => Promise<T>): Promise<T> {
    if (this.closed) return Promise.reject(new Error(this.closed));
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      action(this.host)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  close(reason: string): void {
    this.closed = reason;
    clearInterval(this.timer);
    this.worker.terminate();
    for (const reject of this.waiting) reject(new Error(reason));
  }
}
