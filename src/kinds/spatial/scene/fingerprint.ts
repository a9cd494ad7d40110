import { hasFactors } from "../../../core/factors.js";
import { hashJson } from "../../../core/hash.js";
import type { PluginPart } from "../../../core/plugin.js";
import { identifyPart } from "../../../core/plugin-parts.js";
import { clone } from "../world/plain.js";
import type { Rig } from "./compile.js";
import type { Named } from "./component.js";
import { componentList } from "./components/index.js";
import type { WrittenScene } from "./schema.js";

/**
 * Stored worlds carry this, so a field that is added later must be left out at its default. It
 * covers the names in `scene`, so the fingerprint is that of the scene `withoutNames`. The first
 * release kept them in, and its files still open.
 */
export function fingerprintOf(scene: WrittenScene, extensions: readonly PluginPart[]): string {
  const lists = componentList
    .filter(([key]) => scene[key].length > 0)
    .map(([key]) => [key, (scene[key] as Named[]).map(({ color, look, ...entry }) => entry)]);
  const { physics, agents, measures, endings } = scene;
  const parts = extensions.map(identifyPart);
  const factors = hasFactors(scene.factors) ? scene.factors : undefined;
  return hashJson({
    ...Object.fromEntries(lists),
    physics,
    factors,
    agents,
    measures,
    endings,
    parts,
  });
}

/** A copy in which nothing has a name, and a number stands wherever one was referred to. */
export function withoutNames(written: WrittenScene, { references }: Rig): WrittenScene {
  const scene = clone(written);
  for (const [path, order] of references) {
    const owner = path.slice(0, -1).reduce<object>((at, key) => Reflect.get(at, key), scene);
    Reflect.set(owner, path[path.length - 1], order);
  }
  const things = componentList.flatMap(([key]) => scene[key] as Named[]);
  const actions = scene.agents.flatMap((agent) => agent.actions);
  for (const entry of [...things, ...actions, ...scene.measures])
    Reflect.deleteProperty(entry, "name");
  return scene;
}
