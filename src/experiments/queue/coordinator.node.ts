/**
 * Sends trials through the queue. Only the experiment's folder is trusted to remember anything: the
 * coordinator asks after each open trial again and again, and sends what the server has lost. A
 * trial's job has the same id every time, so a new coordinator finds what the last one left.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Queue } from "bullmq";
import { WorldforkError } from "../../core/errors.js";
import type { Answer, Work } from "../conduct.js";
import type { TrialJob } from "../trial.js";
import { type Reply, replySchema } from "./reply.js";
import { type QueuedJob, SceneSender } from "./scenes.node.js";
import { KEEP_SECONDS, QUEUE_NAME, type Server, within } from "./server.node.js";

const POLL_MS = 100;
/** The queue holds twice the trials that are running, plus this many, so it grows with the workers. */
const SPARE_JOBS = 32;
/** How long the server may be unreachable. */
const OUTAGE_MS = 60_000;
/** A refused trial fails once no worker has run any of ours for this long. */
const REFUSAL_MS = 5000;
const RETRY_MS = 500;
const IDLE_WARNING_MS = 10_000;
const KEEP = { age: KEEP_SECONDS };

export class Coordinator {
  private readonly queue: Queue<QueuedJob, unknown>;
  private readonly scenes: SceneSender;
  /** The trials on the queue, and the state that each was last seen in. */
  private readonly open = new Map<number, string>();
  private readonly warned = new Set<string>();
  private refusedSince?: number;
  private servedAt = performance.now();

  constructor(
    private readonly server: Server,
    private readonly experiment: string,
    private readonly warn: (message: string) => void,
  ) {
    this.queue = new server.bullmq.Queue(QUEUE_NAME, { connection: server.connection });
    this.scenes = new SceneSender(server, experiment);
    // The command that met the error rejects too, and is handled there.
    this.queue.on("error", () => {});
  }

  async run({ jobs, finish, signal }: Work): Promise<void> {
    const { open } = this;
    const waiting = jobs.keys();
    for (let left = jobs.size; left > 0; ) {
      const running = [...open.values()].filter((state) => state === "active").length;
      while (open.size < Math.min(left, SPARE_JOBS + 2 * running)) {
        open.set(waiting.next().value as number, "unknown");
      }
      const poll = (index: number) => this.poll(index, jobs.get(index) as TrialJob);
      const indices = [...open.keys()];
      const answers = await this.retrying(() => Promise.all(indices.map(poll)), signal);
      const ended = indices.filter((index, at) => {
        const answer = answers[at];
        if (answer) finish(index, answer);
        return answer && open.delete(index);
      });
      left -= ended.length;
      await this.retrying(() => this.remove(ended), signal);
      if (ended.length === 0) await sleep(POLL_MS);
      if (performance.now() - this.servedAt > IDLE_WARNING_MS) {
        this.warnOnce(
          `No worker is taking trials. Run "worldfork worker" on ${this.server.address}.`,
        );
      }
    }
  }

  /** Removes the trials that no worker has begun. */
  async close(): Promise<void> {
    const unclaimed = [...this.open].filter(([, state]) => state !== "completed");
    const removed = this.remove(unclaimed.map(([index]) => index)).then(() => this.scenes.clear());
    await within(1000, removed).catch(() => {});
    this.server.close();
  }

  private idOf(index: number): string {
    return `${this.experiment}-${index}`;
  }

  private remove(indices: readonly number[]): Promise<unknown> {
    return Promise.all(indices.map((index) => this.queue.remove(this.idOf(index))));
  }

  private async send(index: number, job: TrialJob, delay = 0): Promise<unknown> {
    const options = { jobId: this.idOf(index), delay, removeOnComplete: KEEP, removeOnFail: KEEP };
    return this.queue.add("trial", await this.scenes.pack(job), options);
  }

  /** Returns the trial's answer if it has one, and otherwise sees that it is on its way. */
  private async poll(index: number, job: TrialJob): Promise<Answer | undefined> {
    const state = await this.queue.getJobState(this.idOf(index));
    // A job that is active in two polls is really running: a refusal takes only an instant.
    if (state === "active" && this.open.get(index) === state) this.noteService();
    this.open.set(index, state);
    if (state === "unknown") await this.send(index, job);
    const reply = state === "completed" || state === "failed" ? await this.fetch(index) : undefined;
    if (!reply) return undefined;
    if ("refused" in reply) return this.resend(index, job, reply.refused);
    this.noteService();
    if ("error" in reply) return reply;
    const { outcome, recording } = reply;
    return {
      outcome,
      recording: job.record && recording ? Buffer.from(recording, "base64") : undefined,
    };
  }

  private async fetch(index: number): Promise<Reply | undefined> {
    const job = await this.queue.getJob(this.idOf(index));
    if (!job?.finishedOn) return undefined;
    if (job.failedReason) return { error: `The queue gave up on it: ${job.failedReason}.` };
    return (
      replySchema.safeParse(job.returnvalue).data ?? { error: "Its worker's answer is damaged." }
    );
  }

  private async resend(index: number, job: TrialJob, reason: string): Promise<Answer | undefined> {
    this.refusedSince ??= performance.now();
    if (performance.now() - this.refusedSince > REFUSAL_MS) {
      return { error: `Every worker refused it: ${reason}.` };
    }
    this.warnOnce(`A worker refuses these trials: ${reason}.`);
    await this.remove([index]);
    await this.send(index, job, RETRY_MS);
    return undefined;
  }

  private noteService(): void {
    this.servedAt = performance.now();
    this.refusedSince = undefined;
  }

  private warnOnce(message: string): void {
    if (!this.warned.has(message)) this.warn(message);
    this.warned.add(message);
  }

  /** Repeats `ask` until the server has answered it. */
  private async retrying<T>(ask: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const deadline = performance.now() + OUTAGE_MS;
    for (;;) {
      signal?.throwIfAborted();
      try {
        return await within(Math.max(RETRY_MS, deadline - performance.now()), ask(), signal);
      } catch (error) {
        signal?.throwIfAborted();
        const message = `The queue at ${this.server.address} failed: ${this.server.explain(error)}`;
        if (performance.now() + RETRY_MS > deadline)
          throw new WorldforkError("STORAGE_FAILED", message);
        this.warnOnce(message);
        await sleep(RETRY_MS);
      }
    }
  }
}
