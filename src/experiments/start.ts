/** From a specification to its report, given a way to load scenes. */
import { host } from "#experiment-host";
import type { Scene } from "../core/scene.js";
import { Findings } from "../core/validate.js";
import { type ConductOptions, conduct } from "./conduct.js";
import { createDesign, type Design, loadScenes, throwIfFaultySpec } from "./design.js";
import type { HostOptions } from "./host.js";
import type { Report } from "./report/report.js";
import { ALL_PRESETS, readSpec } from "./spec.js";

export type StartOptions = HostOptions & ConductOptions;

export interface SceneSources {
  /** They replace those of the specification. */
  scenes?: readonly (string | object)[];
  presets: readonly string[];
  load(source: string | object): Promise<Scene>;
}

export interface Prepared {
  design: Design;
  scenes: readonly Scene[];
}

function withAllPresets<T>(sources: readonly T[], presets: readonly string[]) {
  return sources.flatMap((source): readonly (T | string)[] =>
    source === ALL_PRESETS ? presets : [source],
  );
}

export async function prepare(
  data: unknown,
  { scenes: given, presets, load }: SceneSources,
  warn: (message: string) => void = () => {},
): Promise<Prepared> {
  const findings = new Findings();
  const spec = readSpec(data, findings);
  throwIfFaultySpec(findings);
  const scenes = await loadScenes(withAllPresets(given ?? spec.scenes ?? [], presets), load);
  const design = await createDesign(spec, scenes, findings);
  for (const { name, warnings } of scenes)
    for (const problem of warnings) warn(`${name}: ${problem}`);
  for (const problem of findings.warnings) warn(String(problem));
  return { design, scenes };
}

export async function start({ design, scenes }: Prepared, options: StartOptions): Promise<Report> {
  const { runner, store, close } = await host(design, scenes, options);
  try {
    return await conduct(design, scenes, runner, store, options);
  } finally {
    await close?.();
  }
}
