/** Opens an experiment's file and its scenes, and says where each problem is. */
import { dirname, isAbsolute, join } from "node:path";
import { Problem } from "../core/errors.js";
import { type JsonDocument, readJson } from "../core/json.js";
import type { Scene } from "../core/scene.js";
import { Findings } from "../core/validate.js";
import { createDesign, type Design, throwIfFaultySpec } from "../experiments/design.js";
import { ALL_PRESETS, type CheckedSpec, readSpec, seedsOf } from "../experiments/spec.js";
import { sceneOfFile } from "../kinds/index.js";
import { loadScene } from "../load.js";
import { listPresets, presetSource } from "../presets.js";
import { count } from "./output.js";
import {
  type Allowance,
  compileScene,
  type Finding,
  findingsOf,
  type OpenedScene,
  openScene,
  placeIn,
  readNamed,
  tell,
} from "./scene-file.js";

export interface OpenedExperiment extends OpenedScene {
  /** Missing if there are errors. */
  design?: Design;
  scenes: Scene[];
}

/** A preset, all of them, a bare model, or a file with one scene or a list of scenes. */
export async function openScenes(name: string, allowance: Allowance): Promise<OpenedScene[]> {
  if (sceneOfFile(name)) return [await openScene(name, allowance)];
  const opened: OpenedScene[] = [];
  const bytes = name === ALL_PRESETS ? undefined : await readNamed(name);
  if (!bytes) {
    for (const preset of name === ALL_PRESETS ? listPresets() : [{ name }]) {
      opened.push(await compileScene(presetSource(preset.name), ".", allowance));
    }
    return opened;
  }
  try {
    const document = readJson(bytes);
    const { value } = document;
    const isList = Array.isArray(value) && value.length > 0;
    for (const [index, source] of (isList ? value : [value]).entries()) {
      const place = placeIn(document, isList ? [index] : []);
      opened.push(await compileScene(source, dirname(name), allowance, place));
    }
    return opened;
  } catch (error) {
    return [findingsOf(error)];
  }
}

/** The findings of another file are told at the entry that names it. */
async function openEntry(
  file: string,
  document: JsonDocument,
  index: number,
  entry: unknown,
  allowance: Allowance,
) {
  const here = placeIn(document, ["scenes", index]);
  if (typeof entry !== "string") return [await compileScene(entry, dirname(file), allowance, here)];
  const isPreset = entry === ALL_PRESETS || listPresets().some(({ name }) => name === entry);
  const name = isPreset || isAbsolute(entry) ? entry : join(dirname(file), entry);
  const retell = (finding: Finding): Finding => here(new Problem("", tell(finding, name)));
  try {
    return (await openScenes(name, allowance)).map((one) => ({
      ...one,
      errors: one.errors.map(retell),
      warnings: one.warnings.map(retell),
    }));
  } catch (error) {
    return [findingsOf(error, here)];
  }
}

/** `given` scenes replace those of the file. */
export async function openExperiment(
  file: string,
  bytes: Uint8Array,
  allowance: Allowance,
  given?: Scene[],
): Promise<OpenedExperiment> {
  const findings = new Findings();
  const opened: OpenedScene[] = [];
  let document: JsonDocument | undefined;
  let design: Design | undefined;
  let scenes = given ?? [];
  try {
    document = readJson(bytes);
    const spec = readSpec(document.value, findings);
    throwIfFaultySpec(findings);
    for (const [index, entry] of (given ? [] : (spec.scenes ?? [])).entries()) {
      opened.push(...(await openEntry(file, document, index, entry, allowance)));
    }
    scenes = given ?? opened.flatMap(({ scene }) => scene ?? []);
    if (opened.every(({ scene }) => scene)) design = await createDesign(spec, scenes, findings);
  } catch (error) {
    opened.push(findingsOf(error, placeIn(document)));
  }
  const warnings = findings.warnings.map(placeIn(document));
  return {
    design,
    scenes,
    errors: opened.flatMap(({ errors }) => errors),
    warnings: [...warnings, ...opened.flatMap((one) => one.warnings)],
    hint: opened.find(({ hint }) => hint)?.hint,
  };
}

/** A file that leaves its scenes to `--scene` is sound if it fits a preset of any kind. */
async function openAlone(file: string, bytes: Uint8Array, allowance: Allowance) {
  const attempts: OpenedExperiment[] = [];
  const presets = listPresets();
  for (const { name, kind } of presets) {
    if (presets.find((preset) => preset.kind === kind)?.name !== name) continue;
    const opened = await openExperiment(file, bytes, allowance, [
      await loadScene(name, { plugins: allowance.plugins }),
    ]);
    if (opened.design) return opened;
    attempts.push(opened);
  }
  return attempts.sort((a, b) => a.errors.length - b.errors.length)[0];
}

export async function checkExperiment(file: string, bytes: Uint8Array, allowance: Allowance) {
  const hasScenes = (readJson(bytes).value as Partial<CheckedSpec>).scenes != null;
  const open = hasScenes ? openExperiment : openAlone;
  const { design, ...opened } = await open(file, bytes, allowance);
  if (!design) return { ...opened, facts: [] };
  const { variants, spec, tasks } = design;
  const sizes = [count(variants.length, "variant"), count(seedsOf(spec).length, "seed")];
  if (spec.tuning) sizes.push(count(seedsOf(spec.tuning).length, "tuning seed"));
  const scenes = hasScenes ? count(tasks.length, "scene") : "scenes left to --scene";
  return { ...opened, facts: ["experiment", ...sizes, scenes] };
}
