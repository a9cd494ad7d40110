import type { Inspection } from "../../../core/batch.js";
import { MOTION_WIDTH } from "../rapier/bodies.js";
import type { World } from "../world/world.js";
import type { Rig } from "./compile.js";
import type { Component } from "./component.js";
import { type COMPONENTS, type ComponentKey, componentList } from "./components/index.js";

/** Position, rotation, velocity and angular velocity. */
export const MOTION_FIELDS = [
  "x",
  "y",
  "z",
  "qx",
  "qy",
  "qz",
  "qw",
  "vx",
  "vy",
  "vz",
  "wx",
  "wy",
  "wz",
] as const;

/** `present` is 1, or 0 once a feature has removed the body; all else is then 0 too. */
export type BodyInspection = Record<(typeof MOTION_FIELDS)[number] | "present", number>;

type SeenOf<C> = C extends Component<infer _Entry, infer _Handle, infer Seen> ? Seen : never;

/** Each list follows that of the scene: `bodies` that of `scene.looks.bodies`. */
export type SpatialInspection = Omit<Inspection, "bodies"> & { bodies: BodyInspection[] } & {
  [Key in Exclude<ComponentKey, "bodies">]: SeenOf<(typeof COMPONENTS)[Key]>[];
};

export function inspectBodies(world: World, rig: Rig): BodyInspection[] {
  const present = rig.parts.map(({ handle }) => handle).filter((body) => world.bodies.has(body));
  const motions = world.core.engine.bodies.readMotions(present);
  let next = 0;
  return rig.parts.map(({ handle }) => {
    const isPresent = present[next] === handle;
    const at = isPresent ? next++ * MOTION_WIDTH : motions.length;
    const [
      x = 0,
      y = 0,
      z = 0,
      qx = 0,
      qy = 0,
      qz = 0,
      qw = 0,
      vx = 0,
      vy = 0,
      vz = 0,
      wx = 0,
      wy = 0,
      wz = 0,
    ] = motions.subarray(at, at + MOTION_WIDTH);
    return { x, y, z, qx, qy, qz, qw, vx, vy, vz, wx, wy, wz, present: Number(isPresent) };
  });
}

export function inspectComponents(world: World, rig: Rig): Record<string, unknown[]> {
  const seen: Record<string, unknown[]> = {};
  for (const [key, { inspect }] of componentList) {
    if (inspect) seen[key] = rig.things[key].map(({ handle }) => inspect(world, handle));
  }
  return seen;
}
