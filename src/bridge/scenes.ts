/** Opens scenes as the command line does, so that a problem names its file and line. */
import {
  compileScene,
  type Finding,
  locate,
  type OpenedScene,
  openScene,
  pluginUrls,
} from "../cli/scene-file.js";
import { type ErrorCode, Problem, WorldforkError } from "../core/errors.js";
import type { Scene } from "../core/scene.js";
import { allowedFrames } from "../runs/choose.js";

const warningsOf = new WeakMap<Scene, string[]>();

/** `file` is undefined for data that the user gave as an object. */
export function tell(findings: readonly Finding[], file?: string): string[] {
  return findings.map(({ path, message, line, column }) => {
    const place = file && (line ? `${file}:${line}:${column}: ` : `${file}: `);
    return `${place ?? ""}${new Problem(path, message)}`;
  });
}

export function refusal(code: ErrorCode, { errors, hint }: OpenedScene, file?: string): Error {
  const problems = errors.map(({ path, message }) => new Problem(path, message));
  return new WorldforkError(code, tell(errors, file).join("\n"), {
    path: problems[0]?.path,
    hint,
    problems,
  });
}

export const scenes = {
  /** `source` is a preset's name, a file's path or a parsed scene. */
  async loadScene(source: string | object, plugins: string[]): Promise<Scene> {
    const file = typeof source === "string" ? source : undefined;
    const opened = await (file === undefined
      ? compileScene(source, pluginUrls(plugins), locate)
      : openScene(file, plugins));
    if (!opened.scene) throw refusal("INVALID_SCENE", opened, file);
    warningsOf.set(opened.scene, tell(opened.warnings, file));
    return opened.scene;
  },

  describeScene(scene: Scene): object {
    const { kind, name, description, dt, channels, rewardTerms, goal, fingerprint, source } = scene;
    return {
      ...{ kind, name, description, dt, channels, rewardTerms, goal, fingerprint, source },
      allowedFrames: allowedFrames(scene, goal),
      actionFrames: scene.actionFrames,
      warnings: warningsOf.get(scene) ?? [],
    };
  },
};
