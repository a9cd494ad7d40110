/** Tells the plugin host where an arena keeps what plugins see. */

import type { ActuatorBinding, Offsets, PluginBindings } from "../../../batch/rows/plugin-host.js";
import type { PluginPart } from "../../../core/plugin.js";
import { type ArenaSpec, REWARD_TERMS } from "../spec.js";
import { COUNTERS, POSE_FIELDS } from "./inspection.js";
import { structs } from "./kernel.generated.js";
import { pluginBlocks } from "./rows.js";
import type { Workspace } from "./workspace.js";

const { Arena, Body, Channel, Term, Vehicle } = structs;

export function pluginBindings(spec: ArenaSpec, workspace: Workspace): PluginBindings | undefined {
  if (pluginBlocks(spec).length === 0) return undefined;
  const { bodies, vehicles, terms } = workspace;
  const stateOf = (block: string, part: PluginPart): Offsets => {
    const cells = workspace.cells.get(block) ?? [];
    return Object.fromEntries(Object.keys(part.state).map((name, index) => [name, cells[index]]));
  };

  const channels = workspace.channels.at.map((at) => at + Channel.fields.value.offset);
  const unclaimed = [...channels];
  const actuators = spec.vehicles.flatMap((vehicle, index): ActuatorBinding[] => {
    const own = unclaimed.splice(0, vehicle.channels.length);
    if (vehicle.actuator.kind !== "plugin") return [];
    const { part } = vehicle.actuator;
    const { forceX, forceY, torque } = Vehicle.fields;
    const output = [forceX, forceY, torque].map(({ offset }) => vehicles.at[index] + offset);
    const state = stateOf(`actuator${index}`, part);
    return [{ part, state, body: vehicle.body, channels: own, output }];
  });

  const sensors = [...workspace.sensors.at];
  const extensions = spec.extensions.map((part, index) => ({
    part,
    state: stateOf(`extension${index}`, part),
    reward: terms.at[REWARD_TERMS.length + index] + Term.fields.amount.offset,
    sensors: sensors.splice(0, part.sensors.length),
  }));

  return {
    dt: spec.dt,
    substep: spec.dt / spec.substeps,
    channels,
    bodies: bodies.at,
    bodyFields: Object.fromEntries(POSE_FIELDS.map((name) => [name, Body.fields[name].offset])),
    metrics: Object.fromEntries(
      Object.entries(COUNTERS).map(([name, field]) => [name, Arena.fields[field].offset]),
    ),
    actuators,
    extensions,
  };
}
