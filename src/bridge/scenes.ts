/** Opens scenes as the command line does, so that a problem names its file and line. */
import { allowanceOf, compileScene, type OpenedScene, openScene, tell } from "../cli/scene-file.js";
import { type ErrorCode, Problem, WorldforkError } from "../core/errors.js";
import type { Scene } from "../core/scene.js";
import { allowedFrames } from "../runs/choose.js";

const warningsOf = new WeakMap<Scene, string[]>();

/** Returns the warnings, and throws the errors. `file` is undefined for data given as an object. */
export function accept(code: ErrorCode, opened: OpenedScene, file?: string): string[] {
  const { errors, warnings, hint } = opened;
  if (errors.length === 0) return warnings.map((warning) => tell(warning, file));
  const problems = errors.map(({ path, message }) => new Problem(path, message));
  const message = errors.map((error) => tell(error, file)).join("\n");
  throw new WorldforkError(code, message, { path: problems[0].path, hint, problems });
}

export const scenes = {
  /** `source` is a preset's name, a file's path or a parsed scene, whose paths count from `folder`. */
  async loadScene(
    source: string | object,
    plugin: string[],
    assets: string[],
    folder: string,
  ): Promise<Scene> {
    const allowance = allowanceOf({ plugin, assets });
    const file = typeof source === "string" ? source : undefined;
    const opened = await (file === undefined
      ? compileScene(source, folder, allowance)
      : openScene(file, allowance));
    const warnings = accept("INVALID_SCENE", opened, file);
    warningsOf.set(opened.scene as Scene, warnings);
    return opened.scene as Scene;
  },

  describeScene(scene: Scene): object {
    const { kind, name, description, dt, channels, rewardTerms, goal, fingerprint, source } = scene;
    return {
      ...{ kind, name, description, dt, channels, rewardTerms, goal, fingerprint, source },
      allowedFrames: allowedFrames(scene, goal),
      actionFrames: scene.actionFrames,
      engine: scene.engine,
      engineReasons: scene.engineReasons,
      usualObservation: scene.usualObservation ?? "sensors",
      warnings: warningsOf.get(scene) ?? [],
    };
  },
};
