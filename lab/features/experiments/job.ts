/** One piece of long work in a worker of its own. It goes on while the dialog is closed. */
import { signal } from "@preact/signals";
import { proxy, type Remote, wrap } from "comlink";
import type { ActiveRun } from "../../state/run.js";
import { dismiss, report } from "../../ui/notices.js";
import type { Setting, Tasks, Tell } from "./worker.js";
import workerUrl from "./worker.ts?entry";

export class Job {
  /** Undefined while nothing runs. */
  readonly progress = signal<{ done: number; text: string } | undefined>(undefined);
  private worker?: Worker;

  /** `failure` is the title of its errors. */
  constructor(private readonly failure: string) {}

  /** Hands the result to `keep`, unless the work fails or is cancelled. */
  async start<T>(
    work: (tasks: Remote<Tasks>, tell: Tell) => Promise<T>,
    keep: (result: T) => void,
  ): Promise<void> {
    this.cancel();
    dismiss(this.failure);
    const worker = new Worker(workerUrl, { type: "module", name: "experiments" });
    const crash = new Promise<never>((_, reject) => {
      worker.onerror = (event) => reject(new Error(event.message ?? "Its worker did not load."));
    });
    const tell: Tell = (done, text) => {
      if (this.worker === worker) this.progress.value = { done, text };
    };
    this.worker = worker;
    tell(0, "Starting");
    try {
      const result = await Promise.race([work(wrap<Tasks>(worker), proxy(tell)), crash]);
      if (this.worker === worker) keep(result);
    } catch (error) {
      if (this.worker === worker) report(this.failure, error);
    }
    if (this.worker === worker) this.cancel();
  }

  cancel(): void {
    this.worker?.terminate();
    this.worker = this.progress.value = undefined;
  }
}

export const settingOf = ({ spec }: ActiveRun): Setting => ({
  scene: spec.source,
  plugins: spec.plugins,
});
