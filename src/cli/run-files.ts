/** The files that `run` starts from and writes. */

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { usageError } from "../core/arguments.js";
import { typeOfFile } from "../core/container.js";
import { WorldforkError } from "../core/errors.js";
import { openRecording } from "../replay.js";
import { type FileSink, fileSink, fileSource } from "../runs/files.node.js";
import { RECORDING } from "../runs/recording/format.js";
import { type Recorder, recordRun } from "../runs/recording/recorder.js";
import type { Recording } from "../runs/recording/recording.js";
import type { Run } from "../runs/run.js";
import { MAX_SAVED_BYTES, saveCheckpoint, saveState } from "../runs/saved.js";
import { checkWritable, writeWhole } from "../runs/whole-file.node.js";
import { type EventFile, writeEvents } from "./event-file.js";
import { complain } from "./output.js";

/** At most this much of a run's wall time is lost if its process is killed. */
const FLUSH_MS = 1000;

export interface FileFlags {
  record?: string;
  trees?: boolean;
  events?: string;
  snapshot?: string;
  checkpoint?: string;
}

export async function openRecordingFile(path: string): Promise<Recording> {
  const recording = await openRecording(fileSource(path));
  if (recording.loss) complain(`${path}: warning: ${recording.loss.message}`);
  return recording;
}

/** A recording stays on disk; a snapshot or a checkpoint is read whole. */
export async function openSavedFile(path: string): Promise<Recording | Uint8Array> {
  const source = fileSource(path);
  try {
    const start = await source.read(0, Math.min(16, source.size));
    if (typeOfFile(start) === RECORDING.type) return await openRecordingFile(path);
    // The first bytes of a stranger are enough to refuse it by.
    if (!typeOfFile(start)) return start;
    if (source.size <= MAX_SAVED_BYTES) return await source.read(0, source.size);
    throw new WorldforkError(
      "LIMIT_EXCEEDED",
      `${path} is too large for a snapshot or a checkpoint.`,
    );
  } finally {
    source.close();
  }
}

/** Refuses paths, given by what they are for, that name one file. */
export function checkDistinct(paths: Record<string, string | undefined>): void {
  const roles = new Map<string, string>();
  for (const [role, path] of Object.entries(paths)) {
    if (path === undefined) continue;
    const identity = identify(path);
    if (roles.has(identity)) {
      throw usageError(`${roles.get(identity)} and ${role} are the same file, ${path}.`);
    }
    roles.set(identity, role);
  }
}

function identify(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return resolve(path);
  }
}

export class RunFiles {
  private recorder?: Recorder;
  private sink?: FileSink;
  private events?: EventFile;
  private flushed = performance.now();

  constructor(
    private readonly run: Run,
    private readonly flags: FileFlags,
  ) {}

  /** Finds an unwritable path now, before the run has cost anything. After an error, `abandon`. */
  async open(): Promise<void> {
    const { run, flags } = this;
    if (flags.checkpoint !== undefined) saveCheckpoint(run);
    for (const path of [flags.snapshot, flags.checkpoint]) {
      if (path !== undefined) checkWritable(path);
    }
    if (flags.events !== undefined) this.events = await writeEvents(run, flags.events);
    if (flags.record === undefined) return;
    this.sink = fileSink(flags.record);
    this.recorder = recordRun(run, this.sink, { trees: flags.trees });
  }

  async flushIfDue(): Promise<void> {
    if (performance.now() - this.flushed < FLUSH_MS) return;
    await this.recorder?.flush();
    this.flushed = performance.now();
  }

  async finish(): Promise<void> {
    const { run, flags } = this;
    await this.recorder?.close();
    this.events?.finish();
    if (flags.snapshot !== undefined) writeWhole(flags.snapshot, saveState(run));
    if (flags.checkpoint !== undefined) writeWhole(flags.checkpoint, saveCheckpoint(run));
  }

  /** After a failure, keeps as much of the recording as the disk will take. */
  async abandon(): Promise<void> {
    this.events?.discard();
    await this.recorder?.close().catch(() => this.sink?.discard());
  }
}
