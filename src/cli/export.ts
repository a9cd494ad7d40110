import { extname } from "node:path";
import { usageError } from "../core/arguments.js";
import { WorldforkError } from "../core/errors.js";
import { exportRecording } from "../replay.js";
import { EXPORT_FORMATS, type ExportOptions } from "../runs/export/index.js";
import { PICTURE_FORMATS, renderToFile } from "../runs/export/render-file.node.js";
import type { Recording } from "../runs/recording/recording.js";
import { streamWhole } from "../runs/whole-file.node.js";
import { Interrupt } from "./interrupt.js";
import { count, FAILED, oneLine, print, reportFailure } from "./output.js";
import { startProgress } from "./progress.js";
import { checkDistinct, openRecordingFile } from "./run-files.js";
import { pluginUrls } from "./scene-file.js";

interface ExportFlags extends Omit<ExportOptions, "format"> {
  out: string;
  plugin?: string[];
}

const PICTURE_FLAGS = ["width", "height", "fps", "speed", "start", "end", "frame"] as const;

const endingsOf = (formats: readonly string[]): string =>
  [...new Set(formats)].map((name) => `.${name}`).join(", ");

/** Lets a signal in, and throws if one has come. */
async function heed(interrupt: Interrupt): Promise<void> {
  await interrupt.listen();
  if (interrupt.isRaised) throw new Error("Interrupted.");
}

async function writeData(
  recording: Recording,
  { out, plugin, ...options }: ExportFlags & ExportOptions,
  interrupt: Interrupt,
): Promise<string> {
  const plugins = pluginUrls(plugin);
  const written = await streamWhole(out, (sink) => {
    const write = (bytes: Uint8Array): Promise<void> => {
      sink.write(bytes);
      return heed(interrupt);
    };
    return exportRecording(recording, { write }, { ...options, plugins });
  });
  return count(written, options.format === "graphml" ? "node" : "row");
}

async function writePictures(
  recording: Recording,
  flags: ExportFlags,
  interrupt: Interrupt,
): Promise<string> {
  const progress = await startProgress();
  const onProgress = (done: number): Promise<void> => {
    progress.update(done, () => `${Math.floor(100 * done)}%`);
    return heed(interrupt);
  };
  try {
    return count(await renderToFile(recording, flags.out, { ...flags, onProgress }), "picture");
  } finally {
    progress.stop();
  }
}

export async function exportFile(file: string, flags: ExportFlags): Promise<void> {
  const { out } = flags;
  const isNamed = (name: string): boolean => extname(out).toLowerCase() === `.${name}`;
  const isPicture = PICTURE_FORMATS.some(isNamed);
  const format = isPicture ? undefined : EXPORT_FORMATS.find(isNamed);
  if (!format && !isPicture) {
    const endings = endingsOf([...EXPORT_FORMATS, ...PICTURE_FORMATS]);
    throw usageError(`--out: found ${out}; expected a name that ends in one of ${endings}.`);
  }
  if (flags.decision !== undefined && format !== "graphml") {
    throw usageError("--decision chooses a tree, so --out must end in .graphml.");
  }
  if (flags.observation && isPicture) throw usageError("--observation is for data, not pictures.");
  const flag = PICTURE_FLAGS.find((name) => flags[name] !== undefined);
  if (flag && !isPicture) {
    const endings = endingsOf(PICTURE_FORMATS);
    throw usageError(`--${flag} is for pictures, so --out must end in one of ${endings}.`);
  }
  checkDistinct({ "The recording": file, "--out": out });
  const recording = await openRecordingFile(file);
  const interrupt = new Interrupt();
  try {
    const written = format
      ? await writeData(recording, { ...flags, format }, interrupt)
      : await writePictures(recording, flags, interrupt);
    print(oneLine(`${out}: ${written}`));
  } catch (error) {
    // Ctrl-C ends ffmpeg too, which is no failure of its own.
    await interrupt.listen();
    if (interrupt.isRaised) return;
    const code = error instanceof WorldforkError ? error.code : undefined;
    if (code !== "MISMATCH" && code !== "STORAGE_FAILED") throw error;
    reportFailure(error, FAILED);
  } finally {
    interrupt.dispose();
    recording.close();
  }
}
