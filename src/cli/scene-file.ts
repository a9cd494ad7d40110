/** Opens what a command line names as a scene, and says where in the file each problem is. */

import { createReadStream, existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { usageError } from "../core/arguments.js";
import { messageOf, Problem, WorldforkError } from "../core/errors.js";
import { type JsonDocument, MAX_JSON_BYTES, readJson, type TextPosition } from "../core/json.js";
import type { FileReader } from "../core/kind.js";
import { formatPath, nearestName, type Path, parsePath, show } from "../core/problems.js";
import type { Scene } from "../core/scene.js";
import { isRecord } from "../core/validate.js";
import { loadScene } from "../load.js";
import { listPresets, presetSource } from "../presets.js";
import { checkAdvice } from "../runs/choose.js";
import { REASONS } from "../runs/file-faults.node.js";
import { complain, oneLine } from "./output.js";

export interface Finding extends Partial<TextPosition> {
  path: string;
  message: string;
}

export interface OpenedScene {
  /** Missing if there are errors. */
  scene?: Scene;
  errors: Finding[];
  warnings: Finding[];
  hint?: string;
}

export function pluginUrls(files: readonly string[] = []): string[] {
  return files.map((file) => {
    if (existsSync(file)) return pathToFileURL(file).href;
    throw new WorldforkError("NOT_FOUND", `There is no plugin file ${file}.`);
  });
}

/** Reads one byte past the limit at most, so that an endless file is refused too. */
async function readFile(file: string, presets: readonly string[]): Promise<Uint8Array> {
  try {
    return Buffer.concat(await createReadStream(file, { end: MAX_JSON_BYTES }).toArray());
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT") {
      const reason = REASONS[code] ?? messageOf(error);
      throw usageError(`Cannot read ${file}: ${reason}.`);
    }
    const hint = `The nearest preset is "${nearestName(file, presets)}"; "worldfork list" shows all.`;
    throw new WorldforkError("NOT_FOUND", `There is no file or preset ${file}.`, {
      hint: /[./\\]/.test(file) ? undefined : hint,
    });
  }
}

/** A stranger's scene must not reach beyond its folder: what it reads ends up in recordings. */
export function filesBeside(file: string): FileReader {
  return async (path) => {
    const folder = await realpath(dirname(file));
    const target = await realpath(resolve(folder, path)).catch(() => {
      throw new Error(`there is no such file in ${dirname(file)}`);
    });
    const way = relative(folder, target);
    if (way.split(sep)[0] === ".." || isAbsolute(way)) {
      throw new Error("it is outside the scene's folder");
    }
    return readFile(target, []);
  };
}

type Place = (problem: Problem) => Finding;

/** Tells where problems are written. Their paths count from `parent`. */
export function placeIn(document?: JsonDocument, parent: Path = []): Place {
  return ({ path: own, message }) => {
    const path = parent.length > 0 ? formatPath([...parent, ...parsePath(own)]) : own;
    // A syntax error leaves no document to search, and carries its place in its text.
    const [place, line, column] = /^line (\d+), column (\d+): /.exec(message) ?? [];
    if (!place) return { path, message, ...document?.locate(path) };
    return {
      path,
      message: message.slice(place.length),
      line: Number(line),
      column: Number(column),
    };
  };
}

/** As compilers do, `file:line:column: severity: …`, which editors turn into links. */
export function tell({ path, message, line, column }: Finding, file?: string, severity?: string) {
  const place = file && line ? `${file}:${line}:${column}` : file;
  return [place, severity, new Problem(path, message)].filter(Boolean).join(": ");
}

/** Undefined for a preset, whose name wins over a file of that name. */
export async function readNamed(name: string): Promise<Uint8Array | undefined> {
  const presets = listPresets().map((preset) => preset.name);
  return presets.includes(name) ? undefined : readFile(name, presets);
}

/** The faults of a file's content as findings. Any other error is thrown again. */
export function findingsOf(error: unknown, place = placeIn()): OpenedScene {
  if (!(error instanceof WorldforkError) || error.code === "PLUGIN_FAILED") throw error;
  const { problems, path = "", message, hint } = error;
  const errors = problems.length > 0 ? problems : [new Problem(path, message)];
  return { errors: errors.map(place), warnings: [], hint };
}

export async function compileScene(
  source: unknown,
  plugins: readonly string[],
  place = placeIn(),
  readFile?: FileReader,
): Promise<OpenedScene> {
  try {
    if (!isRecord(source)) {
      throw new WorldforkError("INVALID_SCENE", `found ${show(source)}; expected an object`);
    }
    const scene = await loadScene(source, { plugins, readFile });
    const advice = checkAdvice(scene);
    return {
      scene: advice.errors.length > 0 ? undefined : scene,
      errors: advice.errors.map(place),
      warnings: [...scene.warnings, ...advice.warnings].map(place),
    };
  } catch (error) {
    return findingsOf(error, place);
  }
}

/** Throws only if there is nothing to check. `bytes` spares a second reading of the file. */
export async function openScene(
  name: string,
  pluginFiles?: string[],
  bytes?: Uint8Array,
): Promise<OpenedScene> {
  const plugins = pluginUrls(pluginFiles);
  const content = bytes ?? (await readNamed(name));
  let document: JsonDocument | undefined;
  try {
    document = content && readJson(content);
  } catch (error) {
    return findingsOf(error);
  }
  const source = document ? document.value : presetSource(name);
  return compileScene(source, plugins, placeIn(document), filesBeside(name));
}

export function reportFindings(file: string, { errors, warnings, hint }: OpenedScene): void {
  for (const finding of warnings) complain(oneLine(tell(finding, file, "warning")));
  for (const finding of errors) complain(oneLine(tell(finding, file, "error")));
  if (hint) complain(`hint: ${hint}`);
}
