import { platform } from "#platform";
import { invalidArgument, usageError } from "./core/arguments.js";
import { type BatchOptions, MAX_WORLDS } from "./core/batch.js";
import { WorldforkError } from "./core/errors.js";
import { hashJson } from "./core/hash.js";
import type { FileReader } from "./core/kind.js";
import type { LoadedPlugin } from "./core/plugin.js";
import { importPlugins } from "./core/plugin-loader.js";
import { checkScene, type Scene } from "./core/scene.js";
import { type AnyScene, importKind, type Kind, kindOf, sceneOfFile } from "./kinds/index.js";
import { presetSource } from "./presets.js";

export interface LoadOptions<K extends Kind = Kind> {
  /** Modules to import: URLs, or paths from the working directory or the page. */
  plugins?: readonly (string | URL)[];
  /** Reads a file that the scene names, such as a model or an asset. Without it, a scene can name none. */
  readFile?: FileReader;
  /** Refuses a scene of any other kind, and narrows the type of the result. */
  kind?: K;
}

/** The same text has the same hash with the line ends of any system. */
async function withHash(plugin: LoadedPlugin): Promise<LoadedPlugin> {
  const text = await platform.readModule(plugin.url).catch(() => undefined);
  return { ...plugin, hash: text && hashJson(text.replaceAll("\r\n", "\n")) };
}

export async function loadPlugins(locations: readonly (string | URL)[]): Promise<LoadedPlugin[]> {
  const urls = locations.map((location) => platform.moduleUrl(String(location)));
  return Promise.all((await importPlugins(urls)).map(withHash));
}

const readNothing: FileReader = async () => {
  throw usageError(
    "this scene did not come from a file; give loadScene a readFile function, " +
      'or use loadSceneFile from "worldfork/node"',
  );
};

/** Validates and compiles a parsed scene, a preset by its name, or a model by its path for `readFile`. */
export async function loadScene<K extends Kind = Kind>(
  source: string | object,
  { plugins = [], readFile = readNothing, kind: wanted }: LoadOptions<K> = {},
): Promise<AnyScene<K>> {
  if (!Array.isArray(plugins)) throw invalidArgument("plugins", plugins, "a list of module URLs");
  const json = typeof source === "string" ? (sceneOfFile(source) ?? presetSource(source)) : source;
  const { embedFiles, createScene } = await importKind(kindOf(json, wanted));
  const whole = embedFiles ? await embedFiles(json, readFile) : json;
  return createScene(whole, await loadPlugins(plugins)) as AnyScene<K>;
}

export type BatchOf<S extends Scene> = S extends Scene<infer B> ? B : never;

export async function createBatch<S extends Scene>(
  scene: S,
  options?: BatchOptions,
): Promise<BatchOf<S>> {
  checkScene(scene);
  if (Number(options?.worlds) > MAX_WORLDS) {
    const message = `worlds: found ${options?.worlds}; a batch holds up to ${MAX_WORLDS}.`;
    throw new WorldforkError("LIMIT_EXCEEDED", message, { path: "worlds" });
  }
  return scene.createBatch(options) as Promise<BatchOf<S>>;
}
