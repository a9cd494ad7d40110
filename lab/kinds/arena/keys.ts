import type { ArenaScene } from "worldfork/arena";
import type { DriveKey } from "../../state/kind.js";

type Binding = Omit<DriveKey, "channel">;

const W = ["KeyW", "ArrowUp"];

const DRIVE: Binding[] = [
  { codes: W, label: "Forward", towards: "high", thumb: "right" },
  { codes: ["KeyS", "ArrowDown"], label: "Back", towards: "low", thumb: "right" },
];
const TURN: Binding[] = [
  { codes: ["KeyA", "ArrowLeft"], label: "Left", towards: "high", thumb: "left" },
  { codes: ["KeyD", "ArrowRight"], label: "Right", towards: "low", thumb: "left" },
];
const SLIDE: Binding[] = [
  { codes: ["KeyQ"], label: "Slide left", towards: "high", thumb: "left" },
  { codes: ["KeyE"], label: "Slide right", towards: "low", thumb: "left" },
];

/** By the channel's name. Any other channel has only its slider. */
const BINDINGS = new Map<string, Binding[]>([
  ["thrust", [{ codes: W, label: "Thrust", towards: "high", thumb: "right" }]],
  ["throttle", DRIVE],
  ["force_x", DRIVE],
  ["torque", TURN],
  ["steering", TURN],
  ["force_y", SLIDE],
  ["brake", [{ codes: ["Space"], label: "Brake", towards: "high", thumb: "right" }]],
]);

export function driveKeys({ agents, channels }: ArenaScene, agent: number): DriveKey[] {
  const { firstChannel = 0, channelCount = 0 } = agents[agent] ?? {};
  return channels
    .slice(firstChannel, firstChannel + channelCount)
    .flatMap(({ name }, i) =>
      (BINDINGS.get(name) ?? []).map((binding) => ({ ...binding, channel: firstChannel + i })),
    );
}
