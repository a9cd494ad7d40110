/** A compiled locomotion scene. Physical numbers are Q16 integers in SI units, angles in radians. */
import type { Factors } from "../../core/factors.js";
import type { PluginPart } from "../../core/plugin.js";

/** Rises whenever the same state and actions would give other bits. */
export const PHYSICS_VERSION = 1;
export const TICK_RATE = 24;
/** Orders are taken on every tick that is a multiple of this. */
export const TURN_TICKS = 36;
/** Where the finish line is, m. */
export const LINE = 60;
/** A substep, 1/240 s, in Q16. */
export const DT = 273;
/** The most that one row of the solver may apply, N·s. */
export const MAX_IMPULSE = 100;
/** Against the ground. */
export const FRICTION = 0.9;
/** Per axis, m/s, and rad/s. */
export const MAX_SPEED = 12;
export const MAX_SPIN = 40;

export const DRIVES = ["gaits", "targets", "torques"] as const;
export const GAITS = ["stand", "crouch", "walk", "run", "bound", "brake"] as const;
export type Gait = (typeof GAITS)[number];

/** Values of a stage's `outcome`, as in kernels/locomotion/rows.ts. The last three are falls. */
export const OUTCOMES = ["open", "lined", "ran", "low", "high", "pitched"] as const;

/** The game's own three terms, then the penalties that only shape a planner's reward. */
export const GAME_TERMS = ["progress", "upright", "control"] as const;
export const SHAPING_TERMS = ["fall", "pitch", "height", "balance", "speed"] as const;

export interface LinkSpec {
  readonly name: string;
  readonly halfLength: number;
  readonly radius: number;
  readonly inverseMass: number;
  readonly inverseInertia: number;
  readonly isFoot: boolean;
}

/** Joint j pins the near end of link j + 1 to an end of its parent. */
export interface JointSpec {
  readonly name: string;
  readonly parent: number;
  /** 1 for the parent's near end, −1 for its far end. */
  readonly end: number;
  readonly mount: number;
  readonly low: number;
  readonly high: number;
  readonly maxTorque: number;
  readonly side: number;
}

/** One joint's column of the gait table. */
export interface Pattern {
  readonly lean: number;
  /** In millionths of a stride. */
  readonly phase: number;
  /** In the order of `GAITS`. */
  readonly swings: readonly { readonly trim: number; readonly amplitude: number }[];
}

/** With D = Kd + Kp·dt, these are Kp/D and 1/(dt·D). */
export interface Gains {
  readonly stiffness: number;
  readonly softness: number;
}

/** How the `trotter` policy runs this body, in the units of an order. */
export interface Trot {
  readonly speed: number;
  readonly start_cadence: number;
  readonly cadence: number;
  readonly power: number;
  readonly stride_bias: number;
}

export interface BodySpec {
  readonly name: string;
  readonly rootAngle: number;
  readonly links: readonly LinkSpec[];
  readonly joints: readonly JointSpec[];
  readonly servo: Gains;
  /** Empty unless the scene is driven by gait orders. */
  readonly patterns: readonly Pattern[];
  /** Left out if the body cannot fall. */
  readonly fall?: { readonly low: number; readonly high: number; readonly pitch: number };
  readonly pointsPerMetre: number;
  /** Millionths of a point for each upright tick. */
  readonly uprightRate: number;
  readonly trot: Trot;
}

export interface LocomotionSpec {
  readonly drive: (typeof DRIVES)[number];
  /** Stages with the same body share one object. */
  readonly stages: readonly BodySpec[];
  readonly stageTicks: number;
  readonly holdTicks: number;
  readonly startOffset: number;
  /** In points. */
  readonly par: number;
  /** Plain numbers. */
  readonly shaping: Readonly<
    Record<(typeof SHAPING_TERMS)[number] | "easy_pitch" | "easy_height" | "easy_speed", number>
  >;
  readonly extensions: readonly PluginPart[];
  /** Left out if all are 1. Those of mass and thrust are already applied to the stages. */
  readonly factors?: Factors;
}

export function mostLinks({ stages }: LocomotionSpec): number {
  return Math.max(...stages.map(({ links }) => links.length));
}

/** The ticks of a whole game in which no stage ends early. */
export function longestGame({ stages, stageTicks, holdTicks }: LocomotionSpec): number {
  return stages.length * (stageTicks + holdTicks);
}

/** The score of reaching every line at no cost, in points. */
export function bestScore({ stages, stageTicks }: LocomotionSpec): number {
  const micropoints = (body: BodySpec): number =>
    Math.trunc((LINE * 1e6 * body.pointsPerMetre) / 65536) + stageTicks * body.uprightRate;
  return stages.reduce((sum, body) => sum + micropoints(body), 0) / 1e6;
}
