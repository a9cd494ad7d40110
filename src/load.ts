/** Where the kinds of scene are wired in. */
import { platform } from "#platform";
import { type ArenaScene, createArenaScene } from "./arena/scene.js";
import { invalidArgument } from "./core/arguments.js";
import { type Batch, type BatchOptions, MAX_WORLDS } from "./core/batch.js";
import { WorldforkError } from "./core/errors.js";
import { importPlugins } from "./core/plugin-loader.js";
import type { Scene } from "./core/scene.js";
import { presetSource } from "./presets.js";

export interface LoadOptions {
  /** Modules to import: URLs, or paths from the working directory or the page. */
  plugins?: readonly (string | URL)[];
}

/** Validates and compiles a preset, by its name, or a parsed scene. */
export async function loadScene(
  source: string | object,
  { plugins = [] }: LoadOptions = {},
): Promise<ArenaScene> {
  if (!Array.isArray(plugins)) throw invalidArgument("plugins", plugins, "a list of module URLs");
  const loaded = await importPlugins(
    plugins.map((location) => platform.moduleUrl(String(location))),
  );
  return createArenaScene(typeof source === "string" ? presetSource(source) : source, loaded);
}

export async function createBatch<B extends Batch>(
  scene: Scene<B>,
  options?: BatchOptions,
): Promise<B> {
  if (typeof scene?.createBatch !== "function") {
    throw invalidArgument("scene", scene, "what `await loadScene(…)` returns");
  }
  if (Number(options?.worlds) > MAX_WORLDS) {
    const message = `worlds: found ${options?.worlds}; a batch holds up to ${MAX_WORLDS}.`;
    throw new WorldforkError("LIMIT_EXCEEDED", message, { path: "worlds" });
  }
  return scene.createBatch(options);
}
