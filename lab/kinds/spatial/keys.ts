import type { KeyBinding } from "../../state/kind.js";
import { words } from "../../ui/format.js";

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
]);

/** For any other channels in turn: the keys towards the low end and the high end. */
const PAIRS = [
  ["A", "D"],
  ["W", "S"],
  ["Q", "E"],
] as const;

export function driveKeys(names: readonly string[]): KeyBinding[][] {
  // An action's own name stands in front of its channels'.
  const known = names.slice(0, 3).map((name) => BY_CHANNEL.get(name.replace(/.*\./, "")));
  if (known.every((keys) => keys !== undefined)) return known;
  return PAIRS.slice(0, names.length).map(([low, high], index) => [
    [low, `${words(names[index])} −`, "low"],
    [high, `${words(names[index])} +`, "high"],
  ]);
}
