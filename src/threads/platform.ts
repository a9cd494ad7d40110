/** What the pool needs from Node or from a browser. `#platform` is the one that fits. */
import type { ErrorCode } from "../core/errors.js";

export type Message =
  | { type: "start"; memory: WebAssembly.Memory; control: number; thread: number; spins: number }
  | { type: "load"; id: number; spec: unknown }
  | { type: "unload"; id: number };

/** What a worker has thrown. Only a `WorldforkError` has a code. */
export interface Failure {
  code?: ErrorCode;
  message: string;
}

/** The answer to each message, in order. */
export interface Reply {
  failure?: Failure;
}

export interface WorkerEvents {
  onReply(reply: Reply): void;
  onDeath(reason: string): void;
}

export interface WorkerHandle {
  post(message: Message): void;
  /** Whether this worker keeps the process running. */
  keepAlive(keep: boolean): void;
  terminate(): void;
}

export interface Platform {
  /** Whether this thread can share memory with workers, and may wait for them. */
  canUseWorkers(): boolean;
  cores(): number;
  spawn(events: WorkerEvents): WorkerHandle;
  /** The absolute URL of a module that the user named. */
  moduleUrl(location: string): string;
  readModule(url: string): Promise<string>;
}
