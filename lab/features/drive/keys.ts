/** The keys that kinds bind to their channels. Each is named for its letter on a QWERTY keyboard. */
import type { Scene } from "worldfork";
import type { KeyBinding, LabKind } from "../../state/kind.js";
import { words } from "../../ui/format.js";

const KEYS = {
  W: { codes: ["KeyW", "ArrowUp"], thumb: "right" },
  S: { codes: ["KeyS", "ArrowDown"], thumb: "right" },
  A: { codes: ["KeyA", "ArrowLeft"], thumb: "left" },
  D: { codes: ["KeyD", "ArrowRight"], thumb: "left" },
  Q: { codes: ["KeyQ"], thumb: "left" },
  E: { codes: ["KeyE"], thumb: "left" },
  Space: { codes: ["Space"], thumb: "right" },
} as const;

/** The keys towards the low end and the high end. */
const PAIRS = [
  ["A", "D"],
  ["W", "S"],
  ["Q", "E"],
] as const;

/** A pair of keys for each of the first three channels, whatever they do. */
export function pairedKeys(names: readonly string[]): KeyBinding[][] {
  return PAIRS.slice(0, names.length).map(([low, high], index) => [
    [low, `${words(names[index])} −`, "low"],
    [high, `${words(names[index])} +`, "high"],
  ]);
}

/** A key, or its button on a touch screen, that holds a channel at one of its bounds. */
export interface DriveKey {
  /** Values of `KeyboardEvent.code`. The first names the key on screen. */
  codes: readonly string[];
  /** The side of a touch screen that its button is on. */
  thumb: "left" | "right";
  label: string;
  /** Index into `scene.channels`. */
  channel: number;
  towards: "low" | "high";
}

export function keysOf(kind: LabKind, { agents, channels }: Scene, agent: number): DriveKey[] {
  const { firstChannel = 0, channelCount = 0 } = agents[agent] ?? {};
  const names = channels.slice(firstChannel, firstChannel + channelCount).map(({ name }) => name);
  return (kind.driveKeys?.(names) ?? []).flatMap((bindings, index) =>
    bindings.map(([key, label, towards]) => ({
      ...KEYS[key],
      label,
      towards,
      channel: firstChannel + index,
    })),
  );
}
