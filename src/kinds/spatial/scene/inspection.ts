import type { Inspection, ObservationSet } from "../../../core/batch.js";
import { MOTION_WIDTH } from "../rapier/bodies.js";
import type { World } from "../world/world.js";
import type { Rig } from "./compile.js";
import type { Component } from "./component.js";
import { type COMPONENTS, type ComponentKey, componentList } from "./components/index.js";

const POSE_FIELDS = ["x", "y", "z", "qx", "qy", "qz", "qw"] as const;
/** Position, rotation, velocity and angular velocity. */
export const MOTION_FIELDS = [...POSE_FIELDS, "vx", "vy", "vz", "wx", "wy", "wz"] as const;
const NO_MOTION = new Float32Array(MOTION_WIDTH);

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
    const motion = isPresent ? motions.subarray(MOTION_WIDTH * next++) : NO_MOTION;
    const [x, y, z, qx, qy, qz, qw, vx, vy, vz, wx, wy, wz] = motion;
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

/** The `state` observation. `moving` are indices into `bodies`. */
export function motionColumns(
  bodies: readonly BodyInspection[],
  moving: readonly number[],
): number[] {
  return moving.flatMap((index) => MOTION_FIELDS.map((field) => bodies[index][field]));
}

export function observerOf(
  rig: Rig,
  moving: readonly number[],
  set: ObservationSet,
): (world: Inspection) => number[] {
  if (set === "state") return (world) => motionColumns((world as SpatialInspection).bodies, moving);
  return ({ metrics }) => rig.observed.map((index) => metrics[rig.measures[index].name]);
}
