import type { KeyBinding } from "../../state/kind.js";

const DRIVE: KeyBinding[] = [
  ["W", "Forward", "high"],
  ["S", "Back", "low"],
];
const TURN: KeyBinding[] = [
  ["A", "Left", "high"],
  ["D", "Right", "low"],
];
const SLIDE: KeyBinding[] = [
  ["Q", "Slide left", "high"],
  ["E", "Slide right", "low"],
];

const BY_CHANNEL = new Map<string, KeyBinding[]>([
  ["thrust", [["W", "Thrust", "high"]]],
  ["throttle", DRIVE],
  ["force_x", DRIVE],
  ["torque", TURN],
  ["steering", TURN],
  ["force_y", SLIDE],
  ["brake", [["Space", "Brake", "high"]]],
]);

export const driveKeys = (names: readonly string[]) =>
  names.map((name) => BY_CHANNEL.get(name) ?? []);
