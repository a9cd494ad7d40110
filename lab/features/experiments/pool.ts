/** Runs trials side by side, in workers that end with the one that started them. */
import { wrap } from "comlink";
import { failure, type Runner, type Trial, type TrialJob } from "#lab-support";

interface TrialTasks {
  trial(job: TrialJob, plugins: readonly string[]): Promise<Trial>;
}

/** The script at `url` exposes `TrialTasks`. */
export function runInWorkers(url: string, count: number, plugins: readonly string[]): Runner {
  return async ({ jobs, finish }) => {
    // All of them take from this one iterator.
    const waiting = jobs.entries();
    async function work(): Promise<void> {
      const worker = new Worker(url, { type: "module", name: "trial" });
      const tasks = wrap<TrialTasks>(worker);
      const crash = new Promise<never>((_, reject) => {
        worker.onerror = (event) => reject(new Error(event.message ?? "A worker did not load."));
      });
      try {
        for (const [index, job] of waiting) {
          finish(index, await Promise.race([tasks.trial(job, plugins).catch(failure), crash]));
        }
      } finally {
        worker.terminate();
      }
    }
    await Promise.all(Array.from({ length: Math.min(count, jobs.size) }, work));
  };
}
