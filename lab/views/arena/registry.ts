/** The models and environments that a scene can name: ours, and those of its plugins. */
import type { ArenaLooks, ArenaScene, Scene } from "worldfork";
import type { ModelBuilder } from "../models/modeller.js";
import { VEHICLES } from "../models/vehicles/index.js";
import { kit } from "../models/vehicles/kit.js";
import { cavern } from "./environments/cavern.js";
import { circuit } from "./environments/circuit.js";
import type { Environment } from "./environments/environment.js";

const ENVIRONMENTS: Readonly<Record<string, Environment>> = { arena: cavern, circuit };

function lookUp<Entry>(
  builtIn: Readonly<Record<string, Entry>>,
  { plugins }: Scene,
  table: "models" | "environments",
  name: string,
): Entry {
  const tables = [...plugins.map((plugin) => (plugin as Record<string, any>)[table] ?? {}), builtIn];
  return tables.find((entries) => Object.hasOwn(entries, name))?.[name] as Entry;
}

export function modelFor(scene: Scene, visual: ArenaLooks["bodies"][number]["visual"]): ModelBuilder {
  if (visual.model === "kit") return (m) => kit(m, visual);
  return lookUp(VEHICLES, scene, "models", visual.model);
}

export function environmentFor(scene: ArenaScene): Environment {
  return lookUp(ENVIRONMENTS, scene, "environments", scene.looks.environment.kind);
}
