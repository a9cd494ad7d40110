/** The tools, and what a click does with each. The pointer and the keyboard both come here. */
import { batch, computed, signal } from "@preact/signals";
import {
  Factory,
  Flag,
  Gem,
  Hexagon,
  Link,
  type LucideIcon,
  MousePointer2,
  Orbit,
  Pentagon,
  Rocket,
  Route,
  Ruler,
  Sparkle,
  Warehouse,
} from "lucide-preact";
import type { Ring, Vec } from "worldfork/arena";
import { distanceBetween, type Road, traceRoad } from "#lab-support";
import type { Json } from "../../../state/fields.js";
import { touch } from "../../../state/shell.js";
import { preference } from "../../../ui/preferences.js";
import {
  addCircuit,
  addPair,
  addTether,
  addWall,
  agentTypesOf,
  place,
  placeAgent,
} from "./model/additions.js";
import type { Edit } from "./model/edits.js";
import { snap } from "./model/motion.js";
import { bodyAt } from "./model/picking.js";
import type { Disc, DiscList } from "./model/plan.js";
import { camera, reveal } from "./plan/camera.js";
import { draft, edit, plan } from "./state.js";

/** Besides Select, a tool has one of `place`, `join` and `close`. */
export interface Tool {
  label: string;
  glyph: LucideIcon;
  key: string;
  hint: string;
  place?(source: Json, at: Vec): Edit;
  /** `b` is −1 for a click on no body. */
  join?(source: Json, a: number, b: number): Edit;
  close?(source: Json, points: Ring): Edit;
}

/** How far a pointer may miss, in pixels. */
const REACH = { mouse: 8, finger: 16 };
const CLOSING = "The first one again, or Enter, finishes.";

/** In metres; 0 is none. */
export const grid = preference<number>("editor.grid", 0.5);
export const roadWidth = signal(6);
export const wantedType = signal("drone");
export const agentTypes = computed(() =>
  plan.value ? agentTypesOf(draft.value.source ?? {}) : {},
);
/** An undo may take the wanted type out of the scene. */
export const agentType = computed(() =>
  Object.hasOwn(agentTypes.value, wantedType.value) ? wantedType.value : "drone",
);

function placing(label: string, glyph: LucideIcon, key: string, list: DiscList, use: string): Tool {
  const hint = `Click to place a ${label.toLowerCase()}. ${use}`;
  return { label, glyph, key, hint, place: (source, at) => place(source, list, at) };
}

export const TOOLS = {
  select: {
    label: "Select",
    glyph: MousePointer2,
    key: "v",
    hint: "Click or drag a box to select; Shift adds. Right-drag pans.",
  },
  vehicle: {
    label: "Vehicle",
    glyph: Rocket,
    key: "a",
    hint: "Click to place a vehicle for the planner to drive.",
    place: (source, at) => placeAgent(source, agentType.peek(), at),
  },
  rock: placing("Rock", Gem, "o", "bodies", "Vehicles tow it to a base."),
  base: placing("Base", Warehouse, "b", "bases", "Rocks are delivered here."),
  gate: placing("Gate", Flag, "g", "gates", "Two or more, in order, make a lap."),
  well: placing("Well", Orbit, "w", "gravity", "It pulls every body."),
  pickup: placing("Pickup", Sparkle, "p", "pickups", "A touch collects it."),
  refinery: placing("Refinery", Factory, "f", "refineries", "Vehicles unload their pickups here."),
  tether: {
    label: "Tether",
    glyph: Link,
    key: "t",
    hint: "Click two bodies to join them, or a body and then the floor for a loose hook.",
    join: addTether,
  },
  pair: {
    label: "Pair",
    glyph: Ruler,
    key: "m",
    hint: "Click two vehicles that should keep their distance, as a formation.",
    join: addPair,
  },
  hole: {
    label: "Obstacle",
    glyph: Pentagon,
    key: "h",
    hint: `Click the corners of a solid obstacle. ${CLOSING}`,
    close: (source, points) => addWall(source, "hole", points),
  },
  boundary: {
    label: "Boundary",
    glyph: Hexagon,
    key: "u",
    hint: `Click the corners of a new outer wall. ${CLOSING}`,
    close: (source, points) => addWall(source, "boundary", points),
  },
  circuit: {
    label: "Circuit",
    glyph: Route,
    key: "c",
    hint: `Click the corners of the road, in the order of driving. ${CLOSING}`,
    close: (source, points) => addCircuit(source, points, roadWidth.peek()),
  },
} satisfies Record<string, Tool>;
export type ToolName = keyof typeof TOOLS;

export const toolName = signal<ToolName>("select");
export const tool = computed((): Tool => TOOLS[toolName.value]);
export const hint = computed(() => {
  if (!touch.value) return tool.value.hint;
  if (toolName.value === "select") return "Tap a shape to select it. Drag the floor to pan.";
  return tool.value.hint.replace("Click", "Tap").replace(", or Enter,", "");
});
/** The points of the ring that is being drawn. */
export const sketch = signal<Ring>([]);
/** The body at the first end of the link that is being drawn. */
export const holder = signal<Disc | undefined>(undefined);
/** Where the pointer is, or where the arrow keys have moved it. */
export const cursor = signal<Vec | undefined>(undefined);

/** In metres. */
export const reach = (pointer: keyof typeof REACH = touch.value ? "finger" : "mouse"): number =>
  REACH[pointer] / camera.value.scale;
export const snapped = (at: Vec): Vec => snap(at, grid.value);

/** The road that finishing the circuit now would lay, even one that has faults. */
export const road = computed((): Road | undefined => {
  const [corners, size] = [sketch.value, plan.value?.size];
  if (toolName.value !== "circuit" || !size || corners.length < 3) return undefined;
  try {
    return traceRoad({ corners, size, width: roadWidth.value });
  } catch {
    // It has too many corners, which an attempt to finish it reports.
    return undefined;
  }
});
export const roadFault = computed(() => road.value?.faults[0]);

// Any edit may renumber the bodies.
draft.subscribe(() => (holder.value = undefined));

export function chooseTool(name: ToolName): void {
  batch(() => {
    toolName.value = name;
    sketch.value = [];
    holder.value = undefined;
  });
}

/** A ring that is refused stays, so that its points can be moved or taken back. */
export function closeSketch(): void {
  const { close } = tool.peek();
  const fault = roadFault.peek();
  // The plan and the line under it already say what is wrong.
  if (fault) reveal(fault.at);
  else if (close && edit((source) => close(source, sketch.peek()))) chooseTool("select");
}

export function takePointBack(): void {
  sketch.value = sketch.peek().slice(0, -1);
}

function extendSketch(at: Vec): void {
  const points = sketch.peek();
  const point = snapped(at);
  const isOn = (other?: Vec) =>
    other && (distanceBetween(other, at) <= reach() || distanceBetween(other, point) === 0);
  if (!isOn(points[0]) && !isOn(points.at(-1))) sketch.value = [...points, point];
  else if (points.length >= 3) closeSketch();
}

export function applyTool(at: Vec): void {
  const { place, join, close } = tool.peek();
  const shapes = plan.peek();
  if (place) edit((source) => place(source, snapped(at)));
  if (close) extendSketch(at);
  if (!join || !shapes) return;
  const [from, to] = [holder.peek(), bodyAt(shapes, at, reach())];
  holder.value = from ? undefined : to;
  if (from) edit((source) => join(source, from.index, to?.index ?? -1));
}
