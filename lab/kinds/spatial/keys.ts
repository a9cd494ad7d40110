import { pairedKeys } from "../../features/drive/keys.js";
import type { KeyBinding } from "../../state/kind.js";

const PEDAL: KeyBinding[] = [
  ["W", "Throttle", "high"],
  ["S", "Brake", "low"],
];
const SIDEWAYS: KeyBinding[] = [
  ["A", "Left", "low"],
  ["D", "Right", "high"],
];
/** These suit a view along −Z. */
const DEPTH: KeyBinding[] = [
  ["W", "Away", "low"],
  ["S", "Nearer", "high"],
];

/** The channels of the actions `drive` and `walk`. */
const BY_CHANNEL = new Map<string, KeyBinding[]>([
  ["pedal", PEDAL],
  ["steer", SIDEWAYS],
  ["handbrake", [["Space", "Handbrake", "high"]]],
  ["x", SIDEWAYS],
  ["z", DEPTH],
  ["jump", [["Space", "Jump", "high"]]],
  ["crouch", [["Q", "Crouch", "high"]]],
]);

export function driveKeys(names: readonly string[]): KeyBinding[][] {
  // An action's own name stands in front of its channels'.
  const channels = names.map((name) => name.replace(/.*\./, ""));
  const known = channels
    .slice(0, channels[3] === "crouch" ? 4 : 3)
    .map((name) => BY_CHANNEL.get(name));
  return known.every((keys) => keys !== undefined) ? known : pairedKeys(names);
}
