/** Opens what a command line names as a scene, and says where in the file each problem is. */
import { createReadStream, existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { messageOf, Problem, WorldforkError } from "../core/errors.js";
import { type JsonDocument, MAX_JSON_BYTES, readJson, type TextPosition } from "../core/json.js";
import { nearestName, show } from "../core/problems.js";
import type { Scene } from "../core/scene.js";
import { isRecord } from "../core/validate.js";
import { loadScene } from "../load.js";
import { listPresets } from "../presets.js";
import { checkAdvice } from "../runs/choose.js";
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

const READ_FAULTS: Record<string, string> = {
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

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
      const reason = READ_FAULTS[code] ?? messageOf(error);
      throw new WorldforkError("INVALID_ARGUMENT", `Cannot read ${file}: ${reason}.`);
    }
    const hint = `The nearest preset is "${nearestName(file, presets)}"; "worldfork list" shows all.`;
    throw new WorldforkError("NOT_FOUND", `There is no file or preset ${file}.`, {
      hint: /[./\\]/.test(file) ? undefined : hint,
    });
  }
}

function locate({ path, message }: Problem, document?: JsonDocument): Finding {
  // A syntax error leaves no document to search, and carries its place in its text.
  const [place, line, column] = /^line (\d+), column (\d+): /.exec(message) ?? [];
  if (!place) return { path, message, ...document?.locate(path) };
  return { path, message: message.slice(place.length), line: Number(line), column: Number(column) };
}

/** A preset's name wins over a file of that name. Throws only if there is nothing to check. */
export async function openScene(name: string, pluginFiles?: string[]): Promise<OpenedScene> {
  const plugins = pluginUrls(pluginFiles);
  const presets = listPresets().map((preset) => preset.name);
  const bytes = presets.includes(name) ? undefined : await readFile(name, presets);
  let document: JsonDocument | undefined;
  const locateAll = (problems: readonly Problem[]): Finding[] =>
    problems.map((problem) => locate(problem, document));
  try {
    document = bytes && readJson(bytes);
    const source = document ? document.value : name;
    // To `loadScene`, a file that holds only a text would be the name of a preset.
    if (document && !isRecord(source)) {
      throw new WorldforkError("INVALID_SCENE", `found ${show(source)}; expected an object`);
    }
    const scene = await loadScene(source as string, { plugins });
    const advice = checkAdvice(scene);
    return {
      scene: advice.errors.length > 0 ? undefined : scene,
      errors: locateAll(advice.errors),
      warnings: locateAll([...scene.warnings, ...advice.warnings]),
    };
  } catch (error) {
    if (!(error instanceof WorldforkError) || error.code === "PLUGIN_FAILED") throw error;
    const { problems, path = "", message, hint } = error;
    const errors = locateAll(problems.length > 0 ? problems : [new Problem(path, message)]);
    return { errors, warnings: [], hint };
  }
}

/** As compilers do, `file:line:column: severity: …`, which editors turn into links. */
export function reportFindings(file: string, { errors, warnings, hint }: OpenedScene): void {
  for (const [severity, findings] of Object.entries({ warning: warnings, error: errors })) {
    for (const { path, message, line, column } of findings) {
      const place = line ? `${file}:${line}:${column}` : file;
      complain(oneLine(`${place}: ${severity}: ${new Problem(path, message)}`));
    }
  }
  if (hint) complain(`hint: ${hint}`);
}
