import { extname } from "node:path";
import { usageError } from "../core/arguments.js";
import { WorldforkError } from "../core/errors.js";
import { exportRecording } from "../replay.js";
import { EXPORT_FORMATS, type ExportOptions } from "../runs/export/index.js";
import { fileSink } from "../runs/files.node.js";
import { Interrupt } from "./interrupt.js";
import { count, FAILED, oneLine, print, reportFailure } from "./output.js";
import { checkDistinct, openRecordingFile } from "./run-files.js";
import { pluginUrls } from "./scene-file.js";

interface ExportFlags extends Omit<ExportOptions, "format"> {
  out: string;
  plugin?: string[];
}

export async function exportFile(file: string, flags: ExportFlags): Promise<void> {
  const { out, plugin, ...options } = flags;
  const format = EXPORT_FORMATS.find((name) => extname(out).toLowerCase() === `.${name}`);
  if (!format) {
    const endings = EXPORT_FORMATS.map((name) => `.${name}`).join(", ");
    throw usageError(`--out: found ${out}; expected a name that ends in one of ${endings}.`);
  }
  if (options.decision !== undefined && format !== "graphml") {
    throw usageError("--decision chooses a tree, so --out must end in .graphml.");
  }
  checkDistinct({ "The recording": file, "--out": out });
  const plugins = pluginUrls(plugin);
  const recording = await openRecordingFile(file);
  const sink = fileSink(out, { whole: true });
  const interrupt = new Interrupt();
  const write = async (bytes: Uint8Array): Promise<void> => {
    sink.write(bytes);
    await interrupt.listen();
    if (interrupt.isRaised) throw new Error("Interrupted.");
  };
  try {
    const written = await exportRecording(recording, { write }, { ...options, format, plugins });
    sink.close();
    print(oneLine(`${out}: ${count(written, format === "graphml" ? "node" : "row")}`));
  } catch (error) {
    const code = error instanceof WorldforkError ? error.code : undefined;
    if (code === "MISMATCH" || code === "STORAGE_FAILED") reportFailure(error, FAILED);
    else if (!interrupt.isRaised) throw error;
  } finally {
    interrupt.dispose();
    sink.discard();
    recording.close();
  }
}
