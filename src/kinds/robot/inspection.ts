import type { Inspection } from "../../core/batch.js";

export type Vec3 = [x: number, y: number, z: number];
/** In MuJoCo's order. */
export type Quaternion = [w: number, x: number, y: number, z: number];

/** The pose of a body's frame, and its velocity and angular velocity, in the world's axes. z is up. */
export type RobotBody = Record<
  "x" | "y" | "z" | "qx" | "qy" | "qz" | "qw" | "vx" | "vy" | "vz" | "wx" | "wy" | "wz",
  number
>;

export interface RobotContact {
  /** Indices into `bodies`; −1 is the world, or a flex. */
  bodies: [number, number];
  position: Vec3;
  /** Of the first body on the second, in the world's axes, N. */
  force: Vec3;
  /** The part of that force which is along the contact's normal, N. */
  normalForce: number;
}

/** The first two are what the task asked for; the others are faults. */
export const ENDINGS = ["terminal", "plugin", "unstable", "memory", "reward"] as const;
export type Ending = (typeof ENDINGS)[number];
/** The endings that an engine reports. */
export type Fault = Extract<Ending, "unstable" | "memory">;

export interface RobotInspection extends Inspection {
  /** MuJoCo's bodies in order, without the world's own. */
  bodies: RobotBody[];
  /** s. */
  time: number;
  /** These four are in MuJoCo's order. `ctrl` is the action of the last frame. */
  qpos: number[];
  qvel: number[];
  act: number[];
  ctrl: number[];
  contacts: RobotContact[];
  targets: Record<string, { position: Vec3; quaternion: Quaternion }>;
  parameters: Record<string, number>;
  /** The straight pieces of the spatial tendons: [piece][tendon's index, from x y z, to x y z]. */
  tendons: Float32Array;
  /** The vertices of all flexes: [vertex][x, y, z]. */
  flexes: Float32Array;
  /** Why the world has ended, as a word and as a sentence. Empty while it has not. */
  ending: Ending | "";
  reason: string;
}
