/** What an action tells a vehicle to do, as shares of its limits. */
import type { Channel } from "worldfork";
import type { ArenaSpec } from "worldfork/arena";
import type { Controls } from "../../../render/models/model.js";

export type VehicleSpec = ArenaSpec["vehicles"][number];

const MAX_STEERING = 0.7;

/** The index of the vehicle whose body is selected, or else 0. */
export function vehicleInFocus({ vehicles }: ArenaSpec, selected: number | undefined): number {
  for (let i = 0; i < vehicles.length; i++) if (vehicles[i].body === selected) return i;
  return 0;
}

/** From −1 to 1; 0 for a channel that is switched off. */
export function shareOf({ low, high }: Channel, value: number): number {
  const held = Math.min(high, Math.max(low, value));
  return held / (held < 0 ? -low : high) || 0;
}

/** Reads a vehicle's channels, which start at `first` in `action`. */
export function readCommands(
  { actuator, channels }: VehicleSpec,
  action: ArrayLike<number>,
  first: number,
  controls: Controls,
): void {
  controls.drive = controls.slide = controls.turn = controls.brake = 0;
  // Thrusters have a jet each, and a plugin's channels count if they go by the usual names.
  for (let i = 0; i < channels.length; i++) {
    const { name } = channels[i];
    const share = shareOf(channels[i], action[first + i]);
    if (name === "thrust" || name === "throttle" || name === "force_x") controls.drive = share;
    else if (name === "torque" || name === "steering") controls.turn = share;
    else if (name === "force_y") controls.slide = share;
    else if (name === "brake") controls.brake = share;
  }
  const limit = actuator.kind === "kart" ? actuator.steeringLimit : MAX_STEERING;
  controls.steering = controls.turn * Math.min(limit, MAX_STEERING);
}
