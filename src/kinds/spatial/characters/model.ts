/** What a character keeps in a world. */
import type * as z from "zod";
import { clamp } from "../../../core/math.js";
import { add, length, scale, type Vec3, ZERO } from "../vector.js";
import type { Body, Collider } from "../world/handles.js";
import { level } from "./mover.js";
import { type characterSchema, MAX_SPEED, USUAL } from "./schema.js";

export interface CharacterSpec extends Readonly<z.output<typeof characterSchema>> {
  readonly body: Body;
  readonly collider: Collider;
}

export interface Ground {
  readonly collider: Collider;
  readonly body: Body;
  readonly point: Vec3;
  readonly normal: Vec3;
  /** From the horizontal, rad. */
  readonly slope: number;
}

export interface Progress {
  /** Over the last step, in the world. */
  velocity: Vec3;
  /** What it stands on. */
  ground: Ground | null;
  /** Down a slope that is too steep. */
  sliding: boolean;
  /** Whether it jumped, and whether it hit a ceiling, in the last step. */
  jumped: boolean;
  bumpedHead: boolean;
  /** Whether a moving body pressed it against something in the last step, with no way out. */
  squeezed: boolean;
  /** Whether it is low now. Under a ceiling that lasts longer than it was asked to. */
  crouching: boolean;
  /** The horizontal velocity that blows have given it, on top of its walk. */
  knockback: Vec3;
  /** How far its platform turned it in the last step, about Y. A camera adds these up. */
  platformYaw: number;
  /** Where it last walked: the angle about Y from +Z, which turns with its platform. */
  facing: number;
}

export interface ControllerState extends Progress {
  /** The horizontal velocity that was asked for. */
  wish: Vec3;
  wantsCrouch: boolean;
  /** Its own horizontal velocity, that of the platform that it is or was last on, and its upward speed. */
  walk: Vec3;
  carried: Vec3;
  rise: number;
  /** Seconds for which it may still jump, and for which a jump request still counts. Negative once past. */
  coyote: number;
  press: number;
}

export const AT_REST: Readonly<ControllerState> = {
  velocity: ZERO,
  ground: null,
  sliding: false,
  jumped: false,
  bumpedHead: false,
  squeezed: false,
  crouching: false,
  knockback: ZERO,
  platformYaw: 0,
  facing: 0,
  wish: ZERO,
  wantsCrouch: false,
  walk: ZERO,
  carried: ZERO,
  rise: 0,
  coyote: -1,
  press: -1,
};

/** A world from the first release lacks the later fields. */
export function completed(state: ControllerState): ControllerState {
  return state.knockback ? state : Object.assign(state, { ...AT_REST, ...state });
}

export const massOf = (spec: CharacterSpec): number => spec.mass ?? USUAL.mass;

/** The speed that the ground takes from a knock-back in `dt`. */
export function footingOf(spec: CharacterSpec, { ground }: ControllerState, dt: number): number {
  return ground ? (spec.skid_deceleration ?? USUAL.skid_deceleration) * dt : 0;
}

/** The velocity that it has without walking. */
export function driftOf({ knockback, carried, rise, ground }: ControllerState): Vec3 {
  return add(knockback, ground ? carried : [carried[0], rise, carried[2]]);
}

/** Adds to its velocity. The ground takes what points down, and what points up lifts it off. */
export function knock(state: ControllerState, change: Vec3): void {
  const knockback = add(state.knockback, level(change));
  state.knockback = scale(knockback, Math.min(1, MAX_SPEED / length(knockback)));
  if (state.ground && change[1] <= 0) return;
  state.rise = clamp(driftOf(state)[1] + change[1], -MAX_SPEED, MAX_SPEED);
  state.ground = null;
  state.coyote = -1;
}
