/** Edits of what is there, as pure functions. Keys that an edit does not concern stay as written. */
import { WorldforkError } from "worldfork";
import type { Vec } from "worldfork/arena";
import { type Draft, MAX_AGENT_TYPES, parsePath, removeBodies, show } from "#lab-support";
import type { Json } from "../../../../state/fields.js";
import { move } from "./motion.js";
import { idOf, indicesIn, LINK_LISTS, LISTS, type List, layoutOf, planOf } from "./plan.js";
import { listAt, valueAt, withValue } from "./values.js";

/** A scene after an edit, and what to select in it. */
export interface Edit {
  readonly source: Json;
  readonly selection: readonly string[];
}

/** For an edit that cannot be made. */
export const refusal = (message: string) => new WorldforkError("INVALID_ARGUMENT", message);

export function append(source: Json, list: List, items: readonly unknown[]): Edit {
  const present = listAt<unknown>(source, list);
  return {
    source: items.length > 0 ? { ...source, [list]: [...present, ...items] } : source,
    selection: items.map((_, index) => idOf(list, present.length + index)),
  };
}

function removePoints(source: Json, ids: ReadonlySet<string>): Json {
  return planOf(source).walls.reduce((result, { id, points }) => {
    const kept = points.filter((_, index) => !ids.has(idOf(id, index)));
    if (kept.length === points.length || ids.has(id)) return result;
    if (kept.length < 3) throw refusal("A wall needs three points. Select its edge to delete it.");
    return withValue(result, parsePath(id), kept);
  }, source);
}

/** A body takes its tethers and pairs with it. Without its boundary, a scene is a rectangle. */
export function remove(source: Json, ids: ReadonlySet<string>): Edit {
  let result = removePoints(source, ids);
  if (ids.has("boundary")) result = withValue(result, ["boundary"], undefined);
  for (const list of LISTS) {
    if (list === "bodies" || indicesIn(source, list, ids).length === 0) continue;
    const kept = listAt(result, list).filter((_, index) => !ids.has(idOf(list, index)));
    result = { ...result, [list]: kept };
  }
  const bodies = indicesIn(source, "bodies", ids);
  if (bodies.length === 0) return { source: result, selection: [] };
  const draft = { ...result } as Draft;
  removeBodies(draft, layoutOf(result), bodies);
  return { source: draft, selection: [] };
}

/**
 * Tethers and pairs among the copied bodies join the copies. A tether that is loose, or that catches
 * by itself, goes with its holder as a loose one.
 */
export function duplicate(source: Json, ids: ReadonlySet<string>, shift: Vec): Edit {
  const { scene } = layoutOf(source);
  const bodies = indicesIn(source, "bodies", ids);
  const copyOf = new Map(bodies.map((body, index) => [body, scene.bodies.length + index]));
  const copiesIn = (list: List): unknown[] => {
    const items = listAt(source, list);
    const links = LINK_LISTS.find((name) => name === list);
    if (!links) return indicesIn(source, list, ids).map((index) => items[index]);
    return scene[links].flatMap((link, index) => {
      const canBeLoose = "automatic" in link && (link.automatic || link.b < 0);
      if (!copyOf.has(link.a) || !(copyOf.has(link.b) || canBeLoose)) return [];
      return [{ ...items[index], a: copyOf.get(link.a), b: copyOf.get(link.b) ?? -1 }];
    });
  };
  let result = source;
  const selection: string[] = [];
  for (const list of LISTS) {
    const added = append(result, list, copiesIn(list));
    result = added.source;
    if (!LINK_LISTS.some((name) => name === list)) selection.push(...added.selection);
  }
  if (result === source) return { source, selection: [...ids] };
  return { source: move(result, new Set(selection), { shift }), selection };
}

/** The new point follows the point `after`. */
export function insertPoint(source: Json, wall: string, after: number, point: Vec): Edit {
  const { points = [] } = planOf(source).walls.find(({ id }) => id === wall) ?? {};
  return {
    source: withValue(source, parsePath(wall), points.toSpliced(after + 1, 0, point)),
    selection: [idOf(wall, after + 1)],
  };
}

export function reorderGate(source: Json, from: number, to: number): Edit {
  const gates = listAt(source, "gates");
  return {
    source: { ...source, gates: gates.toSpliced(from, 1).toSpliced(to, 0, gates[from]) },
    selection: [idOf("gates", to)],
  };
}

/** Moves all that a body says of itself, but for its place and motion, into a new agent type. */
export function saveAsType(source: Json, index: number, label: string): Edit {
  const name = label.trim().toLowerCase().replace(/\s+/g, "_");
  const types = Object.keys(layoutOf(source).scene.agent_types);
  if (name === "") throw refusal("Give the type a name.");
  if (types.includes(name)) throw refusal(`The scene already has a type named ${show(name)}.`);
  if (types.length >= MAX_AGENT_TYPES) throw refusal(`A scene holds ${MAX_AGENT_TYPES} types.`);
  const body = valueAt(source, ["bodies", index]) as Json;
  const { agent_type, visual, position, velocity, angle, omega, ...physics } = body;
  const defined = (json: Json) =>
    Object.fromEntries(Object.entries(json).filter(([, value]) => value != null));
  const type = defined({ label: label.trim(), extends: agent_type, physics, visual });
  const instance = defined({ agent_type: name, position, velocity, angle, omega });
  return {
    source: withValue(withValue(source, ["agent_types", name], type), ["bodies", index], instance),
    selection: [idOf("bodies", index)],
  };
}
