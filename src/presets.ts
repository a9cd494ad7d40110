/** The scenes that come with the package. The build copies them here from scenes/. */
import { WorldforkError } from "./core/errors.js";
import { nearestName, show } from "./core/problems.js";
import { PRESETS } from "./presets.generated.js";

export interface Preset {
  /** What `loadScene` and the command line take. */
  readonly name: string;
  readonly kind: string;
  readonly title: string;
  readonly description: string;
}

/** The tasks, then the circuits from easy to hard. */
export function listPresets(): Preset[] {
  return PRESETS.map(({ name, kind, title, description }) => ({ name, kind, title, description }));
}

/** A fresh copy of a preset's JSON. */
export function presetSource(name: string): Record<string, unknown> {
  const preset = PRESETS.find((candidate) => candidate.name === name);
  if (preset) return JSON.parse(preset.json);
  const names = PRESETS.map((candidate) => candidate.name);
  const message = `No preset is named ${show(name)}; the nearest is "${nearestName(String(name), names)}".`;
  throw new WorldforkError("NOT_FOUND", message, { hint: `The presets are ${names.join(", ")}.` });
}

/** @internal Whether a scene's JSON is that of a preset, unchanged. */
export function isPreset(source: object): boolean {
  const json = JSON.stringify(source);
  return PRESETS.some((preset) => preset.json === json);
}
