import type { SpatialScene } from "worldfork";
import type { DriveKey } from "../../state/kind.js";
import { words } from "../../ui/format.js";

type Binding = Omit<DriveKey, "channel">;

const W = { codes: ["KeyW", "ArrowUp"], thumb: "right" } as const;
const S = { codes: ["KeyS", "ArrowDown"], thumb: "right" } as const;
const A = { codes: ["KeyA", "ArrowLeft"], thumb: "left" } as const;
const D = { codes: ["KeyD", "ArrowRight"], thumb: "left" } as const;
const Q = { codes: ["KeyQ"], thumb: "left" } as const;
const E = { codes: ["KeyE"], thumb: "left" } as const;
const SPACE = { codes: ["Space"], thumb: "right" } as const;

const SIDEWAYS: Binding[] = [
  { ...A, label: "Left", towards: "low" },
  { ...D, label: "Right", towards: "high" },
];

/** By the names of the channels of `drive` and `walk`. A walker's keys suit a view along −Z. */
const NAMED = new Map<string, Binding[]>([
  [
    "pedal",
    [
      { ...W, label: "Throttle", towards: "high" },
      { ...S, label: "Brake", towards: "low" },
    ],
  ],
  ["steer", SIDEWAYS],
  ["handbrake", [{ ...SPACE, label: "Handbrake", towards: "high" }]],
  ["x", SIDEWAYS],
  [
    "z",
    [
      { ...W, label: "Away", towards: "low" },
      { ...S, label: "Nearer", towards: "high" },
    ],
  ],
  ["jump", [{ ...SPACE, label: "Jump", towards: "high" }]],
]);

/** For any other channels in turn: the keys towards the low end and the high end. */
const PAIRS = [
  [A, D],
  [W, S],
  [Q, E],
];

function inTurn(names: readonly string[]): Binding[][] {
  return PAIRS.slice(0, names.length).map(([low, high], index) => [
    { ...low, label: `${words(names[index])} −`, towards: "low" },
    { ...high, label: `${words(names[index])} +`, towards: "high" },
  ]);
}

export function driveKeys({ agents, channels }: SpatialScene, agent: number): DriveKey[] {
  const { firstChannel = 0, channelCount = 0 } = agents[agent] ?? {};
  const names = channels.slice(firstChannel, firstChannel + channelCount).map(({ name }) => name);
  // An action's own name stands in front of its channels'.
  const named = names.slice(0, 3).map((name) => NAMED.get(name.replace(/.*\./, "")));
  const bindings = named.every((each) => each !== undefined) ? named : inTurn(names);
  return bindings.flatMap((own, index) =>
    own.map((binding) => ({ ...binding, channel: firstChannel + index })),
  );
}
