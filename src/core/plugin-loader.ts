import type { Inspection } from "./batch.js";
import { messageOf, WorldforkError } from "./errors.js";
import type { LoadedPlugin, Plugin } from "./plugin.js";
import { isStorable, pluginError } from "./plugin-parts.js";

const TABLES = ["actuators", "extensions", "planners", "metrics", "models", "environments"];

/** Imports one plugin. This runs its code, so the address must come from the user, never a file. */
export async function importPlugin(url: string): Promise<LoadedPlugin> {
  let plugin: Partial<Plugin> | undefined;
  try {
    plugin = (await import(/* @vite-ignore */ url)).default;
  } catch (error) {
    throw pluginError(url, `it failed to load: ${messageOf(error)}`, error);
  }
  if (typeof plugin?.name !== "string" || plugin.name === "") {
    throw pluginError(url, "its default export must be an object with a name.");
  }
  for (const [key, table] of Object.entries(plugin)) {
    if (key === "name") continue;
    if (!TABLES.includes(key)) {
      throw pluginError(plugin.name, `it has the key "${key}"; expected ${TABLES.join(", ")}.`);
    }
    if (typeof table !== "object" || table === null || Array.isArray(table)) {
      throw pluginError(plugin.name, `its ${key} must be an object, by name.`);
    }
  }
  return { ...plugin, name: plugin.name, url };
}

/** Imports plugins, and refuses two that offer the same thing under one name. */
export async function importPlugins(urls: readonly string[]): Promise<LoadedPlugin[]> {
  const plugins = await Promise.all([...new Set(urls)].map(importPlugin));
  const owners = new Map<string, string>();
  for (const plugin of plugins) {
    const offers = Object.entries(plugin)
      .filter(([key]) => TABLES.includes(key))
      .flatMap(([key, table]) => Object.keys(table).map((name) => `"${name}" among their ${key}`));
    for (const offer of offers) {
      if (owners.has(offer)) {
        const message = `Plugins "${owners.get(offer)}" and "${plugin.name}" both have ${offer}.`;
        throw new WorldforkError("PLUGIN_FAILED", message);
      }
      owners.set(offer, plugin.name);
    }
  }
  return plugins;
}

/** Adds the metrics of plugins to an inspection. Each sees the built-in ones and those before it. */
export function addPluginMetrics(world: Inspection, plugins: readonly LoadedPlugin[]): void {
  for (const plugin of plugins) {
    for (const [name, measure] of Object.entries(plugin.metrics ?? {})) {
      if (Object.hasOwn(world.metrics, name)) {
        throw pluginError(plugin.name, `metric "${name}" has the name of a built-in one.`);
      }
      let value: unknown;
      try {
        value = measure(world);
      } catch (error) {
        throw pluginError(plugin.name, `metric "${name}" threw: ${messageOf(error)}`, error);
      }
      if (!isStorable(value)) {
        throw pluginError(plugin.name, `metric "${name}" returned ${String(value)}.`);
      }
      world.metrics[name] = value;
    }
  }
}
