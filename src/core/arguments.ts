/** Checks on the arguments of a batch, for every kind of scene. */
import { type BatchOptions, MAX_BATCH_BYTES, MAX_THREADS } from "./batch.js";
import { type ErrorDetails, WorldforkError } from "./errors.js";

export const MAX_SEED = 0xffffffff;

/** For a call or a command line that makes no sense as a whole. */
export function usageError(message: string, hint?: string): WorldforkError {
  return new WorldforkError("INVALID_ARGUMENT", message, { hint });
}

/** For one argument, which `path` names. */
export function argumentError(path: string, fault: string, hint?: string): WorldforkError {
  return new WorldforkError("INVALID_ARGUMENT", `${path}: ${fault}.`, { path, hint });
}

export function invalidArgument(path: string, found: unknown, expected: string): WorldforkError {
  const shown = typeof found === "string" ? JSON.stringify(found) : String(found);
  return argumentError(path, `found ${shown}; expected ${expected}`);
}

/** `what` opens the message: "This rollout". */
export function memoryError(
  what: string,
  bytes: number,
  limit: number,
  details: ErrorDetails,
): WorldforkError {
  const [needed, most] = [bytes, limit].map((size) => Math.ceil(size / 1048576));
  const message = `${what} would need ${needed} MiB; the limit is ${most} MiB.`;
  return new WorldforkError("LIMIT_EXCEEDED", message, details);
}

export function checkMemory(what: string, bytes: number, hint: string): void {
  if (bytes > MAX_BATCH_BYTES) throw memoryError(what, bytes, MAX_BATCH_BYTES, { hint });
}

export function checkInteger(path: string, value: number, low: number, high: number): number {
  if (Number.isInteger(value) && value >= low && value <= high) return value;
  throw invalidArgument(path, value, `a whole number from ${low} to ${high}`);
}

/** `shape` says in words where the length comes from. */
export function checkLength(
  path: string,
  values: ArrayLike<unknown>,
  length: number,
  shape: string,
): void {
  if (typeof values !== "object" || typeof values?.length !== "number") {
    throw invalidArgument(path, values, `an array of length ${length} (${shape})`);
  }
  if (values.length !== length) {
    throw invalidArgument(`${path}.length`, values.length, `${length} (${shape})`);
  }
}

export function checkFinite(path: string, values: ArrayLike<number>): void {
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i]))
      throw invalidArgument(`${path}[${i}]`, values[i], "a finite number");
  }
}

/** One whole number from 0 to `high` for each world. */
export function checkPerWorld(
  path: string,
  values: ArrayLike<number>,
  worlds: number,
  high: number,
): void {
  checkLength(path, values, worlds, "one per world");
  for (let i = 0; i < worlds; i++) {
    const value = values[i];
    if (!(Number.isInteger(value) && value >= 0 && value <= high)) {
      checkInteger(`${path}[${i}]`, value, 0, high);
    }
  }
}

/** The caller's `out` if it fits, or else a new array if there is none. */
export function outputArray<T extends Float32Array | Uint8Array>(
  type: new (length: number) => T,
  length: number,
  out: T | undefined,
): T {
  if (out === undefined) return new type(length);
  if (!isTypedAs(out, type)) throw invalidArgument("out", out?.constructor?.name, `a ${type.name}`);
  checkLength("out", out, length, "the size of the result");
  return out;
}

/** Like `instanceof`, but also for arrays from another realm, such as a frame or a test runner. */
export function isTypedAs(value: unknown, type: { name: string }): boolean {
  return Object.prototype.toString.call(value) === `[object ${type.name}]`;
}

export type CheckedBatchOptions = Required<Omit<BatchOptions, "jitter">> & BatchOptions;

export function checkBatchOptions(options: BatchOptions = {}): CheckedBatchOptions {
  if (typeof options !== "object" || options === null) {
    throw invalidArgument("options", options, "an object such as { worlds: 256 }");
  }
  const { worlds = 1, threads = 1, seed = 7, observation = "state", jitter, ...rest } = options;
  for (const key of Object.keys(rest)) {
    throw invalidArgument("options", key, "worlds, threads, seed, observation or jitter");
  }
  if (!Number.isInteger(worlds) || worlds < 1) {
    throw invalidArgument("worlds", worlds, "a whole number, at least 1");
  }
  if (observation !== "state" && observation !== "sensors") {
    throw invalidArgument("observation", observation, '"state" or "sensors"');
  }
  if (jitter !== undefined && typeof jitter !== "boolean") {
    throw invalidArgument("jitter", jitter, "true or false");
  }
  checkInteger("threads", threads, 1, MAX_THREADS);
  checkInteger("seed", seed, 0, MAX_SEED);
  return { worlds, threads, seed, observation, jitter };
}
