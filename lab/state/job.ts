/** One piece of long work in a worker of its own. It goes on while its dialog is closed. */
import { signal } from "@preact/signals";
import { proxy, type Remote, wrap } from "comlink";
import { describeError } from "../ui/errors.js";
import { dismiss, report } from "../ui/notices.js";

/** `done` runs from 0 to 1. */
export type OnProgress = (done: number, text: string) => void;

export class Job<Tasks> {
  /** Undefined while nothing runs. */
  readonly progress = signal<{ done: number; text: string } | undefined>(undefined);
  private worker?: Worker;

  /** The worker at `url` exposes `Tasks`. Failures are reported under the title `failure`. */
  constructor(
    private readonly url: string,
    readonly failure: string,
  ) {}

  /** Passes the result to `keep`, unless the work fails or is cancelled. */
  async start<T>(
    work: (tasks: Remote<Tasks>, onProgress: OnProgress) => Promise<T>,
    keep: (result: T) => void,
    onFailure = (text: string): unknown => report(this.failure, text),
  ): Promise<void> {
    this.cancel();
    dismiss(this.failure);
    const worker = new Worker(this.url, { type: "module", name: "job" });
    const crash = new Promise<never>((_, reject) => {
      worker.onerror = (event) => reject(new Error(event.message ?? "Its worker did not load."));
    });
    const onProgress: OnProgress = (done, text) => {
      if (this.worker === worker) this.progress.value = { done, text };
    };
    this.worker = worker;
    onProgress(0, "Starting");
    try {
      const result = await Promise.race([work(wrap<Tasks>(worker), proxy(onProgress)), crash]);
      if (this.worker === worker) keep(result);
    } catch (error) {
      if (this.worker === worker) onFailure(describeError(error));
    }
    if (this.worker === worker) this.cancel();
  }

  cancel(): void {
    this.worker?.terminate();
    this.worker = this.progress.value = undefined;
  }
}
