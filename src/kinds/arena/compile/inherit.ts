/** Agent types. Key by key, a body overrides its type, and a type the one that it extends. */
import { nearestName, type Path, show } from "../../../core/problems.js";
import type { Findings } from "../../../core/validate.js";
import { type FullBody, fullBody, type WrittenBody } from "../schema/body.js";
import type { WrittenScene } from "../schema/index.js";

export interface ResolvedBody extends FullBody {
  readonly agent_type?: string;
  /** Where a key's value is written, in the body or in a type; in the body if nowhere. */
  pathOf(key: keyof FullBody): Path;
}

/** Values, and the object that each was written in. */
interface Layer {
  readonly values: WrittenBody;
  readonly origins: Readonly<Record<string, Path>>;
}

const NOTHING: Layer = { values: {}, origins: {} };

function overlay(base: Layer, own: WrittenBody, path: Path): Layer {
  const values = { ...base.values, ...own };
  if (own.visual) values.visual = { ...base.values.visual, ...own.visual };
  const origins = { ...base.origins };
  for (const key of Object.keys(own)) origins[key] = path;
  return { values, origins };
}

export function resolveBodies(scene: WrittenScene, findings: Findings): ResolvedBody[] {
  const types = new Map(Object.entries(scene.agent_types));
  const layers = new Map<string, Layer>();

  /** `subtypes` are those being resolved that extend this one; `path` is where its name is written. */
  function layerOf(name: string | undefined, path: Path, subtypes: readonly string[]): Layer {
    if (!name || findings.full) return NOTHING;
    const type = types.get(name);
    if (!type) {
      const nearest = nearestName(name, types.keys());
      const advice = nearest === undefined ? "which has none" : `such as ${show(nearest)}`;
      findings.error(path, `found ${show(name)}; expected a name from agent_types, ${advice}`);
      return NOTHING;
    }
    if (subtypes.includes(name)) {
      const cycle = [...subtypes.slice(subtypes.indexOf(name)), name].map(show).join(" → ");
      findings.error(path, `found the cycle ${cycle}; expected a type not to extend itself`);
      return NOTHING;
    }
    let layer = layers.get(name);
    if (!layer) {
      const home = ["agent_types", name];
      layer = layerOf(type.extends, [...home, "extends"], [...subtypes, name]);
      layer = overlay(layer, type.physics ?? {}, [...home, "physics"]);
      if (type.visual) layer = overlay(layer, { visual: type.visual }, home);
      layers.set(name, layer);
    }
    return layer;
  }

  for (const name of types.keys()) layerOf(name, [], []);
  const defaults = fullBody.parse({});
  return scene.bodies.map((body, index) => {
    const home = ["bodies", index];
    const type = layerOf(body.agent_type, [...home, "agent_type"], []);
    const { values, origins } = overlay(type, body, home);
    return { ...defaults, ...values, pathOf: (key) => [...(origins[key] ?? home), key] };
  });
}
