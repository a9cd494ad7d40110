import type { Inspection } from "../../../core/batch.js";
import type { Fields } from "../../../core/plugin.js";
import type { ArenaSpec, Pose } from "../spec.js";
import { pluginBlocks, STATUS } from "./rows.js";

export const POSE_FIELDS = ["x", "y", "vx", "vy", "angle", "omega"] as const;

/** Each built-in metric, and the field of the row that counts it. */
export const COUNTERS = {
  gates: "gateCount",
  pickups: "pickupCount",
  deliveries: "deliveryCount",
  wallFrames: "wallFrames",
} as const;

export interface ArenaInspection extends Inspection {
  /** Why the world has ended, as a sentence. Empty until it has. */
  reason: string;
  /** The authored bodies, then the hooks. */
  bodies: Pose[];
  /** Per body. A delivered rock is `gone`, or, if it is kept, `locked` until it leaves the base. */
  status: (keyof typeof STATUS)[];
  vehicles: {
    body: number;
    /** Gates passed. The next one is this number modulo the number of gates. */
    gates: number;
    /** What its tank holds, and whether it must unload before it collects again. */
    load: number;
    returning: boolean;
    /** Units unloaded, and times that the tank became full. */
    delivered: number;
    fills: number;
  }[];
  /** The authored tethers, then the cables. `b` is −1 for a loose one. */
  tethers: { a: number; b: number; restLength: number }[];
  /** `timer` is the time until it returns; 0 while it can be taken. */
  pickups: { x: number; y: number; timer: number }[];
  /** The fields of each plugin actuator, then of each extension. */
  parts: { kind: string; state: Fields }[];
}

const STATUS_NAMES = Object.keys(STATUS) as (keyof typeof STATUS)[];

/** The row holds no cause, but lethal walls end a world in the first frame that counts a touch. */
function reasonOf(spec: ArenaSpec, wallFrames: number): string {
  const vehicle = spec.vehicles.length > 1 ? "A vehicle" : "The vehicle";
  if (spec.lethalWalls && wallFrames > 0) return `${vehicle} hit a wall.`;
  if (!spec.lethalBodies) return "A plugin ended the world.";
  const orPlugin = spec.extensions.length > 0 ? ", or a plugin ended the world" : "";
  return `${vehicle} hit another body${orPlugin}.`;
}

/** `read` gives the records of one block of the world's row. */
export function inspectArena(spec: ArenaSpec, read: (block: string) => Fields[]): ArenaInspection {
  const [world] = read("world");
  const bodies = read("bodies");
  return {
    frame: world.frame,
    terminal: world.terminal === 1,
    reason: world.terminal === 1 ? reasonOf(spec, world.wallFrames) : "",
    bodies: bodies.map(({ x, y, vx, vy, angle, omega }) => ({ x, y, vx, vy, angle, omega })),
    metrics: Object.fromEntries(
      Object.entries(COUNTERS).map(([name, field]) => [name, world[field]]),
    ),
    status: bodies.map(({ status }) => STATUS_NAMES[status]),
    vehicles: read("vehicles").map(
      ({ gatesPassed, load = 0, returning, delivered = 0, fills = 0 }, i) => ({
        body: spec.vehicles[i].body,
        gates: gatesPassed,
        load,
        returning: returning === 1,
        delivered,
        fills,
      }),
    ),
    tethers: read("tethers").map(({ target, restLength }, i) => ({
      a: spec.tethers[i].a,
      b: target,
      restLength,
    })),
    pickups: read("pickups").map(({ x, y, timer }) => ({ x, y, timer })),
    parts: pluginBlocks(spec).map(({ name, part }) => ({ kind: part.kind, state: read(name)[0] })),
  };
}
