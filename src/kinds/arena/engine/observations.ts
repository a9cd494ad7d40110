/** The names of the columns that kernels/arena/observe.ts writes, in its order. */
import type { ArenaSpec } from "../spec.js";
import { type Rigging, riggingOf } from "./rigging.js";

const each = (count: number, names: (index: number) => string[]): string[] =>
  Array.from({ length: count }, (_, index) => names(index)).flat();
const under = (prefix: string, ...names: string[]): string[] =>
  names.map((name) => `${prefix}.${name}`);
const local = (name: string, ...more: string[]): string[] =>
  under(name, "forward", "left", ...more);

/** How many gates and pickups a vehicle senses: none of what the scene lacks. */
export function sensedCounts({ sensors, gates, pickups }: ArenaSpec) {
  return {
    gates: gates.length > 0 ? sensors.gates : 0,
    pickups: Math.min(sensors.pickups, pickups.length),
  };
}

function pluginNames({ extensions }: ArenaSpec): string[] {
  return extensions.flatMap(({ kind, sensors }) => under(kind, ...sensors));
}

export function stateNames(spec: ArenaSpec): string[] {
  const { bodies, vehicles, tethers, tanks } = spec;
  return [
    ...each(bodies.length, (i) =>
      under(`bodies[${i}]`, "x", "y", "vx", "vy", "cos", "sin", "omega"),
    ),
    ...each(vehicles.length, (i) => under(`vehicles[${i}]`, "gates")),
    ...each(tethers.length, (i) => under(`tethers[${i}]`, "target", "restLength")),
    ...each(tanks ? vehicles.length : 0, (i) =>
      under(`vehicles[${i}]`, "load", "returning", "refinery.x", "refinery.y"),
    ),
    ...pluginNames(spec),
  ];
}

export function sensorNames(spec: ArenaSpec): string[] {
  const sensed = sensedCounts(spec);
  const hasRocks = spec.bodies.some(({ cargo }) => cargo);
  const ofVehicle = ({ catcher }: Rigging, index: number): string[] => [
    ...local("velocity"),
    "omega",
    ...local("up"),
    ...each(spec.sensors.rays, (i) => [`rays[${i}]`]),
    ...each(sensed.gates, (i) => local(`gates[${i}]`)),
    ...each(sensed.pickups, (i) => local(`pickups[${i}]`, "present")),
    ...(hasRocks ? local("rock", "present", "held") : []),
    ...(catcher === spec.vehicles[index].body ? [] : [...local("hook"), ...local("hook.velocity")]),
    ...(spec.bases.length > 0 ? local("base") : []),
    ...(spec.tanks ? ["load", "returning", ...local("refinery")] : []),
    ...(spec.vehicles.length > 1 ? local("neighbour") : []),
  ];
  return [
    ...riggingOf(spec).flatMap((rigging, i) => under(`vehicles[${i}]`, ...ofVehicle(rigging, i))),
    ...pluginNames(spec),
  ];
}
