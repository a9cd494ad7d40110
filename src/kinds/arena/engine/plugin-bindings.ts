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
  const blocks = pluginBlocks(spec);
  if (blocks.length === 0) return undefined;
  // Blocks come in the order that the parts are met in below.
  let nextBlock = 0;
  const nextState = (part: PluginPart): Offsets => {
    const cells = workspace.cells.get(blocks[nextBlock++].name) ?? [];
    return Object.fromEntries(Object.keys(part.state).map((name, index) => [name, cells[index]]));
  };

  const channels = workspace.channels.map((at) => at + Channel.fields.value.offset);
  const unclaimed = [...channels];
  const actuators = spec.vehicles.flatMap((vehicle, index): ActuatorBinding[] => {
    const own = unclaimed.splice(0, vehicle.channels.length);
    if (vehicle.actuator.kind !== "plugin") return [];
    const { part } = vehicle.actuator;
    const { forceX, forceY, torque } = Vehicle.fields;
    const output = [forceX, forceY, torque].map(({ offset }) => workspace.vehicles[index] + offset);
    return [{ part, state: nextState(part), body: vehicle.body, channels: own, output }];
  });

  const sensors = [...workspace.sensors];
  const extensions = spec.extensions.map((part, index) => ({
    part,
    state: nextState(part),
    reward: workspace.terms[REWARD_TERMS.length + index] + Term.fields.amount.offset,
    sensors: sensors.splice(0, part.sensors.length),
  }));

  return {
    dt: spec.dt,
    substep: spec.dt / spec.substeps,
    channels,
    bodies: workspace.bodies,
    bodyFields: Object.fromEntries(POSE_FIELDS.map((name) => [name, Body.fields[name].offset])),
    metrics: Object.fromEntries(
      Object.entries(COUNTERS).map(([name, field]) => [name, Arena.fields[field].offset]),
    ),
    actuators,
    extensions,
  };
}
