/** Opens what a command line names as a scene, and says where in the file each problem is. */

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Problem, WorldforkError } from "../core/errors.js";
import { type JsonDocument, readJson, type TextPosition } from "../core/json.js";
import { formatPath, nearestName, type Path, parsePath, show } from "../core/problems.js";
import type { Scene } from "../core/scene.js";
import { isRecord } from "../core/validate.js";
import { loadScene } from "../load.js";
import { listPresets, presetSource } from "../presets.js";
import { checkAdvice } from "../runs/choose.js";
import { assetFolders, bareScene, filesIn, readSceneFile } from "../scene-files.node.js";
import { complain, oneLine } from "./output.js";

export interface Finding extends Partial<TextPosition> {
  /** Where the line and the column count in a file that the scene names. */
  file?: string;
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

/** The flags of every command that loads a scene. */
export interface LoadFlags {
  plugin?: string[];
  assets?: string[];
}

/** What the user, and never a file, lets a scene use. */
export interface Allowance {
  /** URLs. */
  plugins: string[];
  assets: string[];
}

export function allowanceOf({ plugin, assets }: LoadFlags): Allowance {
  return { plugins: pluginUrls(plugin), assets: assetFolders(assets) };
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

/** Moves a problem that is in one of the scene's own files to its place there. */
function followInto(folder: string, place: Place): Place {
  return (problem) => {
    const { path, message } = problem;
    const [start, name, line, column] = /^(.+?), line (\d+), column (\d+): /.exec(message) ?? [];
    const file = start && join(folder, name);
    if (!file || !existsSync(file)) return place(problem);
    const position = { line: Number(line), column: Number(column) };
    return { path, message: message.slice(start.length), file, ...position };
  };
}

/** As compilers do, `file:line:column: severity: …`, which editors turn into links. */
export function tell(finding: Finding, sceneFile?: string, severity?: string): string {
  const { path, message, line, column, file = sceneFile } = finding;
  const place = file && line ? `${file}:${line}:${column}` : file;
  const problem = finding.file ? message : new Problem(path, message);
  return [place, severity, problem].filter(Boolean).join(": ");
}

/** Undefined for a preset, whose name wins over a file of that name. */
export async function readNamed(name: string): Promise<Uint8Array | undefined> {
  const presets = listPresets().map((preset) => preset.name);
  if (presets.includes(name)) return undefined;
  return readSceneFile(name).catch((error: WorldforkError) => {
    if (error.code !== "NOT_FOUND") throw error;
    const hint = `The nearest preset is "${nearestName(name, presets)}"; "worldfork list" shows all.`;
    throw new WorldforkError("NOT_FOUND", `There is no file or preset ${name}.`, {
      hint: /[./\\]/.test(name) ? undefined : hint,
    });
  });
}

/** The faults of a file's content as findings. Any other error is thrown again. */
export function findingsOf(error: unknown, place = placeIn()): OpenedScene {
  if (!(error instanceof WorldforkError) || error.code === "PLUGIN_FAILED") throw error;
  const { problems, path = "", message, hint } = error;
  const errors = problems.length > 0 ? problems : [new Problem(path, message)];
  return { errors: errors.map(place), warnings: [], hint };
}

/** The paths in `source` count from `folder`. */
export async function compileScene(
  source: unknown,
  folder: string,
  { plugins, assets }: Allowance,
  placeInSource = placeIn(),
): Promise<OpenedScene> {
  const place = followInto(folder, placeInSource);
  try {
    if (!isRecord(source)) {
      throw new WorldforkError("INVALID_SCENE", `found ${show(source)}; expected an object`);
    }
    const scene = await loadScene(source, { plugins, readFile: filesIn(folder, assets) });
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
  allowance: Allowance,
  bytes?: Uint8Array,
): Promise<OpenedScene> {
  const content = bytes ?? (await readNamed(name));
  const bare = bareScene(name);
  if (bare) return compileScene(bare.source, bare.folder, allowance);
  let document: JsonDocument | undefined;
  try {
    document = content && readJson(content);
  } catch (error) {
    return findingsOf(error);
  }
  const source = document ? document.value : presetSource(name);
  return compileScene(source, dirname(name), allowance, placeIn(document));
}

export function reportFindings(file: string, { errors, warnings, hint }: OpenedScene): void {
  for (const finding of warnings) complain(oneLine(tell(finding, file, "warning")));
  for (const finding of errors) complain(oneLine(tell(finding, file, "error")));
  if (hint) complain(`hint: ${hint}`);
}
