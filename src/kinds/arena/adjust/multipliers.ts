/** Action multipliers, by agent type and then by channel. Vehicles with no type go under "". */
import { WorldforkError } from "../../../core/errors.js";
import { formatPath, nearestName, type Path, show } from "../../../core/problems.js";
import type { Layout } from "../compile/layout.js";
import { channelsOf, DEFAULT_ACTUATOR, isBuiltIn } from "../compile/vehicles.js";
import { copyOf, type Draft, type Json, vehiclesOf } from "./draft.js";

export type Multipliers = Record<string, Record<string, number>>;

function vehiclesByType(layout: Layout): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const index of vehiclesOf(layout)) {
    const type = layout.resolved[index].agent_type ?? "";
    groups.set(type, [...(groups.get(type) ?? []), index]);
  }
  return groups;
}

/** Of one vehicle. Only a plugin knows its channels, so for its actuators: just the written ones. */
function factorsOf(layout: Layout, index: number): Record<string, number> {
  const { actuator = DEFAULT_ACTUATOR } = layout.resolved[index];
  const written = actuator.action_multipliers ?? {};
  if (!isBuiltIn(actuator)) return written;
  return Object.fromEntries(channelsOf(actuator).map(({ name }) => [name, written[name] ?? 1]));
}

/** Where the vehicles of a type differ, the first one with that channel counts. */
export function readMultipliers(layout: Layout): Multipliers {
  const groups = Array.from(vehiclesByType(layout), ([type, vehicles]) => {
    const entries = vehicles
      .toReversed()
      .flatMap((index) => Object.entries(factorsOf(layout, index)));
    return [type, Object.fromEntries(entries)];
  });
  return Object.fromEntries(groups);
}

function unknown(what: string, path: Path, names: Iterable<string>): WorldforkError {
  const name = String(path.at(-1));
  const nearest = nearestName(name, names);
  const advice = nearest === undefined ? "" : `; the nearest is ${show(nearest)}`;
  return new WorldforkError("NOT_FOUND", `No vehicle has the ${what} ${show(name)}${advice}.`, {
    path: formatPath(["actionMultipliers", ...path]),
  });
}

function writtenAt(draft: Draft, path: Path): Json | undefined {
  return path.reduce<Json | undefined>((parent, key) => parent?.[key] as Json | undefined, draft);
}

/** Gives a type, and each that extends it, its own actuator, so that an edit reaches no other type. */
function ownActuator(draft: Draft, { scene }: Layout, name: string, inherited: Json): Json {
  const subtypes = Object.keys(scene.agent_types).filter(
    (subtype) => scene.agent_types[subtype].extends === name,
  );
  for (const owner of [name, ...subtypes]) {
    const type = writtenAt(draft, ["agent_types", owner]) as Json;
    type.physics ??= {};
    (type.physics as Json).actuator ??= copyOf(inherited);
  }
  return writtenAt(draft, ["agent_types", name, "physics", "actuator"]) as Json;
}

export function setMultipliers(draft: Draft, layout: Layout, multipliers: Multipliers): void {
  const groups = vehiclesByType(layout);
  const current = readMultipliers(layout);
  const before = copyOf(draft);
  for (const [type, factors] of Object.entries(multipliers)) {
    const vehicles = groups.get(type);
    if (!vehicles) throw unknown("agent type", [type], groups.keys());
    const unused = new Set(Object.keys(factors));
    for (const index of vehicles) {
      const { actuator = DEFAULT_ACTUATOR, pathOf } = layout.resolved[index];
      const present = factorsOf(layout, index);
      const own = Object.entries(factors).filter(
        ([name]) => !isBuiltIn(actuator) || Object.hasOwn(present, name),
      );
      for (const [name] of own) unused.delete(name);
      const changes = own.filter(([name, factor]) => present[name] !== factor);
      if (changes.length === 0) continue;
      const body = draft.bodies[index];
      if (!type) body.actuator ??= {};
      const inherited = writtenAt(before, pathOf("actuator")) ?? {};
      const target = (body.actuator ?? ownActuator(draft, layout, type, inherited)) as Json;
      target.action_multipliers = {
        ...(target.action_multipliers as Json),
        ...Object.fromEntries(changes),
      };
    }
    for (const name of unused) throw unknown("channel", [type, name], Object.keys(current[type]));
  }
}
