/**
 * An arena scene with every default filled in, every type resolved and every hook derived: all that
 * the engine needs. SI units, y up, angles counter-clockwise from +x.
 */
import type { Factors } from "../../core/factors.js";
import type { PluginPart } from "../../core/plugin.js";
import type { Channel } from "../../core/scene.js";

/** Caps that keep every valid scene finite: m/s and rad/s. */
export const MAX_SPEED = 1000;
export const MAX_SPIN = 1000;

export type Vec = readonly [x: number, y: number];
export type Ring = readonly Vec[];

export interface Pose {
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number;
  readonly angle: number;
  readonly omega: number;
}

export interface BodySpec {
  /** Within the speed cap, with the angle in [−π, π]. */
  readonly start: Pose;
  /** Of the circle, or of the circle about the origin that holds the polygon. */
  readonly radius: number;
  /** Counter-clockwise and convex; empty for a circle. */
  readonly vertices: Ring;
  readonly mass: number;
  readonly inertia: number;
  readonly drag: number;
  readonly angularDrag: number;
  readonly restitution: number;
  readonly friction: number;
  /** A rock: it can be hooked and delivered. */
  readonly cargo: boolean;
  readonly respawn: boolean;
}

export interface Thruster {
  readonly position: Vec;
  /** Unit length. */
  readonly direction: Vec;
  readonly force: number;
}

export type ActuatorSpec =
  | { readonly kind: "vector" | "holonomic"; readonly thrust: number; readonly torque: number }
  | {
      readonly kind: "kart";
      readonly thrust: number;
      readonly wheelbase: number;
      readonly steeringLimit: number;
      readonly lateralGrip: number;
      readonly yawResponse: number;
      readonly brakeDeceleration: number;
    }
  | { readonly kind: "thrusters"; readonly thrusters: readonly Thruster[] }
  | { readonly kind: "plugin"; readonly part: PluginPart };

export interface VehicleSpec {
  readonly body: number;
  readonly actuator: ActuatorSpec;
  /** With the action multipliers applied to their bounds. */
  readonly channels: readonly Channel[];
}

export interface TetherSpec {
  readonly a: number;
  /** −1 when loose. */
  readonly b: number;
  readonly restLength: number;
  readonly stiffness: number;
  readonly damping: number;
  readonly breakForce: number;
  readonly hookRange: number;
  readonly automatic: boolean;
  /** A cable runs from the tail of vehicle `a` to its hook `b`. It only pulls, and never breaks. */
  readonly cable: boolean;
  /** For a tow, which runs from the hook `a` to a rock: the index of that hook's cable. Otherwise −1. */
  readonly hangsFrom: number;
}

export interface Zone {
  readonly position: Vec;
  readonly radius: number;
}

export interface Well {
  readonly position: Vec;
  readonly strength: number;
  readonly softening: number;
}

/** In the order of the columns of `StepResult.terms`. */
export const REWARD_TERMS = [
  "progress",
  "distance_squared",
  "catch",
  "hooked_rock_distance",
  "wall_collision",
  "collision",
  "pickup",
  "delivery",
  "gate",
  "formation",
  "full_reward",
] as const;

export type RewardTerm = (typeof REWARD_TERMS)[number];

/** The part of a spec that a stored world depends on, and that the scene's fingerprint covers. */
export interface ArenaPhysics {
  readonly task: "harvest" | "tandem" | "plain";
  readonly size: Vec;
  /** Rings have no closing duplicate, and run with free space on their left. */
  readonly boundary: Ring;
  readonly holes: readonly Ring[];
  readonly dt: number;
  readonly substeps: number;
  readonly solverIterations: number;
  readonly lethalWalls: boolean;
  readonly lethalBodies: boolean;
  readonly flight: boolean;
  /** m/s²; 0 outside flight mode. */
  readonly downwardGravity: number;
  readonly wells: readonly Well[];
  /** The authored bodies, then the hooks. */
  readonly bodies: readonly BodySpec[];
  /** In body order. */
  readonly vehicles: readonly VehicleSpec[];
  /** The authored tethers, then the cables. */
  readonly tethers: readonly TetherSpec[];
  readonly bases: readonly Zone[];
  readonly gates: readonly Zone[];
  readonly pickups: readonly Zone[];
  readonly refineries: readonly Zone[];
  readonly tanks?: { readonly capacity: number; readonly unloadSeconds: number };
  readonly respawnSeconds: number;
  readonly keepDeliveredRocks: boolean;
  readonly extensions: readonly PluginPart[];
  /** Already applied to the numbers above. Left out if all are 1. */
  readonly factors?: Factors;
}

export interface ArenaSpec extends ArenaPhysics {
  /** Effective weights: 0 for a term that the task switches off. */
  readonly rewards: Readonly<Record<RewardTerm, number>>;
  readonly formationDistance: number;
  /** Overrides of `formationDistance`, by body index, with a < b. */
  readonly formationPairs: readonly {
    readonly a: number;
    readonly b: number;
    readonly distance: number;
  }[];
  /** What each vehicle perceives: counts, and the reach of its wall rays in metres. */
  readonly sensors: {
    readonly rays: number;
    readonly range: number;
    readonly gates: number;
    readonly pickups: number;
  };
  /** The most that a seed moves (m) and turns (rad) each vehicle's start. */
  readonly jitter: { readonly enabled: boolean; readonly position: number; readonly angle: number };
}
