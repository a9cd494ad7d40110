/** A scene with meshes is megabytes, so the server keeps one copy, and its jobs name that by a hash. */
import { hashJson } from "../../core/hash.js";
import { isRecord } from "../../core/validate.js";
import type { TrialJob } from "../trial.js";
import { KEEP_SECONDS, QUEUE_NAME, type Server } from "./server.node.js";

/** A scene of fewer characters travels in each job. */
const LARGE = 64 * 1024;

export type QueuedJob = Omit<TrialJob, "scene"> & { scene: TrialJob["scene"] | string };

const keyOf = (name: string): string => `${QUEUE_NAME}:scenes:${name}`;

/** The coordinator's side. */
export class SceneSender {
  /** Undefined for a small scene. */
  private readonly names = new Map<object, string | undefined>();
  private readonly sending = new Map<string, Promise<unknown>>();

  constructor(
    private readonly server: Server,
    private readonly experiment: string,
  ) {}

  async pack(job: TrialJob): Promise<QueuedJob> {
    const { scene } = job;
    if (!this.names.has(scene)) {
      const isLarge = JSON.stringify(scene).length >= LARGE;
      this.names.set(scene, isLarge ? `${this.experiment}-${hashJson(scene)}` : undefined);
    }
    const name = this.names.get(scene);
    if (!name) return job;
    // Many jobs are sent at once, and they share one upload.
    const sent = this.sending.get(name) ?? this.store(name, scene);
    this.sending.set(name, sent);
    await sent.finally(() => this.sending.delete(name));
    return { ...job, scene: name };
  }

  async clear(): Promise<void> {
    for (const name of this.names.values()) if (name) await this.server.connection.del(keyOf(name));
  }

  /** Each time, since the server may have lost it. */
  private async store(name: string, scene: object): Promise<void> {
    const { connection } = this.server;
    if (await connection.expire(keyOf(name), KEEP_SECONDS)) return;
    await connection.set(keyOf(name), JSON.stringify(scene), "EX", KEEP_SECONDS);
  }
}

/** The worker's side. Trials come scene by scene, so it keeps the last one. */
export class SceneFetcher {
  private last?: { name: string; scene: unknown };

  constructor(private readonly server: Server) {}

  /** Undefined if the server does not have the job's scene. */
  async unpack(data: unknown): Promise<unknown> {
    if (!isRecord(data) || typeof data.scene !== "string") return data;
    if (this.last?.name !== data.scene) {
      const text = await this.server.connection.get(keyOf(data.scene));
      if (text === null) return undefined;
      this.last = { name: data.scene, scene: JSON.parse(text) };
    }
    return { ...data, scene: this.last.scene };
  }
}
