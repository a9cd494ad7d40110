/** Opens, verifies, exports and continues stored runs. `runs/` knows no kinds, so these give it a scene loader. */
import { isTypedAs, usageError } from "./core/arguments.js";
import { typeOfFile } from "./core/container.js";
import { type LoadOptions, loadScene } from "./load.js";
import { createPainter } from "./render.js";
import { type ContinueOptions, continueSaved } from "./runs/continue.js";
import { type ExportOptions, exportTo } from "./runs/export/index.js";
import type { ByteSink, ByteSource } from "./runs/recording/bytes.js";
import { excerptOf, savedAt } from "./runs/recording/excerpt.js";
import { RECORDING } from "./runs/recording/format.js";
import { type Recording, readRecording } from "./runs/recording/recording.js";
import { type Verdict, type VerifyOptions, verify } from "./runs/recording/verify.js";
import type { Run } from "./runs/run.js";
import { readSaved } from "./runs/saved.js";
import type { SceneLoader } from "./runs/state.js";

const loader =
  ({ plugins }: LoadOptions): SceneLoader =>
  (source) =>
    loadScene(source, { plugins });

/** Reads the header and finds the chunks. Everything else is read when it is asked for. */
export function openRecording(input: ByteSource | Uint8Array | Blob): Promise<Recording> {
  return readRecording(input, createPainter);
}

/** Simulates a recording again, and compares every frame. */
export function verifyRecording(
  recording: Recording,
  options: VerifyOptions & LoadOptions = {},
): Promise<Verdict> {
  return verify(recording, loader(options), options);
}

/** Writes a recording's steps, one search tree, or pictures. Returns the number of rows, nodes or pictures. */
export function exportRecording(
  recording: Recording,
  sink: ByteSink,
  options: ExportOptions & LoadOptions,
): Promise<number> {
  return exportTo(recording, sink, loader(options), options);
}

/** A run that goes on from a snapshot, a checkpoint or a frame of a recording. */
export async function continueRun(
  file: Uint8Array | Recording,
  options: ContinueOptions & LoadOptions = {},
): Promise<Run> {
  const load = loader(options);
  const bytes = isTypedAs(file, Uint8Array) ? (file as Uint8Array) : undefined;
  if (bytes && typeOfFile(bytes) !== RECORDING.type) {
    const saved = readSaved(bytes);
    if (options.frame === undefined) return continueSaved(saved, load, options);
    throw usageError("Only a recording has frames to choose from.");
  }
  const recording = bytes ? await openRecording(bytes) : (file as Recording);
  const excerpt = await excerptOf(recording, options.frame);
  return continueSaved(await savedAt(excerpt, load, options), load, options);
}
