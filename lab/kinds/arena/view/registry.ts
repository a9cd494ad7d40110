/** The models and environments that a scene can name: ours, and those of its plugins. */
import type { Scene } from "worldfork";
import type { ArenaLooks, ArenaScene } from "worldfork/arena";
import { messageOf } from "#lab-support";
import type { ModelBuilder, Modeller } from "../../../render/models/modeller.js";
import { VEHICLES } from "../models/vehicles/index.js";
import { kit } from "../models/vehicles/kit.js";
import { cavern } from "./environments/cavern.js";
import { circuit } from "./environments/circuit.js";
import type { Environment, Scenery } from "./environments/environment.js";

const ENVIRONMENTS: Readonly<Record<string, Environment>> = { arena: cavern, circuit };

/** A plugin's entry, wrapped so that a failure names it. */
function fromPlugins({ plugins }: Scene, table: "models" | "environments", name: string) {
  const plugin = plugins.find((candidate) => Object.hasOwn(candidate[table] ?? {}, name));
  const entry = plugin?.[table]?.[name] as (...values: unknown[]) => Scenery | undefined;
  if (!plugin) return undefined;
  return (...values: unknown[]) => {
    try {
      return entry(...values);
    } catch (cause) {
      const message = `"${name}" among the ${table} of plugin "${plugin.name}" failed: ${messageOf(cause)}`;
      throw new Error(message, { cause });
    }
  };
}

export function modelFor(
  scene: Scene,
  visual: ArenaLooks["bodies"][number]["visual"],
): ModelBuilder {
  if (visual.model === "kit") return (m) => kit(m, visual);
  return fromPlugins(scene, "models", visual.model) ?? VEHICLES[visual.model];
}

/** A plugin's environment is handed ours, so that it can build on one. */
export function buildEnvironment(m: Modeller, scene: ArenaScene): Scenery | undefined {
  const { kind } = scene.looks.environment;
  const own = fromPlugins(scene, "environments", kind);
  if (!own) return ENVIRONMENTS[kind](m, scene);
  const scenery = { ...own(m, scene, ENVIRONMENTS) };
  let { update } = scenery;
  scenery.update = (world, drawing) => {
    try {
      update?.(world, drawing);
    } catch (error) {
      // Said once, and the rest of the picture goes on.
      update = undefined;
      console.error(`The update of environment "${kind}" failed, and is now left out.`, error);
    }
  };
  return scenery;
}
