/** Trials run on threads of their own, so one that crashes or hangs takes nothing else with it. */
import { Worker } from "node:worker_threads";
import { messageOf } from "../core/errors.js";
import type { Answer, Runner } from "./conduct.js";
import type { TrialJob } from "./trial.js";

export interface Order {
  job: TrialJob;
  /** Their URLs, which come from this process's user, never from the job. */
  plugins: readonly string[];
}

/** A scene may hold megabytes of meshes, so it is left out if the thread's last order had the same. */
export interface Message extends Omit<Order, "job"> {
  job: Omit<TrialJob, "scene">;
  scene?: TrialJob["scene"];
}

/** Runs one trial at a time. After a crash, the next one gets a fresh thread. */
export class TrialThread {
  private worker?: Worker;
  private scene?: object;
  private answer?: (answer: Answer) => void;

  run({ job: { scene, ...job }, plugins }: Order): Promise<Answer> {
    return new Promise((resolve) => {
      this.answer = resolve;
      const isKnown = this.worker && scene === this.scene;
      this.scene = scene;
      this.worker ??= this.spawn();
      this.worker.postMessage({
        job,
        plugins,
        scene: isKnown ? undefined : scene,
      } satisfies Message);
    });
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
  }

  private spawn(): Worker {
    // The parent's flags, such as --input-type, may be illegal for a worker that runs a file.
    const script = new URL("../workers/trial.node.js", import.meta.url);
    const worker = new Worker(script, { execArgv: [] });
    const end = (cause: string): void => {
      if (this.worker !== worker) return;
      this.worker = undefined;
      this.answer?.({ error: `Its thread ended: ${cause}` });
    };
    worker.on("message", (answer: Answer) => this.answer?.(answer));
    worker.on("error", (error) => end(messageOf(error)));
    worker.on("exit", (code) => end(`it exited with code ${code}.`));
    return worker;
  }
}

export function runOnThreads(most: number, plugins: readonly string[]): Runner {
  return async ({ jobs, finish, signal }) => {
    const threads = Array.from({ length: Math.min(most, jobs.size) }, () => new TrialThread());
    const waiting = jobs.entries();
    let isOver = false;
    const stop = (): Promise<unknown> => {
      isOver = true;
      return Promise.all(threads.map((thread) => thread.close()));
    };
    async function serve(thread: TrialThread): Promise<void> {
      for (const [index, job] of waiting) {
        const answer = await thread.run({ job, plugins });
        if (!isOver) finish(index, answer);
        if (isOver) return;
      }
    }
    signal?.throwIfAborted();
    signal?.addEventListener("abort", stop);
    try {
      await Promise.all(threads.map(serve));
    } finally {
      signal?.removeEventListener("abort", stop);
      await stop();
    }
    signal?.throwIfAborted();
  };
}
